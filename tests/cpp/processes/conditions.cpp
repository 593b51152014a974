// The corners of wait_until and watch that the seeded scripts do not reach.
#include "story.hpp"

struct Cases : Story<int64_t> {
    nextev::condition<> change{sim};
    std::optional<nextev::servers<>> desk{std::in_place, sim, 0};
    int tests = 0;

    template <class Test> task<> waiter(char name, Test test, std::optional<int> patience = {}) {
        try {
            const wake why = co_await change.wait_until(std::move(test), patience);
            note(name, why);
        } catch (char) {
            note('!', wake::refused);
        }
    }
    task<> wants_a_server(char name) {
        return waiter(name, [this] {
            tests++;
            return desk && desk->idle() > 0;
        });
    }

    void notifications_before_a_test_count_as_one() {
        sim.spawn(wants_a_server('a'));
        sim.run();
        CHECK(!change.notify_one() && change.notify_all() == 0 && tests == 1);
        CHECK(tells("") && tests == 2 && change.waiting() == 1);
    }

    void an_exception_comes_out_of_the_wait() {
        const auto fails_from = [this](int time) {
            return [this, time] { return sim.now() >= time ? throw '!' : false; };
        };
        sim.spawn(waiter('a', fails_from(0)));
        sim.spawn(waiter('b', fails_from(1)));
        sim.spawn(waiter('c', [this] { return sim.now() == 1; }));
        sim.spawn(waiter('d', fails_from(2), 2));
        sim.post(1, [this] { change.notify_all(); });
        CHECK(tells("!/0 !/1 c+1 !/2") && change.stats().withdrawn == 2);
    }

    void a_test_may_own_things() {
        auto test = [this, owned = Tracked<8>()] { return sim.now() == 1; };
        sim.spawn(waiter('a', std::move(test)));
        sim.post(1, [this] { change.notify_all(); });
        CHECK(tells("a+1") && alive.size() == 1);
    }

    void a_test_that_ends_its_own_wait_does_no_harm() {
        nextev::process self;
        const auto meddles = [&] { return sim.now() > 0 && self.interrupt(); };
        for (const bool is_notified : {true, false}) {
            sim.reset();
            self = sim.spawn(waiter('a', meddles, 1));
            if (is_notified) sim.post(1, 1, [this] { change.notify_all(); });
            CHECK(tells("aI1"));
        }
    }

    void watching_outlasts_a_reset_and_a_move() {
        change.watch(*desk);
        change.watch(*desk);
        sim.spawn(wants_a_server('a'));
        sim.run();
        desk->break_down();
        sim.reset();
        sim.spawn(wants_a_server('b'));
        sim.run();
        desk = nextev::servers<>(std::move(*desk));
        desk->set_servers(1);
        CHECK(sim.size() == 1 && tells("b+0") && tests == 3);
    }

    void watching_ends_when_either_side_is_destroyed() {
        change.watch(*desk);
        sim.spawn(wants_a_server('a'));
        sim.run();
        desk->break_down();
        change = nextev::condition<>(sim);
        desk->set_servers(1);
        CHECK(tells("a/0") && tests == 1);

        desk->set_servers(0);
        change.watch(*desk);
        sim.spawn(wants_a_server('b'));
        sim.run();
        desk.reset();
        CHECK(tells("") && tests == 2);
    }

    void what_is_not_of_this_simulation_is_refused() {
        nextev::simulation<> other;
        const nextev::container<> tank(other);
        const nextev::servers<> moved = std::move(*desk);
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { change.watch(tank); }));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { change.watch(*desk); }));
    }
};

int main() {
    for (const auto test :
         {&Cases::notifications_before_a_test_count_as_one,
          &Cases::an_exception_comes_out_of_the_wait, &Cases::a_test_may_own_things,
          &Cases::a_test_that_ends_its_own_wait_does_no_harm,
          &Cases::watching_outlasts_a_reset_and_a_move,
          &Cases::watching_ends_when_either_side_is_destroyed,
          &Cases::what_is_not_of_this_simulation_is_refused})
        (Cases().*test)();
}
