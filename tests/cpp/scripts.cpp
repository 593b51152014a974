// Seeded scripts against a naive model. Destructors, callbacks and hooks call their container,
// throw, destroy it and assign to it. An argument is how many seeds to run.
#include "helpers.hpp"
#include <map>
#include <random>
#include <sstream>

namespace {

std::mt19937 generator;
unsigned draw(unsigned below) { return unsigned(generator() % below); }

// Whatever is being tested, for the user's code to meddle with.
struct World {
    static inline World *present;
    int depth = 0, guests = 0;
    bool discarding = false; // the container must then ignore what it is asked

    virtual ~World() = default;
    virtual void act(bool from_destructor) = 0;
    void meddle(bool from_destructor) {
        if (depth >= 3 || draw(3)) return;
        depth++;
        const nextev::detail::at_exit leave([this] { depth--; });
        act(from_destructor);
    }
    template <class F> void discard(F how) {
        const bool before = std::exchange(discarding, true);
        how();
        discarding = before;
    }
};

// A value whose destructor meddles, unless it has been moved from.
struct Guest {
    int id = 0;
    Tracked<8> tracked;

    explicit Guest(int number) : id(number) { World::present->guests++; }
    Guest(const Guest &other) : Guest(other.id) {}
    Guest(Guest &&other) noexcept : id(std::exchange(other.id, 0)) {}
    ~Guest() {
        if (id) World::present->guests--, World::present->meddle(true);
    }
    bool operator==(const Guest &other) const { return id == other.id; }
};

template <class Calendar> struct Calendars : World {
    static constexpr bool has_values = !std::is_same_v<Calendar, nextev::calendar<>>;
    struct Event {
        int id;
        int64_t period;
        bool has_guest;
        nextev::token token{};
    };
    using Key = std::tuple<int64_t, int, int>;
    Calendar *calendar = new Calendar; // still set while its destructor runs
    std::map<Key, Event> pending;
    std::vector<nextev::token> tokens{{}};
    int64_t now = 0;
    int count = 0, in_hand = 0, era = 0;
    bool traced = false, may_throw = false;

    auto find(nextev::token token) {
        return std::find_if(pending.begin(), pending.end(), [&](const auto &it) {
            return token != nextev::token{} && it.second.token == token;
        });
    }
    void forget() { pending.clear(), tokens.resize(1), now = 0, era++; }
    void destroy() {
        forget(), traced = false;
        discard([this] { delete calendar; });
        calendar = nullptr;
    }
    void take() {
        CHECK(!pending.empty());
        auto first = pending.extract(pending.begin());
        now = std::get<0>(first.key()), in_hand = first.mapped().id;
        if (!first.mapped().period) return;
        first.key() = {now + first.mapped().period, std::get<1>(first.key()), ++count};
        pending.insert(std::move(first));
    }
    void callback() {
        meddle(false);
        if (may_throw && draw(12) == 0) throw 'x';
    }
    void ran(int id, int posted_in) {
        if (posted_in != era) return; // its hook has destroyed the calendar
        if (!std::exchange(is_taken, false)) take();
        CHECK(id == in_hand && calendar->now() == now);
        callback();
    }
    bool is_taken = false;

    nextev::token add(int64_t delay, int priority, const Event &it) {
        if constexpr (has_values) {
            return it.period ? calendar->post_every(now + delay, it.period, priority, Guest(it.id))
                             : calendar->post_in(delay, priority, Guest(it.id));
        } else {
            const int id = it.id, posted_in = era;
            if (!it.has_guest && draw(2))
                return calendar->post_in(delay, priority, [id, posted_in] {
                    static_cast<Calendars *>(present)->ran(id, posted_in);
                });
            if (!it.has_guest)
                return calendar->post_in(delay, priority,
                                         [this, id, posted_in] { ran(id, posted_in); });
            auto process = [this, posted_in, guest = Guest(id)] { ran(guest.id, posted_in); };
            const auto cancel = [this] { callback(); };
            if (it.period)
                return calendar->post_every(now + delay, it.period, priority, std::move(process),
                                            cancel);
            return draw(2) ? calendar->post_in(delay, priority, std::move(process))
                           : calendar->post_in(delay, priority, std::move(process), cancel);
        }
    }
    void post() {
        const int64_t delay = draw(4);
        const int priority = int(draw(2)), before = era;
        const Event event{++count, draw(8) ? 0 : 1 + draw(3), true};
        if (discarding) return CHECK(add(delay, priority, event) == nextev::token{});
        const Key key{now + delay, -priority, count};
        Event &stored = pending[key] = event;
        stored.has_guest = has_values || event.period || draw(2);
        posting = &stored;
        const bool was_traced = traced;
        const nextev::token token = add(delay, priority, Event(stored));
        if (!was_traced && era == before) tokens.push_back(pending.at(key).token = token);
    }
    Event *posting = nullptr;

    void hook(nextev::action action, const nextev::event<int64_t> &event) {
        if (action == nextev::action::post) tokens.push_back(posting->token = event.token);
        if (action == nextev::action::run) {
            CHECK(pending.begin()->second.token == event.token);
            take();
        }
        const bool stays = find(event.token) != pending.end();
        callback();
        // A series that its hook has cancelled does not run.
        if (action == nextev::action::run)
            is_taken = has_values || !stays || find(event.token) != pending.end();
    }

    void act(bool from_destructor) override {
        if (!calendar) return;
        const bool could_throw = std::exchange(may_throw, may_throw && !from_destructor);
        const nextev::detail::at_exit restore([&] { may_throw = could_throw; });
        const nextev::token token =
            tokens[tokens.size() - 1 - draw(unsigned(std::min<size_t>(tokens.size(), 9)))];
        const auto found = find(token);
        const bool is_pending = found != pending.end();
        const unsigned choice = draw(200);
        if (choice < 100) {
            post();
        } else if (choice < 140) {
            if (is_pending) pending.erase(found);
            CHECK(bool(calendar->cancel(token)) == is_pending);
        } else if (choice < 170) {
            const int64_t time = now + draw(5);
            if (is_pending) {
                auto moved = pending.extract(found);
                moved.key() = {time, std::get<1>(moved.key()), ++count};
                pending.insert(std::move(moved));
            }
            CHECK(calendar->reschedule(token, time) == is_pending);
        } else if (choice < 197 || discarding) {
            CHECK(calendar->size() == pending.size() && calendar->is_pending(token) == is_pending);
            CHECK(calendar->now() != NEXTEV_NO_TIME && bool(calendar->peek()) == !pending.empty());
        } else if (choice == 197 && !from_destructor) {
            destroy();
        } else if (!from_destructor) {
            forget(), traced = false;
            discard([this] { *calendar = Calendar(); });
        }
    }

    void advance() {
        is_taken = false;
        if constexpr (has_values) {
            const bool is_due = !pending.empty(), was_traced = traced;
            if (is_due && !was_traced) take();
            const auto event = calendar->pop();
            CHECK(bool(event) == is_due && (!is_due || event->value.id == in_hand));
        } else {
            draw(2) ? void(calendar->step()) : void(calendar->run_at_most(draw(6)));
        }
    }
    void reload() {
        if constexpr (has_values) {
            std::stringstream bytes;
            calendar->save(bytes, [](std::ostream &out, const Guest &it) { out << it.id << ' '; });
            const auto saved = std::exchange(pending, {});
            discard([&] {
                calendar->load(bytes, [](std::istream &in) {
                    int id = 0;
                    return in >> id, in.get(), Guest(id);
                });
            });
            pending = saved;
        }
    }
    void check() {
        const auto events = calendar->events();
        CHECK(events.size() == pending.size() && calendar->now() == now);
        int held = 0, index = 0;
        for (const auto &[key, it] : pending) {
            CHECK(events[size_t(index++)].token == it.token);
            if constexpr (has_values)
                CHECK(index % 5 || calendar->get(it.token)->value.id == it.id);
            held += it.has_guest;
        }
        CHECK(guests == held);
    }
    void step() {
        if (!calendar) calendar = new Calendar;
        may_throw = true;
        const unsigned choice = draw(100);
        throws([&] {
            if (choice < 55) {
                act(false);
            } else if (choice < 92) {
                advance();
            } else if (choice < 96) {
                traced = draw(2);
                calendar->set_trace(nullptr);
                if (traced)
                    calendar->set_trace(
                        [this](auto action, const auto &event) { hook(action, event); });
            } else if (choice < 98) {
                reload();
            } else {
                forget();
                discard([this] { calendar->reset(); });
            }
        });
        if (calendar) check();
    }
};

struct Queues : World {
    using Queue = nextev::event_queue<Guest>;
    Queue *queue = new Queue;
    std::multimap<int64_t, int> pending;
    int64_t last = 0;
    int count = 0;

    void act(bool) override {
        if (!queue) return;
        if (draw(5) < 3) {
            const int64_t time = last + draw(4);
            count++;
            if (!discarding) pending.emplace(time, count);
            return queue->insert(time, Guest(count));
        }
        const auto first =
            pending.empty() ? decltype(pending)::node_type() : pending.extract(pending.begin());
        if (first) last = first.key();
        const auto popped = queue->pop();
        CHECK(bool(popped) == bool(first) && (!first || popped->second.id == first.mapped()));
    }
    void destroy() {
        pending.clear(), last = 0;
        discard([this] { delete queue; });
        queue = nullptr;
    }
    void step() {
        if (!queue) queue = new Queue;
        const unsigned choice = draw(200);
        if (choice == 0) return destroy();
        if (choice > 2) {
            act(false);
        } else {
            pending.clear(), last = 0;
            discard([&] { choice == 1 ? queue->clear() : void(*queue = Queue()); });
        }
        CHECK(queue->size() == pending.size() && size_t(guests) == pending.size());
    }
};

template <class W> void play(unsigned seed) {
    generator.seed(seed);
    W world;
    World::present = &world;
    for (int step = 0; step < 300; step++) world.step();
    world.destroy();
    CHECK(world.guests == 0 && alive.empty());
}

} // namespace

int main(int argc, char **argv) {
    for (int seed = 0; seed < (argc > 1 ? atoi(argv[1]) : 40); seed++) {
        play<Calendars<nextev::calendar<>>>(unsigned(seed));
        play<Calendars<nextev::value_calendar<Guest>>>(unsigned(seed));
        play<Queues>(unsigned(seed));
    }
}
