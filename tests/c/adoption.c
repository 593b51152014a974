/* Fitting simulators that exist: searching, refusals, interrupts, series and replications. */
#define NEXTEV_STRICT
#include "letters.h"
#include <signal.h>

static void searching(void) {
    nextev_event event;
    uint64_t cursor = 0;
    size_t count = 0;
    begin(NEXTEV_CLOCK_TICKS);
    OK(nextev_calendar_reset_to(calendar, -10));
    for (int time = 5; time > -5; time--)
        OK(nextev_calendar_post(calendar, time, 0, note, note, WORD(time % 2 ? 'o' : 'e'), NULL));
    OK(nextev_calendar_find(calendar, WORD('o'), &event));
    CHECK(event.time == -3 && nextev_calendar_find(calendar, NULL, &event) == NEXTEV_NOT_FOUND);
    OK(nextev_calendar_cancel_data(calendar, WORD('e'), &count));
    CHECK(count == 5 && logged("eeeee"));
    while (nextev_calendar_scan(calendar, &cursor, &event) == NEXTEV_OK)
        OK(nextev_calendar_cancel(calendar, event.token));
    CHECK(logged("ooooo") &&
          nextev_calendar_scan(calendar, NULL, &event) == NEXTEV_INVALID_ARGUMENT);
}

static void ordering(void) {
    nextev_token tokens[3];
    size_t count;
    begin(NEXTEV_CLOCK_TICKS);
    const nextev_token c = at(2, 'c'), a = at(1, 'a'), b = at(1, 'b');
    OK(nextev_calendar_first_tokens(calendar, tokens, 2, &count));
    CHECK(count == 2 && tokens[0] == a && tokens[1] == b);
    CHECK(nextev_calendar_first_tokens(calendar, NULL, 1, NULL) == NEXTEV_INVALID_ARGUMENT);
    tokens[2] = c;
    OK(nextev_calendar_reschedule(calendar, a, 2));
    OK(nextev_calendar_sort_tokens(calendar, tokens, 3));
    CHECK(tokens[0] == b && tokens[1] == c && tokens[2] == a && runs("bca"));
    CHECK(nextev_calendar_sort_tokens(calendar, tokens, 3) == NEXTEV_NOT_FOUND);
}

static void fail(nextev_calendar *it, void *letter) {
    note(it, letter);
    OK(nextev_calendar_fail(it, letter));
}

static void fail_hook(nextev_calendar *it, nextev_action action, const nextev_event *event,
                      void *unused) {
    (void)action, (void)event, (void)unused;
    fail(it, WORD('h'));
}

static bool failed(nextev_status status, char letter) {
    return status == NEXTEV_STOPPED && nextev_calendar_take_failure(calendar) == WORD(letter) &&
           !nextev_calendar_take_failure(calendar);
}

static void failures(void) {
    begin(NEXTEV_CLOCK_TICKS);
    CHECK(nextev_calendar_fail(calendar, NULL) == NEXTEV_INVALID_ARGUMENT);
    at_with(1, fail, 'a'), at(2, 'b'), at(3, 'c');
    CHECK(failed(nextev_calendar_run_until(calendar, 9), 'a') && logged("a"));
    OK(nextev_calendar_set_trace(calendar, fail_hook, NULL));
    CHECK(failed(nextev_calendar_step(calendar), 'h') && logged("h"));
    CHECK(failed(nextev_calendar_post(calendar, 2, 0, note, fail, WORD('d'), NULL), 'h'));
    OK(nextev_calendar_set_trace(calendar, NULL, NULL));
    CHECK(failed(nextev_calendar_cancel_all(calendar), 'd') && runs("hdc"));
    OK(nextev_calendar_first_refusal(calendar));
}

static void refusals(void) {
    begin(NEXTEV_CLOCK_TICKS);
    CHECK(nextev_calendar_reschedule(calendar, 0, 1) == NEXTEV_NOT_FOUND);
    OK(nextev_calendar_first_refusal(calendar));
    CHECK(nextev_calendar_post_f64(calendar, 1, 0, NULL, NULL, NULL, NULL) == NEXTEV_WRONG_CLOCK);
    CHECK(nextev_calendar_post_every(calendar, 1, 0, 0, NULL, NULL, NULL, NULL) ==
          NEXTEV_INVALID_TIME);
    CHECK(nextev_calendar_reset_to_f64(calendar, 1) == NEXTEV_WRONG_CLOCK);
    CHECK(nextev_calendar_first_refusal(calendar) == NEXTEV_WRONG_CLOCK);
    OK(nextev_calendar_reset(calendar));
    OK(nextev_calendar_first_refusal(calendar));
}

static void on_signal(int number) { (void)number, nextev_calendar_interrupt(calendar); }
static void press_ctrl_c(nextev_calendar *it, void *letter) { note(it, letter), raise(SIGINT); }

static void interrupts(void) {
    begin(NEXTEV_CLOCK_TICKS);
    signal(SIGINT, on_signal);
    at_with(1, press_ctrl_c, 'a'), at(2, 'b');
    CHECK(nextev_calendar_run_until(calendar, 9) == NEXTEV_STOPPED && logged("a"));
    CHECK(nextev_calendar_now(calendar) == 1 && runs("b"));
}

static nextev_token series;
static void cancel_series(nextev_calendar *it, void *letter) {
    OK(nextev_calendar_cancel(it, series));
    note(it, letter);
}

static void cancel_on_run(nextev_calendar *it, nextev_action action, const nextev_event *event,
                          void *unused) {
    (void)unused;
    if (action == NEXTEV_ACTION_RUN) OK(nextev_calendar_cancel(it, event->token));
}

static void repeating(void) {
    begin(NEXTEV_CLOCK_F64);
    OK(nextev_calendar_post_every_f64(calendar, 0.1, 0.1, 0, note, NULL, WORD('.'), &series));
    OK(nextev_calendar_run_until_f64(calendar, 2));
    CHECK(logged("...................."));
    OK(nextev_calendar_set_passive(calendar, series, true));
    OK(nextev_calendar_post_f64(calendar, 2.25, 0, note, NULL, WORD('a'), NULL));
    CHECK(nextev_calendar_active_len(calendar) == 1 && runs("..a") &&
          nextev_calendar_len(calendar) == 1);

    begin(NEXTEV_CLOCK_TICKS);
    OK(nextev_calendar_post_every(calendar, 1, 1, 0, cancel_series, note, WORD('s'), &series));
    CHECK(runs("ss") && nextev_calendar_now(calendar) == 1);
    OK(nextev_calendar_post_every(calendar, 1, 1, 0, note, NULL, WORD('t'), NULL));
    OK(nextev_calendar_set_trace(calendar, cancel_on_run, NULL));
    CHECK(runs("") && nextev_calendar_is_empty(calendar));
}

static void replications(void) {
    nextev_queue_list *list = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_TICKS);
    void *two[3] = {NULL, NULL, WORD('!')};
    char report[256];
    begin(NEXTEV_CLOCK_TICKS);
    OK(nextev_queue_list_follow(list, calendar));
    OK(nextev_queue_list_set_capacity(list, 7));
    for (const char *it = "abc"; *it; it++) OK(nextev_queue_list_insert(list, WORD(*it), 0));
    CHECK(nextev_queue_list_entities(list, two, 2) == 3 && two[1] == WORD('b') &&
          two[2] == WORD('!'));
    OK(nextev_calendar_reset_to(calendar, -4));
    OK(nextev_queue_list_reset(list));
    CHECK(stats_of(list).observations == 0 && stats_of(list).max_length == 0 &&
          stats_of(list).reset_at == -4);
    CHECK(nextev_queue_list_capacity(list) == 7);
    nextev_queue_list_report(list, "a\nb\xff%n", report, sizeof report);
    CHECK(strstr(report, "\na b\xef\xbf\xbd%n  FIFO") == strchr(report, '\n'));
    OK(nextev_queue_list_free(list));
}

int main(void) {
    searching();
    ordering();
    failures();
    refusals();
    interrupts();
    repeating();
    replications();
    return nextev_calendar_free(calendar);
}
