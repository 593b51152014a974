// Processes against the same model as events, and what a process takes in memory.
#include "contest.hpp"
#include "delays.hpp"
#include <malloc.h>
#include <memory>
#include <nextev/process.hpp>

namespace {

const Delays usual(exponential);

// Draws as a model does, or else takes its delays from a table, which leaves only the library's
// work.
struct Variates {
    const bool is_live;
    std::mt19937_64 random;
    std::exponential_distribution<double> shape{};
    Draws<double> table{usual};

    double operator()() { return is_live ? shape(random) : table(); }
};

// M/M/c at a load of 0.8. A turn is so many customers.
struct Queue {
    nextev::simulation<double> sim;
    Variates gaps, lengths;
    const double mean_gap;
    uint64_t digest = 0, left = 0;

    Queue(size_t servers, bool draws)
        : gaps{draws, std::mt19937_64(1)}, lengths{draws, std::mt19937_64(2)},
          mean_gap(1 / (0.8 * double(servers))) {
        for (int i = 0; i < 1000; i++) lengths();
    }
    void depart(int customer) {
        absorb(digest, uint64_t(customer));
        if (--left == 0) sim.stop();
    }
    uint64_t turn(uint64_t customers) { return left = customers, sim.run(), digest; }
};

struct AsEvents : Queue {
    nextev::resource<int> desk;

    AsEvents(size_t servers, bool draws) : Queue(servers, draws), desk(sim, servers) { arrive(0); }
    void arrive(int customer) {
        sim.post_in(mean_gap * gaps(), [this, customer] { arrive(customer + 1); });
        if (desk.request(customer) == nextev::admission::granted) serve(customer);
    }
    void serve(int customer) {
        sim.post_in(lengths(), [this, customer] {
            desk.release(customer), depart(customer);
            while (const auto next = desk.serve_next()) serve(next->entity);
        });
    }
};

struct AsProcesses : Queue {
    nextev::servers<double> desk;

    AsProcesses(size_t servers, bool draws) : Queue(servers, draws), desk(sim, servers) {
        sim.spawn(arrivals());
    }
    nextev::task<> arrivals() {
        for (int number = 0;; number++) {
            sim.spawn(customer(number));
            co_await sim.hold(mean_gap * gaps());
        }
    }
    nextev::task<> customer(int number) {
        const auto teller = co_await desk.acquire();
        co_await sim.hold(lengths());
        depart(number);
    }
};

template <class Model> Turn start(size_t servers, bool draws) {
    return [model = std::make_shared<Model>(servers, draws)](uint64_t count) {
        return model->turn(count);
    };
}

double allocated() {
    const struct mallinfo2 info = mallinfo2();
    return double(info.uordblks + info.hblkhd);
}

nextev::task<> ticker(Queue &model) {
    for (;;) co_await model.sim.hold(model.gaps());
}

void crowd() {
    const uint64_t size = scaled(1'000'000);
    const double before = allocated();
    Queue model(1, false);
    for (uint64_t i = 0; i < size; i++) model.sim.spawn(ticker(model));
    model.sim.run_at_most(2 * size);
    const double ns = nanoseconds([&] { model.sim.run_at_most(3 * size); });
    std::printf("\nWith %zu processes that hold, each takes %.0f bytes with its event, and a hold "
                "%.0f ns.\n",
                model.sim.processes(), (allocated() - before) / double(size),
                ns / double(3 * size));
}

} // namespace

int main() {
    for (const bool draws : {true, false})
        for (const size_t servers : {1, 5}) {
            std::vector<Contender> all{{"processes", start<AsProcesses>(servers, draws)},
                                       {"events", start<AsEvents>(servers, draws), true}};
            compete(all, scaled(100'000), scaled(4'000'000));
            print_row(draws ? "M/M/c, a customer" : "The same, with delays from a table", servers,
                      all);
        }
    crowd();
}
