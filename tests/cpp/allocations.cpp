// Small lambdas cost no allocation.
#include "../c/check.h"
#include <nextev.hpp>

static size_t allocations;

#ifdef _WIN32
#include <malloc.h>
static void *take_aligned(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}
static void free_aligned(void *memory) { _aligned_free(memory); }
#else
static void *take_aligned(size_t size, size_t alignment) { return aligned_alloc(alignment, size); }
static void free_aligned(void *memory) { free(memory); }
#endif

[[gnu::noinline]] void *operator new(size_t size) { return allocations++, malloc(size); }
[[gnu::noinline]] void *operator new[](size_t size, std::align_val_t alignment) {
    return allocations++, take_aligned(size, size_t(alignment));
}
[[gnu::noinline]] void operator delete(void *memory) noexcept { free(memory); }
[[gnu::noinline]] void operator delete(void *memory, size_t) noexcept { free(memory); }
[[gnu::noinline]] void operator delete[](void *memory, std::align_val_t) noexcept {
    free_aligned(memory);
}

int main() {
    nextev::calendar<> calendar;
    long sum = 0;
    size_t before = allocations;
    for (int i = 0; i < 1000; i++) calendar.post(0, [&sum] { sum++; });
    calendar.run();
    CHECK(allocations == before);
    for (long round = 0; round < 1000; round++) {
        if (round == 1) before = allocations;
        for (long a = 0; a < 100; a++)
            calendar.post_in(a,
                             [&sum, a, b = a, c = a, d = a, e = a] { sum += a + b + c + d + e; });
        calendar.run();
    }
    CHECK(before > 0 && allocations == before && sum == 1000 + 1000 * 5 * 4950);
}
