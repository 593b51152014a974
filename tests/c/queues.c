/* The event queue, and what the DESMO-J traces leave out of the queue list. */
#include "letters.h"
#include <math.h>

static void event_queue(void) {
    nextev_event_queue *queue = nextev_event_queue_new(NEXTEV_CLOCK_TICKS);
    int64_t time = 99;
    void *event;
    CHECK(nextev_event_queue_last_time(queue, &time) == NEXTEV_EMPTY && time == 99);
    CHECK(nextev_event_queue_reserve(queue, SIZE_MAX) == NEXTEV_OUT_OF_MEMORY);
    OK(nextev_event_queue_insert(queue, 4, NULL));
    OK(nextev_event_queue_peek(queue, NULL, NULL));
    OK(nextev_event_queue_insert(queue, -4, WORD('a')));
    OK(nextev_event_queue_pop(queue, &time, &event));
    CHECK(time == -4 && event == WORD('a') && nextev_event_queue_len(queue) == 1 &&
          !nextev_event_queue_is_empty(queue));
    CHECK(nextev_event_queue_insert(queue, -5, NULL) == NEXTEV_TIME_IN_PAST);
    OK(nextev_event_queue_clear(queue));
    CHECK(nextev_event_queue_is_empty(queue));
    OK(nextev_event_queue_insert(queue, -5, NULL));
    OK(nextev_event_queue_free(queue));

    double first, second, last;
    queue = nextev_event_queue_new(NEXTEV_CLOCK_F64);
    OK(nextev_event_queue_insert_f64(queue, -1.5, NULL));
    OK(nextev_event_queue_insert_f64(queue, -2.5, NULL));
    OK(nextev_event_queue_pop_f64(queue, &first, NULL));
    OK(nextev_event_queue_peek_f64(queue, &second, NULL));
    OK(nextev_event_queue_last_time_f64(queue, &last));
    CHECK(first == -2.5 && second == -1.5 && last == first);
    OK(nextev_event_queue_free(queue));
    CHECK(!nextev_event_queue_new(7) && nextev_event_queue_is_empty(NULL) &&
          nextev_event_queue_free(NULL) == NEXTEV_OK);
}

static bool holds(const nextev_queue_list *list, const char *expected) {
    void *it;
    for (nextev_status more = nextev_queue_list_first(list, &it); more == NEXTEV_OK;
         more = nextev_queue_list_succ(list, it, &it))
        note(NULL, it);
    return logged(expected);
}

static void preemption_and_report(void) {
    nextev_queue_list *list = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_F64);
    double priority;
    CHECK(nextev_queue_list_is_empty(list));
    OK(nextev_queue_list_set_capacity(list, 2));
    OK(nextev_queue_list_insert(list, WORD('a'), INFINITY));
    OK(nextev_queue_list_insert(list, WORD('b'), 1));
    CHECK(nextev_queue_list_insert(list, WORD('c'), 1) == NEXTEV_FULL);
    OK(nextev_queue_list_put_back(list, WORD('c'), 1));
    OK(nextev_queue_list_priority(list, WORD('c'), &priority));
    CHECK(holds(list, "acb") && priority == 1 && !nextev_queue_list_is_empty(list));
    OK(nextev_queue_list_set_time_f64(list, 2.5));
    OK(nextev_queue_list_withdraw(list, WORD('c')));
    OK(nextev_queue_list_pop_first(list, NULL));
    OK(nextev_queue_list_record_zero_wait(list));
    CHECK(stats_of(list).withdrawn == 1 && nextev_queue_list_len(list) == 1);

    const char *expected = "Title       Qorder  (Re)set  Obs  QLimit  Qmax  Qnow  Qavg.   Zeros  "
                           "max.Wait  avg.Wait  refus.\n"
                           "Café %s {}  FIFO    0.0000   2    2       3     1     3.0000  1      "
                           "2.5000    1.2500    1\n";
    char text[256];
    CHECK(nextev_queue_list_report(list, "Café %s {}", NULL, 0) == strlen(expected));
    for (size_t size = 1; size <= strlen(expected) + 1; size++) {
        memset(text, '#', sizeof text);
        CHECK(nextev_queue_list_report(list, "Café %s {}", text, size) == strlen(expected));
        CHECK(strlen(text) == size - 1 && !strncmp(text, expected, size - 1) && text[size] == '#');
    }
    CHECK(nextev_queue_list_report(list, "caf\xe9", text, sizeof text) > 0 &&
          strstr(text, "\ncaf\xef\xbf\xbd   FIFO"));
    CHECK(nextev_queue_list_report(list, NULL, text, sizeof text) > 0 &&
          strstr(text, "\n       FIFO"));
    text[0] = '#';
    CHECK(nextev_queue_list_report(list, NULL, text, 0) > 0 && text[0] == '#');
    CHECK(nextev_queue_list_report(NULL, "x", text, sizeof text) == 0 && !text[0]);
    OK(nextev_queue_list_free(list));
}

static void a_report_shows_tiny_and_missing_waits(void) {
    nextev_queue_list *list = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_F64);
    char text[256];
    CHECK(nextev_queue_list_report(list, "", text, sizeof text) > 0 && strstr(text, " none ") &&
          strstr(text, " - "));
    OK(nextev_queue_list_insert(list, WORD('a'), 0));
    OK(nextev_queue_list_set_time_f64(list, 2.5e-6));
    OK(nextev_queue_list_pop_first(list, NULL));
    CHECK(nextev_queue_list_report(list, "", text, sizeof text) > 0 &&
          strstr(text, " 2.500e-6  2.500e-6 "));
    OK(nextev_queue_list_free(list));
}

static void a_seed_gives_one_order(void) {
    nextev_queue_list *list = nextev_queue_list_new(NEXTEV_RANDOM, NEXTEV_CLOCK_TICKS);
    /* From the definition in docs/guarantees.md. These must hold in every release. */
    const char *orders[] = {"egifcbahdj", "egcidbjahf"};
    for (int i = 0; i < 2; i++) {
        for (int it = 'a'; it <= 'j'; it++) OK(nextev_queue_list_insert(list, WORD(it), it));
        CHECK(holds(list, orders[i]) && !strcmp(nextev_queue_list_abbreviation(list), "RANDOM"));
        OK(nextev_queue_list_clear(list));
        OK(nextev_queue_list_set_seed(list, 42));
    }
    OK(nextev_queue_list_free(list));
    CHECK(!nextev_queue_list_new(3, 0) && !nextev_queue_list_new(0, 2) &&
          !*nextev_queue_list_abbreviation(NULL));
}

static void statistics_are_exact_and_sized(void) {
    const int64_t late = INT64_C(1) << 62, wait = INT64_C(1) << 50;
    nextev_queue_list *list = nextev_queue_list_new(NEXTEV_LIFO, NEXTEV_CLOCK_TICKS);
    OK(nextev_queue_list_set_time(list, late + 1));
    for (int i = 0; i < 3; i++) OK(nextev_queue_list_insert(list, WORD(i), 0));
    for (int i = 0; i < 3; i++) {
        OK(nextev_queue_list_set_time(list, late + wait + i));
        OK(nextev_queue_list_pop_first(list, NULL));
    }
    CHECK(stats_of(list).mean_wait == (double)wait && stats_of(list).stddev_wait == 1);

    nextev_queue_stats two[2];
    memset(two, 0xFF, sizeof two);
    OK(nextev_queue_list_stats(list, two, 16));
    CHECK(two[0].min_length == 0 && two[0].max_length == UINT64_MAX);
    OK(nextev_queue_list_stats(list, two, sizeof two[0] + 8));
    CHECK(two[0].max_length == 3 && two[1].length == 0 && two[1].min_length == UINT64_MAX);
    OK(nextev_queue_list_stats(list, NULL, 8));
    OK(nextev_queue_list_free(list));
}

static void a_list_outlives_its_calendar(void) {
    nextev_queue_list *list = nextev_queue_list_new(NEXTEV_FIFO, NEXTEV_CLOCK_TICKS);
    double wait;
    begin(NEXTEV_CLOCK_F64);
    CHECK(nextev_queue_list_follow(list, calendar) == NEXTEV_WRONG_CLOCK);
    begin(NEXTEV_CLOCK_TICKS);
    OK(nextev_queue_list_follow(list, calendar));
    OK(nextev_queue_list_insert(list, NULL, 0));
    OK(nextev_calendar_advance_to(calendar, 6));
    OK(nextev_calendar_free(calendar));
    OK(nextev_queue_list_waited(list, NULL, &wait));
    CHECK(wait == 6 && nextev_queue_list_set_time(list, 7) == NEXTEV_INVALID_ARGUMENT);
    OK(nextev_queue_list_follow(list, NULL));
    CHECK(nextev_queue_list_set_time(list, 5) == NEXTEV_TIME_IN_PAST);
    OK(nextev_queue_list_free(list));
}

int main(void) {
    event_queue();
    preemption_and_report();
    a_report_shows_tiny_and_missing_waits();
    a_seed_gives_one_order();
    statistics_are_exact_and_sized();
    a_list_outlives_its_calendar();
    return 0;
}
