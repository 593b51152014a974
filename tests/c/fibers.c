/* Callbacks that switch fibers. */
#define _XOPEN_SOURCE 700
#include "check.h"
#include <ucontext.h>

static ucontext_t scheduler, fiber;
static nextev_calendar *shared;
static int wakings;

static void resume(nextev_calendar *calendar, void *unused) {
    (void)unused;
    CHECK(calendar == shared && swapcontext(&scheduler, &fiber) == 0);
}

static void process(void) {
    for (; wakings < 100; wakings++) {
        CHECK(nextev_calendar_now(shared) == 3 * wakings &&
              nextev_calendar_step(shared) == NEXTEV_BUSY);
        OK(nextev_calendar_post_in(shared, 3, 0, resume, NULL, NULL, NULL));
        CHECK(swapcontext(&fiber, &scheduler) == 0);
    }
}

static char stack[1 << 18];

static void start(void (*body)(void)) {
    OK(nextev_calendar_free(shared));
    shared = nextev_calendar_new(NEXTEV_CLOCK_TICKS);
    CHECK(getcontext(&fiber) == 0);
    fiber.uc_stack.ss_sp = stack;
    fiber.uc_stack.ss_size = sizeof stack;
    fiber.uc_link = &scheduler;
    makecontext(&fiber, body, 0);
}

static void park(nextev_calendar *calendar, void *unused) {
    (void)calendar, (void)unused;
    CHECK(swapcontext(&fiber, &scheduler) == 0);
}

static void cancel_and_park(void) {
    nextev_token token;
    OK(nextev_calendar_post(shared, 9, 0, NULL, park, NULL, &token));
    OK(nextev_calendar_cancel(shared, token));
}

static void resume_and_find_it_busy(nextev_calendar *calendar, void *unused) {
    resume(calendar, unused);
    CHECK(nextev_calendar_free(calendar) == NEXTEV_BUSY);
}

/* The calendar is busy exactly while any callback is open, in whatever order they end. */
static void callbacks_that_do_not_nest(void) {
    nextev_token token;
    start(cancel_and_park);
    OK(nextev_calendar_post(shared, 0, 0, resume, NULL, NULL, NULL));
    OK(nextev_calendar_run(shared));
    CHECK(nextev_calendar_free(shared) == NEXTEV_BUSY &&
          nextev_calendar_step(shared) == NEXTEV_BUSY);
    OK(nextev_calendar_post(shared, 1, 0, NULL, resume_and_find_it_busy, NULL, &token));
    OK(nextev_calendar_cancel(shared, token));
    CHECK(nextev_calendar_step(shared) == NEXTEV_EMPTY);
}

static void work_hard(void) {
    for (uint64_t i = 0; i < 200000; i++)
        OK(nextev_calendar_post(shared, (int64_t)(i % 2 * i * i),
                                (int64_t)(i * 0x9E3779B97F4A7C15u), NULL, NULL, WORD(i % 3), NULL));
    OK(nextev_calendar_shrink_to_fit(shared));
    OK(nextev_calendar_cancel_data(shared, NULL, NULL));
    OK(nextev_calendar_run(shared));
}

/* With an argument it also measures the stack, which a memory checker would object to. */
int main(int argc, char **argv) {
    start(process);
    OK(nextev_calendar_post(shared, 0, 0, resume, NULL, NULL, NULL));
    OK(nextev_calendar_run(shared));
    CHECK(wakings == 100 && nextev_calendar_now(shared) == 300);
    callbacks_that_do_not_nest();
    if (argc > 1) {
        size_t untouched = 0;
        memset(stack, *argv[1], sizeof stack);
        start(work_hard);
        resume(shared, NULL);
        while (stack[untouched] == *argv[1]) untouched++;
        printf("%zu\n", sizeof stack - untouched);
    }
    return nextev_calendar_free(shared);
}
