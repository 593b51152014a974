#include "nextev_EventQueue.h"
#include "shim.h"

#define METHOD(type, name) JNIEXPORT type JNICALL Java_nextev_EventQueue_##name

METHOD(jlong, create)(JNI, jint clock) {
    return address(nextev_event_queue_new((nextev_clock)clock));
}

METHOD(void, free)(JNI, jlong handle) { nextev_event_queue_free(pointer(handle)); }

METHOD(jint, size0)(JNI, jlong handle) { return (jint)nextev_event_queue_len(pointer(handle)); }

METHOD(jint, insert0)(JNI, jlong handle, jboolean f64, jlong time, jint slot) {
    return f64 ? nextev_event_queue_insert_f64(pointer(handle), real(time), pointer(slot))
               : nextev_event_queue_insert(pointer(handle), time, pointer(slot));
}

METHOD(jint, peek0)(JNI, jlong handle, jboolean f64) {
    void *slot = NULL;
    nextev_status status = f64 ? nextev_event_queue_peek_f64(pointer(handle), NULL, &slot)
                               : nextev_event_queue_peek(pointer(handle), NULL, &slot);
    return slot_or(status, slot);
}

METHOD(jint, pop0)(JNI, jlong handle, jboolean f64) {
    void *slot = NULL;
    nextev_status status = f64 ? nextev_event_queue_pop_f64(pointer(handle), NULL, &slot)
                               : nextev_event_queue_pop(pointer(handle), NULL, &slot);
    return slot_or(status, slot);
}

METHOD(jint, lastTime0)(JNI, jlong handle, jboolean f64, jlongArray one) {
    int64_t ticks = 0;
    double time = 0;
    nextev_status status = f64 ? nextev_event_queue_last_time_f64(pointer(handle), &time)
                               : nextev_event_queue_last_time(pointer(handle), &ticks);
    jlong answer = f64 ? bits(time) : ticks;
    (*env)->SetLongArrayRegion(env, one, 0, 1, &answer);
    return status;
}

METHOD(jint, clear0)(JNI, jlong handle) { return nextev_event_queue_clear(pointer(handle)); }

METHOD(jint, reserve0)(JNI, jlong handle, jint additional) {
    return nextev_event_queue_reserve(pointer(handle), (size_t)additional);
}
