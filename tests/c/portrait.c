/* Uses every structure, and prints the bits of all that must be the same on every platform. None of
 * it may raise a floating-point exception that simulators trap. */
#include "check.h"
#include <fenv.h>

static uint64_t seed = 1, tokens;
static nextev_resource *servers;
static nextev_tally *stays;
static nextev_level *present;

static uint32_t draw(uint32_t range) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(seed >> 33) % range;
}

/* A NaN's sign is the CPU's choice, so one is shown as its name. */
static void show(const char *name, const void *bytes, size_t size) {
    printf("%s", name);
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, 8);
        word << 1 == 0xFFF0000000000000u
            ? printf(" nan")
            : printf(" %08x%08x", (unsigned)(word >> 32), (unsigned)word);
    }
    puts("");
}

static void show_statistics(void) {
    nextev_queue_stats line;
    nextev_resource_stats usage;
    nextev_summary summaries[2];
    char report[512];
    OK(nextev_resource_line_stats(servers, &line, sizeof line));
    OK(nextev_resource_server_stats(servers, &usage, sizeof usage));
    OK(nextev_tally_stats(stays, &summaries[0], sizeof *summaries));
    OK(nextev_level_stats(present, &summaries[1], sizeof *summaries));
    const double answers[] = {nextev_tally_quantile(stays, 0.9),
                              nextev_tally_share_at_most(stays, 5e8),
                              nextev_tally_half_width(stays, 0.95),
                              nextev_tally_half_width(stays, 0.3), nextev_level_value(present)};
    show("line", &line, sizeof line), show("servers", &usage, sizeof usage);
    show("summaries", summaries, sizeof summaries), show("answers", answers, sizeof answers);
    CHECK(nextev_resource_report(servers, "Desk", report, sizeof report) < sizeof report);
    fputs(report, stdout);
}

static void post(nextev_calendar *calendar, nextev_callback process, void *customer) {
    const int64_t delay = draw(4) ? 100000000 : draw(1000000000);
    nextev_token token;
    OK(nextev_calendar_post_in_f64(calendar, (double)delay, draw(50) == 0, process, NULL, customer,
                                   &token));
    tokens = tokens * 31 + token;
}

static void arrive(nextev_calendar *calendar, void *customer);

static void depart(nextev_calendar *calendar, void *customer) {
    double stayed;
    OK(nextev_resource_release(servers, customer, &stayed));
    OK(nextev_tally_add(stays, stayed));
    OK(nextev_level_add(present, -0.1));
    post(calendar, arrive, customer);
    while (nextev_resource_serve_next(servers, &customer, NULL, NULL) == NEXTEV_OK)
        post(calendar, depart, customer);
}

static void arrive(nextev_calendar *calendar, void *customer) {
    void *victim;
    bool granted =
        draw(8) == 0 && nextev_resource_preempt(servers, customer, draw(20), &victim) == NEXTEV_OK;
    OK(granted ? nextev_calendar_cancel_data(calendar, victim, NULL)
               : nextev_resource_request(servers, customer, draw(20), &granted));
    OK(nextev_level_add(present, 0.1));
    if (granted) post(calendar, depart, customer);
}

static void replicate(nextev_calendar *calendar, uintptr_t customers) {
    OK(nextev_calendar_reset(calendar));
    OK(nextev_resource_reset(servers));
    OK(nextev_resource_set_servers(servers, customers / 3));
    OK(nextev_tally_reset(stays));
    OK(nextev_level_set(present, 0));
    OK(nextev_level_reset_stats(present));
    show_statistics();
    while (customers > 0) post(calendar, arrive, WORD(customers--));
    for (uint64_t events = 1; events < 50000; events *= 3) {
        OK(nextev_calendar_run_at_most(calendar, events));
        show_statistics();
    }
    const uint64_t hashes[] = {nextev_calendar_fingerprint(calendar), tokens};
    show("fingerprint and tokens", hashes, sizeof hashes);
    OK(nextev_resource_reset_stats(servers));
}

int main(void) {
    nextev_calendar *calendar = nextev_calendar_new(NEXTEV_CLOCK_F64);
    OK(nextev_calendar_set_fingerprint(calendar, true));
    stays = nextev_tally_new(), present = nextev_level_new(calendar, 0);
    for (nextev_discipline discipline = NEXTEV_FIFO; discipline <= NEXTEV_RANDOM; discipline++) {
        servers = nextev_resource_new(calendar, 0, discipline);
        OK(nextev_resource_set_seed(servers, 42));
        OK(nextev_resource_set_line_limit(servers, NEXTEV_UNLIMITED));
        replicate(calendar, 2), replicate(calendar, 3), replicate(calendar, 3000);
        CHECK(nextev_resource_busy(servers) + nextev_resource_waiting(servers) ==
              nextev_resource_entities(servers, NULL, 0));
        CHECK(nextev_resource_withdraw(servers, NULL) == NEXTEV_NOT_FOUND);
        OK(nextev_resource_free(servers));
    }
    CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO));
    CHECK(!nextev_resource_new(NULL, 1, NEXTEV_FIFO) && !nextev_resource_new(calendar, 1, 3) &&
          !nextev_level_new(NULL, 0));
    OK(nextev_calendar_free(calendar));
    return nextev_tally_free(stays) || nextev_level_free(present);
}
