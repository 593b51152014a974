/* A call centre, with times in minutes. Urgent calls go first and may take an agent from an
 * ordinary one, callers give up, and the line has a limit. With --plain there is none of that,
 * which leaves the M/M/c queue of Erlang's C formula. */
#include <math.h>
#include <nextev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AGENTS = 5, LINES = 8, REPLICATIONS = 10, ORDINARY = 0, URGENT = 1 };
static const double MEAN_GAP = 1, MEAN_TALK = 4, MEAN_PATIENCE = 10, URGENT_SHARE = 0.2;
static const double WARM_UP = 1000, END = 101000;

typedef struct {
    int priority, agent;
    double talk_left;
    nextev_token timer; /* its patience while it waits, and then the end of its talk */
} call;

typedef struct {
    bool plain;
    uint64_t seed;
    nextev_queue_list *line;
    call *agents[AGENTS];
    struct {
        unsigned long long present_at_start, offered, served, preempted;
    } count;
} centre;

static void check(nextev_status status) {
    if (status == NEXTEV_OK) return;
    fprintf(stderr, "call_centre: %s\n", nextev_status_message(status));
    exit(EXIT_FAILURE);
}

static double uniform(centre *c) {
    c->seed = c->seed * 6364136223846793005u + 1442695040888963407u;
    return ((double)(c->seed >> 12) + 0.5) / 4503599627370496.0;
}

static double exponential(centre *c, double mean) { return -mean * log(uniform(c)); }

static void hang_up(nextev_calendar *calendar, void *data);

static void answer(nextev_calendar *calendar, call *caller, int agent) {
    centre *c = nextev_calendar_user_data(calendar);
    c->agents[caller->agent = agent] = caller;
    nextev_calendar_cancel(calendar, caller->timer); /* NEXTEV_NOT_FOUND if there is none */
    check(nextev_calendar_post_in_f64(calendar, caller->talk_left, 0, hang_up, NULL, caller,
                                      &caller->timer));
}

static void hang_up(nextev_calendar *calendar, void *data) {
    centre *c = nextev_calendar_user_data(calendar);
    int agent = ((call *)data)->agent;
    void *next;
    free(data);
    c->count.served++;
    c->agents[agent] = NULL;
    if (nextev_queue_list_pop_first(c->line, &next) == NEXTEV_OK) answer(calendar, next, agent);
}

static void give_up(nextev_calendar *calendar, void *data) {
    centre *c = nextev_calendar_user_data(calendar);
    check(nextev_queue_list_withdraw(c->line, data));
    free(data);
}

/* The caller goes back to the head of the line, full or not, and will finish the talk later. */
static void preempt(nextev_calendar *calendar, call *caller) {
    centre *c = nextev_calendar_user_data(calendar);
    nextev_event end;
    check(nextev_calendar_get(calendar, caller->timer, &end));
    check(nextev_calendar_cancel(calendar, caller->timer));
    caller->talk_left = end.time_f64 - nextev_calendar_now_f64(calendar);
    check(nextev_queue_list_put_back(c->line, caller, caller->priority));
    c->count.preempted++;
}

/* A free agent, or else one talking to someone less urgent, or else -1. */
static int find_agent(const centre *c, int priority) {
    int found = -1;
    for (int agent = 0; agent < AGENTS; agent++) {
        if (!c->agents[agent]) return agent;
        if (c->agents[agent]->priority < priority) found = agent;
    }
    return found;
}

static void ring(nextev_calendar *calendar, void *unused) {
    centre *c = nextev_calendar_user_data(calendar);
    check(nextev_calendar_post_in_f64(calendar, exponential(c, MEAN_GAP), 0, ring, NULL, unused,
                                      NULL));
    call *caller = calloc(1, sizeof *caller);
    if (!caller) check(NEXTEV_OUT_OF_MEMORY);
    caller->priority = !c->plain && uniform(c) < URGENT_SHARE ? URGENT : ORDINARY;
    caller->talk_left = exponential(c, MEAN_TALK);
    c->count.offered++;

    int agent = find_agent(c, caller->priority);
    if (agent >= 0) {
        if (c->agents[agent]) preempt(calendar, c->agents[agent]);
        check(nextev_queue_list_record_zero_wait(c->line));
        answer(calendar, caller, agent);
        return;
    }
    nextev_status status = nextev_queue_list_insert(c->line, caller, caller->priority);
    if (status == NEXTEV_FULL) {
        free(caller);
        return;
    }
    check(status);
    if (!c->plain)
        check(nextev_calendar_post_in_f64(calendar, exponential(c, MEAN_PATIENCE), 0, give_up, NULL,
                                          caller, &caller->timer));
}

static unsigned long long present(const centre *c) {
    size_t calls = nextev_queue_list_len(c->line);
    for (int agent = 0; agent < AGENTS; agent++) calls += c->agents[agent] != NULL;
    return calls;
}

/* Returns the mean wait. */
static double replicate(nextev_calendar *calendar, centre *c, int replication) {
    check(nextev_calendar_reset(calendar));
    check(nextev_calendar_post_f64(calendar, 0, 0, ring, NULL, NULL, NULL));
    check(nextev_calendar_run_until_f64(calendar, WARM_UP));
    check(nextev_queue_list_reset_stats(c->line));
    memset(&c->count, 0, sizeof c->count);
    c->count.present_at_start = present(c);
    check(nextev_calendar_run_until_f64(calendar, END));

    nextev_queue_stats stats;
    char title[32], report[512];
    check(nextev_queue_list_stats(c->line, &stats, sizeof stats));
    snprintf(title, sizeof title, "Replication %d", replication);
    nextev_queue_list_report(c->line, title, report, sizeof report);
    fputs(report, stdout);
    printf("calls: %llu at the start, %llu offered; %llu served, %llu gave up, %llu refused, %llu "
           "at the end; %llu preemptions\n\n",
           c->count.present_at_start, c->count.offered, c->count.served,
           (unsigned long long)stats.withdrawn, (unsigned long long)stats.refused, present(c),
           c->count.preempted);

    for (void *caller; nextev_queue_list_pop_first(c->line, &caller) == NEXTEV_OK;) free(caller);
    for (int agent = 0; agent < AGENTS; agent++) {
        free(c->agents[agent]);
        c->agents[agent] = NULL;
    }
    return stats.mean_wait;
}

int main(int argc, char **argv) {
    centre c = {.plain = argc == 2 && strcmp(argv[1], "--plain") == 0, .seed = 1};
    if (argc > 1 && !c.plain) {
        fputs("usage: call_centre [--plain]\n", stderr);
        return EXIT_FAILURE;
    }
    nextev_calendar *calendar = nextev_calendar_new(NEXTEV_CLOCK_F64);
    c.line = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_F64);
    check(calendar && c.line ? NEXTEV_OK : NEXTEV_OUT_OF_MEMORY);
    check(nextev_calendar_set_user_data(calendar, &c));
    check(nextev_queue_list_follow(c.line, calendar));
    check(nextev_queue_list_set_capacity(c.line, c.plain ? 0 : LINES));

    double total = 0;
    for (int replication = 1; replication <= REPLICATIONS; replication++)
        total += replicate(calendar, &c, replication);
    printf("mean wait: %.4f\n", total / REPLICATIONS);

    nextev_queue_list_free(c.line);
    nextev_calendar_free(calendar);
    return 0;
}
