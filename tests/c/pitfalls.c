/* Faults that users of other simulators have met. Those about memory, speed and generations are in
 * tests/limits.rs, and the one about exceptions is in tests/cpp. */
#include "letters.h"
#include <math.h>

static void an_idle_event_keeps_its_equals_in_order(void) {
    for (int idle = 0; idle <= 3; idle++) {
        begin(NEXTEV_CLOCK_TICKS);
        for (int i = 0; i <= 3; i++) {
            if (i == idle) at_with(1, NULL, '?');
            if (i < 3) at(1, (char)('A' + i));
        }
        CHECK(runs("ABC"));
    }
}

static void cancelling_leaves_the_rest_in_order(void) {
    nextev_token tokens[8];
    begin(NEXTEV_CLOCK_TICKS);
    for (const char *it = "1425673"; *it; it++) tokens[*it - '0'] = at(*it - '0', *it);
    OK(nextev_calendar_cancel(calendar, tokens[5]));
    CHECK(runs("123467"));
}

static void nan_is_refused_at_every_door(void) {
    nextev_token token;
    begin(NEXTEV_CLOCK_F64);
    OK(nextev_calendar_post_f64(calendar, 0, 0, note, NULL, WORD('A'), &token));
    OK(nextev_calendar_post_f64(calendar, 1, 0, note, NULL, WORD('B'), NULL));
    CHECK(nextev_calendar_reschedule_f64(calendar, token, NAN) == NEXTEV_INVALID_TIME);
    CHECK(nextev_calendar_post_f64(calendar, NAN, 0, note, NULL, WORD('C'), NULL) ==
          NEXTEV_INVALID_TIME);
    CHECK(runs("AB"));
}

static void times_keep_all_their_bits(void) {
    const int64_t times[] = {2, INT64_C(1) << 31, (INT64_C(1) << 32) + 1};
    begin(NEXTEV_CLOCK_TICKS);
    at(times[1], 'A'), at(times[2], 'B'), at(times[0], 'C');
    for (int i = 0; i < 3; i++) {
        OK(nextev_calendar_step(calendar));
        CHECK(nextev_calendar_now(calendar) == times[i]);
    }
    CHECK(logged("CAB"));
}

static void a_negative_delay_is_refused(void) {
    begin(NEXTEV_CLOCK_TICKS);
    at(10, 'A');
    OK(nextev_calendar_run_until(calendar, 12));
    CHECK(nextev_calendar_post_in(calendar, -2, 0, note, NULL, WORD('B'), NULL) ==
          NEXTEV_TIME_IN_PAST);
    CHECK(runs("A") && nextev_calendar_now(calendar) == 12);
}

static void a_stale_token_finds_nothing(void) {
    begin(NEXTEV_CLOCK_TICKS);
    nextev_token stale = at_with(1, NULL, 'A');
    for (int time = 2; time < 70000; time++) {
        OK(nextev_calendar_step(calendar));
        at_with(time, NULL, '?');
        CHECK(!nextev_calendar_is_pending(calendar, stale));
    }
    at(70000, 'B');
    CHECK(nextev_calendar_cancel(calendar, stale) == NEXTEV_NOT_FOUND && runs("B"));
}

static nextev_token victim;

static void cancel_victim(nextev_calendar *it, void *letter) {
    note(it, letter);
    OK(nextev_calendar_cancel(it, victim));
}

static void an_event_due_now_can_be_cancelled(void) {
    begin(NEXTEV_CLOCK_TICKS);
    at_with(1, cancel_victim, 'A');
    victim = at(1, 'B');
    CHECK(runs("A"));
}

static void a_cancelled_event_leaves_the_clock(void) {
    begin(NEXTEV_CLOCK_TICKS);
    OK(nextev_calendar_cancel(calendar, at(5, 'A')));
    CHECK(runs("") && nextev_calendar_now(calendar) == 0 && nextev_calendar_len(calendar) == 0);
}

static void again(nextev_calendar *it, void *letter) {
    note(it, letter);
    OK(nextev_calendar_post_in(it, 0, 0, again, NULL, letter, NULL));
}

static void a_livelock_does_not_hang(void) {
    begin(NEXTEV_CLOCK_TICKS);
    at_with(1, again, 'A'), at(1, 'B');
    OK(nextev_calendar_run_at_most(calendar, 4));
    CHECK(logged("ABAA"));
    OK(nextev_calendar_set_same_time_limit(calendar, 6));
    CHECK(nextev_calendar_run_until(calendar, 9) == NEXTEV_LIVELOCK && logged("AA"));
    CHECK(nextev_calendar_now(calendar) == 1 && nextev_calendar_len(calendar) == 1);
}

static void a_run_includes_its_limit(void) {
    begin(NEXTEV_CLOCK_TICKS);
    at(10, 'A'), at(10, 'B');
    nextev_token later = at(12, 'C');
    OK(nextev_calendar_run_until(calendar, 10));
    CHECK(logged("AB"));
    OK(nextev_calendar_run_until(calendar, 11));
    CHECK(nextev_calendar_now(calendar) == 11 && nextev_calendar_is_pending(calendar, later));
}

static void listing_is_in_running_order(void) {
    begin(NEXTEV_CLOCK_TICKS);
    at(5, 'a'), at(15, 'c'), at(8, 'b'), at(25, 'e'), at(20, 'd');
    OK(nextev_calendar_visit(calendar, note_event, WORD(3)));
    CHECK(logged("abc") && nextev_calendar_now(calendar) == 0 && runs("abcde"));
}

static nextev_queue_list *line_of_three(double last_priority) {
    nextev_queue_list *list = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_TICKS);
    for (int it = 'A'; it <= 'C'; it++)
        OK(nextev_queue_list_insert(list, WORD(it), it == 'C' ? last_priority : 0));
    return list;
}

static void pop_at(nextev_queue_list *list, int64_t time) {
    void *entity;
    OK(nextev_queue_list_set_time(list, time));
    OK(nextev_queue_list_pop_first(list, &entity));
    note(NULL, entity);
}

static void a_warm_up_leaves_sound_statistics(void) {
    nextev_queue_list *list = line_of_three(0);
    pop_at(list, 1);
    OK(nextev_queue_list_set_time(list, 10));
    OK(nextev_queue_list_reset_stats(list));
    pop_at(list, 12);
    OK(nextev_queue_list_set_time(list, 14));
    nextev_queue_stats stats = stats_of(list);
    CHECK(stats.length == 1 && stats.mean_length == 1.5 && stats.max_length == 2 &&
          stats.min_length == 1);
    CHECK(stats.observations == 1 && stats.mean_wait == 12 && logged("AB"));
    OK(nextev_queue_list_free(list));
}

static void a_waiting_entity_can_be_promoted(void) {
    nextev_queue_list *list = line_of_three(1);
    OK(nextev_queue_list_set_time(list, 3));
    OK(nextev_queue_list_set_priority(list, WORD('B'), 2));
    for (int i = 0; i < 3; i++) pop_at(list, 5);
    nextev_queue_stats stats = stats_of(list);
    CHECK(logged("BCA") && stats.observations == 3 && stats.mean_wait == 5 &&
          stats.stddev_wait == 0);
    OK(nextev_queue_list_free(list));
}

int main(void) {
    an_idle_event_keeps_its_equals_in_order();
    cancelling_leaves_the_rest_in_order();
    nan_is_refused_at_every_door();
    times_keep_all_their_bits();
    a_negative_delay_is_refused();
    a_stale_token_finds_nothing();
    an_event_due_now_can_be_cancelled();
    a_cancelled_event_leaves_the_clock();
    a_livelock_does_not_hang();
    a_run_includes_its_limit();
    listing_is_in_running_order();
    a_warm_up_leaves_sound_statistics();
    a_waiting_entity_can_be_promoted();
    return nextev_calendar_free(calendar);
}
