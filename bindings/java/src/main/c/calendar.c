#include "nextev_NativeCalendar.h"
#include "shim.h"

#define METHOD(type, name) JNIEXPORT type JNICALL Java_nextev_NativeCalendar_##name

/* As NativeCalendar reads it. */
typedef struct {
    jlong time, priority, token, refusal;
    jlong takes_until_hint, hints;
    jlong hinted[nextev_NativeCalendar_MOST_HINTS];
} mailbox;

static jint deliver(nextev_status status, const nextev_event *event, jlong to) {
    if (status != NEXTEV_OK) return -status;
    mailbox *box = pointer(to);
    box->time = event->time == NEXTEV_NO_TIME ? bits(event->time_f64) : event->time;
    box->priority = event->priority;
    box->token = (jlong)event->token;
    return (jint)address(event->data);
}

METHOD(jlong, create)(JNI, jint clock) { return address(nextev_calendar_new((nextev_clock)clock)); }

METHOD(void, free)(JNI, jlong handle) { nextev_calendar_free(pointer(handle)); }

METHOD(jlong, addressOf)(JNI, jobject buffer) {
    return address((*env)->GetDirectBufferAddress(env, buffer));
}

#define POST(function)                                                                             \
    (f64 ? function##_f64(pointer(handle), real(time), priority, NULL, NULL, pointer(slot),        \
                          &token)                                                                  \
         : function(pointer(handle), time, priority, NULL, NULL, pointer(slot), &token))

METHOD(jlong, post0)
(JNI, jlong handle, jlong to, jboolean f64, jint where, jlong time, jlong priority, jint slot) {
    nextev_token token = 0;
    mailbox *box = pointer(to);
    if (where == nextev_NativeCalendar_AT)
        box->refusal = POST(nextev_calendar_post);
    else if (where == nextev_NativeCalendar_IN)
        box->refusal = POST(nextev_calendar_post_in);
    else
        box->refusal = POST(nextev_calendar_post_ahead);
    return (jlong)token;
}

/* Java runs its own loop, so the limit that nextev puts on runs is applied here. */
static bool is_livelocked(nextev_calendar *calendar, jlong limit) {
    nextev_event next;
    return limit > 0 && nextev_calendar_concurrent_events(calendar) >= (uint64_t)limit &&
           nextev_calendar_peek(calendar, &next) == NEXTEV_OK &&
           next.time == nextev_calendar_now(calendar) &&
           next.time_f64 == nextev_calendar_now_f64(calendar);
}

/* Now and then lists the slots that come next, if there are too many to stay in the cache. */
static void hint(nextev_calendar *calendar, mailbox *box) {
    enum { FITS_IN_CACHE = 1 << 12 };
    void *slots[nextev_NativeCalendar_MOST_HINTS];
    box->hints = 0;
    if (box->takes_until_hint-- > 0) return;
    box->takes_until_hint = FITS_IN_CACHE;
    if (nextev_calendar_len(calendar) <= FITS_IN_CACHE) return;
    box->takes_until_hint = box->hints =
        (jlong)nextev_calendar_upcoming_data(calendar, slots, sizeof slots / sizeof *slots);
    for (jlong i = 0; i < box->hints; i++) box->hinted[i] = address(slots[i]);
}

METHOD(jint, take0)(JNI, jlong handle, jlong to, jboolean f64, jlong last, jlong limit) {
    nextev_calendar *calendar = pointer(handle);
    nextev_event event;
    if (is_livelocked(calendar, limit)) return -NEXTEV_LIVELOCK;
    nextev_status status = f64 ? nextev_calendar_pop_until_f64(calendar, real(last), &event)
                               : nextev_calendar_pop_until(calendar, last, &event);
    hint(calendar, pointer(to));
    return deliver(status, &event, to);
}

METHOD(jint, peek0)(JNI, jlong handle, jlong to) {
    nextev_event event;
    return deliver(nextev_calendar_peek(pointer(handle), &event), &event, to);
}

METHOD(jint, get0)(JNI, jlong handle, jlong to, jlong token) {
    nextev_event event;
    return deliver(nextev_calendar_get(pointer(handle), (nextev_token)token, &event), &event, to);
}

METHOD(jint, cancel0)(JNI, jlong handle, jlong to, jlong token) {
    jint slot = Java_nextev_NativeCalendar_get0(env, self, handle, to, token);
    nextev_calendar_cancel(pointer(handle), (nextev_token)token);
    return slot;
}

METHOD(jint, reschedule0)(JNI, jlong handle, jboolean f64, jlong token, jlong time) {
    return f64 ? nextev_calendar_reschedule_f64(pointer(handle), (nextev_token)token, real(time))
               : nextev_calendar_reschedule(pointer(handle), (nextev_token)token, time);
}

METHOD(jint, setPriority0)(JNI, jlong handle, jlong token, jlong priority) {
    return nextev_calendar_set_priority(pointer(handle), (nextev_token)token, priority);
}

METHOD(jint, advanceTo0)(JNI, jlong handle, jboolean f64, jlong time) {
    return f64 ? nextev_calendar_advance_to_f64(pointer(handle), real(time))
               : nextev_calendar_advance_to(pointer(handle), time);
}

typedef struct {
    JNIEnv *env;
    jlongArray tokens;
    jsize filled, length;
} collection;

static bool collect(nextev_calendar *calendar, const nextev_event *event, void *context) {
    collection *it = context;
    jlong token = (jlong)event->token;
    (void)calendar;
    (*it->env)->SetLongArrayRegion(it->env, it->tokens, it->filled++, 1, &token);
    return it->filled < it->length;
}

METHOD(jint, tokens0)(JNI, jlong handle, jlongArray tokens) {
    collection it = {env, tokens, 0, (*env)->GetArrayLength(env, tokens)};
    return it.length == 0 ? NEXTEV_OK : nextev_calendar_visit(pointer(handle), collect, &it);
}

METHOD(jint, size0)(JNI, jlong handle) { return (jint)nextev_calendar_len(pointer(handle)); }

METHOD(jlong, concurrentEvents0)(JNI, jlong handle) {
    return (jlong)nextev_calendar_concurrent_events(pointer(handle));
}

METHOD(void, sameTimeStats0)(JNI, jlong handle, jlongArray three) {
    uint64_t counts[3];
    nextev_calendar_same_time_stats(pointer(handle), counts, counts + 1, counts + 2);
    (*env)->SetLongArrayRegion(env, three, 0, 3, (const jlong *)counts);
}

METHOD(void, setFingerprint0)(JNI, jlong handle, jboolean on) {
    nextev_calendar_set_fingerprint(pointer(handle), on);
}

METHOD(jlong, fingerprint0)(JNI, jlong handle) {
    return (jlong)nextev_calendar_fingerprint(pointer(handle));
}

METHOD(jint, reset0)(JNI, jlong handle) { return nextev_calendar_reset(pointer(handle)); }

METHOD(jint, reserve0)(JNI, jlong handle, jint additional) {
    return nextev_calendar_reserve(pointer(handle), (size_t)additional);
}

METHOD(jint, shrinkToFit0)(JNI, jlong handle) {
    return nextev_calendar_shrink_to_fit(pointer(handle));
}
