// The benchmark suite; `run` builds it. Arguments name the sections to run, and none means all.
// Times are nanoseconds an operation.

#include "models.hpp"
#include "queues.hpp"
#include <fstream>
#include <malloc.h>
#include <nextev.hpp>
#include <set>
#include <unistd.h>

extern "C" {
struct Peer;
Peer *peer_new(uint32_t kind, size_t pending, const int64_t *delays, size_t count);
int64_t peer_run(Peer *peer, uint64_t events);
void peer_free(Peer *peer);
}

namespace {

using Targets = std::initializer_list<std::pair<uint64_t, double>>;
const Delays usual(exponential);

// An exponential hold renews the whole ladder every n ln n events, and this spans that.
std::vector<Contender> steady(const std::string &work, uint64_t pending, double target,
                              std::vector<Contender> all) {
    const uint64_t operations = std::clamp<uint64_t>(16 * pending, 4'000'000, 20'000'000);
    compete(all, scaled(std::max<uint64_t>(2 * pending, 200'000)), scaled(operations));
    print_row(work, pending, all, target);
    return all;
}

template <template <class> class M>
void steady(const std::string &work, const Delays &delays, Targets targets) {
    for (auto [pending, target] : targets)
        steady(work, pending, target, line_up<M>(delays, scaled(pending)));
}

template <class Pattern>
std::vector<Contender> batches(const std::string &work, uint64_t size, double target) {
    auto all = line_up<In<Pattern>::template Model>(usual, scaled(size));
    const int turns = std::clamp<int>(scaled(3'000'000) / size, 3, 300);
    compete(all, scaled(size), scaled(size) * turns, turns);
    print_row(work, size, all, target);
    return all;
}

void hold() {
    std::ofstream plot("hold.tsv");
    for (auto [pending, target] : Targets{{1, 0},
                                          {2, 0},
                                          {10, 1},
                                          {30, 0},
                                          {100, 2},
                                          {1000, 2.5},
                                          {10'000, 3},
                                          {100'000, 4},
                                          {1'000'000, 7}}) {
        plot << pending;
        for (const Contender &it :
             steady("Hold, exponential", pending, target, line_up<Hold>(usual, scaled(pending))))
            plot << '\t' << it.ns;
        plot << '\n';
    }
}

void huge() { steady<Hold>("Hold, exponential", usual, {{10'000'000, 1}}); }

void shapes() {
    const Targets targets{{1000, 1.5}, {100'000, 3}};
    steady<Hold>("Hold, bimodal", Delays(bimodal), targets);
    steady<Hold>("Hold, Pareto", Delays(pareto), targets);
    steady<Hold>("Hold, eight delays", Delays(eight_values), targets);
    // Started at random times, as senders are, so that these are not mostly ties too.
    steady<Staggered>("Hold, link delays", Delays(link_delays), targets);
}

void timers() { steady<Timers>("Timers", usual, {{1000, 3}, {100'000, 3.5}}); }

void priorities() {
    const Targets targets{{10, 1}, {1000, 1}, {100'000, 1}};
    steady<PriorityHold>("Distinct priorities", usual, targets);
    steady<PriorityHold>("Distinct priorities, eight delays", Delays(eight_values), targets);
}

void drain() {
    for (uint64_t size : {1000, 100'000, 1'000'000}) batches<Random>("Fill, then drain", size, 1);
}

// Reads what the ns-3 model's recording scheduler wrote: "kind time uid context" on each line.
void replay() {
    std::ifstream file("ns3.trace");
    if (!file) return (void)std::puts("\nNo ns-3 recording: install libns3-dev.");
    std::vector<Recorded> operations;
    std::unordered_map<uint32_t, size_t> posts;
    int64_t now = 0, time, pending = 0, most = 0;
    uint32_t uid, context;
    for (char kind; file >> kind >> time >> uid >> context;) {
        if (kind == 'i') posts[uid] = operations.size();
        if (kind == 'x') operations[posts.at(uid)].kind = Recorded::post_removable;
        if (kind == 'r') now = time;
        operations.push_back({kind == 'i'   ? Recorded::post
                              : kind == 'x' ? Recorded::remove
                                            : Recorded::run,
                              uid, time - now});
        most = std::max(most, pending += kind == 'i' ? 1 : -1);
    }
    auto all = line_up<Replay>(usual, operations);
    compete(all, operations.size(), 10 * operations.size(), 10);
    print_row("ns-3 TCP replay", most, all, 1);
}

void worst() {
    std::string growth =
        "\n| Growth from 100,000 to 1,000,000 | nextev | priority_queue |\n|---|--:|--:|\n";
    const auto grow = [&](const std::string &work, auto measure) {
        double ns[2][2];
        for (int large : {0, 1}) {
            const std::vector<Contender> all = measure(work, large ? 1'000'000 : 100'000, 1);
            ns[large][0] = all[0].ns, ns[large][1] = all[2].ns;
        }
        growth += "| " + work + " | " + std::to_string(ns[1][0] / ns[0][0]).substr(0, 4) + " | " +
                  std::to_string(ns[1][1] / ns[0][1]).substr(0, 4) + " |\n";
    };
    grow("One time, distinct priorities", batches<TiesWithPriorities>);
    grow("Descending posts and peeks", batches<DescendingAfterPeeks>);
    grow("Descending posts, cancels and peeks", batches<NestedPeeks>);
    grow("Clusters at every scale", batches<Fractal>);
    grow("A far outlier", [](auto work, uint64_t size, double target) {
        return steady(work, size, target, line_up<Outlier>(usual, scaled(size)));
    });
    grow("Endless postponement", [](auto work, uint64_t size, double target) {
        return steady(work, size, target, line_up<Postponements>(usual, scaled(size)));
    });
    std::fputs(growth.c_str(), stdout);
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
        steady("Hold, exponential", pending, pending >= 1000, all);
    }
}

// The hold model through nextev.hpp, each closure carrying `Extra` besides its number.
template <class... Extra> class ClosureHold {
    nextev::calendar<> calendar;
    Draws<int64_t> draw;

    void post(size_t id, Extra... extra) {
        calendar.post_in(draw(), [id, extra...] {
            absorb(active->digest, id);
            active->post(id, extra...);
        });
    }

public:
    static inline ClosureHold *active;
    uint64_t digest = 0;

    ClosureHold(const Delays &delays, size_t pending) : draw(delays) {
        for (size_t id = 0; id < pending; id++) post(id, Extra{}...);
    }
    void turn(uint64_t count) { calendar.run_at_most(count); }
};

void closures() {
    for (uint64_t pending : {10, 1000, 100'000, 1'000'000}) {
        const Contender c{"C", start<Hold<Nextev<int64_t>>>(usual, scaled(pending)), true};
        steady("Hold, 8-byte lambda", pending, 1 / 1.2,
               {{"C++", start<ClosureHold<>>(usual, scaled(pending))}, c});
    }
    for (uint64_t pending : {10, 1000, 100'000, 1'000'000}) {
        const Contender c{"C", start<Hold<Nextev<int64_t>>>(usual, scaled(pending)), true};
        steady("Hold, 16-byte lambda", pending, 1 / 1.2,
               {{"C++", start<ClosureHold<void *>>(usual, scaled(pending))}, c});
    }
}

void event_queue() {
    for (auto [pending, target] : Targets{{10, 1}, {1000, 1.5}, {1'000'000, 1.3}})
        steady("Event queue, hold", pending, target, event_queues(usual, scaled(pending)));
    const Delays ties(eight_values);
    steady("Event queue, eight delays", 1000, 0, event_queues(ties, 1000));
}

void queue_list() {
    for (auto [waiting, target] : Targets{{10, 1.2}, {1000, 1.5}, {100'000, 1.5}})
        steady("Queue list, 4 priorities", waiting, target, queue_lists(usual, scaled(waiting), 4));
    for (uint64_t waiting : {1000, 100'000})
        steady("Queue list, 65,536 priorities", waiting, 0,
               queue_lists(usual, scaled(waiting), 1 << 16));
}

double allocated() {
    const struct mallinfo2 info = mallinfo2();
    return double(info.uordblks + info.hblkhd);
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
        std::printf("| %llu | %.1f | %.1f |\n", (unsigned long long)pending,
                    longest(16 * size, [&] { return start<Hold<Nextev<int64_t>>>(usual, size); }),
                    longest(16 * size, [&] { return queue_hold<NextevQueue>(usual, size); }));
    }
}

} // namespace

int main(int argc, char **argv) try {
    const std::pair<std::string, void (*)()> sections[] = {
        {"memory", memory},         {"hold", hold},         {"huge", huge},
        {"shapes", shapes},         {"timers", timers},     {"priorities", priorities},
        {"drain", drain},           {"replay", replay},     {"worst", worst},
        {"peers", peers},           {"closures", closures}, {"event_queue", event_queue},
        {"queue_list", queue_list}, {"latency", latency}};
    std::set<std::string> wanted(argv + 1, argv + argc);
    for (const auto &[name, run] : sections)
        if (argc == 1 || wanted.erase(name)) run();
    if (!wanted.empty()) throw std::runtime_error("no section is called " + *wanted.begin());
} catch (const std::exception &error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
}
