// A simulation with a log of how its waits ended.
#pragma once

#include "../helpers.hpp"
#include <nextev/process.hpp>

using nextev::task, nextev::wake;

template <class Time> struct Story {
    nextev::simulation<Time> sim;
    std::string log;

    // Such as "aT5": a timed out at 5. + is done, I interrupted, P preempted and / refused.
    void note(char name, wake why) {
        log += std::string{' ', name, "+TIP/"[int(why)]} + std::to_string(int(sim.now()));
    }
    bool tells(const std::string &expected) {
        sim.run();
        const std::string told = std::exchange(log, {}).erase(0, 1);
        if (told != expected) fprintf(stderr, "told: %s\n", told.c_str());
        return told == expected;
    }
};
