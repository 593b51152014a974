/* A call centre, with times in minutes. Urgent calls go first and may take an agent from an
 * ordinary one, callers give up, and the line has a limit. With --plain there is none of that,
 * which leaves the M/M/c queue of Erlang's C formula. */
#define NEXTEV_STRICT
#include <nextev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AGENTS = 5, LINES = 8, REPLICATIONS = 10, WARM_UP = 1000, END = 101000 };
static const double MEAN_GAP = 1;
static const double MEAN_TALK = 4;
static const double MEAN_PATIENCE = 10;
static const double URGENT_SHARE = 0.2;
static const double TARGET = 0.5;

typedef struct {
    bool urgent;
    double talk_left, talk_ends;
    nextev_token timer; /* its patience while it waits, and then the end of its talk */
} call;

static bool plain;
static size_t offered;
static nextev_random *gaps, *urgency, *talks, *patience;
static nextev_resource *agents;
static nextev_tally *waits[2]; /* of ordinary and of urgent calls */

static void check(nextev_status status) {
    if (status == NEXTEV_OK) return;
    fprintf(stderr, "%s\n", nextev_status_message(status));
    exit(1);
}

static nextev_random *new_stream(int replication, const char *name) {
    const uint64_t seed = 0;
    const uint64_t purpose = nextev_checksum(name, strlen(name));
    nextev_random *stream = nextev_random_new(seed, (uint64_t)replication, purpose);
    check(stream ? NEXTEV_OK : NEXTEV_OUT_OF_MEMORY);
    return stream;
}

static void hang_up(nextev_calendar *calendar, void *caller);

static void answer(nextev_calendar *calendar, call *it, double waited, bool resumed) {
    double now = nextev_calendar_now_f64(calendar);
    if (!resumed && now >= WARM_UP) check(nextev_tally_add(waits[it->urgent], waited));
    nextev_calendar_cancel(calendar, it->timer); /* NEXTEV_NOT_FOUND if there is none */
    it->talk_ends = now + it->talk_left;
    check(nextev_calendar_post_f64(calendar, it->talk_ends, 0, hang_up, NULL, it, &it->timer));
}

static void hang_up(nextev_calendar *calendar, void *caller) {
    double waited;
    bool resumed;
    check(nextev_resource_release(agents, caller, NULL));
    free(caller);
    while (nextev_resource_serve_next(agents, &caller, &waited, &resumed) == NEXTEV_OK)
        answer(calendar, caller, waited, resumed);
}

static void give_up(nextev_calendar *calendar, void *caller) {
    (void)calendar;
    check(nextev_resource_withdraw(agents, caller));
    free(caller);
}

static void ring(nextev_calendar *calendar, void *other) {
    const double gap = nextev_random_exponential(gaps, MEAN_GAP);
    check(nextev_calendar_post_in_f64(calendar, gap, 0, ring, NULL, NULL, NULL));
    call *it = calloc(1, sizeof *it);
    check(it ? NEXTEV_OK : NEXTEV_OUT_OF_MEMORY);
    offered++;
    it->urgent = !plain && nextev_random_uniform(urgency, 0, 1) < URGENT_SHARE;
    it->talk_left = nextev_random_exponential(talks, MEAN_TALK);
    /* Drawn even if it is not needed, so that each caller has the same in any scenario. */
    const double limit = nextev_random_exponential(patience, MEAN_PATIENCE);

    bool granted = nextev_resource_preempt(agents, it, it->urgent, &other) == NEXTEV_OK;
    if (granted) { /* The victim is back in line, and will finish its talk later. */
        call *victim = other;
        victim->talk_left = victim->talk_ends - nextev_calendar_now_f64(calendar);
        check(nextev_calendar_cancel(calendar, victim->timer));
    }
    if (!granted && nextev_resource_request(agents, it, it->urgent, &granted) != NEXTEV_OK)
        free(it);
    else if (granted)
        answer(calendar, it, 0, false);
    else if (!plain)
        check(nextev_calendar_post_in_f64(calendar, limit, 0, give_up, NULL, it, &it->timer));
}

/* Returns the mean wait. */
static double run_and_report(nextev_calendar *calendar) {
    nextev_queue_stats line;
    nextev_resource_stats use;
    char report[512];
    check(nextev_calendar_post_f64(calendar, 0, 0, ring, NULL, NULL, NULL));
    check(nextev_calendar_run_until_f64(calendar, WARM_UP));
    check(nextev_resource_reset_stats(agents));
    size_t at_start = nextev_resource_entities(agents, NULL, 0);
    offered = 0;
    check(nextev_calendar_run_until_f64(calendar, END));
    check(nextev_resource_line_stats(agents, &line, sizeof line));
    check(nextev_resource_server_stats(agents, &use, sizeof use));
    nextev_resource_report(agents, "Agents", report, sizeof report);
    printf("%scalls: %zu at the start, %zu offered; %zu served, %zu gave up, %zu refused, %zu "
           "at the end; %zu preemptions\n\n",
           report, at_start, offered, (size_t)use.released, (size_t)line.withdrawn,
           (size_t)line.refused, (size_t)(use.busy + line.length), (size_t)use.preempted);
    return line.mean_wait;
}

static void free_calls(void) {
    size_t left = nextev_resource_entities(agents, NULL, 0);
    void **calls = calloc(left + 1, sizeof *calls);
    check(calls ? NEXTEV_OK : NEXTEV_OUT_OF_MEMORY);
    nextev_resource_entities(agents, calls, left);
    while (left > 0) free(calls[--left]);
    free(calls);
}

/* Each replication builds a model of its own. Returns the mean wait. */
static double replicate(int replication) {
    nextev_calendar *calendar = nextev_calendar_new(NEXTEV_CLOCK_F64);
    agents = nextev_resource_new(calendar, AGENTS, NEXTEV_FIFO);
    check(nextev_resource_set_line_limit(agents, plain ? NEXTEV_UNLIMITED : LINES));
    gaps = new_stream(replication, "gaps");
    urgency = new_stream(replication, "urgency");
    talks = new_stream(replication, "talks");
    patience = new_stream(replication, "patience");

    const double mean_wait = run_and_report(calendar);

    free_calls();
    nextev_random_free(gaps);
    nextev_random_free(urgency);
    nextev_random_free(talks);
    nextev_random_free(patience);
    nextev_resource_free(agents);
    nextev_calendar_free(calendar);
    return mean_wait;
}

int main(int argc, char **argv) {
    plain = argc == 2 && strcmp(argv[1], "--plain") == 0;
    if (argc > 1 && !plain) {
        fputs("usage: call_centre [--plain]\n", stderr);
        return 1;
    }
    nextev_tally *means = nextev_tally_new();
    waits[0] = nextev_tally_new();
    waits[1] = nextev_tally_new();
    for (int replication = 0; replication < REPLICATIONS; replication++)
        check(nextev_tally_add(means, replicate(replication)));
    for (int urgent = 0; urgent <= !plain; urgent++)
        printf(
            "%s calls: 90th percentile of the wait %.2f, share answered within %.1f minutes %.3f\n",
            urgent ? "urgent" : "ordinary", nextev_tally_quantile(waits[urgent], 0.9), TARGET,
            nextev_tally_share_at_most(waits[urgent], TARGET));
    nextev_summary mean;
    check(nextev_tally_stats(means, &mean, sizeof mean));
    printf("mean wait: %.4f +- %.4f at 95%%\n", mean.mean,
           nextev_tally_independent_half_width(means, 0.95));

    nextev_tally_free(means);
    nextev_tally_free(waits[0]);
    nextev_tally_free(waits[1]);
    return 0;
}
