/* The files in tests/data/saved, whose folder is the argument, must load in every release and
 * answer as they did. The checksums of the bytes that this release writes are printed, so that
 * platforms can be compared. A file that is missing is written, and the test fails. */
#include "check.h"
#include <math.h>

typedef struct {
    unsigned char bytes[8192];
    size_t size;
} blob;

typedef struct {
    nextev_calendar *calendar;
    nextev_queue_list *list;
    nextev_resource *resource;
    nextev_level *level;
    nextev_tally *tally;
} model;

enum { CALENDAR, LIST, RESOURCE, LEVEL, TALLY, TYPES };
static const char *const names[TYPES] = {"calendar", "queue_list", "resource", "level", "tally"};

static model create(nextev_clock clock) {
    model it;
    it.calendar = nextev_calendar_new(clock);
    it.list = nextev_queue_list_new(NEXTEV_RANDOM, clock);
    it.resource = nextev_resource_new(it.calendar, 4, NEXTEV_LIFO);
    it.level = nextev_level_new(it.calendar, 2.5);
    it.tally = nextev_tally_new();
    OK(nextev_queue_list_follow(it.list, it.calendar));
    return it;
}

static void destroy(model it) {
    OK(nextev_calendar_free(it.calendar) | nextev_queue_list_free(it.list) |
       nextev_resource_free(it.resource) | nextev_level_free(it.level) |
       nextev_tally_free(it.tally));
}

/* Takes so many events, each of which changes everything else. */
static void run(model it, int events) {
    for (nextev_event event; events--;) {
        OK(nextev_calendar_pop(it.calendar, &event));
        const uintptr_t id = (uintptr_t)event.data;
        nextev_queue_list_insert(it.list, event.data, (double)(id % 3));
        if (id % 4 == 0) nextev_queue_list_pop_first(it.list, NULL);
        if (nextev_resource_preempt(it.resource, event.data, (double)(id % 3), NULL) != NEXTEV_OK)
            nextev_resource_request_units(it.resource, event.data, 1 + id % 2, 0, NULL);
        void *first;
        if (id % 5 == 0 && nextev_resource_entities(it.resource, &first, 1))
            nextev_resource_release(it.resource, first, NULL);
        nextev_resource_serve_next(it.resource, NULL, NULL, NULL);
        OK(nextev_level_add(it.level, (double)(id % 7) - 2.75));
        for (int i = 0; i < 5; i++)
            OK(nextev_tally_add(it.tally,
                                id % 6 ? (1 + event.time_f64 / (100 + i)) * (id % 9 ? 1 : -1) : 0));
    }
}

/* With a series, a passive event, posts ahead, moves, a refusal, and events that a shrink
 * displaced. */
static void fill(model it, nextev_clock clock) {
    nextev_calendar *const c = it.calendar;
    nextev_token tokens[80];
    OK(nextev_calendar_set_fingerprint(c, true));
    for (int i = 0; i < 80; i++) {
        const int time = i * 37 % 41, priority = i % 3 - 1;
        void *const id = WORD(i + 1);
        nextev_token *const out = tokens + i;
        if (i == 70)
            OK(clock ? nextev_calendar_post_every_f64(c, 0.5, 3.1, 0, NULL, NULL, id, out)
                     : nextev_calendar_post_every(c, 1, 3, 0, NULL, NULL, id, out));
        else if (clock)
            OK((i % 4 ? nextev_calendar_post_f64
                      : nextev_calendar_post_ahead_f64)(c, time, priority, NULL, NULL, id, out));
        else
            OK((i % 4 ? nextev_calendar_post : nextev_calendar_post_ahead)(c, time, priority, NULL,
                                                                           NULL, id, out));
    }
    OK(nextev_calendar_set_passive(c, tokens[70], true));
    for (int i = 0; i < 70; i += 9)
        OK(clock ? nextev_calendar_reschedule_f64(c, tokens[i], 30)
                 : nextev_calendar_reschedule(c, tokens[i], 30));
    CHECK(nextev_calendar_post(c, -1, 0, NULL, NULL, NULL, NULL) != NEXTEV_OK);
    OK(nextev_calendar_set_same_time_limit(c, 99));
    OK(nextev_queue_list_set_seed(it.list, 7) | nextev_queue_list_set_capacity(it.list, 20));
    run(it, 30);
    OK(nextev_calendar_shrink_to_fit(c));
    run(it, 10);
}

static nextev_status save(model it, int type, void *bytes, size_t size, size_t *needed) {
    switch (type) {
    case CALENDAR:
        return nextev_calendar_save(it.calendar, bytes, size, needed);
    case LIST:
        return nextev_queue_list_save(it.list, bytes, size, needed);
    case RESOURCE:
        return nextev_resource_save(it.resource, bytes, size, needed);
    case LEVEL:
        return nextev_level_save(it.level, bytes, size, needed);
    default:
        return nextev_tally_save(it.tally, bytes, size, needed);
    }
}

/* What the pointers stood for, which is kept in a file beside the others. */
static struct {
    size_t counts[3];
    nextev_event events[80];
    void *entities[2][80];
} items;

static nextev_status load(model it, int type, const void *bytes, size_t size) {
    switch (type) {
    case CALENDAR:
        return nextev_calendar_load(it.calendar, bytes, size, items.events, items.counts[0]);
    case LIST:
        return nextev_queue_list_load(it.list, bytes, size, items.entities[0], items.counts[1]);
    case RESOURCE:
        return nextev_resource_load(it.resource, bytes, size, items.entities[1], items.counts[2]);
    case LEVEL:
        return nextev_level_load(it.level, bytes, size);
    default:
        return nextev_tally_load(it.tally, bytes, size);
    }
}

static blob list_items(model it) {
    blob out = {{0}, 0};
    uint64_t cursor = 0;
    void *entities[80];
    char *end = (char *)out.bytes;
    for (nextev_event event; nextev_calendar_scan(it.calendar, &cursor, &event) == NEXTEV_OK;)
        end += sprintf(end, "0 %u %u %u\n", (unsigned)(uintptr_t)event.data,
                       (unsigned)(event.token >> 32), (unsigned)event.token);
    for (unsigned kind = 1; kind <= 2; kind++) {
        const size_t count = kind == 1 ? nextev_queue_list_entities(it.list, entities, 80)
                                       : nextev_resource_entities(it.resource, entities, 80);
        for (size_t i = 0; i < count; i++)
            end += sprintf(end, "%u %u 0 0\n", kind, (unsigned)(uintptr_t)entities[i]);
    }
    out.size = (size_t)(end - (char *)out.bytes);
    return out;
}

static void read_items(const blob *list) {
    unsigned kind, id, high, low;
    int used;
    memset(&items, 0, sizeof items);
    for (const char *at = (const char *)list->bytes;
         sscanf(at, "%u %u %u %u%n", &kind, &id, &high, &low, &used) == 4; at += used) {
        const size_t index = items.counts[kind]++;
        if (kind == 0)
            items.events[index].token = (uint64_t)high << 32 | low,
            items.events[index].data = WORD(id);
        else
            items.entities[kind - 1][index] = WORD(id);
    }
}

static bool is_new;

static blob stored(const char *folder, const char *name, nextev_clock clock, const char *ending,
                   const blob *fresh) {
    char path[4096];
    blob it = {{0}, 0};
    snprintf(path, sizeof path, "%s/%s-%s-1.%s", folder, name, clock ? "f64" : "ticks", ending);
    FILE *file = fopen(path, "rb");
    if (file) {
        it.size = fread(it.bytes, 1, sizeof it.bytes, file);
    } else {
        CHECK((file = fopen(path, "wb")) &&
              fwrite(fresh->bytes, 1, fresh->size, file) == fresh->size);
        it = *fresh, is_new = true;
    }
    CHECK(fclose(file) == 0);
    return it;
}

/* All that a model answers, as text. */
static blob describe(model it) {
    blob out = {{0}, 0};
    char *end = (char *)out.bytes;
    uint64_t taken;
    nextev_summary level, tally;
    nextev_queue_stats line = stats_of(it.list);
    OK(nextev_calendar_same_time_stats(it.calendar, NULL, &taken, NULL));
    OK(nextev_level_stats(it.level, &level, sizeof level) |
       nextev_tally_stats(it.tally, &tally, sizeof tally));
    end += sprintf(end, "%u %u %d %u %u %u %u\n", (unsigned)taken,
                   (unsigned)nextev_calendar_fingerprint(it.calendar),
                   nextev_calendar_first_refusal(it.calendar),
                   (unsigned)nextev_calendar_active_len(it.calendar),
                   nextev_checksum(&line, sizeof line), nextev_checksum(&level, sizeof level),
                   nextev_checksum(&tally, sizeof tally));
    end += sprintf(end, "%.9f %.9f\n", nextev_tally_quantile(it.tally, 0.7),
                   nextev_tally_half_width(it.tally, 0.9));
    end += nextev_resource_report(it.resource, "shop", end, 1000);
    out.size = (size_t)(end - (char *)out.bytes);
    return out;
}

static void seal(blob *it) {
    const uint32_t sum = nextev_checksum(it->bytes, it->size - 4);
    for (size_t i = 0; i < 4; i++) it->bytes[it->size - 4 + i] = (unsigned char)(sum >> 8 * i);
}

static void bad_bytes_change_nothing(model it, int type, blob good) {
    const blob before = describe(it);
    for (size_t at = 0; at < good.size; at++) {
        CHECK(load(it, type, good.bytes, at) == NEXTEV_DAMAGED);
        good.bytes[at] ^= 16;
        CHECK(load(it, type, good.bytes, good.size) == NEXTEV_DAMAGED);
        good.bytes[at] ^= 16;
    }
    CHECK(load(it, type, good.bytes, good.size + 1) == NEXTEV_DAMAGED);
    CHECK(load(it, type, NULL, 0) == NEXTEV_DAMAGED);
    CHECK(load(it, (type + 1) % TYPES, good.bytes, good.size) == NEXTEV_DAMAGED);
    good.bytes[8] = 99, seal(&good);
    CHECK(load(it, type, good.bytes, good.size) == NEXTEV_NEWER_FORMAT);
    CHECK(load(it, type, good.bytes, good.size - 1) == NEXTEV_DAMAGED);
    CHECK(!memcmp(before.bytes, describe(it).bytes, sizeof before.bytes));
}

static void check_clock(const char *folder, nextev_clock clock) {
    const model unbroken = create(clock), loaded = create(clock), early = create(clock),
                other = create(!clock);
    fill(unbroken, clock);
    blob fresh = list_items(unbroken), file = stored(folder, "items", clock, "txt", &fresh);
    read_items(&file);
    for (int type = 0; type < TYPES; type++) {
        size_t needed = 0;
        CHECK(save(unbroken, type, NULL, 0, &needed) == NEXTEV_FULL && needed < sizeof fresh.bytes);
        CHECK(save(unbroken, type, fresh.bytes, needed - 1, NULL) == NEXTEV_FULL);
        OK(save(unbroken, type, fresh.bytes, sizeof fresh.bytes, &fresh.size));
        printf("%s %u\n", names[type], nextev_checksum(fresh.bytes, fresh.size - 4));
        file = stored(folder, names[type], clock, "nextev", &fresh);
        OK(load(loaded, type, file.bytes, file.size));
        bad_bytes_change_nothing(loaded, type, file);
        if (type != TALLY) CHECK(load(other, type, file.bytes, file.size) == NEXTEV_WRONG_CLOCK);
        if (type != TALLY && type != CALENDAR)
            CHECK(load(early, type, file.bytes, file.size) == NEXTEV_TIME_IN_PAST);
        if (type > RESOURCE) continue;
        items.counts[type]--;
        CHECK(load(loaded, type, file.bytes, file.size) == NEXTEV_NOT_FOUND);
        items.counts[type]++;
        if (type == CALENDAR) continue;
        items.entities[type - 1][0] = items.entities[type - 1][1];
        CHECK(load(loaded, type, file.bytes, file.size) == NEXTEV_DUPLICATE);
    }
    run(unbroken, 50), run(loaded, 50);
    fresh = describe(loaded), file = stored(folder, "answers", clock, "txt", &fresh);
    CHECK(!memcmp(fresh.bytes, file.bytes, sizeof file.bytes));
    CHECK(!memcmp(fresh.bytes, describe(unbroken).bytes, sizeof file.bytes));
    destroy(unbroken), destroy(loaded), destroy(early), destroy(other);
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && nextev_checksum("123456789", 9) == 0xCBF43926);
    check_clock(argv[1], NEXTEV_CLOCK_TICKS);
    check_clock(argv[1], NEXTEV_CLOCK_F64);
    return is_new;
}
