#include "nextev_NativeQueueList.h"
#include "shim.h"
#include <math.h>

#define METHOD(type, name) JNIEXPORT type JNICALL Java_nextev_NativeQueueList_##name

METHOD(jlong, create)(JNI, jint discipline, jint clock) {
    return address(nextev_queue_list_new((nextev_discipline)discipline, (nextev_clock)clock));
}

METHOD(void, free)(JNI, jlong handle) { nextev_queue_list_free(pointer(handle)); }

METHOD(jint, add0)(JNI, jlong handle, jint how, jint slot, jdouble priority, jint anchor) {
    nextev_queue_list *list = pointer(handle);
    switch (how) {
    case nextev_NativeQueueList_INSERT:
        return nextev_queue_list_insert(list, pointer(slot), priority);
    case nextev_NativeQueueList_PUT_BACK:
        return nextev_queue_list_put_back(list, pointer(slot), priority);
    case nextev_NativeQueueList_BEFORE:
        return nextev_queue_list_insert_before(list, pointer(slot), pointer(anchor));
    default:
        return nextev_queue_list_insert_after(list, pointer(slot), pointer(anchor));
    }
}

static nextev_status find(nextev_queue_list *list, jint what, void **it) {
    size_t index = (size_t)*it;
    switch (what) {
    case nextev_NativeQueueList_FIRST:
        return nextev_queue_list_first(list, it);
    case nextev_NativeQueueList_LAST:
        return nextev_queue_list_last(list, it);
    case nextev_NativeQueueList_AT:
        return nextev_queue_list_get(list, index, it);
    case nextev_NativeQueueList_SUCC:
        return nextev_queue_list_succ(list, *it, it);
    case nextev_NativeQueueList_PRED:
        return nextev_queue_list_pred(list, *it, it);
    case nextev_NativeQueueList_REMOVE:
        return nextev_queue_list_remove(list, *it);
    case nextev_NativeQueueList_WITHDRAW:
        return nextev_queue_list_withdraw(list, *it);
    default: {
        nextev_status status = nextev_queue_list_index_of(list, *it, &index);
        *it = (void *)index;
        return status;
    }
    }
}

METHOD(jint, find0)(JNI, jlong handle, jint what, jint argument) {
    void *it = pointer(argument);
    nextev_status status = find(pointer(handle), what, &it);
    return slot_or(status, it);
}

METHOD(jint, setPriority0)(JNI, jlong handle, jint slot, jdouble priority) {
    return nextev_queue_list_set_priority(pointer(handle), pointer(slot), priority);
}

METHOD(jdouble, priority0)(JNI, jlong handle, jint slot) {
    double priority = NAN;
    nextev_queue_list_priority(pointer(handle), pointer(slot), &priority);
    return priority;
}

METHOD(jdouble, waited0)(JNI, jlong handle, jint slot) {
    double wait = NAN;
    nextev_queue_list_waited(pointer(handle), pointer(slot), &wait);
    return wait;
}

METHOD(jint, setTime0)(JNI, jlong handle, jboolean f64, jlong time) {
    return f64 ? nextev_queue_list_set_time_f64(pointer(handle), real(time))
               : nextev_queue_list_set_time(pointer(handle), time);
}

METHOD(jint, follow0)(JNI, jlong handle, jlong calendar, jobject reachable) {
    (void)reachable;
    return nextev_queue_list_follow(pointer(handle), pointer(calendar));
}

METHOD(void, setCapacity0)(JNI, jlong handle, jint capacity) {
    nextev_queue_list_set_capacity(pointer(handle), (size_t)capacity);
}

METHOD(void, setSeed0)(JNI, jlong handle, jlong seed) {
    nextev_queue_list_set_seed(pointer(handle), (uint64_t)seed);
}

METHOD(void, recordZeroWait0)(JNI, jlong handle) {
    nextev_queue_list_record_zero_wait(pointer(handle));
}

METHOD(void, resetStats0)(JNI, jlong handle) { nextev_queue_list_reset_stats(pointer(handle)); }

METHOD(jlong, statistic0)(JNI, jlong handle, jint field) {
    union {
        nextev_queue_stats stats;
        jlong fields[sizeof(nextev_queue_stats) / sizeof(jlong)];
    } it;
    nextev_queue_list_stats(pointer(handle), &it.stats, sizeof it.stats);
    return it.fields[field];
}

METHOD(jstring, abbreviation0)(JNI, jlong handle) {
    return (*env)->NewStringUTF(env, nextev_queue_list_abbreviation(pointer(handle)));
}

METHOD(jint, report0)(JNI, jlong handle, jbyteArray title, jbyteArray text) {
    size_t size = (size_t)(*env)->GetArrayLength(env, text), length = 0;
    char *name = (*env)->GetPrimitiveArrayCritical(env, title, NULL);
    char *out = name ? (*env)->GetPrimitiveArrayCritical(env, text, NULL) : NULL;
    if (out) {
        length = nextev_queue_list_report(pointer(handle), name, out, size);
        (*env)->ReleasePrimitiveArrayCritical(env, text, out, 0);
    }
    if (name) (*env)->ReleasePrimitiveArrayCritical(env, title, name, JNI_ABORT);
    return (jint)length;
}
