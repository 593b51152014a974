// Finding values in C++, and saving and loading, each beside what it should cost.
#pragma once

#include "contest.hpp"
#include "delays.hpp"
#include <nextev.hpp>

// Each contender looks for the next event, or cancels the last and posts it again.
inline std::vector<Contender> lookups(const Delays &delays, size_t pending, bool cancels) {
    struct Job {
        size_t id, size;
        bool operator==(const Job &other) const { return id == other.id; }
    };
    const auto turn = [&](auto make) -> Turn {
        const auto calendar = std::make_shared<nextev::value_calendar<decltype(make(0))>>();
        Draws<int64_t> draw(delays);
        for (size_t id = 0; id < pending; id++) calendar->post(draw(), make(id));
        return [=, next = calendar->peek()->value, digest = uint64_t(0)](uint64_t count) mutable {
            while (count--) {
                absorb(digest, cancels ? calendar->cancel_data(make(0))
                                       : uint64_t(calendar->find(next)->time));
                if (cancels) calendar->post(unit, make(0));
            }
            return digest;
        };
    };
    return {{"a struct", turn([](size_t id) {
                 return Job{id, 0};
             })},
            {"a word, by the C function", turn([](size_t id) { return id; }), true}};
}

// Prints the time to save and to load so many events, against the time to post them.
inline void print_saving(const Delays &delays, size_t pending) {
    double post = 0, save = 0, load = 0;
    std::vector<char> bytes;
    const int rounds = 3;
    for (int round = 0; round < rounds; round++) {
        nextev::value_calendar<void *> from, to;
        Draws<int64_t> draw(delays);
        post += nanoseconds([&] {
            for (size_t id = 0; id < pending; id++)
                nextev_calendar_post(from.native_handle(), draw(), 0, nullptr, nullptr, as_data(id),
                                     nullptr);
        });
        save += nanoseconds([&] {
            size_t size = 0;
            nextev_calendar_save(from.native_handle(), nullptr, 0, &size);
            bytes.resize(size);
            nextev_calendar_save(from.native_handle(), bytes.data(), size, nullptr);
        });
        std::vector<nextev_event> events(pending);
        uint64_t cursor = 0;
        for (nextev_event &it : events) nextev_calendar_scan(from.native_handle(), &cursor, &it);
        load += nanoseconds([&] {
            nextev_calendar_load(to.native_handle(), bytes.data(), bytes.size(), events.data(),
                                 pending);
        });
        if (to.size() != pending || to.pop()->value != from.pop()->value)
            throw std::runtime_error("the load went wrong");
    }
    const double count = double(rounds * pending);
    std::printf("| %zu | %.1f | %.1f | %.1f | %.1f |\n", pending, post / count, save / count,
                load / count, double(bytes.size()) / double(pending));
}
