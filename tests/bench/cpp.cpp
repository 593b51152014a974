// The benchmarks of the C++ headers; `run` builds them. Arguments name the sections to run, and
// none means all. BENCH_EARLIER_PROGRAM names this program as built on an earlier commit.

#include "bank.hpp"
#include "closures.hpp"
#include "models.hpp"
#include "other_program.hpp"
#include "process_models.hpp"
// An earlier commit's headers may have no experiments.
#if __has_include(<nextev/experiment.hpp>)
#include "experiments.hpp"
#define HAS_EXPERIMENTS
#endif

namespace {

const Delays usual(exponential);

template <class M> Turn make(size_t size) { return start<M>(usual, size); }

// By name, so that the earlier program can be asked for them.
const std::map<std::string, Turn (*)(size_t)> models{
    {"bank", make<Bank>},
    {"events", make<AsEvents>},
    {"guard", make<AsProcesses<false>>},
    {"use", make<AsProcesses<true>>},
    {"store", make<WithStore>},
    {"hold", make<Holders>},
    {"8 bytes", make<ClosureHold<>>},
    {"16 bytes", make<ClosureHold<void *>>},
    {"values", make<PopHold<Values>>},
};

void row(const std::string &work, const std::string &model, size_t size,
         const std::string &peer = "", Turn (*make_peer)(size_t) = nullptr) {
    std::vector<Contender> all{{"C++", models.at(model)(scaled(size))}};
    if (make_peer) all.push_back({peer, make_peer(scaled(size)), true});
    if (const char *earlier = std::getenv("BENCH_EARLIER_PROGRAM"))
        all.push_back({"earlier", in_other_program(earlier, model, scaled(size))});
    steady(work, size, all);
}

void bank() {
    for (size_t servers : {1, 20})
        row("The bank, a customer", "bank", servers, "by hand", make<BankByHand>);
}

void processes() {
    for (size_t servers : {1, 5})
        row("M/M/c with a guard, a customer", "guard", servers, "events", make<AsEvents>);
    for (size_t servers : {1, 5})
        row("M/M/c with use, a customer", "use", servers, "events", make<AsEvents>);
    row("A producer and a consumer, an item", "store", 0);
    row("The same, with room for one", "store", 1);
    for (size_t count : {10, 1000, 1'000'000}) row("Processes, a hold", "hold", count);
}

void closures() {
    for (size_t pending : {10, 1000, 100'000, 1'000'000})
        row("Hold, 8-byte lambda", "8 bytes", pending, "C", make<Hold<Nextev<int64_t>>>);
    for (size_t pending : {10, 1000, 100'000, 1'000'000})
        row("Hold, 16-byte lambda", "16 bytes", pending, "C", make<Hold<Nextev<int64_t>>>);
}

void values() {
    for (size_t pending : {10, 1000, 100'000})
        row("Hold by pop, a pointer as the value", "values", pending, "C",
            make<PopHold<Nextev<int64_t>>>);
}

void memory() {
    const uint64_t size = scaled(1'000'000);
    const double before = allocated();
    Holders model(usual, size);
    model.turn(4 * size);
    std::printf("\nWith %zu processes that hold, each takes %.0f bytes with its event.\n",
                model.sim.processes(), (allocated() - before) / double(size));
}

} // namespace

int main(int argc, char **argv) try {
    if (argc == 4 && argv[1] == std::string("--serve")) {
        take_turns(models.at(argv[2])(std::stoul(argv[3])));
        return 0;
    }
    // These come first, since racing an earlier program ties this one to a single CPU.
    run_sections(
        {
#ifdef HAS_EXPERIMENTS
            {"experiments", experiments},
            {"variates", variates},
#endif
            {"bank", bank},
            {"processes", processes},
            {"closures", closures},
            {"values", values},
            {"memory", memory}},
        {argv + 1, argv + argc});
} catch (const std::exception &error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
}
