// Each thread keeps frames for reuse. Valgrind tells whether they are all freed, and only once.
#include "story.hpp"
#include <pthread.h>

static task<> customer(nextev::simulation<> &sim, int &served) {
    co_await sim.hold(1);
    served++;
}

struct Model {
    int served = 0;
    nextev::simulation<> sim;

    // Leaves some processes alive, for another thread to end.
    void run() {
        for (int i = 0; i < 100; i++) sim.spawn(customer(sim, served));
        sim.run_until(sim.now() + 1);
        for (int i = 0; i < 10; i++) sim.spawn(customer(sim, served));
    }
};

// It is destroyed after the main thread's frames have been freed.
static Model shared;

static void *work(void *) {
    // It is made before its thread keeps any frame, and so is destroyed after those.
    static thread_local Model own;
    own.run();
    shared.run();
    CHECK(own.served == 100);
    return nullptr;
}

int main() {
    for (int round = 0; round < 2; round++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, nullptr, work, nullptr) == 0);
        CHECK(pthread_join(thread, nullptr) == 0);
        shared.run();
    }
    CHECK(shared.served == 430);
}
