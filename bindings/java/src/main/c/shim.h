/* What the JNI shim's files share. Java has checked every handle before it gets here. */
#ifndef SHIM_H
#define SHIM_H

#include <jni.h>
#include <nextev.h>
#include <string.h>

/* Most native methods need neither of JNI's own parameters. */
#define JNI __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jobject self

static inline void *pointer(jlong value) { return (void *)(intptr_t)value; }
static inline jlong address(const void *value) { return (jlong)(intptr_t)value; }

static inline double real(jlong bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline jlong bits(double real) {
    jlong value;
    memcpy(&value, &real, sizeof value);
    return value;
}

/* A slot, or the negated status. */
static inline jint slot_or(nextev_status status, void *slot) {
    return status == NEXTEV_OK ? (jint)address(slot) : -status;
}

#endif
