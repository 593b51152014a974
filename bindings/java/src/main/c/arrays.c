/* Handing statistics, entities and text to Java. */
#include "shim.h"
#include <stdlib.h>

void *allocate(JNIEnv *env, size_t size) {
    void *memory = malloc(size + 1);
    jclass error = memory ? NULL : (*env)->FindClass(env, "java/lang/OutOfMemoryError");
    if (error) (*env)->ThrowNew(env, error, nextev_status_message(NEXTEV_OUT_OF_MEMORY));
    return memory;
}

jbyteArray new_bytes(JNIEnv *env, const void *bytes, size_t size) {
    jbyteArray array = (*env)->NewByteArray(env, (jsize)size);
    if (array) (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, bytes);
    return array;
}

jintArray new_slots(JNIEnv *env, size_t (*read)(const void *, void **, size_t),
                    const void *handle) {
    const size_t count = read(handle, NULL, 0);
    jintArray array = (*env)->NewIntArray(env, (jsize)count);
    void **words = array ? allocate(env, count * sizeof *words) : NULL;
    jint *slots = words ? (*env)->GetIntArrayElements(env, array, NULL) : NULL;
    if (slots) {
        read(handle, words, count);
        for (size_t i = 0; i < count; i++) slots[i] = (jint)address(words[i]);
        (*env)->ReleaseIntArrayElements(env, array, slots, 0);
    }
    free(words);
    return array;
}

/* The title ends with a NUL. Another thread may move the calendar's clock, and so change the
 * length. */
jbyteArray new_report(JNIEnv *env, size_t (*write)(const void *, const char *, char *, size_t),
                      const void *handle, jbyteArray title) {
    jbyte *name = (*env)->GetByteArrayElements(env, title, NULL);
    if (!name) return NULL;
    const size_t length = write(handle, (char *)name, NULL, 0);
    char *text = allocate(env, length);
    if (text) write(handle, (char *)name, text, length + 1);
    (*env)->ReleaseByteArrayElements(env, title, name, JNI_ABORT);
    jbyteArray array = text ? new_bytes(env, text, strlen(text)) : NULL;
    free(text);
    return array;
}
