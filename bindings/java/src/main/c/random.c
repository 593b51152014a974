/* Random streams. */
#include "shim.h"

METHOD(jlong, randomNew)(JNI, jlong seed, jlong replication, jlong purpose) {
    return address(nextev_random_new((uint64_t)seed, (uint64_t)replication, (uint64_t)purpose));
}

METHOD(void, randomFree)(JNI, jlong handle) { nextev_random_free(pointer(handle)); }

METHOD(jlong, randomBits)(JNI, jlong handle) { return (jlong)nextev_random_bits(pointer(handle)); }

METHOD(jdouble, randomUniform)(JNI, jlong handle, jdouble low, jdouble high) {
    return nextev_random_uniform(pointer(handle), low, high);
}

METHOD(jdouble, randomExponential)(JNI, jlong handle, jdouble mean) {
    return nextev_random_exponential(pointer(handle), mean);
}

METHOD(jdouble, randomNormal)(JNI, jlong handle, jdouble mean, jdouble deviation) {
    return nextev_random_normal(pointer(handle), mean, deviation);
}

METHOD(jdouble, randomLognormal)(JNI, jlong handle, jdouble mean, jdouble deviation) {
    return nextev_random_lognormal(pointer(handle), mean, deviation);
}

METHOD(jdouble, randomGamma)(JNI, jlong handle, jdouble shape, jdouble scale) {
    return nextev_random_gamma(pointer(handle), shape, scale);
}

METHOD(jdouble, randomWeibull)(JNI, jlong handle, jdouble shape, jdouble scale) {
    return nextev_random_weibull(pointer(handle), shape, scale);
}

METHOD(jdouble, randomBeta)(JNI, jlong handle, jdouble alpha, jdouble beta) {
    return nextev_random_beta(pointer(handle), alpha, beta);
}

METHOD(jdouble, randomTriangular)(JNI, jlong handle, jdouble low, jdouble mode, jdouble high) {
    return nextev_random_triangular(pointer(handle), low, mode, high);
}

METHOD(jlong, randomPoisson)(JNI, jlong handle, jdouble mean) {
    return nextev_random_poisson(pointer(handle), mean);
}

METHOD(jlong, randomBelow)(JNI, jlong handle, jlong count) {
    return nextev_random_below(pointer(handle), count);
}

/* The library reads the weights more than once, so Java passes a copy that no thread can change. */
METHOD(jlong, randomChoice)(JNI, jlong handle, jdoubleArray weights) {
    const jsize count = (*env)->GetArrayLength(env, weights);
    jdouble *all = (*env)->GetDoubleArrayElements(env, weights, NULL);
    if (!all) return -1;
    const int64_t index = nextev_random_choice(pointer(handle), all, (size_t)count);
    (*env)->ReleaseDoubleArrayElements(env, weights, all, JNI_ABORT);
    return index;
}
