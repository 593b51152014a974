// Experiments: their threads, their results and their text. It also runs under ThreadSanitizer.
#include "helpers.hpp"
#include <atomic>
#include <cmath>
#include <nextev/experiment.hpp>

using nextev::replicate, nextev::replication, nextev::results;

static nextev::experiment_options options(std::uint64_t count, int threads, int first = 0) {
    nextev::experiment_options it;
    it.count = count;
    it.threads = threads;
    it.first = first;
    return it;
}

static std::string csv_of(const results &it) {
    std::ostringstream out;
    CHECK(bool(it.write_csv(out)));
    return out.str();
}

// Some names are left out, some first come late, and the replications take unequal times.
static void ragged(replication &run) {
    nextev::random_stream &chance = run.stream("chance");
    for (std::int64_t i = chance.below(300); i > 0; i--) chance.bits();
    for (std::int64_t i = chance.below(6); i > 0; i--) {
        const double value = chance.below(9) == 0 ? NAN : chance.normal(1e6, 1);
        if (run.number() >= std::uint64_t(10 * i) - 10) run.record("n" + std::to_string(i), value);
    }
}

static void any_number_of_threads_gives_the_same() {
    const results alone = replicate(options(1500, 1), ragged);
    CHECK(alone.size() == 1500 && alone.names().size() == 5 && alone.names()[0] == "n1");
    for (const int threads : {0, 2, 7}) {
        const results it = replicate(options(1500, threads), ragged);
        CHECK(csv_of(it) == csv_of(alone) && it.half_width("n3") == alone.half_width("n3"));
    }
    for (const std::string &name : alone.names()) {
        nextev::tally naive;
        CHECK(alone.values(name).size() == 1500);
        for (const double value : alone.values(name))
            if (!std::isnan(value)) naive.add(value);
        const results copy = alone;
        CHECK(naive.stats().count < 1500 && copy.mean(name) == naive.stats().mean);
        CHECK(copy.half_width(name, 0.9) == naive.independent_half_width(0.9));
    }
    const std::string range = csv_of(replicate(options(100, 2, 1400), [](replication &run) {
        for (const char *name : {"a", "b"}) run.record(name, run.stream(name).uniform(0, 1));
    }));
    CHECK(range.find("\r\n1400,") != range.npos && range.find("\r\n1500,") == range.npos);
}

static void a_stream_is_that_of_the_seed_the_number_and_the_name() {
    nextev::experiment_options it = options(1, 1, 42);
    it.seed = 7;
    const results one = replicate(it, [](replication &run) {
        CHECK(run.number() == 42 && &run.stream("gaps") == &run.stream(std::string("gaps")));
        CHECK(run.stream("gaps").bits() == nextev::random_stream(7, 42, "gaps").bits());
        // These two have one CRC-32.
        run.stream("plumless");
        CHECK(refuses(NEXTEV_DUPLICATE, "plumless", [&] { run.stream("buckeroo"); }));
        CHECK(refuses(NEXTEV_INVALID_ARGUMENT, "infinite", [&] { run.record("x", -INFINITY); }));
        run.record("x", NAN);
        CHECK(refuses(NEXTEV_DUPLICATE, "already", [&] { run.record("x", 1); }));
    });
    CHECK(one.size() == 1 && std::isnan(one.mean("x")) && std::isnan(one.half_width("x")));
    CHECK(refuses(NEXTEV_NOT_FOUND, "\"y\"", [&] { one.mean("y"); }));
    CHECK(refuses(NEXTEV_NOT_FOUND, "\"y\"", [&] { one.values("y"); }));
}

static void bad_options_are_refused() {
    const auto is_refused = [](const char *why, const nextev::experiment_options &it) {
        return refuses(NEXTEV_INVALID_ARGUMENT, why, [&] { replicate(it, ragged); });
    };
    CHECK(is_refused("option count", {-1}) && is_refused("option count", {1e30}));
    CHECK(is_refused("option threads", options(1, -1)) &&
          is_refused("option first", options(1, 1, -1)));
    CHECK(is_refused("option seed", {1, 0, NAN}) && is_refused("first + count", {2, UINT64_MAX}));
    CHECK(replicate({1, UINT64_MAX}, ragged).size() == 1);
    CHECK(replicate({0}, ragged).size() == 0 && replicate({}, ragged).size() == 10);
}

static void the_lowest_exception_comes_out_once_all_have_stopped() {
    for (const int threads : {1, 4}) {
        // Replication 6 throws first, then 5, while 7 is still at work.
        const bool is_alone = threads == 1;
        std::atomic<int> thrown{0};
        std::atomic<bool> is_at_work{false};
        try {
            replicate(options(UINT64_MAX, threads), [&](replication &run) {
                const auto number = int(run.number());
                if (number == 7) {
                    is_at_work = true;
                    while (thrown < 2) std::this_thread::yield();
                    std::this_thread::sleep_for(std::chrono::milliseconds(20));
                    is_at_work = false;
                }
                while (number == 6 && !is_at_work) std::this_thread::yield();
                while (number == 5 && thrown == 0 && !is_alone) std::this_thread::yield();
                if (number != 5 && number != 6) return;
                thrown++;
                throw number;
            });
            CHECK(false);
        } catch (const int number) {
            CHECK(number == 5 && thrown == (is_alone ? 1 : 2) && !is_at_work);
        }
    }
}

static void go_on_sees_each_size_and_discards_the_rest() {
    for (const int threads : {1, 3}) {
        std::size_t calls = 0;
        std::atomic<int> started{0};
        nextev::experiment_options it = options(UINT64_MAX, threads);
        it.go_on = [&, caller = std::this_thread::get_id()](const results &so_far) {
            CHECK(so_far.size() == ++calls && std::this_thread::get_id() == caller);
            CHECK(so_far.values("number").back() == double(calls - 1));
            if (calls < 4) CHECK(std::isnan(so_far.half_width("number")) == (calls == 1));
            return calls < 2000;
        };
        const auto model = [&](replication &run) {
            started++;
            if (run.number() == 2001) throw 'x';
            run.record(run.number() == 2000 ? "discarded" : "number", double(run.number()));
        };
        const results enough = replicate(it, model);
        CHECK(enough.size() == 2000 && enough.names().size() == 1 && started < 3000);

        it.go_on = [](const results &) -> bool { throw 'g'; };
        CHECK(throws([&] { replicate(it, model); }));
    }
}

static results recording(std::uint64_t count, int first, std::vector<std::string> names, int unit) {
    return replicate(options(count, 2, first), [&](replication &run) {
        for (const std::string &name : names)
            if (name != "gap" || run.number() != 4) run.record(name, double(run.number()) * unit);
    });
}

static void a_difference_pairs_the_replications() {
    const results one = recording(3, 3, {"own", "gap", "both"}, 5);
    const results other = recording(3, 3, {"both", "gap", "other"}, 2);
    CHECK(csv_of(one - other) == "replication,gap,both\r\n3,9,9\r\n4,,12\r\n5,15,15\r\n");
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, "3 from number 3 and 3 from number 2",
                  [&] { one - recording(3, 2, {"both"}, 1); }));
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, "difference",
                  [&] { one - recording(4, 3, {"both"}, 1); }));
    const results large = replicate({}, [](replication &run) { run.record("x", 1e308); });
    const results small = replicate({}, [](replication &run) { run.record("x", -1e308); });
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, "\"x\" is infinite", [&] { large - small; }));
    CHECK((one - other).report("Saving %s\n") == "Saving %s   n  mean    +-95%  min  max\n"
                                                 "gap         2    12  38.1186    9   15\n"
                                                 "both        3    12  7.45241    9   15\n");
}

static void text_is_the_same_in_every_locale() {
    struct commas : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        std::string do_grouping() const override { return "\1"; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale(), new commas));
    const results it = replicate(options(1, 1, 1000), [](replication &run) {
        run.record("a,\"b\"", 1234.5);
        run.record("=1+1", 0.1);
        run.record(" @x;\n", -1);
        run.record("Größe-1", NAN);
    });
    CHECK(csv_of(it) == "replication,\"a,\"\"b\"\"\",'=1+1,\"' @x;\n\",Größe-1\r\n"
                        "1000,1234.5,0.10000000000000001,-1,\r\n");
    CHECK(it.report("").find("\nGröße-1  0       -      -       -       -\n") != std::string::npos);
    std::locale::global(before);
}

// The mean wait of an M/M/1 queue at a load of 0.5 is its mean service time.
static void queue(replication &run) {
    nextev::random_stream &gaps = run.stream("gaps");
    nextev::random_stream &needs = run.stream("needs");
    constexpr int warm_up = 30;
    constexpr int customers = 500;
    double wait = 0;
    double sum = 0;
    for (int i = -warm_up; i < customers; i++) {
        wait = std::max(0.0, wait + needs.exponential(1) - gaps.exponential(2));
        if (i >= 0) sum += wait;
    }
    run.record("wait", sum / customers);
}

static void about_95_of_100_intervals_hold_the_truth() {
    int hits = 0;
    nextev::experiment_options it = options(20, 1);
    for (int seed = 0; seed < 600; seed++) {
        it.seed = seed;
        const results all = replicate(it, queue);
        hits += std::abs(all.mean("wait") - 1) < all.half_width("wait");
    }
    // Three deviations either way of 570.
    CHECK(hits > 554 && hits < 586);
}

int main() {
    any_number_of_threads_gives_the_same();
    a_stream_is_that_of_the_seed_the_number_and_the_name();
    bad_options_are_refused();
    the_lowest_exception_comes_out_once_all_have_stopped();
    go_on_sees_each_size_and_discards_the_rest();
    a_difference_pairs_the_replications();
    text_is_the_same_in_every_locale();
    about_95_of_100_intervals_hold_the_truth();
}
