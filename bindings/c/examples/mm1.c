/* The M/M/1 queue of Law's "Simulation Modeling and Analysis", chapter 1: customers arrive at
 * random, wait in one line, and are served one at a time. */
#define NEXTEV_STRICT
#include <math.h>
#include <nextev.h>
#include <stdio.h>
#include <stdlib.h>

enum { CUSTOMERS = 1000 };
static const double MEAN_SERVICE = 0.5;

typedef struct {
    double mean_interarrival;
    int64_t seed;
    nextev_queue_list *line;
    uintptr_t arrived; /* also names each customer */
    int started;
    bool busy;
    double busy_since, busy_time;
} model;

static void check(nextev_status status) {
    if (status == NEXTEV_OK || status == NEXTEV_STOPPED) return;
    fprintf(stderr, "mm1: %s\n", nextev_status_message(status));
    exit(EXIT_FAILURE);
}

/* Law's generator, so that the figures are the book's. */
static double exponential(model *m, double mean) {
    m->seed = m->seed * 630360016 % 2147483647;
    return -mean * log((double)((m->seed >> 7) | 1) / 16777216);
}

static void depart(nextev_calendar *calendar, void *data);

static void start_service(nextev_calendar *calendar, model *m) {
    double service = exponential(m, MEAN_SERVICE);
    check(nextev_calendar_post_in_f64(calendar, service, 0, depart, NULL, m, NULL));
    if (++m->started == CUSTOMERS) nextev_calendar_stop(calendar);
}

static void arrive(nextev_calendar *calendar, void *data) {
    model *m = data;
    double gap = exponential(m, m->mean_interarrival);
    check(nextev_calendar_post_in_f64(calendar, gap, 0, arrive, NULL, m, NULL));
    if (m->busy) {
        check(nextev_queue_list_insert(m->line, (void *)++m->arrived, 0));
        return;
    }
    m->busy = true;
    m->busy_since = nextev_calendar_now_f64(calendar);
    check(nextev_queue_list_record_zero_wait(m->line));
    start_service(calendar, m);
}

static void depart(nextev_calendar *calendar, void *data) {
    model *m = data;
    if (nextev_queue_list_pop_first(m->line, NULL) == NEXTEV_OK) {
        start_service(calendar, m);
        return;
    }
    m->busy = false;
    m->busy_time += nextev_calendar_now_f64(calendar) - m->busy_since;
}

static void simulate(double mean_interarrival) {
    model m = {.mean_interarrival = mean_interarrival, .seed = 1973272912};
    nextev_calendar *calendar = nextev_calendar_new(NEXTEV_CLOCK_F64);
    m.line = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_F64);
    check(calendar && m.line ? NEXTEV_OK : NEXTEV_OUT_OF_MEMORY);
    /* The line reads the calendar's clock, and keeps its own statistics. */
    check(nextev_queue_list_follow(m.line, calendar));

    double first = exponential(&m, mean_interarrival);
    check(nextev_calendar_post_f64(calendar, first, 0, arrive, NULL, &m, NULL));
    check(nextev_calendar_run(calendar));

    nextev_queue_stats stats;
    check(nextev_queue_list_stats(m.line, &stats, sizeof stats));
    double end = nextev_calendar_now_f64(calendar);
    double utilisation = (m.busy_time + end - m.busy_since) / end;
    printf("%12.3f %10.3f %13.3f %11.3f %9.3f\n", mean_interarrival, stats.mean_wait,
           stats.mean_length, utilisation, end);

    nextev_queue_list_free(m.line);
    nextev_calendar_free(calendar);
}

int main(void) {
    puts("interarrival mean delay mean in queue utilisation  end time");
    simulate(1.0);
    simulate(0.505);
    return 0;
}
