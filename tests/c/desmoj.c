/* Replays the DESMO-J traces named on the command line; tests/data/desmoj has their format. */
#include "check.h"
#include <math.h>

static nextev_queue_list *list;
static char line[4096];

static void expect(bool holds) {
    if (!holds) fprintf(stderr, "at: %s", line);
    CHECK(holds);
}

static void expect_field(const char *key, double actual, double tolerance) {
    const char *found = strstr(line, key);
    char *end;
    expect(found != NULL);
    double wanted = strtod(found + strlen(key), &end);
    expect(end == found + strlen(key) ? isnan(actual)
                                      : fabs(actual - wanted) <= tolerance * wanted);
}

static void compare_stats(bool reference) {
    nextev_queue_stats it = stats_of(list);
    if (reference) {
        expect_field(" minAt=", it.min_length_at, 0);
        expect_field(" avgLen=", it.mean_length, 1e-9);
        expect_field(" sdLen=", it.stddev_length, 1e-9);
        expect_field(" avgWait=", it.mean_wait, 1e-9);
        expect_field(" sdWait=", it.stddev_wait, 1e-9);
        return;
    }
    const struct {
        const char *key;
        double value;
    } fields[] = {{" reset=", it.reset_at},           {" len=", (double)it.length},
                  {" min=", (double)it.min_length},   {" max=", (double)it.max_length},
                  {" maxAt=", it.max_length_at},      {" obs=", (double)it.observations},
                  {" zeros=", (double)it.zero_waits}, {" refused=", (double)it.refused},
                  {" maxWait=", it.max_wait},         {" maxWaitAt=", it.max_wait_at}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        expect_field(fields[i].key, fields[i].value, 0);
}

/* The operation's result as a number, with -1 for none. */
static long apply(const char *op, long first, long priority, long anchor) {
#define IS(name) (strcmp(op, name) == 0)
    void *entity = WORD(first), *answer = WORD(-1);
    size_t index = (size_t)-1;
    double wait = -1;
    if (IS("ins")) return nextev_queue_list_insert(list, entity, (double)priority) != NEXTEV_FULL;
    if (IS("aft")) return nextev_queue_list_insert_after(list, entity, WORD(anchor)) == NEXTEV_OK;
    if (IS("bef")) return nextev_queue_list_insert_before(list, entity, WORD(anchor)) == NEXTEV_OK;
    if (IS("rm")) return nextev_queue_list_remove(list, entity) == NEXTEV_OK;
    if (IS("rmi")) return nextev_queue_list_remove_at(list, (size_t)first, NULL) == NEXTEV_OK;
    if (IS("has")) return nextev_queue_list_contains(list, entity);
    if (IS("idx")) return nextev_queue_list_index_of(list, entity, &index), (long)index;
    if (IS("wait")) return nextev_queue_list_waited(list, entity, &wait), (long)wait;
    if (IS("rmf"))
        nextev_queue_list_pop_first(list, &answer);
    else if (IS("rml"))
        nextev_queue_list_pop_last(list, &answer);
    else if (IS("first"))
        nextev_queue_list_first(list, &answer);
    else if (IS("last"))
        nextev_queue_list_last(list, &answer);
    else if (IS("at"))
        nextev_queue_list_get(list, (size_t)first, &answer);
    else if (IS("pred"))
        nextev_queue_list_pred(list, entity, &answer);
    else if (IS("succ"))
        nextev_queue_list_succ(list, entity, &answer);
    else if (IS("clear"))
        OK(nextev_queue_list_clear(list));
    else if (IS("reset"))
        OK(nextev_queue_list_reset_stats(list));
    else if (IS("stats") || IS("ref"))
        compare_stats(IS("ref"));
    else
        expect(false);
    return (long)(intptr_t)answer;
}

static void compare_order(char *order) {
    void *entity;
    nextev_status more = nextev_queue_list_first(list, &entity);
    for (; more == NEXTEV_OK; more = nextev_queue_list_succ(list, entity, &entity))
        expect(entity == WORD(strtol(order, &order, 10)));
    expect(strspn(order, " \n") == strlen(order));
}

static void replay(const char *path) {
    FILE *file = fopen(path, "r");
    char op[8];
    size_t capacity, lines = 0;
    CHECK(file && fscanf(file, "queue %7s cap=%zu ", op, &capacity) == 2);
    list = nextev_queue_list_new(IS("FIFO") ? NEXTEV_FIFO : NEXTEV_LIFO, NEXTEV_CLOCK_TICKS);
    CHECK(IS(nextev_queue_list_abbreviation(list)));
    OK(nextev_queue_list_set_capacity(list, capacity));
    for (; fgets(line, sizeof line, file); lines++) {
        long time, arguments[3] = {0}, result = -1;
        expect(sscanf(line, "%ld %7s %ld %ld %ld", &time, op, arguments, arguments + 1,
                      arguments + 2) >= 2);
        sscanf(strchr(line, '='), "= %ld", &result);
        OK(nextev_queue_list_set_time(list, time));
        expect(apply(op, arguments[0], arguments[1], arguments[2]) == result);
        if (strchr(line, '|')) compare_order(strchr(line, '|') + 1);
    }
    CHECK(lines > 0);
    OK(nextev_queue_list_free(list));
    fclose(file);
}

int main(int argc, char **argv) {
    CHECK(argc > 1);
    for (int i = 1; i < argc; i++) replay(argv[i]);
    return 0;
}
