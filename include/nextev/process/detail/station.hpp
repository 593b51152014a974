// What the things that processes wait on have in common.
#pragma once

#include "../simulation.hpp"

namespace nextev::detail {

// The user's hold on a station. Waits and guards share the station, so that they may outlive this.
template <class Station> class station_handle {
public:
    template <class Time, class... Arguments>
    explicit station_handle(simulation<Time> &source, Arguments... arguments) {
        if (!check(source.home() ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return;
        const counted<Station> made(new Station(source, arguments...));
        if (!made->is_usable()) return;
        it_ = made, it_->home = source.home(), it_->home->stations.push_back(*it_.get());
    }
    station_handle(station_handle &&) noexcept = default;
    station_handle &operator=(station_handle other) noexcept {
        return std::swap(it_, other.it_), *this;
    }
    ~station_handle() {
        world *const home = it_ ? std::exchange(it_->home, nullptr) : nullptr;
        if (!home) return;
        const open_call alive(home->state);
        it_->unlink(), it_->refuse_all(), it_->reset();
        home->post_woken();
    }

    const counted<Station> &shared() const noexcept { return it_; }
    Station *get() const noexcept { return it_.get(); }

    // Makes a change that may end waits.
    template <class F> void change(F make) const {
        if (!check(it_ ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT)) return;
        Station &it = *get();
        it.home ? it.home->change([&] { make(it); }) : make(it);
    }

private:
    counted<Station> it_;
};

// A wait on a station. `Kind::join` is as `start`, for a station that is still there.
template <class Kind, class Station> class NEXTEV_DETAIL_THROWS station_wait : public wait<Kind> {
public:
    nextev_status check(const strand &it) const noexcept {
        return is_open() && at_->home != it.home ? NEXTEV_INVALID_ARGUMENT : NEXTEV_OK;
    }
    nextev_status start(strand &it) {
        return is_open() ? static_cast<Kind &>(*this).join(it)
                         : (this->end(wake::refused), NEXTEV_OK);
    }

protected:
    station_wait(counted<Station> at, limit most) noexcept : wait<Kind>(most), at_(std::move(at)) {}
    station_wait(const station_wait &) = default;
    ~station_wait() = default;
    bool is_open() const noexcept { return at_ && at_->home; }

    counted<Station> at_;
};

// A FIFO line of waits, with its statistics.
template <class Wait> class NEXTEV_DETAIL_THROWS wait_line {
public:
    template <class Time>
    explicit wait_line(simulation<Time> &source)
        : list_(own(nextev_queue_list_new(NEXTEV_FIFO, clock<Time>))) {
        if (list_) check(nextev_queue_list_follow(get(), source.native_handle()));
    }

    nextev_queue_list *get() const noexcept { return list_.get(); }
    Wait *first() const noexcept {
        void *it = nullptr;
        return nextev_queue_list_first(get(), &it), static_cast<Wait *>(it);
    }
    nextev_status join(Wait *it) noexcept { return nextev_queue_list_insert(get(), it, 0); }
    void leave(Wait *it) noexcept { nextev_queue_list_withdraw(get(), it); }
    void serve(Wait *it) noexcept { nextev_queue_list_remove(get(), it), it->end(wake::done); }
    void refuse_all() noexcept {
        while (Wait *const it = first()) leave(it), it->end(wake::refused);
    }

private:
    handle<nextev_queue_list> list_;
};

} // namespace nextev::detail
