// The benchmark suite; `run` builds it. Arguments name the sections to run, and none means all;
// or they are `replay` and some recordings.
// Times are nanoseconds an operation.

#include "lookups.hpp"
#include "models.hpp"
#include "queues.hpp"
#include "replay.hpp"
#include "studies.hpp"
#include <fstream>
#include <malloc.h>
#include <nextev.hpp>
#include <unistd.h>

extern "C" {
struct Peer;
Peer *peer_new(uint32_t kind, size_t pending, const int64_t *delays, size_t count);
int64_t peer_run(Peer *peer, uint64_t events);
void peer_free(Peer *peer);
}

namespace {

using Sizes = std::initializer_list<uint64_t>;
const Delays usual(exponential);

template <template <class> class M>
void steadily(const std::string &work, const Delays &delays, Sizes sizes) {
    for (uint64_t pending : sizes) steady(work, pending, line_up<M>(delays, scaled(pending)));
}

template <class Pattern> void batches(const std::string &work, Sizes sizes) {
    for (uint64_t size : sizes) {
        auto all = line_up<In<Pattern>::template Model>(usual, scaled(size));
        const int turns = std::clamp<int>(scaled(2'000'000) / size, 3, 300);
        compete(all, scaled(size), scaled(size) * turns, turns);
        print_row(work, size, all);
    }
}

void hold() {
    std::ofstream plot("hold.tsv");
    for (uint64_t pending : {1, 2, 4, 10, 30, 100, 1000, 10'000, 30'000, 100'000, 1'000'000}) {
        plot << pending;
        for (const Contender &it : steady("Hold", pending, line_up<Hold>(usual, scaled(pending))))
            plot << '\t' << it.ns;
        plot << '\n';
    }
}

void pop() { steadily<PopHold>("Hold by pop", usual, {2, 4, 10, 30, 100, 1000, 10'000}); }

void shapes() {
    const Sizes sizes{1000, 100'000};
    steadily<Hold>("Hold, bimodal", Delays(bimodal), sizes);
    steadily<Hold>("Hold, Pareto", Delays(pareto), sizes);
    steadily<Hold>("Hold, eight delays", Delays(eight_values), sizes);
    // Started at random times, as senders are, so that these are not mostly ties too.
    steadily<Staggered>("Hold, link delays", Delays(link_delays), sizes);
}

void timers() {
    steadily<Timers>("Timers", usual, {1000, 100'000});
    for (uint64_t pending : {100'000, 1'000'000}) {
        auto all = line_up<Postponements>(usual, scaled(pending));
        all.insert(all.begin() + 4,
                   {"indexed heap",
                    start<Postponements<IndexedHeap<false, false>>>(usual, scaled(pending)), true});
        steady("Endless postponement", pending, all);
    }
}

void series() { steadily<Periodic>("Series of one period", usual, {1000, 10'000, 100'000}); }

void cascades() {
    steadily<Chain>("One time, each posts one", usual, {50, 100});
    steadily<Tree>("One time, each posts two", usual, {1000, 100'000});
}

void priorities() {
    const Sizes sizes{10, 1000, 100'000};
    steadily<PriorityHold>("Distinct priorities", usual, sizes);
    steadily<PriorityHold>("Distinct priorities, eight delays", Delays(eight_values), sizes);
    steadily<AheadHold>("Hold by post_ahead", usual, {1000, 1'000'000});
    steadily<AheadHold>("Hold by post_ahead, eight delays", Delays(eight_values), {100'000});
}

void drain() { batches<Random>("Fill, then drain", {1000, 100'000, 1'000'000}); }

void worst() {
    const Sizes sizes{100'000, 1'000'000};
    batches<TiesWithPriorities>("One time, distinct priorities", sizes);
    batches<DescendingAfterPeeks>("Descending posts and peeks", sizes);
    batches<NestedPeeks>("Descending posts, cancels and peeks", sizes);
    batches<Fractal>("Clusters at every scale", sizes);
    steadily<Outlier>("A far outlier", usual, sizes);
}

void peers() {
    for (uint64_t pending : {10, 100, 1000, 10'000, 100'000, 1'000'000}) {
        std::vector<Contender> all{
            {"nextev", start<Hold<Nextev<int64_t>>>(usual, scaled(pending))}};
        uint32_t kind = 0;
        for (const char *name : {"quickheap, times only", "quickheap", "radix-heap"}) {
            std::shared_ptr<Peer> peer(
                peer_new(kind++, scaled(pending), usual.ticks.data(), table_size), peer_free);
            all.push_back({name, [peer](uint64_t count) { return peer_run(peer.get(), count); },
                           true, false});
        }
        steady("Hold", pending, all);
    }
}

void find() {
    const size_t pending = scaled(14'000);
    for (const auto &[work, near] :
         {std::pair("Find, any event", false), {"Find, one of the next 100", true}}) {
        std::vector<Contender> all = finders(usual, pending, near ? 100 : pending);
        compete(all, 100, scaled(10'000));
        print_row(work, pending, all);
    }
}

void value_lookups() {
    for (const bool cancels : {false, true}) {
        std::vector<Contender> all = lookups(usual, scaled(100'000), cancels);
        compete(all, 20, cancels ? 200 : scaled(1'000'000));
        print_row(cancels ? "C++ cancel_data" : "C++ find, the next event", scaled(100'000), all);
    }
}

void saving() {
    std::puts("\n| Events | Post | Save | Load | Bytes an event |\n|--:|--:|--:|--:|--:|");
    for (uint64_t pending : {100'000, 1'000'000, 10'000'000}) print_saving(usual, scaled(pending));
}

void studies() {
    std::vector<Contender> all = tallies(usual);
    compete(all, scaled(100'000), scaled(20'000'000));
    print_row("Tally, a value", 0, all);
    for (uint64_t servers : {5, 1000})
        steady("M/M/c at 90% load, an event", servers,
               {{"nextev", start<OnResource>(usual, servers)},
                {"by hand", start<ByHand>(usual, servers), true}});
}

void event_queue() {
    for (uint64_t pending : {10, 1000, 1'000'000})
        steady("Event queue, hold", pending, event_queues(usual, scaled(pending)));
    const Delays ties(eight_values);
    steady("Event queue, eight delays", 1000, event_queues(ties, 1000));
}

void queue_list() {
    for (uint64_t waiting : {10, 1000, 100'000})
        steady("Queue list, 4 priorities", waiting, queue_lists(usual, scaled(waiting), 4));
    for (uint64_t waiting : {1000, 100'000})
        steady("Queue list, 65,536 priorities", waiting,
               queue_lists(usual, scaled(waiting), 1 << 16));
}

double resident() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * double(sysconf(_SC_PAGESIZE));
}

// Memory is never given back unasked, so the figure at the end is the peak.
template <class M> void print_memory(const char *work, uint64_t pending, uint64_t operations) {
    malloc_trim(0);
    const double before[] = {allocated(), resident()};
    const Turn turn = start<M>(usual, pending);
    turn(operations);
    std::printf("| %s | %.1f | %.1f |\n", work, (allocated() - before[0]) / pending,
                (resident() - before[1]) / pending);
}

void memory() {
    std::puts("\n| Bytes an event, of 1,000,000 | Allocated | Resident |\n|---|--:|--:|");
    const uint64_t size = scaled(1'000'000);
    print_memory<Hold<Nextev<int64_t>>>("Hold", size, 40 * size);
    print_memory<Postponements<Nextev<int64_t>>>(
        "After 10 postponements each, with 8 for its token", size, 10 * size);
    print_memory<Postponements<Nextev<int64_t>>>("After 40 postponements each", size, 40 * size);
    const double before = allocated();
    const Nextev<int64_t> empty(0);
    std::printf("\nAn empty calendar takes %.0f bytes.\n", allocated() - before);
}

// Each operation's time is its least over three identical runs, which leaves out interruptions.
template <class F> double longest(uint64_t operations, F make) {
    std::vector<float> least(operations, 1e30f);
    for (int run = 0; run < 3; run++) {
        const Turn turn = make();
        for (float &ns : least) ns = std::min<float>(ns, nanoseconds([&] { turn(1); }));
    }
    return *std::max_element(least.begin(), least.end()) / 1000;
}

void latency() {
    std::puts("\n| Longest hold operation, µs | Calendar | Event queue |\n|--:|--:|--:|");
    for (uint64_t pending : {1000, 100'000, 1'000'000}) {
        const uint64_t size = scaled(pending);
        std::printf(
            "| %llu | %.1f | %.1f |\n", (unsigned long long)pending,
            longest(16 * size, [&] { return start<Hold<Nextev<int64_t>>>(usual, size); }),
            longest(16 * size, [&] { return queue_hold<NextevQueue<Linked>>(usual, size); }));
    }
}

} // namespace

int main(int argc, char **argv) try {
    if (argc > 1 && argv[1] == std::string("replay")) {
        replay_files({argv + 2, argv + argc});
        return 0;
    }
    run_sections({{"memory", memory},
                  {"hold", hold},
                  {"find", find},
                  {"studies", studies},
                  {"shapes", shapes},
                  {"timers", timers},
                  {"priorities", priorities},
                  {"drain", drain},
                  {"pop", pop},
                  {"worst", worst},
                  {"peers", peers},
                  {"event_queue", event_queue},
                  {"queue_list", queue_list},
                  {"series", series},
                  {"cascades", cascades},
                  {"lookups", value_lookups},
                  {"saving", saving},
                  {"latency", latency}},
                 {argv + 1, argv + argc});
} catch (const std::exception &error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
}
