/* Handles on parallel threads, handles that move between threads, and interrupts. */
#define _XOPEN_SOURCE 700
#include "check.h"
#include <pthread.h>
#include <sched.h>

enum { THREADS = 4 };

typedef struct {
    nextev_calendar *calendar;
    nextev_queue_list *list;
} model;

static void fire(nextev_calendar *calendar, void *data) {
    nextev_queue_list *list = nextev_calendar_user_data(calendar);
    uint64_t seed = (uintptr_t)data * 6364136223846793005u + 1;
    nextev_queue_list_remove(list, data);
    OK(nextev_queue_list_insert(list, WORD(seed), 0));
    OK(nextev_calendar_post_in(calendar, (int64_t)(seed >> 50), 0, fire, NULL, WORD(seed), NULL));
}

static model start(void) {
    model m = {nextev_calendar_new(NEXTEV_CLOCK_TICKS),
               nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_TICKS)};
    OK(nextev_queue_list_follow(m.list, m.calendar));
    OK(nextev_calendar_set_user_data(m.calendar, m.list));
    OK(nextev_calendar_set_fingerprint(m.calendar, true));
    for (int id = 0; id < 500; id++) fire(m.calendar, WORD(2 + id));
    return m;
}

static void *advance(void *m) {
    return WORD(nextev_calendar_run_at_most(((model *)m)->calendar, 20000));
}
static void *free_list(void *m) { return WORD(nextev_queue_list_free(((model *)m)->list)); }

static void join(pthread_t thread) {
    void *status;
    CHECK(pthread_join(thread, &status) == 0 && status == WORD(NEXTEV_OK));
}

static void threads(void) {
    model alone = start(), models[THREADS];
    pthread_t workers[THREADS];
    for (int i = 0; i < THREADS; i++) models[i] = start();
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < THREADS; i++)
            CHECK(pthread_create(&workers[i], NULL, advance, &models[i]) == 0);
        advance(&alone);
        for (int i = 0; i < THREADS; i++) join(workers[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        CHECK(nextev_calendar_fingerprint(models[i].calendar) ==
              nextev_calendar_fingerprint(alone.calendar));
        CHECK(stats_of(models[i].list).mean_wait == stats_of(alone.list).mean_wait);
        CHECK(pthread_create(&workers[i], NULL, free_list, &models[i]) == 0);
        OK(nextev_calendar_free(models[i].calendar));
        join(workers[i]);
    }
    free_list(&alone);
    OK(nextev_calendar_free(alone.calendar));
}

static void *interrupt(void *calendar) { return WORD(nextev_calendar_interrupt(calendar)); }

static void start_watchdog(nextev_calendar *calendar, void *thread) {
    CHECK(pthread_create(thread, NULL, interrupt, calendar) == 0);
}

static void yield(nextev_calendar *calendar, void *unused) {
    (void)calendar, (void)unused, sched_yield();
}

static void watchdog(void) {
    nextev_calendar *calendar = nextev_calendar_new(NEXTEV_CLOCK_TICKS);
    pthread_t thread;
    OK(nextev_calendar_post_every(calendar, 0, 1, 0, yield, NULL, NULL, NULL));
    OK(nextev_calendar_post(calendar, 5, 0, start_watchdog, NULL, &thread, NULL));
    CHECK(nextev_calendar_run(calendar) == NEXTEV_STOPPED);
    join(thread);
    OK(nextev_calendar_free(calendar));
}

int main(void) {
    threads();
    watchdog();
    return 0;
}
