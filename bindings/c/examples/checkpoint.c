/* A long run that writes a checkpoint at intervals, and resumes from it when it is started again.
 * Usage: checkpoint FILE [CUSTOMERS]. It needs POSIX, for fsync.
 *
 * The model is a desk with two clerks. Each event's data, and each entity, is a customer's number,
 * so it is saved as it is. A model with pointers would save what they point to. */
#define _POSIX_C_SOURCE 200809L
#define NEXTEV_STRICT
#include <nextev.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EVENTS_BETWEEN_CHECKPOINTS = 200000 };

static nextev_calendar *calendar;
static nextev_resource *desk;
static nextev_tally *stays;
static nextev_random *gaps, *needs;
static uintptr_t customers = 5000000;

static void require(bool holds, const char *what) {
    if (holds) return;
    fprintf(stderr, "checkpoint: %s\n", what);
    exit(EXIT_FAILURE);
}

static void check(nextev_status status) {
    require(status == NEXTEV_OK, nextev_status_message(status));
}

static void depart(nextev_calendar *unused, void *customer);

static void serve(void *customer) {
    const double need = nextev_random_exponential(needs, 1.8);
    check(nextev_calendar_post_in_f64(calendar, need, 0, depart, NULL, customer, NULL));
}

static void depart(nextev_calendar *unused, void *customer) {
    double stayed;
    (void)unused;
    check(nextev_resource_release(desk, customer, &stayed));
    check(nextev_tally_add(stays, stayed));
    while (nextev_resource_serve_next(desk, &customer, NULL, NULL) == NEXTEV_OK) serve(customer);
}

static void arrive(nextev_calendar *unused, void *customer) {
    const uintptr_t next = (uintptr_t)customer + 1;
    const double gap = nextev_random_exponential(gaps, 1);
    bool granted;
    (void)unused;
    if (next < customers)
        check(nextev_calendar_post_in_f64(calendar, gap, 0, arrive, NULL, (void *)next, NULL));
    check(nextev_resource_request(desk, customer, 0, &granted));
    if (granted) serve(customer);
}

/* The file is a row of blocks, each with its size and its checksum. */
static void write_block(FILE *file, const void *bytes, size_t size) {
    const uint64_t head[2] = {size, nextev_checksum(bytes, size)};
    require(fwrite(head, sizeof head, 1, file) == 1 && fwrite(bytes, 1, size, file) == size,
            "cannot write");
}

static void *allocate(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    require(memory, "out of memory");
    return memory;
}

static void *read_block(FILE *file, size_t *size) {
    uint64_t head[2];
    require(fread(head, sizeof head, 1, file) == 1, "the file is cut short");
    *size = (size_t)head[0];
    void *bytes = allocate(*size);
    require(fread(bytes, 1, *size, file) == *size && nextev_checksum(bytes, *size) == head[1],
            "the file is damaged");
    return bytes;
}

/* Asks for the size, and then for the bytes. */
#define WRITE_STATE(file, save, object)                                                            \
    do {                                                                                           \
        size_t size = 0;                                                                           \
        save(object, NULL, 0, &size);                                                              \
        void *bytes = allocate(size);                                                              \
        check(save(object, bytes, size, NULL));                                                    \
        write_block(file, bytes, size);                                                            \
        free(bytes);                                                                               \
    } while (0)

/* An event's callback is saved as its kind, since a function's address may change between runs. */
typedef struct {
    uint64_t token, customer, is_arrival;
} saved_event;

/* The new file takes the old one's name only once all of it is on the disk. So the program may be
 * killed at any moment, and one of the two is still whole. */
static void save(const char *path) {
    char temporary[4096];
    require(snprintf(temporary, sizeof temporary, "%s.new", path) < (int)sizeof temporary,
            "the name is too long");
    FILE *file = fopen(temporary, "wb");
    require(file, "cannot create the file");

    size_t count = nextev_calendar_len(calendar);
    saved_event *events = allocate(count * sizeof *events);
    saved_event *next = events;
    nextev_event it;
    for (uint64_t cursor = 0; nextev_calendar_scan(calendar, &cursor, &it) == NEXTEV_OK;)
        *next++ = (saved_event){it.token, (uintptr_t)it.data, it.process == arrive};
    write_block(file, events, count * sizeof *events);
    WRITE_STATE(file, nextev_calendar_save, calendar);

    count = nextev_resource_entities(desk, NULL, 0);
    void **entities = allocate(count * sizeof *entities);
    nextev_resource_entities(desk, entities, count);
    write_block(file, entities, count * sizeof *entities);
    WRITE_STATE(file, nextev_resource_save, desk);
    WRITE_STATE(file, nextev_tally_save, stays);
    WRITE_STATE(file, nextev_random_save, gaps);
    WRITE_STATE(file, nextev_random_save, needs);
    free(events);
    free(entities);

    require(!fflush(file) && !fsync(fileno(file)) && !fclose(file) && !rename(temporary, path),
            "cannot write");
}

/* The calendar comes first, since the desk takes its time from it. */
static void load(FILE *file) {
    size_t size, count;
    saved_event *saved = read_block(file, &count);
    count /= sizeof *saved;
    nextev_event *events = allocate(count * sizeof *events);
    for (size_t i = 0; i < count; i++) {
        events[i].token = saved[i].token;
        events[i].data = (void *)(uintptr_t)saved[i].customer;
        events[i].process = saved[i].is_arrival ? arrive : depart;
    }
    void *bytes = read_block(file, &size);
    check(nextev_calendar_load(calendar, bytes, size, events, count));
    free(saved);
    free(events);
    free(bytes);

    void **entities = read_block(file, &count);
    bytes = read_block(file, &size);
    check(nextev_resource_load(desk, bytes, size, entities, count / sizeof *entities));
    free(entities);
    free(bytes);

    bytes = read_block(file, &size);
    check(nextev_tally_load(stays, bytes, size));
    free(bytes);
    bytes = read_block(file, &size);
    check(nextev_random_load(gaps, bytes, size));
    free(bytes);
    bytes = read_block(file, &size);
    check(nextev_random_load(needs, bytes, size));
    free(bytes);
}

int main(int argc, char **argv) {
    require(argc == 2 || argc == 3, "give a file, and perhaps a number of customers");
    if (argc == 3) customers = strtoul(argv[2], NULL, 10);
    calendar = nextev_calendar_new(NEXTEV_CLOCK_F64);
    desk = nextev_resource_new(calendar, 2, NEXTEV_FIFO);
    stays = nextev_tally_new();
    gaps = nextev_random_new(/* seed */ 1, /* replication */ 0, /* purpose */ 0);
    needs = nextev_random_new(1, 0, 1);
    require(desk && stays && gaps && needs, "out of memory");

    FILE *file = fopen(argv[1], "rb");
    if (file) {
        load(file);
        fclose(file);
        fprintf(stderr, "resuming at %.0f\n", nextev_calendar_now_f64(calendar));
    } else {
        check(nextev_calendar_set_fingerprint(calendar, true));
        arrive(calendar, 0);
    }
    while (!nextev_calendar_is_empty(calendar)) {
        save(argv[1]);
        check(nextev_calendar_run_at_most(calendar, EVENTS_BETWEEN_CHECKPOINTS));
    }

    nextev_summary summary;
    check(nextev_tally_stats(stays, &summary, sizeof summary));
    printf("%llu customers, mean stay %.17g, fingerprint %016llx\n",
           (unsigned long long)summary.count, summary.mean,
           (unsigned long long)nextev_calendar_fingerprint(calendar));
    remove(argv[1]);
    nextev_random_free(gaps);
    nextev_random_free(needs);
    nextev_tally_free(stays);
    nextev_resource_free(desk);
    return nextev_calendar_free(calendar);
}
