#include "shim.h"
#include <math.h>

#define LIST ((nextev_queue_list *)pointer(handle))

METHOD(jlong, listNew)(JNI, jint discipline, jint clock) {
    return address(nextev_queue_list_new((nextev_discipline)discipline, (nextev_clock)clock));
}

METHOD(void, listFree)(JNI, jlong handle) { nextev_queue_list_free(LIST); }

METHOD(jint, listInsert)(JNI, jlong handle, jint slot, jdouble priority) {
    return nextev_queue_list_insert(LIST, pointer(slot), priority);
}

METHOD(jint, listPutBack)(JNI, jlong handle, jint slot, jdouble priority) {
    return nextev_queue_list_put_back(LIST, pointer(slot), priority);
}

METHOD(jint, listInsertBefore)(JNI, jlong handle, jint slot, jint anchor) {
    return nextev_queue_list_insert_before(LIST, pointer(slot), pointer(anchor));
}

METHOD(jint, listInsertAfter)(JNI, jlong handle, jint slot, jint anchor) {
    return nextev_queue_list_insert_after(LIST, pointer(slot), pointer(anchor));
}

METHOD(jint, listSetPriority)(JNI, jlong handle, jint slot, jdouble priority) {
    return nextev_queue_list_set_priority(LIST, pointer(slot), priority);
}

METHOD(jint, listRemove)(JNI, jlong handle, jint slot) {
    return nextev_queue_list_remove(LIST, pointer(slot));
}

METHOD(jint, listWithdraw)(JNI, jlong handle, jint slot) {
    return nextev_queue_list_withdraw(LIST, pointer(slot));
}

METHOD(jint, listPopFirst)(JNI, jlong handle) { SLOT(nextev_queue_list_pop_first, LIST); }

METHOD(jint, listPopLast)(JNI, jlong handle) { SLOT(nextev_queue_list_pop_last, LIST); }

METHOD(jint, listRemoveAt)(JNI, jlong handle, jint index) {
    SLOT(nextev_queue_list_remove_at, LIST, (size_t)index);
}

METHOD(jint, listFirst)(JNI, jlong handle) { SLOT(nextev_queue_list_first, LIST); }

METHOD(jint, listLast)(JNI, jlong handle) { SLOT(nextev_queue_list_last, LIST); }

METHOD(jint, listGet)(JNI, jlong handle, jint index) {
    SLOT(nextev_queue_list_get, LIST, (size_t)index);
}

METHOD(jint, listSucc)(JNI, jlong handle, jint slot) {
    SLOT(nextev_queue_list_succ, LIST, pointer(slot));
}

METHOD(jint, listPred)(JNI, jlong handle, jint slot) {
    SLOT(nextev_queue_list_pred, LIST, pointer(slot));
}

METHOD(jint, listIndexOf)(JNI, jlong handle, jint slot) {
    size_t index;
    return nextev_queue_list_index_of(LIST, pointer(slot), &index) == NEXTEV_OK ? (jint)index : -1;
}

METHOD(jdouble, listPriority)(JNI, jlong handle, jint slot) {
    double priority = NAN;
    nextev_queue_list_priority(LIST, pointer(slot), &priority);
    return priority;
}

METHOD(jdouble, listWaited)(JNI, jlong handle, jint slot) {
    double wait = NAN;
    nextev_queue_list_waited(LIST, pointer(slot), &wait);
    return wait;
}

METHOD(jint, listSetTime)(JNI, jlong handle, jboolean f64, jlong time) {
    return f64 ? nextev_queue_list_set_time_f64(LIST, real(time))
               : nextev_queue_list_set_time(LIST, time);
}

METHOD(jint, listFollow)(JNI, jlong handle, jlong calendar) {
    return nextev_queue_list_follow(LIST, calendar ? calendar_of(calendar) : NULL);
}

METHOD(void, listSetCapacity)(JNI, jlong handle, jint capacity) {
    nextev_queue_list_set_capacity(LIST, (size_t)capacity);
}

METHOD(jint, listCapacity)(JNI, jlong handle) { return (jint)nextev_queue_list_capacity(LIST); }

METHOD(void, listSetSeed)(JNI, jlong handle, jlong seed) {
    nextev_queue_list_set_seed(LIST, (uint64_t)seed);
}

METHOD(void, listRecordZeroWait)(JNI, jlong handle) { nextev_queue_list_record_zero_wait(LIST); }

METHOD(void, listClear)(JNI, jlong handle) { nextev_queue_list_clear(LIST); }

METHOD(void, listReset)(JNI, jlong handle) { nextev_queue_list_reset(LIST); }

METHOD(void, listResetStats)(JNI, jlong handle) { nextev_queue_list_reset_stats(LIST); }

METHOD(jbyteArray, listStats)(JNI, jlong handle) {
    STATS(nextev_queue_stats, nextev_queue_list_stats, LIST);
}

static size_t entities(const void *list, void **out, size_t room) {
    return nextev_queue_list_entities(list, out, room);
}

METHOD(jintArray, listEntities)(JNI, jlong handle) { return new_slots(env, entities, LIST); }

static size_t report(const void *list, const char *title, char *out, size_t room) {
    return nextev_queue_list_report(list, title, out, room);
}

METHOD(jbyteArray, listReport)(JNI, jlong handle, jbyteArray title) {
    return new_report(env, report, LIST, title);
}

METHOD(jstring, listAbbreviation)(JNI, jlong handle) {
    return (*env)->NewStringUTF(env, nextev_queue_list_abbreviation(LIST));
}
