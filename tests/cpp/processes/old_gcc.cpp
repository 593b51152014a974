// GCC 12.2 miscompiles these processes. On any compiler they must run, or be refused in so many
// words.
#include "story.hpp"

static nextev::simulation<> sim;
static int ran = 0;

static task<> in_an_if(Tracked<8>) {
    if (co_await sim.hold(1) == wake::done) ran++;
}
static task<> in_a_loop(Tracked<8>) {
    while (co_await sim.hold(1) != wake::done) {
    }
    ran++;
}
static task<> in_three_switches(Tracked<8>) {
    switch (co_await sim.hold(1)) { default:; }
    switch (co_await sim.hold(1)) { default:; }
    switch (co_await sim.hold(1)) {
    default:
        ran++;
    }
}
static task<> with_a_name(Tracked<8>) {
    const wake why = co_await sim.hold(1);
    if (why == wake::done) ran++;
}

int main() {
    int refused = 0;
    for (const auto body : {in_an_if, in_a_loop, in_three_switches}) {
        try {
            sim.spawn(body({}));
        } catch (const nextev::error &error) {
            refused += strstr(error.what(), "GCC has miscompiled") != nullptr;
        }
    }
    sim.spawn(with_a_name({}));
    sim.run();
    CHECK(ran + refused == 4 && ran > 0 && alive.empty());
}
