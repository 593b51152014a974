// What the calendars are given to do. Each model's `turn` does so many operations.
#pragma once

#include "calendars.hpp"
#include "contest.hpp"
#include "indexed_heap.hpp"
#include <memory>

// Callbacks find their model through `active`, which costs every contender the same.
template <class Calendar, class Derived> struct Model {
    using Self = typename Calendar::Self;
    using Time = typename Calendar::Time;
    static inline Derived *active;
    Calendar calendar;
    Draws<Time> draw;
    uint64_t digest = 0;

    Model(const Delays &delays, size_t timers = 0) : calendar(timers), draw(delays) {}
    static void note(Self *, void *data) { absorb(active->digest, as_id(data)); }
    void turn(uint64_t count) { calendar.run(count); }
    static Time ticks(int64_t count) {
        return std::is_same_v<Time, double> ? Time(count) / unit : Time(count);
    }
};

template <class M, class... Arguments> Turn start(const Arguments &...arguments) {
    return [model = std::make_shared<M>(arguments...)](uint64_t count) {
        M::active = model.get();
        model->turn(count);
        return model->digest;
    };
}

template <template <class> class M, class... Arguments>
std::vector<Contender> line_up(const Arguments &...arguments) {
    std::vector<Contender> all{{"nextev", start<M<Nextev<int64_t>>>(arguments...)},
                               {"nextev f64", start<M<Nextev<double>>>(arguments...)},
                               {"priority_queue", start<M<BinaryHeap>>(arguments...), true},
                               {"Boost 4-ary", start<M<BoostHeap>>(arguments...), true},
                               {"multimap", start<M<Multimap>>(arguments...), true}};
    if (Earlier::library)
        all.push_back({"earlier", start<M<Nextev<int64_t, Earlier>>>(arguments...)});
    return all;
}

// Each event posts one more. With `spread` not 0, every event has a priority of its own.
template <class Calendar, uint64_t spread>
struct BasicHold : Model<Calendar, BasicHold<Calendar, spread>> {
    using Base = typename BasicHold::Model;
    uint64_t priority = 0;

    BasicHold(const Delays &delays, size_t pending) : Base(delays) {
        for (size_t id = 0; id < pending; id++) post(as_data(id));
    }
    void post(void *data) {
        this->calendar.post(this->draw(), spread ? priority += spread : 0, fire, data);
    }
    static void fire(typename Base::Self *self, void *data) {
        Base::note(self, data);
        Base::active->post(data);
    }
};
template <class Calendar> using Hold = BasicHold<Calendar, 0>;
template <class Calendar> using PriorityHold = BasicHold<Calendar, 0x9E3779B97F4A7C15>;

// The hold model in a loop of the simulator's own.
template <class Calendar> struct PopHold : Hold<Calendar> {
    using Hold<Calendar>::Hold;
    void turn(uint64_t count) {
        while (count--) {
            void *data = this->calendar.pop();
            absorb(this->digest, as_id(data));
            this->post(data);
        }
    }
};

// The hold model, with ties last in, first out.
template <class Calendar> struct AheadHold : Model<Calendar, AheadHold<Calendar>> {
    using Base = typename AheadHold::Model;

    AheadHold(const Delays &delays, size_t pending) : Base(delays) {
        for (size_t id = 0; id < pending; id++)
            this->calendar.post_ahead(this->draw(), fire, as_data(id));
    }
    static void fire(typename Base::Self *self, void *data) {
        Base::note(self, data);
        Base::active->calendar.post_ahead(Base::active->draw(), fire, data);
    }
};

// Half the pending events are timeouts, set so far ahead that hardly any fires.
template <class Calendar> struct Timers : Model<Calendar, Timers<Calendar>> {
    using Base = typename Timers::Model;

    Timers(const Delays &delays, size_t pending) : Base(delays, pending / 2) {
        for (size_t id = 0; id < pending / 2; id++) {
            this->calendar.post(this->draw(), 0, fire, as_data(id));
            arm(id);
        }
    }
    void arm(size_t id) { this->calendar.set_timer(Base::ticks(10 * unit), expire, id); }
    static void expire(typename Base::Self *self, void *data) {
        Base::note(self, data);
        Base::active->arm(as_id(data));
    }
    static void fire(typename Base::Self *self, void *data) {
        Timers &model = *Base::active;
        Base::note(self, data);
        model.calendar.post(model.draw(), 0, fire, data);
        model.calendar.cancel(as_id(data));
        model.arm(as_id(data));
    }
};

// Posts `size` events by `Pattern`, runs them all, and starts again.
template <class Calendar, class Pattern>
struct Batches : Model<Calendar, Batches<Calendar, Pattern>> {
    using Base = typename Batches::Model;
    size_t size;

    Batches(const Delays &delays, size_t batch) : Base(delays, batch), size(batch) {}
    void turn(uint64_t count) {
        for (uint64_t batch = 0; batch < count / size; batch++) {
            for (size_t id = 0; id < size; id++) Pattern::post(*this, id);
            this->calendar.run(size);
        }
    }
};

struct Random {
    template <class M> static void post(M &m, size_t id) {
        m.calendar.post(m.draw(), 0, M::note, as_data(id));
    }
};

struct TiesWithPriorities {
    template <class M> static void post(M &m, size_t id) {
        m.calendar.post(M::ticks(1), id * 0x9E3779B97F4A7C15, M::note, as_data(id));
    }
};

struct DescendingAfterPeeks {
    template <class M> static void post(M &m, size_t id) {
        m.calendar.post(M::ticks(m.size - id), 0, M::note, as_data(id));
        m.calendar.peek();
    }
};

// Dense clusters at every scale, to make the rungs deep.
struct Fractal {
    template <class M> static void post(M &m, size_t id) {
        const uint64_t hash = id * 0x9E3779B97F4A7C15;
        m.calendar.post(M::ticks((hash >> 18) & 0x318C6318C631), 0, M::note, as_data(id));
    }
};

// Of each 200 descending posts the earliest half are cancelled before a peek, to pile up rungs.
struct NestedPeeks {
    template <class M> static void post(M &m, size_t id) {
        m.calendar.set_timer(M::ticks(m.size - id), M::note, id);
        if (id % 200 != 199) return;
        for (size_t back = 0; back < 100; back++) m.calendar.cancel(id - back);
        m.calendar.peek();
    }
};

template <class Pattern> struct In {
    template <class Calendar> using Model = Batches<Calendar, Pattern>;
};

// A hold, and one event a million units away.
template <class Calendar> struct Outlier : Hold<Calendar> {
    Outlier(const Delays &delays, size_t pending) : Hold<Calendar>(delays, pending) {
        this->calendar.post(this->ticks(unit << 20), 0, this->note, nullptr);
    }
};

// A hold whose first events are spread evenly over one unit.
template <class Calendar> struct Staggered : Hold<Calendar> {
    Staggered(const Delays &delays, size_t pending) : Hold<Calendar>(delays, 0) {
        for (size_t id = 0; id < pending; id++)
            this->calendar.post(this->ticks(id * 0x9E3779B9 % unit), 0, this->fire, as_data(id));
    }
};

// Moves timers for ever, and runs nothing.
template <class Calendar> struct Postponements : Model<Calendar, Postponements<Calendar>> {
    using Base = typename Postponements::Model;
    size_t size, moves = 0;

    Postponements(const Delays &delays, size_t pending) : Base(delays, pending), size(pending) {
        for (size_t id = 0; id < size; id++) this->calendar.set_timer(this->draw(), Base::note, id);
    }
    void turn(uint64_t count) {
        while (count--) {
            const size_t id = (uint64_t(uint32_t(++moves * 0x9E3779B9)) * size) >> 32;
            this->calendar.move_timer(this->draw(), Base::note, id);
            absorb(this->digest, this->calendar.peek());
        }
    }
};

// Every event is at one time, and posts `Fan` more there with a priority of its own or one more.
// With a fan of 2, it is always one more, until `size` are pending and they all run out.
template <class Calendar, int fan> struct Cascade : Model<Calendar, Cascade<Calendar, fan>> {
    using Base = typename Cascade::Model;
    size_t size, pending = 0;
    bool grows = true;

    Cascade(const Delays &delays, size_t most) : Base(delays), size(most) {
        while (pending < (fan == 1 ? size : 1)) post(0);
    }
    void post(uintptr_t priority) {
        pending++;
        this->calendar.post(0, int64_t(priority), fire, as_data(priority));
    }
    static void fire(typename Base::Self *self, void *data) {
        Cascade &model = *Base::active;
        Base::note(self, data);
        model.pending--;
        if (fan == 1) return model.post(as_id(data) + (model.draw() > Base::ticks(unit / 2)));
        model.grows = model.pending == 0 || (model.grows && model.pending < model.size);
        if (model.grows) model.post(as_id(data) + 1), model.post(as_id(data) + 1);
    }
};
template <class Calendar> using Chain = Cascade<Calendar, 1>;
template <class Calendar> using Tree = Cascade<Calendar, 2>;

// Events of one period that start at random times. nextev has series, and the others post again.
template <class Calendar> struct Periodic : Model<Calendar, Periodic<Calendar>> {
    using Base = typename Periodic::Model;

    Periodic(const Delays &delays, size_t pending) : Base(delays) {
        for (size_t id = 0; id < pending; id++) {
            const auto first = Base::ticks(id * 0x9E3779B9 % unit);
            if constexpr (std::is_void_v<typename Base::Self>)
                this->calendar.post(first, 0, again, as_data(id));
            else
                this->calendar.post_every(first, Base::ticks(unit), Base::note, as_data(id));
        }
    }
    static void again(typename Base::Self *self, void *data) {
        Base::note(self, data);
        Base::active->calendar.post(unit, 0, again, data);
    }
};
