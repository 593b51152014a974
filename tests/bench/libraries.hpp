// The library that is linked, and an earlier build of it that BENCH_EARLIER names.
#pragma once

#include <cstdlib>
#include <dlfcn.h>
#include <nextev.h>
#include <stdexcept>

// clang-format off
#define EACH_FUNCTION(X) \
    X(calendar_new) X(calendar_free) X(calendar_now) X(calendar_now_f64) X(calendar_post_in) \
    X(calendar_post_in_f64) X(calendar_post_ahead) X(calendar_post_ahead_f64) \
    X(calendar_reschedule) X(calendar_reschedule_f64) X(calendar_cancel) X(calendar_peek) \
    X(calendar_pop) X(calendar_run_at_most) X(event_queue_new) X(event_queue_free) \
    X(event_queue_insert) X(event_queue_pop) X(queue_list_new) X(queue_list_free) \
    X(queue_list_insert) X(queue_list_set_time) X(queue_list_pop_first) \
    X(calendar_post_every) X(calendar_post_every_f64)
// clang-format on

struct Linked {
#define X(name) static constexpr auto &name = nextev_##name;
    EACH_FUNCTION(X)
#undef X
};

struct Earlier {
    static inline void *const library = [] {
        const char *path = std::getenv("BENCH_EARLIER");
        void *loaded = path ? dlopen(path, RTLD_NOW | RTLD_DEEPBIND) : nullptr;
        if (path && !loaded) throw std::runtime_error(dlerror());
        return loaded;
    }();
#define X(name)                                                                                    \
    static inline const auto name =                                                                \
        reinterpret_cast<decltype(&nextev_##name)>(dlsym(library, "nextev_" #name));
    EACH_FUNCTION(X)
#undef X
};
