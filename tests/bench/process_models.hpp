// Whole models on a simulation. Each one's `turn` serves so many customers.
#pragma once

#include "delays.hpp"
#include <nextev/process.hpp>

struct Simulated {
    nextev::simulation<double> sim;
    Draws<double> gaps, lengths;
    uint64_t digest = 0, left = 0;

    explicit Simulated(const Delays &delays) : gaps(delays), lengths(delays) {
        for (int i = 0; i < 1000; i++) lengths();
    }
    void depart(uint64_t customer) {
        absorb(digest, customer);
        if (--left == 0) sim.stop();
    }
    void turn(uint64_t customers) {
        left = customers;
        sim.run();
    }
};

// The next three are M/M/c at a load of 0.8.
inline double mean_gap_for(size_t servers) { return 1 / (0.8 * double(servers)); }

struct AsEvents : Simulated {
    static inline AsEvents *active;
    nextev::resource<int> desk;
    const double mean_gap;
    // A customer's length is drawn as it arrives, since `use` must have it then.
    std::vector<double> work = std::vector<double>(1 << 12);

    AsEvents(const Delays &delays, size_t servers)
        : Simulated(delays), desk(sim, servers), mean_gap(mean_gap_for(servers)) {
        arrive(0);
    }
    double &work_of(int customer) { return work[customer % (1 << 12)]; }
    void arrive(int customer) {
        sim.post_in(mean_gap * gaps(), [this, customer] { arrive(customer + 1); });
        work_of(customer) = lengths();
        if (desk.request(customer) == nextev::admission::granted) serve(customer);
    }
    void serve(int customer) {
        sim.post_in(work_of(customer), [this, customer] {
            desk.release(customer);
            depart(customer);
            while (const auto next = desk.serve_next()) serve(next->entity);
        });
    }
};

// With `by_use`, it still takes a guard under headers that have no `use`.
template <bool by_use, class Servers = nextev::servers<double>> struct AsProcesses : Simulated {
    static inline AsProcesses *active;
    Servers desk;
    const double mean_gap;

    AsProcesses(const Delays &delays, size_t servers)
        : Simulated(delays), desk(sim, servers), mean_gap(mean_gap_for(servers)) {
        sim.spawn(arrivals());
    }
    nextev::task<> arrivals() {
        for (int number = 0;; number++) {
            sim.spawn(customer(number, lengths()));
            co_await sim.hold(mean_gap * gaps());
        }
    }
    static constexpr bool uses = by_use && requires(Servers it) { it.use(1.0); };
    nextev::task<> customer(int number, double length) requires(!uses) {
        const auto teller = co_await desk.acquire();
        co_await sim.hold(length);
        depart(number);
    }
    nextev::task<> customer(int number, double length) requires(uses) {
        co_await desk.use(length);
        depart(number);
    }
};

// M/M/1 again, as a producer and a consumer. A capacity of 0 stands for none.
struct WithStore : Simulated {
    static inline WithStore *active;
    nextev::store<uint64_t, double> line;

    WithStore(const Delays &delays, size_t capacity)
        : Simulated(delays), line(sim, capacity ? capacity : NEXTEV_UNLIMITED) {
        sim.spawn(producer());
        sim.spawn(consumer());
    }
    nextev::task<> producer() {
        for (uint64_t number = 0;; number++) {
            co_await sim.hold(mean_gap_for(1) * gaps());
            co_await line.put(number);
        }
    }
    nextev::task<> consumer() {
        for (;;) {
            const auto number = co_await line.get();
            co_await sim.hold(lengths());
            depart(*number);
        }
    }
};

// Processes that only hold. Each hold counts as a customer.
struct Holders : Simulated {
    static inline Holders *active;

    Holders(const Delays &delays, size_t count) : Simulated(delays) {
        for (size_t number = 0; number < count; number++) sim.spawn(holder(number));
    }
    nextev::task<> holder(size_t number) {
        for (;;) {
            co_await sim.hold(gaps());
            depart(number);
        }
    }
};
