/* Saved state, to and from arrays of bytes. */
#include "shim.h"
#include <stdlib.h>

/* The body of a method that gives the bytes that `function` saves. No array holds 2 GiB. */
#define SAVE(function, object)                                                                     \
    size_t size = 0;                                                                               \
    function(object, NULL, 0, &size);                                                              \
    void *bytes = allocate(env, size < INT32_MAX ? size : SIZE_MAX / 2 - 1);                       \
    if (bytes) function(object, bytes, size, NULL);                                                \
    jbyteArray array = bytes ? new_bytes(env, bytes, size) : NULL;                                 \
    return free(bytes), array

/* Sets `status` to that of loading the array `state`. */
#define LOAD(function, object, ...)                                                                \
    jbyte *bytes = (*env)->GetByteArrayElements(env, state, NULL);                                 \
    const nextev_status status =                                                                   \
        bytes ? function(object, bytes, (size_t)(*env)->GetArrayLength(env, state), ##__VA_ARGS__) \
              : NEXTEV_OUT_OF_MEMORY;                                                              \
    if (bytes) (*env)->ReleaseByteArrayElements(env, state, bytes, JNI_ABORT)

/* The body of a method that loads the slots below `count`. With -1 it passes NULL for one entity.
 */
#define LOAD_ENTITIES(function)                                                                    \
    void **slots = count < 0 ? NULL : calloc((size_t)count + 1, sizeof *slots);                    \
    if (count >= 0 && !slots) return NEXTEV_OUT_OF_MEMORY;                                         \
    for (jint i = 0; i < count; i++) slots[i] = pointer(i);                                        \
    LOAD(function, pointer(handle), slots, (size_t)abs(count));                                    \
    return free(slots), status

METHOD(jbyteArray, save)(JNI, jlong handle) { SAVE(nextev_calendar_save, calendar_of(handle)); }

METHOD(jint, load)(JNI, jlong handle, jbyteArray state, jlongArray tokens) {
    const jsize count = tokens ? (*env)->GetArrayLength(env, tokens) : 1;
    nextev_event *events = tokens ? calloc((size_t)count + 1, sizeof *events) : NULL;
    if (tokens && !events) return NEXTEV_OUT_OF_MEMORY;
    for (jsize i = 0; tokens && i < count; i++) {
        (*env)->GetLongArrayRegion(env, tokens, i, 1, (jlong *)&events[i].token);
        events[i].process = repeats, events[i].data = pointer(i);
    }
    LOAD(nextev_calendar_load, calendar_of(handle), events, (size_t)count);
    return free(events), status;
}

METHOD(jbyteArray, listSave)(JNI, jlong handle) { SAVE(nextev_queue_list_save, pointer(handle)); }

METHOD(jint, listLoad)(JNI, jlong handle, jbyteArray state, jint count) {
    LOAD_ENTITIES(nextev_queue_list_load);
}

METHOD(jbyteArray, resourceSave)(JNI, jlong handle) { SAVE(nextev_resource_save, pointer(handle)); }

METHOD(jint, resourceLoad)(JNI, jlong handle, jbyteArray state, jint count) {
    LOAD_ENTITIES(nextev_resource_load);
}

METHOD(jbyteArray, levelSave)(JNI, jlong handle) { SAVE(nextev_level_save, pointer(handle)); }

METHOD(jint, levelLoad)(JNI, jlong handle, jbyteArray state) {
    LOAD(nextev_level_load, pointer(handle));
    return status;
}

METHOD(jbyteArray, tallySave)(JNI, jlong handle) { SAVE(nextev_tally_save, pointer(handle)); }

METHOD(jint, tallyLoad)(JNI, jlong handle, jbyteArray state) {
    LOAD(nextev_tally_load, pointer(handle));
    return status;
}

METHOD(jbyteArray, randomSave)(JNI, jlong handle) { SAVE(nextev_random_save, pointer(handle)); }

METHOD(jint, randomLoad)(JNI, jlong handle, jbyteArray state) {
    LOAD(nextev_random_load, pointer(handle));
    return status;
}
