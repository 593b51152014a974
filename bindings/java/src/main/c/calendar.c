#include "shim.h"
#include <stdlib.h>

/* Calls the twin that suits the clock of `box`, with the time `bits` first. */
#define TWIN(function, bits, ...)                                                                  \
    (box->f64 ? function##_f64(box->calendar, real(bits), ##__VA_ARGS__)                           \
              : function(box->calendar, bits, ##__VA_ARGS__))

static jint slot_or(nextev_status status, const mailbox *box) {
    return status == NEXTEV_OK ? (jint)address(box->event.data) : -status;
}

METHOD(jlong, calendarNew)(JNI, jint clock) {
    mailbox *box = calloc(1, sizeof *box);
    if (box && (box->calendar = nextev_calendar_new((nextev_clock)clock))) {
        box->f64 = clock == NEXTEV_CLOCK_F64;
        return address(box);
    }
    free(box);
    return 0;
}

METHOD(void, calendarFree)(JNI, jlong handle) {
    nextev_calendar_free(calendar_of(handle));
    free(pointer(handle));
}

METHOD(jobject, mailbox)(JNI, jlong handle) {
    return (*env)->NewDirectByteBuffer(env, pointer(handle), sizeof(mailbox));
}

#define POST(name, function)                                                                       \
    METHOD(jlong, name)(JNI, jlong handle, jlong time, jlong priority, jint slot) {                \
        mailbox *box = pointer(handle);                                                            \
        nextev_token token = 0;                                                                    \
        box->refusal = TWIN(function, time, priority, NULL, NULL, pointer(slot), &token);          \
        return (jlong)token;                                                                       \
    }
POST(post, nextev_calendar_post)
POST(postIn, nextev_calendar_post_in)
POST(postAhead, nextev_calendar_post_ahead)

void repeats(__attribute__((unused)) nextev_calendar *calendar,
             __attribute__((unused)) void *data) {}

METHOD(jlong, postEvery)(JNI, jlong handle, jlong first, jlong period, jlong priority, jint slot) {
    mailbox *box = pointer(handle);
    nextev_token token = 0;
    box->refusal =
        box->f64 ? nextev_calendar_post_every_f64(box->calendar, real(first), real(period),
                                                  priority, repeats, NULL, pointer(slot), &token)
                 : nextev_calendar_post_every(box->calendar, first, period, priority, repeats, NULL,
                                              pointer(slot), &token);
    return (jlong)token;
}

/* Java runs its own loop, since calling back would cost more than the event. So the limit that
 * nextev puts on runs is applied here. */
static bool is_livelocked(nextev_calendar *calendar, jlong limit) {
    nextev_event next;
    return nextev_calendar_concurrent_events(calendar) >= (uint64_t)limit &&
           nextev_calendar_peek(calendar, &next) == NEXTEV_OK &&
           next.time == nextev_calendar_now(calendar) &&
           next.time_f64 == nextev_calendar_now_f64(calendar);
}

/* Lists the slots that come next, if there are too many to stay in the cache. */
static __attribute__((noinline)) jint hint(mailbox *box) {
    enum { FITS_IN_CACHE = 1 << 12 };
    void *slots[MOST_HINTS];
    box->takes_until_hint = FITS_IN_CACHE;
    if (nextev_calendar_len(box->calendar) <= FITS_IN_CACHE) return 0;
    box->takes_until_hint = box->hints =
        (int32_t)nextev_calendar_upcoming_data(box->calendar, slots, MOST_HINTS);
    for (int32_t i = 0; i < box->hints; i++) box->hinted[i] = (int32_t)address(slots[i]);
    return nextev_internal_Native_HAS_HINTS;
}

/* The flags of the event that was just taken. Most have none. */
static __attribute__((noinline)) jint with_flags(mailbox *box) {
    jint answer = (jint)address(box->event.data);
    if (box->event.process && nextev_calendar_is_pending(box->calendar, box->event.token))
        answer |= nextev_internal_Native_STAYS;
    return box->takes_until_hint >= 0 ? answer : answer | hint(box);
}

METHOD(jint, take)(JNI, jlong handle, jlong last) {
    mailbox *box = pointer(handle);
    const nextev_status status = TWIN(nextev_calendar_pop_until, last, &box->event);
    if (status != NEXTEV_OK) return -status;
    if (--box->takes_until_hint < 0 || box->event.process) return with_flags(box);
    return (jint)address(box->event.data);
}

METHOD(jint, takeWithin)(JNI, jlong handle, jlong last, jlong limit) {
    if (is_livelocked(calendar_of(handle), limit)) return -NEXTEV_LIVELOCK;
    return Java_nextev_internal_Native_take(env, type, handle, last);
}

METHOD(jint, peek)(JNI, jlong handle) {
    mailbox *box = pointer(handle);
    return slot_or(nextev_calendar_peek(box->calendar, &box->event), box);
}

METHOD(jint, get)(JNI, jlong handle, jlong token) {
    mailbox *box = pointer(handle);
    return slot_or(nextev_calendar_get(box->calendar, (nextev_token)token, &box->event), box);
}

METHOD(jint, scan)(JNI, jlong handle, jlong cursor) {
    mailbox *box = pointer(handle);
    box->cursor = (uint64_t)cursor;
    return slot_or(nextev_calendar_scan(box->calendar, &box->cursor, &box->event), box);
}

METHOD(jint, cancel)(JNI, jlong handle, jlong token) {
    jint slot = Java_nextev_internal_Native_get(env, type, handle, token);
    nextev_calendar_cancel(calendar_of(handle), (nextev_token)token);
    return slot;
}

METHOD(jint, reschedule)(JNI, jlong handle, jlong token, jlong time) {
    mailbox *box = pointer(handle);
    return box->f64 ? nextev_calendar_reschedule_f64(box->calendar, (nextev_token)token, real(time))
                    : nextev_calendar_reschedule(box->calendar, (nextev_token)token, time);
}

METHOD(jint, setPriority)(JNI, jlong handle, jlong token, jlong priority) {
    return nextev_calendar_set_priority(calendar_of(handle), (nextev_token)token, priority);
}

METHOD(jint, setPassive)(JNI, jlong handle, jlong token, jboolean passive) {
    return nextev_calendar_set_passive(calendar_of(handle), (nextev_token)token, passive);
}

METHOD(jint, advanceTo)(JNI, jlong handle, jlong time) {
    mailbox *box = pointer(handle);
    return TWIN(nextev_calendar_advance_to, time);
}

METHOD(jint, resetTo)(JNI, jlong handle, jlong time) {
    mailbox *box = pointer(handle);
    return TWIN(nextev_calendar_reset_to, time);
}

/* The body of a method that does `work` on the `count` elements of `tokens`, as `all`. */
#define WITH_TOKENS(work)                                                                          \
    const size_t count = (size_t)(*env)->GetArrayLength(env, tokens);                              \
    nextev_token *all = (nextev_token *)(*env)->GetLongArrayElements(env, tokens, NULL);           \
    const nextev_status status = all ? work : NEXTEV_OUT_OF_MEMORY;                                \
    if (all) (*env)->ReleaseLongArrayElements(env, tokens, (jlong *)all, 0);                       \
    return status

METHOD(jint, tokens)(JNI, jlong handle, jlongArray tokens) {
    WITH_TOKENS(nextev_calendar_first_tokens(calendar_of(handle), all, count, NULL));
}

METHOD(jint, sortTokens)(JNI, jlong handle, jlongArray tokens) {
    WITH_TOKENS(nextev_calendar_sort_tokens(calendar_of(handle), all, count));
}

static nextev_status by_slot(const nextev_calendar *calendar, nextev_token *all, size_t count) {
    nextev_event event;
    for (uint64_t cursor = 0; nextev_calendar_scan(calendar, &cursor, &event) == NEXTEV_OK;)
        if ((size_t)address(event.data) < count) all[address(event.data)] = event.token;
    return NEXTEV_OK;
}

METHOD(jint, tokensBySlot)(JNI, jlong handle, jlongArray tokens) {
    WITH_TOKENS(by_slot(calendar_of(handle), all, count));
}

METHOD(jint, activeSize)(JNI, jlong handle) {
    return (jint)nextev_calendar_active_len(calendar_of(handle));
}

METHOD(jlong, concurrentEvents)(JNI, jlong handle) {
    return (jlong)nextev_calendar_concurrent_events(calendar_of(handle));
}

METHOD(void, sameTimeStats)(JNI, jlong handle, jlongArray three) {
    uint64_t counts[3];
    nextev_calendar_same_time_stats(calendar_of(handle), counts, counts + 1, counts + 2);
    (*env)->SetLongArrayRegion(env, three, 0, 3, (const jlong *)counts);
}

METHOD(void, setFingerprint)(JNI, jlong handle, jboolean on) {
    nextev_calendar_set_fingerprint(calendar_of(handle), on);
}

METHOD(jlong, fingerprint)(JNI, jlong handle) {
    return (jlong)nextev_calendar_fingerprint(calendar_of(handle));
}

METHOD(jint, reserve)(JNI, jlong handle, jint additional) {
    return nextev_calendar_reserve(calendar_of(handle), (size_t)additional);
}

METHOD(jint, shrinkToFit)(JNI, jlong handle) {
    return nextev_calendar_shrink_to_fit(calendar_of(handle));
}
