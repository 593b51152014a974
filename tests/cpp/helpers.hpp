// What the tests of the C++ classes share.
#pragma once

#include "../c/check.h"
#include <array>
#include <nextev.hpp>
#include <set>

using nextev::outcome;

template <class F> bool refuses(nextev_status status, F call) {
    try {
        call();
    } catch (const nextev::error &error) {
        return error.status() == status && !strcmp(error.what(), nextev_status_message(status));
    }
    return false;
}

// Knows which of its kind are alive, so that both a leak and a second destruction show.
inline std::set<const void *> alive;
template <size_t size, size_t alignment = 8> struct alignas(alignment) Tracked {
    std::array<char, size> bulk{};
    Tracked() { CHECK(alive.insert(this).second && uintptr_t(this) % alignment == 0); }
    Tracked(Tracked &&) : Tracked() {}
    ~Tracked() { CHECK(alive.erase(this) == 1); }
};

template <class F> bool throws(F call) {
    try {
        call();
    } catch (char) {
        return true;
    }
    return false;
}

// For a refusal that says more than its status does.
template <class F> bool refuses(nextev_status status, const char *part_of_text, F call) {
    try {
        call();
    } catch (const nextev::error &error) {
        return error.status() == status && strstr(error.what(), part_of_text);
    }
    return false;
}
