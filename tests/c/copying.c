/* A model saved in mid-run by visiting its events goes on as the unbroken one does. */
#include "check.h"

typedef struct {
    uint64_t seed, order;
} model;

static void fire(nextev_calendar *calendar, void *id) {
    model *m = nextev_calendar_user_data(calendar);
    m->order = m->order * 1000003 + (uintptr_t)id;
    m->seed = m->seed * 6364136223846793005u + 1;
    /* Few times and priorities, so that most events tie. */
    int64_t time = nextev_calendar_now(calendar) + (int64_t)(m->seed >> 60),
            priority = (int64_t)(m->seed >> 40 & 1);
    OK(((m->seed >> 32) % 8 ? nextev_calendar_post : nextev_calendar_post_ahead)(
        calendar, time, priority, fire, NULL, id, NULL));
}

static bool copy_to(nextev_calendar *from, const nextev_event *event, void *to) {
    CHECK(from != to);
    OK(nextev_calendar_post(to, event->time, event->priority, event->process, event->cancel,
                            event->data, NULL));
    return true;
}

int main(void) {
    nextev_calendar *calendars[3];
    model models[3] = {{1, 0}, {1, 0}};
    for (int i = 0; i < 3; i++) {
        calendars[i] = nextev_calendar_new(NEXTEV_CLOCK_TICKS);
        OK(nextev_calendar_set_user_data(calendars[i], &models[i]));
    }
    /* The first is never visited, the second is, and the third is its copy. */
    for (int i = 0; i < 2; i++) {
        for (int id = 0; id < 3000; id++) fire(calendars[i], WORD(id));
        OK(nextev_calendar_run_at_most(calendars[i], 10000));
    }
    models[2] = models[1];
    OK(nextev_calendar_advance_to(calendars[2], nextev_calendar_now(calendars[1])));
    OK(nextev_calendar_visit(calendars[1], copy_to, calendars[2]));
    for (int i = 0; i < 3; i++) {
        OK(nextev_calendar_set_fingerprint(calendars[i], true));
        OK(nextev_calendar_run_at_most(calendars[i], 20000));
        CHECK(nextev_calendar_len(calendars[i]) == 3000 && models[i].order == models[0].order);
        CHECK(nextev_calendar_fingerprint(calendars[i]) ==
              nextev_calendar_fingerprint(calendars[0]));
    }
    for (int i = 0; i < 3; i++) OK(nextev_calendar_free(calendars[i]));
    return 0;
}
