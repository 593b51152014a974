// Three models that must print what SimPy 4.1.2 printed for simpy_models.py: simpy_models.txt.
#include <cstdio>
#include <nextev/process.hpp>
#include <random>

using nextev::task, nextev::wake;

struct Model {
    nextev::simulation<double> sim;
    nextev::tally times;
    std::minstd_rand random;

    explicit Model(unsigned seed) : random(seed) {}
    double draw() { return double(random()) / 2147483647; }
    int count() const { return int(times.stats().count); }
};

struct Clinic : Model {
    nextev::servers<double> doctors{sim, 2};

    task<> patient(double urgency, double patience, double length) {
        const auto doctor = co_await doctors.acquire({.priority = urgency, .patience = patience});
        if (doctor) co_await sim.hold(length);
    }
    task<> arrivals() {
        for (;;) {
            co_await sim.hold(2 * draw());
            const double urgency = int(3 * draw()), patience = 6 * draw();
            sim.spawn(patient(urgency, patience, 4.4 * draw()));
        }
    }
    Clinic() : Model(1) {
        sim.spawn(arrivals()), sim.run_before(5000);
        const auto line = doctors.line_stats();
        std::printf("clinic: %d seen, %d left, mean wait %.6f\n", int(line.observations),
                    int(line.withdrawn), line.mean_wait);
    }
};

struct Crane : Model {
    nextev::servers<double> cranes{sim, 1};

    task<> lift(bool is_urgent, double left) {
        const double arrived = sim.now();
        while (left > 0) {
            const auto crane =
                co_await cranes.acquire({.priority = double(is_urgent), .preempt = is_urgent});
            const double started = sim.now();
            const wake why = co_await sim.hold(left);
            left = why == wake::done ? 0 : left - (sim.now() - started);
        }
        times.add(sim.now() - arrived);
    }
    task<> arrivals() {
        for (;;) {
            co_await sim.hold(2 * draw());
            const bool is_urgent = draw() < 0.3;
            sim.spawn(lift(is_urgent, 0.1 + 1.5 * draw()));
        }
    }
    Crane() : Model(2) {
        sim.spawn(arrivals()), sim.run_before(5000);
        std::printf("crane: %d lifts, %d preempted, mean stay %.6f\n", count(),
                    int(cranes.server_stats().preempted), times.stats().mean);
    }
};

struct Silo : Model {
    nextev::container<double> grain{sim, 100, 50};
    int milled = 0;

    task<> lorry(int load) {
        const double arrived = sim.now();
        co_await grain.put(load);
        times.add(sim.now() - arrived);
    }
    task<> arrivals() {
        for (;;) {
            co_await sim.hold(8 * draw());
            sim.spawn(lorry(10 + int(40 * draw())));
        }
    }
    task<> mill(int batch, double length) {
        for (;;) {
            co_await grain.get(batch);
            milled += batch;
            co_await sim.hold(length);
        }
    }
    Silo() : Model(3) {
        sim.spawn(arrivals()), sim.spawn(mill(7, 2.31)), sim.spawn(mill(11, 4.17)),
            sim.spawn(mill(23, 9.73));
        sim.run_before(5000);
        std::printf("silo: %d milled, %.0f left, mean delay %.6f\n", milled, grain.value(),
                    times.stats().mean);
    }
};

int main() { Clinic(), Crane(), Silo(); }
