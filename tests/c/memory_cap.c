/* With 256 MiB of address space: fill each structure until it refuses, use up what is left, and
 * then drain every accepted item in order. */
#include "check.h"
#include <sys/resource.h>

static uint64_t scatter(uint64_t id, uint64_t range) {
    return (id * 0x9E3779B97F4A7C15u >> 20) % range;
}

static void *ballast;

static void exhaust(void) {
    for (size_t size = 1 << 26; size >= sizeof ballast; size /= 2)
        for (void **block; (block = malloc(size)); ballast = block) *block = ballast;
}

static void release(void) {
    while (ballast) {
        void *block = ballast;
        ballast = *(void **)block;
        free(block);
    }
}

/* Items come in order of (first, second, id), and each exactly once. */
static uint64_t previous[3], drained;

static void next_is(uint64_t first, uint64_t second, void *item, uint64_t accepted) {
    const uint64_t key[3] = {first, second, (uintptr_t)item};
    int differs = key[0] != previous[0] ? 0 : key[1] != previous[1] ? 1 : 2;
    CHECK(key[2] < accepted && (drained++ == 0 || key[differs] > previous[differs]));
    memcpy(previous, key, sizeof key);
}

static void finish(nextev_status refusal, uint64_t accepted) {
    CHECK(refusal == NEXTEV_OUT_OF_MEMORY && accepted > 500000 && drained == accepted);
    drained = 0;
    release();
}

static void calendar(uint64_t times, uint64_t priorities) {
    nextev_calendar *it = nextev_calendar_new(NEXTEV_CLOCK_TICKS);
    uint64_t n = 0;
    nextev_status status;
    while (!(status =
                 nextev_calendar_post(it, (int64_t)scatter(n, times),
                                      -(int64_t)scatter(n, priorities), NULL, NULL, WORD(n), NULL)))
        n++;
    exhaust();
    for (nextev_event event; nextev_calendar_pop(it, &event) == NEXTEV_OK;)
        next_is(scatter((uintptr_t)event.data, times), scatter((uintptr_t)event.data, priorities),
                event.data, n);
    OK(nextev_calendar_free(it));
    finish(status, n);
}

static void event_queue(void) {
    nextev_event_queue *it = nextev_event_queue_new(NEXTEV_CLOCK_TICKS);
    uint64_t n = 0;
    nextev_status status;
    while (!(status = nextev_event_queue_insert(it, (int64_t)scatter(n, 1000003), WORD(n)))) n++;
    exhaust();
    for (void *event; nextev_event_queue_pop(it, NULL, &event) == NEXTEV_OK;)
        next_is(scatter((uintptr_t)event, 1000003), 0, event, n);
    OK(nextev_event_queue_free(it));
    finish(status, n);
}

static void queue_list(void) {
    nextev_queue_list *it = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_TICKS);
    uint64_t n = 0;
    nextev_status status;
    while (!(status = nextev_queue_list_insert(it, WORD(n), -(double)scatter(n, 5)))) n++;
    exhaust();
    for (void *entity; nextev_queue_list_remove_at(it, 0, &entity) == NEXTEV_OK;)
        next_is(scatter((uintptr_t)entity, 5), 0, entity, n);
    OK(nextev_queue_list_free(it));
    finish(status, n);
}

int main(void) {
    const struct rlimit cap = {256 << 20, 256 << 20};
    CHECK(setrlimit(RLIMIT_AS, &cap) == 0);
    calendar(1000000007, 1);
    calendar(1009, 7);
    calendar(1, 1000003);
    event_queue();
    queue_list();
    return 0;
}
