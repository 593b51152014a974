// Built with -fno-exceptions and -fno-rtti.
#include "../c/check.h"
#include <cmath>
#include <nextev/experiment.hpp>

static std::atomic<int> refusals;

int main() {
    nextev::set_refusal_handler([](nextev_status) { refusals++; });
    nextev::experiment_options options;
    options.threads = 2;
    const nextev::results all = nextev::replicate(options, [](nextev::replication &run) {
        nextev::random_stream &it = run.stream("plumless");
        CHECK(std::isnan(it.exponential(-1)) && it.below(0) == -1);
        // It has the same checksum, and gives a stream that refuses everything.
        CHECK(std::isnan(run.stream("buckeroo").uniform(0, 1)));
        run.record("x", INFINITY);
        run.record("x", 1);
        run.record("x", 2);
    });
    CHECK(all.size() == 10 && all.mean("x") == 1 && refusals.exchange(0) == 60);
    CHECK(std::isnan(all.mean("y")) && all.values("y").empty());
    CHECK((all - nextev::results()).size() == 0);
    CHECK(nextev::replicate({-1}, [](auto &) { CHECK(false); }).size() == 0 && refusals == 4);
}
