/* A calendar whose events are letters, which log themselves as they run. */
#include "check.h"

static nextev_calendar *calendar;
static char log_text[64];

static inline void note(nextev_calendar *unused, void *letter) {
    (void)unused;
    log_text[strlen(log_text)] = (char)(uintptr_t)letter;
}

static inline bool note_event(nextev_calendar *it, const nextev_event *event, void *most) {
    note(it, event->data);
    return strlen(log_text) < (uintptr_t)most;
}

/* Whether this was logged since it was last asked. */
static inline bool logged(const char *expected) {
    bool same = strcmp(log_text, expected) == 0;
    if (!same) fprintf(stderr, "the log is \"%s\"\n", log_text);
    memset(log_text, 0, sizeof log_text);
    return same;
}

static inline void begin(nextev_clock clock) {
    OK(nextev_calendar_free(calendar));
    calendar = nextev_calendar_new(clock);
    CHECK(calendar && logged(""));
}

static inline nextev_token at_with(int64_t time, nextev_callback process, char letter) {
    nextev_token token = 0;
    OK(nextev_calendar_post(calendar, time, 0, process, NULL, WORD(letter), &token));
    return token;
}

static inline nextev_token at(int64_t time, char letter) { return at_with(time, note, letter); }

static inline bool runs(const char *expected) {
    OK(nextev_calendar_run(calendar));
    return logged(expected);
}
