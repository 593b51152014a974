/* Each of the calendar's functions, as a C program meets it. */
#include "letters.h"
#include <math.h>

static void upper(nextev_calendar *it, void *letter) { note(it, WORD((uintptr_t)letter - 32)); }

static void stop(nextev_calendar *it, void *letter) {
    note(it, letter);
    OK(nextev_calendar_stop(it));
    OK(nextev_calendar_set_same_time_limit(it, 100));
    CHECK(nextev_calendar_free(it) == NEXTEV_BUSY && nextev_calendar_reset(it) == NEXTEV_BUSY);
    CHECK(nextev_calendar_step(it) == NEXTEV_BUSY &&
          nextev_calendar_run_until_f64(it, NAN) == NEXTEV_BUSY);
}

static void ticks(void) {
    nextev_event event;
    uint64_t instants, events, most;
    begin(NEXTEV_CLOCK_TICKS);
    nextev_token a = at(5, 'a'), b = at(5, 'b');
    at_with(5, stop, 'c');
    OK(nextev_calendar_post_ahead(calendar, 5, 0, note, NULL, WORD('d'), NULL));
    OK(nextev_calendar_reschedule(calendar, a, 5));
    OK(nextev_calendar_set_priority(calendar, b, 1));
    OK(nextev_calendar_peek(calendar, &event));
    CHECK(event.token == b && event.time == 5 && event.time_f64 == 5 && event.priority == 1);
    CHECK(event.process == note && !event.cancel && event.data == WORD('b'));

    CHECK(nextev_calendar_pop_until(calendar, 4, &event) == NEXTEV_EMPTY && event.token == b);
    CHECK(nextev_calendar_advance_to(calendar, 6) == NEXTEV_EVENT_SKIPPED);
    OK(nextev_calendar_run_before(calendar, 5));
    CHECK(nextev_calendar_run_until(calendar, 9) == NEXTEV_STOPPED && logged("bdc"));
    CHECK(nextev_calendar_now(calendar) == 5 && nextev_calendar_concurrent_events(calendar) == 3);
    OK(nextev_calendar_pop(calendar, NULL));
    CHECK(nextev_calendar_is_empty(calendar) &&
          nextev_calendar_get(calendar, a, &event) == NEXTEV_NOT_FOUND);
    OK(nextev_calendar_same_time_stats(calendar, &instants, &events, &most));
    CHECK(instants == 1 && events == 4 && most == 4);
    CHECK(nextev_calendar_post_in(calendar, INT64_MAX, 0, note, NULL, NULL, &a) ==
          NEXTEV_INVALID_TIME);
    CHECK(nextev_calendar_post_f64(calendar, NAN, 0, note, NULL, NULL, &a) == NEXTEV_WRONG_CLOCK);
}

static void f64(void) {
    nextev_event event;
    nextev_token token;
    begin(NEXTEV_CLOCK_F64);
    OK(nextev_calendar_post_f64(calendar, 0.0, 0, note, NULL, WORD('a'), NULL));
    OK(nextev_calendar_post_f64(calendar, -0.0, 0, note, NULL, WORD('b'), NULL));
    OK(nextev_calendar_post_ahead_f64(calendar, 0, 0, note, NULL, WORD('c'), NULL));
    OK(nextev_calendar_post_in_f64(calendar, 0.5, 0, note, NULL, WORD('d'), &token));
    OK(nextev_calendar_reschedule_f64(calendar, token, 1.5));
    OK(nextev_calendar_run_before_f64(calendar, 0));
    CHECK(logged(""));
    OK(nextev_calendar_run_until_f64(calendar, 1));
    OK(nextev_calendar_advance_to_f64(calendar, 1.25));
    CHECK(logged("cab") && nextev_calendar_now_f64(calendar) == 1.25);
    CHECK(nextev_calendar_post_in_f64(calendar, -1e-300, 0, note, NULL, NULL, NULL) ==
          NEXTEV_TIME_IN_PAST);
    OK(nextev_calendar_pop_until_f64(calendar, 1.5, &event));
    CHECK(event.time == NEXTEV_NO_TIME && event.time_f64 == 1.5 &&
          nextev_calendar_now(calendar) == NEXTEV_NO_TIME);
}

static bool is_letter(nextev_calendar *it, const nextev_event *event, void *letter) {
    return it == calendar && event->data == letter;
}

static void post_z(nextev_calendar *it, void *letter) {
    upper(it, letter);
    at(9, 'z');
}

static void trace(nextev_calendar *it, nextev_action action, const nextev_event *event,
                  void *marks) {
    note(it, WORD(((const char *)marks)[action]));
    note(it, event->data);
}

static void cancelling_and_tracing(void) {
    begin(NEXTEV_CLOCK_TICKS);
    for (const char *it = "cabca"; *it; it++)
        OK(nextev_calendar_post(calendar, *it, 0, note, *it == 'b' ? post_z : upper, WORD(*it),
                                NULL));
    OK(nextev_calendar_cancel_if(calendar, is_letter, WORD('c')));
    CHECK(logged("CC"));
    OK(nextev_calendar_cancel_all(calendar));
    CHECK(runs("AABz"));
    CHECK(nextev_calendar_cancel_if(calendar, NULL, NULL) == NEXTEV_INVALID_ARGUMENT);
    CHECK(nextev_calendar_visit(calendar, NULL, NULL) == NEXTEV_INVALID_ARGUMENT);

    char marks[] = "+>-!";
    OK(nextev_calendar_set_trace(calendar, trace, marks));
    OK(nextev_calendar_reschedule(calendar, at(10, 'a'), 11));
    OK(nextev_calendar_cancel(calendar, at(10, 'b')));
    CHECK(runs("+a>a+b-b!aa"));
}

static void replications(void) {
    begin(NEXTEV_CLOCK_TICKS);
    OK(nextev_calendar_set_user_data(calendar, log_text));
    OK(nextev_calendar_set_fingerprint(calendar, true));
    OK(nextev_calendar_reserve(calendar, 1000));
    CHECK(nextev_calendar_reserve(calendar, SIZE_MAX) == NEXTEV_FULL);
    nextev_token old = 0;
    for (int i = 0; i < 2; i++) {
        at(3, 'a');
        OK(nextev_calendar_post(calendar, 7, -2, note, NULL, WORD('b'), NULL));
        nextev_token left = at(20, 'c');
        CHECK(!nextev_calendar_is_pending(calendar, old));
        OK(nextev_calendar_shrink_to_fit(calendar));
        OK(nextev_calendar_run_until(calendar, 10));
        /* From the definition in docs/guarantees.md. This must hold in every release. */
        CHECK(logged("ab") &&
              nextev_calendar_fingerprint(calendar) == UINT64_C(0x993fb4491d5c552d));
        OK(nextev_calendar_reset(calendar));
        old = left;
    }
    CHECK(nextev_calendar_now(calendar) == 0 && nextev_calendar_user_data(calendar) == log_text);
}

static void hints(void) {
    void *data[3] = {NULL};
    size_t hinted = 0, count;
    begin(NEXTEV_CLOCK_TICKS);
    for (uintptr_t id = 1; id <= 10000; id++)
        OK(nextev_calendar_post(calendar, (int64_t)id, 0, NULL, NULL, WORD(id), NULL));
    for (uintptr_t id = 1; nextev_calendar_pop(calendar, NULL) == NEXTEV_OK; id++) {
        hinted += count = nextev_calendar_upcoming_data(calendar, data, 2);
        CHECK(count <= 2 && !data[2] && (count == 0 || data[count - 1] == WORD(id + count)));
        CHECK(!nextev_calendar_upcoming_data(calendar, NULL, 2));
    }
    CHECK(hinted > 10000 && !nextev_calendar_upcoming_data(NULL, data, 2));
}

static void null_handles(void) {
    CHECK(!nextev_calendar_new(2) && nextev_calendar_free(NULL) == NEXTEV_OK);
    CHECK(nextev_calendar_now(NULL) == NEXTEV_NO_TIME && isnan(nextev_calendar_now_f64(NULL)));
    CHECK(nextev_calendar_len(NULL) == 0 && nextev_calendar_is_empty(NULL) &&
          !nextev_calendar_is_pending(NULL, 1));
    CHECK(!nextev_calendar_concurrent_events(NULL) && !nextev_calendar_fingerprint(NULL) &&
          !nextev_calendar_user_data(NULL));
    CHECK(nextev_calendar_run(NULL) == NEXTEV_INVALID_ARGUMENT &&
          nextev_calendar_peek(NULL, NULL) == NEXTEV_INVALID_ARGUMENT);
}

static void words(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", NEXTEV_VERSION_MAJOR, NEXTEV_VERSION_MINOR,
             NEXTEV_VERSION_PATCH);
    CHECK(!strcmp(nextev_version(), version) && !strcmp(NEXTEV_VERSION, version));
    for (nextev_status a = -1; a <= NEXTEV_LIVELOCK; a++)
        for (nextev_status b = -1; b < a; b++)
            CHECK(strcmp(nextev_status_message(a), nextev_status_message(b)) != 0);
}

int main(void) {
    ticks();
    f64();
    cancelling_and_tracing();
    replications();
    hints();
    null_handles();
    words();
    return nextev_calendar_free(calendar);
}
