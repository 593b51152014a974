/* Several servers at once, breakdowns, shifts, and tallies of replications. */
#include "check.h"
#include <math.h>

static nextev_calendar *calendar;
static nextev_resource *shop;

static void open_shop(size_t servers) {
    OK(nextev_resource_free(shop));
    OK(nextev_calendar_reset(calendar));
    shop = nextev_resource_new(calendar, servers, NEXTEV_FIFO);
}

static bool asks(int64_t time, char job, size_t units) {
    bool granted;
    OK(nextev_calendar_advance_to(calendar, time));
    OK(nextev_resource_request_units(shop, WORD(job), units, 0, &granted));
    return granted;
}

static void ends(int64_t time, char job) {
    OK(nextev_calendar_advance_to(calendar, time));
    OK(nextev_resource_release(shop, WORD(job), NULL));
}

static bool serves(const char *jobs) {
    void *job;
    while (nextev_resource_serve_next(shop, &job, NULL, NULL) == NEXTEV_OK)
        if (job != WORD(*jobs++)) return false;
    return !*jobs;
}

static nextev_queue_stats line;
static nextev_resource_stats servers;
static void read_stats(void) {
    OK(nextev_resource_line_stats(shop, &line, sizeof line));
    OK(nextev_resource_server_stats(shop, &servers, sizeof servers));
}

static void a_small_job_waits_behind_a_large_one(void) {
    open_shop(4);
    CHECK(asks(0, 'A', 3) && !asks(1, 'B', 3) && !asks(2, 'C', 1) && serves(""));
    ends(10, 'A');
    CHECK(serves("BC") && nextev_resource_busy(shop) == 4);
    CHECK(nextev_resource_entities(shop, NULL, 0) == 2);
    ends(20, 'B'), ends(20, 'C'), read_stats();
    CHECK(fabs(servers.utilisation - 0.875) < 1e-12 && fabs(line.mean_wait - 17.0 / 3) < 1e-12);
    CHECK(nextev_resource_request_units(shop, NULL, 0, 0, NULL) == NEXTEV_INVALID_ARGUMENT);
}

/* From the seed 0, arrivals go to the positions 0, 0, 0 and 1, if the line has one waiter. */
static void a_small_job_that_is_drawn_to_the_front_is_served(void) {
    OK(nextev_resource_free(shop));
    OK(nextev_calendar_reset(calendar));
    shop = nextev_resource_new(calendar, 4, NEXTEV_RANDOM);
    CHECK(asks(0, 'A', 1) && !asks(1, 'B', 4));
    OK(nextev_resource_set_line_limit(shop, 1));
    CHECK(nextev_resource_request(shop, WORD('C'), 0, NULL) == NEXTEV_FULL);
    OK(nextev_resource_set_line_limit(shop, 2));
    CHECK(asks(2, 'C', 1) && asks(2, 'D', 1) && !asks(2, 'E', 1) && serves(""));
    read_stats();
    CHECK(line.zero_waits == 3 && line.max_length == 2 && line.refused == 1);
}

static void a_breakdown_interrupts_a_job(void) {
    void *victim;
    open_shop(1);
    CHECK(asks(0, 'A', 1) && !asks(0, 'B', 1));
    ends(2, 'A');
    CHECK(serves("B"));
    OK(nextev_calendar_advance_to(calendar, 3));
    OK(nextev_resource_set_servers(shop, 0));
    OK(nextev_resource_next_victim(shop, &victim, NULL));
    OK(nextev_resource_evict(shop, victim, true));
    CHECK(!asks(4, 'C', 1) && serves("") &&
          nextev_resource_evict(shop, victim, true) == NEXTEV_NOT_FOUND);
    OK(nextev_calendar_advance_to(calendar, 7));
    OK(nextev_resource_set_servers(shop, 1));
    CHECK(serves("B"));
    ends(10, 'B');
    CHECK(serves("C"));
    ends(11, 'C'), read_stats();
    CHECK(servers.released == 3 && servers.preempted == 1 && line.withdrawn == 0);
    CHECK(fabs(line.mean_wait - 8.0 / 3) < 1e-12);
}

static void an_urgent_job_takes_several_servers_past_a_full_line(void) {
    void *victim;
    open_shop(3);
    OK(nextev_resource_set_line_limit(shop, 1));
    CHECK(asks(0, 'A', 1) && asks(0, 'B', 1) && asks(0, 'C', 1) && !asks(0, 'D', 1));
    CHECK(nextev_resource_overbook(shop, WORD('X'), 2, 0) == NEXTEV_NOT_FOUND);
    CHECK(nextev_resource_overbook(shop, WORD('X'), 4, 1) == NEXTEV_NOT_FOUND);
    CHECK(nextev_resource_overbook(shop, WORD('X'), SIZE_MAX, 1) == NEXTEV_NOT_FOUND);
    OK(nextev_resource_overbook(shop, WORD('X'), 2, 1));
    for (char job = 'C'; nextev_resource_busy(shop) > 3; job--) {
        OK(nextev_resource_next_victim(shop, &victim, NULL));
        CHECK(victim == WORD(job));
        OK(nextev_resource_evict(shop, victim, false));
    }
    ends(5, 'X');
    read_stats();
    CHECK(servers.preempted == 2 && servers.utilisation == 1 && line.max_length == 1);
}

static void preemption_takes_no_server_that_is_off_duty(void) {
    void *victim;
    open_shop(3);
    CHECK(asks(0, 'A', 1) && asks(0, 'B', 1) && asks(0, 'C', 1));
    OK(nextev_resource_set_servers(shop, 0));
    CHECK(nextev_resource_preempt(shop, WORD('X'), 1, NULL) == NEXTEV_NOT_FOUND);
    OK(nextev_resource_set_servers(shop, 1));
    OK(nextev_resource_set_priority(shop, WORD('C'), 0.5));
    OK(nextev_resource_preempt(shop, WORD('X'), 1, &victim));
    CHECK(victim == WORD('B') &&
          nextev_resource_preempt(shop, WORD('Y'), 1, NULL) == NEXTEV_NOT_FOUND);
}

static void tallies(void) {
    nextev_tally *tally = nextev_tally_new(), *other = nextev_tally_new();
    for (int i = 0; i <= 64; i++) OK(nextev_tally_add(tally, i < 64 ? 0 : 100));
    CHECK(fabs(nextev_tally_independent_half_width(tally, 0.95) - 3.0734) < 1e-4);
    CHECK(isnan(nextev_tally_batch_correlation(tally)));
    OK(nextev_tally_reset(tally));
    for (int i = 0; i < 10; i++) OK(nextev_tally_add(tally, i < 9 ? 3600 : 7200));
    CHECK(nextev_tally_share_at_most(tally, 3600) == 0.9);
    for (int i = 1; i <= 5; i++) OK(nextev_tally_add(other, i));
    CHECK(nextev_tally_quantile(other, 0.5) == 3);
    OK(nextev_tally_merge(tally, other));
    OK(nextev_tally_merge(tally, tally));
    CHECK(nextev_tally_quantile(tally, 0.3) == 5 && isnan(nextev_tally_half_width(tally, 0.95)));
    CHECK(nextev_tally_merge(tally, NULL) == NEXTEV_INVALID_ARGUMENT);
    OK(nextev_tally_free(tally));
    OK(nextev_tally_free(other));
}

int main(void) {
    calendar = nextev_calendar_new(NEXTEV_CLOCK_TICKS);
    a_small_job_waits_behind_a_large_one();
    a_small_job_that_is_drawn_to_the_front_is_served();
    a_breakdown_interrupts_a_job();
    an_urgent_job_takes_several_servers_past_a_full_line();
    preemption_takes_no_server_that_is_off_duty();
    tallies();
    OK(nextev_resource_free(shop));
    return nextev_calendar_free(calendar);
}
