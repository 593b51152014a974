/* Binding the methods, and telling Java the C API's numbers. */
#include "shim.h"

/* By table, not by name, so that the class may have been moved to another package. */
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, __attribute__((unused)) void *reserved) {
    static const JNINativeMethod methods[] = {
#include "methods.inc"
    };
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) return JNI_ERR;
#define OR_FAIL(type, name, call)                                                                  \
    type name = (*env)->call;                                                                      \
    if ((*env)->ExceptionCheck(env) || !name) return JNI_ERR
    OR_FAIL(jclass, system, FindClass(env, "java/lang/System"));
    OR_FAIL(
        jmethodID, get,
        GetStaticMethodID(env, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;"));
    OR_FAIL(jstring, key, NewStringUTF(env, "the class that nextev binds"));
    OR_FAIL(jstring, name, CallStaticObjectMethod(env, system, get, key));
    OR_FAIL(const char *, text, GetStringUTFChars(env, name, NULL));
    jclass bound = (*env)->FindClass(env, text);
    (*env)->ReleaseStringUTFChars(env, name, text);
    if (!bound || (*env)->RegisterNatives(env, bound, methods, sizeof methods / sizeof *methods))
        return JNI_ERR;
    return JNI_VERSION_1_8;
}

/* No name starts with the package's, or a tool that relocates that would rewrite Java's copy. */
#define VALUE(name)                                                                                \
    { #name, NEXTEV_##name }
#define FIELD(kind, field)                                                                         \
    { #kind "." #field, offsetof(nextev_##kind, field) }
#define LINE(field) FIELD(queue_stats, field)
#define SERVERS(field) FIELD(resource_stats, field)
#define SUMMARY(field) FIELD(summary, field)
#define BOX(field)                                                                                 \
    { "mailbox." #field, offsetof(mailbox, field) }

/* clang-format off */
static const struct {
    const char *name;
    size_t value;
} constants[] = {
    VALUE(OK), VALUE(EMPTY), VALUE(NOT_FOUND), VALUE(TIME_IN_PAST), VALUE(INVALID_TIME),
    VALUE(DUPLICATE), VALUE(FULL), VALUE(OUT_OF_MEMORY), VALUE(EVENT_SKIPPED), VALUE(LIVELOCK),
    VALUE(INVALID_ARGUMENT), VALUE(DAMAGED),
    VALUE(CLOCK_TICKS), VALUE(CLOCK_F64), VALUE(FIFO), VALUE(LIFO), VALUE(RANDOM),
    BOX(refusal), BOX(hints), BOX(hinted), BOX(cursor),
    BOX(event.time), BOX(event.time_f64), BOX(event.priority), BOX(event.token),
    LINE(length), LINE(min_length), LINE(max_length), LINE(observations), LINE(zero_waits),
    LINE(refused), LINE(withdrawn), LINE(reset_at), LINE(min_length_at), LINE(max_length_at),
    LINE(mean_length), LINE(stddev_length), LINE(mean_wait), LINE(stddev_wait), LINE(max_wait),
    LINE(max_wait_at),
    SERVERS(servers), SERVERS(busy), SERVERS(released), SERVERS(preempted), SERVERS(mean_busy),
    SERVERS(utilisation),
    SUMMARY(count), SUMMARY(mean), SUMMARY(stddev), SUMMARY(min), SUMMARY(max)};
/* clang-format on */

METHOD(jint, lookUp)(JNI, jstring name) {
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (!text) return -1;
    jint value = -1;
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (strcmp(text, constants[i].name) == 0) value = (jint)constants[i].value;
    (*env)->ReleaseStringUTFChars(env, name, text);
    return value;
}

METHOD(jstring, version)(JNI) { return (*env)->NewStringUTF(env, nextev_version()); }

METHOD(jstring, message)(JNI, jint status) {
    return (*env)->NewStringUTF(env, nextev_status_message(status));
}
