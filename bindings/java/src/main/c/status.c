#include "nextev_Status.h"
#include "shim.h"

JNIEXPORT jstring JNICALL Java_nextev_Status_message(JNI, jint status) {
    return (*env)->NewStringUTF(env, nextev_status_message(status));
}
