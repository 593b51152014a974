/* What the JNI shim's files share. Java has checked and locked every handle before it gets here. */
#ifndef SHIM_H
#define SHIM_H

#include "nextev_internal_Native.h"
#include <nextev.h>
#include <string.h>

/* Most native methods need neither of JNI's own parameters. */
#define JNI __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass type
#define METHOD(result, name) JNIEXPORT result JNICALL Java_nextev_internal_Native_##name

enum { MOST_HINTS = 64 };

/* A calendar's handle. Java reads the answers here without crossing again. */
typedef struct {
    nextev_calendar *calendar;
    bool f64;
    int32_t refusal, takes_until_hint, hints;
    uint64_t cursor;
    nextev_event event;
    int32_t hinted[MOST_HINTS];
} mailbox;

static inline void *pointer(jlong value) { return (void *)(intptr_t)value; }
static inline jlong address(const void *value) { return (jlong)(intptr_t)value; }
static inline nextev_calendar *calendar_of(jlong box) {
    return ((mailbox *)pointer(box))->calendar;
}

static inline double real(jlong bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The body of a method that gives the slot that `function` finds, or the negated status. */
#define SLOT(function, ...)                                                                        \
    void *found = NULL;                                                                            \
    nextev_status status = function(__VA_ARGS__, &found);                                          \
    return status == NEXTEV_OK ? (jint)address(found) : -status

/* The body of a method that gives the bytes of the statistics that `function` reads. */
#define STATS(kind, function, handle)                                                              \
    kind stats;                                                                                    \
    function(handle, &stats, sizeof stats);                                                        \
    return new_bytes(env, &stats, sizeof stats)

/* Marks an event that may be a series. Java only pops, so it is never called. */
void repeats(nextev_calendar *calendar, void *data);

/* These give NULL with an exception pending if memory runs out. */
void *allocate(JNIEnv *env, size_t size);
jbyteArray new_bytes(JNIEnv *env, const void *bytes, size_t size);
jintArray new_slots(JNIEnv *env, size_t (*read)(const void *, void **, size_t), const void *handle);
jbyteArray new_report(JNIEnv *env, size_t (*write)(const void *, const char *, char *, size_t),
                      const void *handle, jbyteArray title);

#endif
