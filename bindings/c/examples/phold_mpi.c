/* PHOLD on MPI. Each event at a logical process (LP) sends one more to a random LP.
 *
 * Each rank has a calendar for its LPs. No delay is shorter than LOOKAHEAD, so all ranks can run a
 * window that long before they exchange events. An event's priority names its sender and its place
 * among that sender's events. So ties do not depend on who posted first, and the result does not
 * depend on the number of ranks, of which there may be as many as LPs. */
#define NEXTEV_STRICT
#include <inttypes.h>
#include <mpi.h>
#include <nextev.h>
#include <stdio.h>
#include <stdlib.h>

enum { LPS = 4096, EVENTS_PER_LP = 16, LOOKAHEAD = 100, MEAN_DELAY = 900, END = 200000 };
/* Events are never lost or made, so a rank cannot send or receive more than this in one window. */
enum { POPULATION = LPS * EVENTS_PER_LP };

typedef struct {
    int64_t time, priority, lp;
} message;

typedef struct {
    int rank, ranks;
    struct {
        nextev_random *choices; /* its own, so that they do not depend on its rank */
        uint64_t state;         /* a hash of all that has happened here */
        int64_t sent;
    } lps[LPS];
    message *outboxes, *inbox;
    int *counts; /* four arrays of `ranks`: sent, their offsets, received, their offsets */
} simulation;

static void check(nextev_status status) {
    if (status == NEXTEV_OK) return;
    fprintf(stderr, "phold: %s\n", nextev_status_message(status));
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void stir(uint64_t *state, uint64_t value) {
    *state = (*state ^ (*state >> 29) ^ value) * 0x9E3779B97F4A7C15u + 1;
}

static void receive(nextev_calendar *calendar, message m) {
    check(nextev_calendar_post(calendar, m.time, m.priority, NULL, NULL, (void *)(intptr_t)m.lp,
                               NULL));
}

static void handle(nextev_calendar *calendar, simulation *s, int64_t lp, int64_t now,
                   int64_t cause) {
    stir(&s->lps[lp].state, (uint64_t)cause);
    stir(&s->lps[lp].state, (uint64_t)now);
    nextev_random *choices = s->lps[lp].choices;
    const int64_t delay = LOOKAHEAD + (int64_t)nextev_random_exponential(choices, MEAN_DELAY);
    const int64_t receiver = nextev_random_below(choices, LPS);
    message m = {now + delay, s->lps[lp].sent++ * LPS + lp, receiver};
    int rank = (int)(m.lp % s->ranks);
    if (rank == s->rank)
        receive(calendar, m);
    else
        s->outboxes[rank * POPULATION + s->counts[rank]++] = m;
}

static void exchange(nextev_calendar *calendar, simulation *s, MPI_Datatype type) {
    int *sent = s->counts;
    int *sent_at = sent + s->ranks;
    int *got = sent_at + s->ranks;
    int *got_at = got + s->ranks;
    int total = 0;
    MPI_Alltoall(sent, 1, MPI_INT, got, 1, MPI_INT, MPI_COMM_WORLD);
    for (int rank = 0; rank < s->ranks; rank++) {
        sent_at[rank] = rank * POPULATION;
        got_at[rank] = total;
        total += got[rank];
    }
    MPI_Alltoallv(s->outboxes, sent, sent_at, type, s->inbox, got, got_at, type, MPI_COMM_WORLD);
    for (int i = 0; i < total; i++) receive(calendar, s->inbox[i]);
    for (int rank = 0; rank < s->ranks; rank++) sent[rank] = 0;
}

static int64_t earliest_anywhere(nextev_calendar *calendar) {
    nextev_event next;
    int64_t time = nextev_calendar_peek(calendar, &next) == NEXTEV_OK ? next.time : INT64_MAX;
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
    return time;
}

int main(int argc, char **argv) {
    static simulation s;
    MPI_Datatype type;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &s.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &s.ranks);
    /* A rank needs an LP, and MPI counts the offsets of the outboxes in an int. */
    check(s.ranks <= LPS ? NEXTEV_OK : NEXTEV_INVALID_ARGUMENT);
    MPI_Type_contiguous(3, MPI_INT64_T, &type);
    MPI_Type_commit(&type);
    nextev_calendar *calendar = nextev_calendar_new(NEXTEV_CLOCK_TICKS);
    s.outboxes = calloc((size_t)s.ranks * POPULATION, sizeof(message));
    s.inbox = calloc(POPULATION, sizeof(message));
    s.counts = calloc((size_t)s.ranks * 4, sizeof(int));
    check(calendar && s.outboxes && s.inbox && s.counts ? NEXTEV_OK : NEXTEV_OUT_OF_MEMORY);

    for (int lp = s.rank; lp < LPS; lp += s.ranks) {
        s.lps[lp].choices = nextev_random_new(/* seed */ 0, /* replication */ 0, (uint64_t)lp);
        check(s.lps[lp].choices ? NEXTEV_OK : NEXTEV_OUT_OF_MEMORY);
        for (int i = 0; i < EVENTS_PER_LP; i++) handle(calendar, &s, lp, 0, lp);
    }
    exchange(calendar, &s, type);

    uint64_t totals[2] = {0, 0}; /* events, and the sum of the LPs' states */
    double started = MPI_Wtime();
    for (int64_t start; (start = earliest_anywhere(calendar)) < END;) {
        nextev_event event;
        for (; nextev_calendar_pop_until(calendar, start + LOOKAHEAD - 1, &event) == NEXTEV_OK;
             totals[0]++)
            handle(calendar, &s, (intptr_t)event.data, event.time, event.priority);
        exchange(calendar, &s, type);
    }
    double seconds = MPI_Wtime() - started;

    for (int lp = s.rank; lp < LPS; lp += s.ranks) totals[1] += s.lps[lp].state;
    MPI_Allreduce(MPI_IN_PLACE, totals, 2, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (s.rank == 0) {
        printf("result: %" PRIu64 " events, state %016" PRIx64 "\n", totals[0], totals[1]);
        printf("ranks: %d, million events a second: %.1f\n", s.ranks,
               (double)totals[0] / seconds / 1e6);
    }
    for (int lp = s.rank; lp < LPS; lp += s.ranks) nextev_random_free(s.lps[lp].choices);
    free(s.outboxes);
    free(s.inbox);
    free(s.counts);
    nextev_calendar_free(calendar);
    MPI_Type_free(&type);
    MPI_Finalize();
    return 0;
}
