/* Assertions for the C and C++ tests. */
#ifndef CHECK_H
#define CHECK_H

#include <nextev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_at(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(EXIT_FAILURE);
}

#define CHECK(...) check_at((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) CHECK((__VA_ARGS__) == NEXTEV_OK)
#define WORD(value) ((void *)(uintptr_t)(value))

static inline nextev_queue_stats stats_of(const nextev_queue_list *list) {
    nextev_queue_stats stats;
    OK(nextev_queue_list_stats(list, &stats, sizeof stats));
    return stats;
}

#endif
