#include "shim.h"

METHOD(jlong, queueNew)(JNI, jint clock) {
    return address(nextev_event_queue_new((nextev_clock)clock));
}

METHOD(void, queueFree)(JNI, jlong handle) { nextev_event_queue_free(pointer(handle)); }

METHOD(jint, queueInsert)(JNI, jlong handle, jboolean f64, jlong time, jint slot) {
    return f64 ? nextev_event_queue_insert_f64(pointer(handle), real(time), pointer(slot))
               : nextev_event_queue_insert(pointer(handle), time, pointer(slot));
}

METHOD(jint, queuePeek)(JNI, jlong handle, jboolean f64) {
    if (f64) {
        SLOT(nextev_event_queue_peek_f64, pointer(handle), NULL);
    }
    SLOT(nextev_event_queue_peek, pointer(handle), NULL);
}

METHOD(jint, queuePop)(JNI, jlong handle, jboolean f64) {
    if (f64) {
        SLOT(nextev_event_queue_pop_f64, pointer(handle), NULL);
    }
    SLOT(nextev_event_queue_pop, pointer(handle), NULL);
}

METHOD(void, queueClear)(JNI, jlong handle) { nextev_event_queue_clear(pointer(handle)); }

METHOD(jint, queueReserve)(JNI, jlong handle, jint additional) {
    return nextev_event_queue_reserve(pointer(handle), (size_t)additional);
}
