// C++ exceptions passing through the C API.
#include "../c/letters.h"

template <class F> static bool throws(F call) {
    try {
        call();
    } catch (char) {
        return true;
    }
    return false;
}

static void fail(nextev_calendar *it, void *letter) {
    note(it, letter);
    nextev_calendar_stop(it);
    throw '!';
}

int main() {
    begin(NEXTEV_CLOCK_TICKS);
    at_with(1, fail, 'A'), at(1, 'B'), at(2, 'C');
    CHECK(throws([] { nextev_calendar_run(calendar); }) && logged("A"));
    CHECK(runs("BC"));

    for (char it : "xyz")
        OK(nextev_calendar_post(calendar, 200 - it, 0, note, it == 'y' ? fail : note, WORD(it),
                                NULL));
    CHECK(throws([] { nextev_calendar_cancel_all(calendar); }) && logged("zy"));
    CHECK(throws([] {
        nextev_calendar_visit(
            calendar, [](nextev_calendar *, const nextev_event *, void *) -> bool { throw '!'; },
            NULL);
    }));
    CHECK(nextev_calendar_len(calendar) == 2 && runs("x"));

    // Caught inside a callback, which is then still a callback.
    at_with(
        300,
        [](nextev_calendar *it, void *letter) {
            nextev_token token;
            OK(nextev_calendar_post_in(it, 1, 0, note, fail, letter, &token));
            CHECK(throws([&] { nextev_calendar_cancel(it, token); }));
            CHECK(nextev_calendar_step(it) == NEXTEV_BUSY);
        },
        'n');
    OK(nextev_calendar_step(calendar));
    CHECK(logged("n"));
    return nextev_calendar_free(calendar);
}
