// A container's amounts, which are seldom exact as doubles.
#include "story.hpp"

using Tank = nextev::container<>;

// Makes so many changes, and counts those that fit.
static task<> change(Tank &tank, double amount, int count, int &done) {
    for (; done < count; done++) {
        const auto transfer = amount < 0 ? tank.get(-amount) : tank.put(amount);
        co_await transfer;
    }
}

struct Outcome {
    int done;
    double value;
    bool operator==(const Outcome &) const = default;
};

static Outcome try_changes(double capacity, double at_first, double amount, int count) {
    nextev::simulation<> sim;
    Tank tank(sim, capacity, at_first);
    int done = 0;
    sim.spawn(change(tank, amount, count, done));
    sim.run();
    CHECK(tank.stats().min >= 0 && tank.stats().max <= capacity);
    return {done, tank.value()};
}

static void equal_parts_empty_it_and_fill_it(int hundredths, int count) {
    const double part = hundredths / 100.0;
    const double all = double(hundredths) * count / 100;
    CHECK(try_changes(all, all, -part, count + 1) == Outcome{count, 0});
    CHECK(try_changes(all, 0, part, count + 1) == Outcome{count, all});
}

static task<> churn(Tank &tank) {
    for (int round = 0; round < 100'000; round++) {
        for (int i = 0; i < 3; i++) co_await tank.put(0.1);
        co_await tank.get(0.3);
    }
}

static void errors_do_not_pile_up_between_the_bounds() {
    nextev::simulation<> sim;
    Tank tank(sim, HUGE_VAL, 1000.5);
    sim.spawn(churn(tank));
    sim.run();
    CHECK(std::abs(tank.value() - 1000.5) < 1e-11);
}

static task<> draw_and_top_up(Tank &tank, double capacity, double amount) {
    co_await tank.get(amount);
    co_await tank.put(capacity - tank.value());
    co_await tank.get(amount);
    co_await tank.get(tank.value());
}

static void what_the_value_shows_always_fits(double capacity, double amount) {
    nextev::simulation<> sim;
    Tank tank(sim, capacity, capacity);
    sim.spawn(draw_and_top_up(tank, capacity, amount));
    sim.run();
    CHECK(sim.processes() == 0 && tank.stats().min >= 0 && tank.stats().max <= capacity);
}

int main() {
    for (int hundredths = 1; hundredths < 100; hundredths++)
        what_the_value_shows_always_fits(1e9, hundredths / 100.0);
    for (int hundredths = 1; hundredths < 100; hundredths++)
        for (int count = 2; count <= 20; count++)
            equal_parts_empty_it_and_fill_it(hundredths, count);
    for (const int hundredths : {1, 10, 30, 70, 110})
        equal_parts_empty_it_and_fill_it(hundredths, 100'000);
    errors_do_not_pile_up_between_the_bounds();

    // A billionth of the amount, and no more.
    CHECK(try_changes(9, 1, -(1 + 0.9e-9), 1) == Outcome{1, 0});
    CHECK(try_changes(9, 1, -(1 + 1.1e-9), 1) == Outcome{0, 1});
    CHECK(try_changes(9, 8, 1 + 0.9e-9, 1) == Outcome{1, 9});
    CHECK(try_changes(9, 8, 1 + 1.1e-9, 1) == Outcome{0, 8});
    CHECK(try_changes(9, 0, -1e-300, 1) == Outcome{0, 0});
    // Whole numbers are exact, and a true remainder stays.
    CHECK(try_changes(1e13, 1e12, -(1e12 + 1), 1) == Outcome{0, 1e12});
    CHECK(try_changes(1e13, 1, 1e13, 1) == Outcome{0, 1});
    CHECK(try_changes(1e17, 1e17, 1, 1) == Outcome{0, 1e17});
    CHECK(try_changes(1e13, 1e12 + 0.5, -1e12, 1) == Outcome{1, 0.5});
    // An amount just above the capacity can fit too.
    CHECK(try_changes(0.3, 0.3, -3 * 0.1, 1) == Outcome{1, 0});
    CHECK(try_changes(0.3, 0, 3 * 0.1, 1) == Outcome{1, 0.3});
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [] { try_changes(1e12, 0, 1e12 + 1, 1); }));
    CHECK(try_changes(HUGE_VAL, 0.5, 1e308, 2) == Outcome{1, 1e308});
}
