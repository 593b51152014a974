#include "shim.h"
#include <math.h>

METHOD(jlong, tallyNew)(JNI) { return address(nextev_tally_new()); }

METHOD(void, tallyFree)(JNI, jlong handle) { nextev_tally_free(pointer(handle)); }

METHOD(void, tallyReset)(JNI, jlong handle) { nextev_tally_reset(pointer(handle)); }

METHOD(jint, tallyAdd)(JNI, jlong handle, jdouble value) {
    return nextev_tally_add(pointer(handle), value);
}

METHOD(jbyteArray, tallyStats)(JNI, jlong handle) {
    STATS(nextev_summary, nextev_tally_stats, pointer(handle));
}

METHOD(jdouble, tallyQuantile)(JNI, jlong handle, jdouble share) {
    return nextev_tally_quantile(pointer(handle), share);
}

METHOD(jdouble, tallyShareAtMost)(JNI, jlong handle, jdouble value) {
    return nextev_tally_share_at_most(pointer(handle), value);
}

METHOD(jdouble, tallyHalfWidth)(JNI, jlong handle, jdouble level) {
    return nextev_tally_half_width(pointer(handle), level);
}

METHOD(jdouble, tallyIndependentHalfWidth)(JNI, jlong handle, jdouble level) {
    return nextev_tally_independent_half_width(pointer(handle), level);
}

METHOD(jdouble, tallyBatchCorrelation)(JNI, jlong handle) {
    return nextev_tally_batch_correlation(pointer(handle));
}

METHOD(jint, tallyMerge)(JNI, jlong handle, jlong other) {
    return nextev_tally_merge(pointer(handle), pointer(other));
}

METHOD(jlong, levelNew)(JNI, jlong calendar, jdouble initial) {
    return address(nextev_level_new(calendar_of(calendar), initial));
}

METHOD(void, levelFree)(JNI, jlong handle) { nextev_level_free(pointer(handle)); }

METHOD(jint, levelSet)(JNI, jlong handle, jdouble value) {
    return nextev_level_set(pointer(handle), value);
}

METHOD(jdouble, levelValue)(JNI, jlong handle) { return nextev_level_value(pointer(handle)); }

METHOD(jbyteArray, levelStats)(JNI, jlong handle) {
    STATS(nextev_summary, nextev_level_stats, pointer(handle));
}

METHOD(void, levelResetStats)(JNI, jlong handle) { nextev_level_reset_stats(pointer(handle)); }

#define RESOURCE ((nextev_resource *)pointer(handle))

METHOD(jlong, resourceNew)(JNI, jlong calendar, jint servers, jint discipline) {
    return address(
        nextev_resource_new(calendar_of(calendar), (size_t)servers, (nextev_discipline)discipline));
}

METHOD(void, resourceFree)(JNI, jlong handle) { nextev_resource_free(RESOURCE); }

METHOD(void, resourceSetServers)(JNI, jlong handle, jint servers) {
    nextev_resource_set_servers(RESOURCE, (size_t)servers);
}

METHOD(void, resourceSetLineLimit)(JNI, jlong handle, jint limit) {
    nextev_resource_set_line_limit(RESOURCE, limit == INT32_MAX ? NEXTEV_UNLIMITED : (size_t)limit);
}

METHOD(void, resourceSetSeed)(JNI, jlong handle, jlong seed) {
    nextev_resource_set_seed(RESOURCE, (uint64_t)seed);
}

METHOD(jint, resourceRequest)(JNI, jlong handle, jint slot, jint units, jdouble priority) {
    bool granted;
    nextev_status status =
        nextev_resource_request_units(RESOURCE, pointer(slot), (size_t)units, priority, &granted);
    return status == NEXTEV_OK ? granted : -status;
}

METHOD(jint, resourcePreempt)(JNI, jlong handle, jint slot, jdouble priority) {
    SLOT(nextev_resource_preempt, RESOURCE, pointer(slot), priority);
}

METHOD(jint, resourceOverbook)(JNI, jlong handle, jint slot, jint units, jdouble priority) {
    return nextev_resource_overbook(RESOURCE, pointer(slot), (size_t)units, priority);
}

METHOD(jint, resourceNextVictim)(JNI, jlong handle, jdoubleArray one) {
    void *slot;
    double priority;
    nextev_status status = nextev_resource_next_victim(RESOURCE, &slot, &priority);
    if (status != NEXTEV_OK) return -status;
    (*env)->SetDoubleArrayRegion(env, one, 0, 1, &priority);
    return (jint)address(slot);
}

METHOD(jint, resourceEvict)(JNI, jlong handle, jint slot, jboolean requeue) {
    return nextev_resource_evict(RESOURCE, pointer(slot), requeue);
}

METHOD(jint, resourceSetPriority)(JNI, jlong handle, jint slot, jdouble priority) {
    return nextev_resource_set_priority(RESOURCE, pointer(slot), priority);
}

METHOD(jdouble, resourceRelease)(JNI, jlong handle, jint slot) {
    double stayed = NAN;
    nextev_resource_release(RESOURCE, pointer(slot), &stayed);
    return stayed;
}

METHOD(jint, resourceServeNext)(JNI, jlong handle, jdoubleArray one) {
    void *slot;
    double waited;
    bool resumed;
    nextev_status status = nextev_resource_serve_next(RESOURCE, &slot, &waited, &resumed);
    if (status != NEXTEV_OK) return -status;
    (*env)->SetDoubleArrayRegion(env, one, 0, 1, &waited);
    return (jint)address(slot) | (resumed ? nextev_internal_Native_RESUMED : 0);
}

METHOD(jint, resourceWithdraw)(JNI, jlong handle, jint slot) {
    return nextev_resource_withdraw(RESOURCE, pointer(slot));
}

METHOD(jint, resourceBusy)(JNI, jlong handle) { return (jint)nextev_resource_busy(RESOURCE); }

METHOD(jint, resourceWaiting)(JNI, jlong handle) { return (jint)nextev_resource_waiting(RESOURCE); }

METHOD(jbyteArray, resourceServerStats)(JNI, jlong handle) {
    STATS(nextev_resource_stats, nextev_resource_server_stats, RESOURCE);
}

METHOD(jbyteArray, resourceLineStats)(JNI, jlong handle) {
    STATS(nextev_queue_stats, nextev_resource_line_stats, RESOURCE);
}

METHOD(void, resourceResetStats)(JNI, jlong handle) { nextev_resource_reset_stats(RESOURCE); }

METHOD(void, resourceReset)(JNI, jlong handle) { nextev_resource_reset(RESOURCE); }

static size_t entities(const void *resource, void **out, size_t room) {
    return nextev_resource_entities(resource, out, room);
}

METHOD(jintArray, resourceEntities)(JNI, jlong handle) {
    return new_slots(env, entities, RESOURCE);
}

static size_t report(const void *resource, const char *title, char *out, size_t room) {
    return nextev_resource_report(resource, title, out, room);
}

METHOD(jbyteArray, resourceReport)(JNI, jlong handle, jbyteArray title) {
    return new_report(env, report, RESOURCE, title);
}
