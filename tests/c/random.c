/* Prints the values that every release promises, which the tests in Rust and Java read too. A line
 * has a distribution, its parameters, the bits of its first three values, and a hash of the first
 * 100,000, which reach its rare branches. Each line starts the stream (1, 2, "gaps") afresh. */
#include "check.h"
#include <fenv.h>
#include <inttypes.h>
#include <math.h>

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t draw(nextev_random *it, const char *name, const double *p) {
    if (!strcmp(name, "bits")) return nextev_random_bits(it);
    if (!strcmp(name, "uniform")) return bits_of(nextev_random_uniform(it, p[0], p[1]));
    if (!strcmp(name, "exponential")) return bits_of(nextev_random_exponential(it, p[0]));
    if (!strcmp(name, "normal")) return bits_of(nextev_random_normal(it, p[0], p[1]));
    if (!strcmp(name, "lognormal")) return bits_of(nextev_random_lognormal(it, p[0], p[1]));
    if (!strcmp(name, "gamma")) return bits_of(nextev_random_gamma(it, p[0], p[1]));
    if (!strcmp(name, "weibull")) return bits_of(nextev_random_weibull(it, p[0], p[1]));
    if (!strcmp(name, "beta")) return bits_of(nextev_random_beta(it, p[0], p[1]));
    if (!strcmp(name, "triangular")) return bits_of(nextev_random_triangular(it, p[0], p[1], p[2]));
    if (!strcmp(name, "poisson")) return (uint64_t)nextev_random_poisson(it, p[0]);
    if (!strcmp(name, "below")) return (uint64_t)nextev_random_below(it, (int64_t)p[0]);
    CHECK(!strcmp(name, "choice"));
    return (uint64_t)nextev_random_choice(it, p, 3);
}

static void print(const char *name, double a, double b, double c) {
    const double parameters[] = {a, b, c};
    nextev_random *it = nextev_random_new(1, 2, nextev_checksum("gaps", 4));
    uint64_t hash = 0;
    printf("%s %.2f %.2f %.2f", name, a, b, c);
    for (int i = 0; i < 100000; i++) {
        const uint64_t value = draw(it, name, parameters);
        if (i < 3) printf(" %016" PRIx64, value);
        hash = (hash << 5 | hash >> 59) + value;
    }
    printf(" %016" PRIx64 "\n", hash);
    OK(nextev_random_free(it));
}

static void null_is_refused(void) {
    const double weight = 1;
    nextev_random *it = nextev_random_new(0, 0, 0);
    CHECK(nextev_random_bits(NULL) == 0 && isnan(nextev_random_exponential(NULL, 1)));
    CHECK(nextev_random_below(NULL, 2) == -1 && nextev_random_choice(NULL, &weight, 1) == -1);
    CHECK(nextev_random_choice(it, NULL, 1) == -1 && nextev_random_choice(it, NULL, 0) == -1);
    CHECK(nextev_random_save(NULL, NULL, 0, NULL) == NEXTEV_INVALID_ARGUMENT);
    CHECK(nextev_random_load(it, NULL, 1) == NEXTEV_INVALID_ARGUMENT);
    OK(nextev_random_free(NULL));
    OK(nextev_random_free(it));
}

static void a_loaded_stream_goes_on(void) {
    nextev_random *it = nextev_random_new(1, 2, 3);
    nextev_random *copy = nextev_random_new(0, 0, 0);
    nextev_tally *tally = nextev_tally_new();
    unsigned char bytes[56];
    size_t size = 0;
    CHECK(nextev_random_save(it, NULL, 0, &size) == NEXTEV_FULL && size == sizeof bytes);
    OK(nextev_random_save(it, bytes, size, NULL));
    CHECK(nextev_random_load(copy, bytes, size - 1) == NEXTEV_DAMAGED);
    CHECK(nextev_tally_load(tally, bytes, size) == NEXTEV_DAMAGED);
    OK(nextev_random_load(copy, bytes, size));
    CHECK(nextev_random_bits(copy) == nextev_random_bits(it));
    OK(nextev_tally_free(tally));
    OK(nextev_random_free(copy));
    OK(nextev_random_free(it));
}

static void no_spread_gives_the_one_value(void) {
    nextev_random *it = nextev_random_new(0, 0, 0);
    CHECK(nextev_random_uniform(it, 3, 3) == 3 && nextev_random_triangular(it, 3, 3, 3) == 3);
    CHECK(nextev_random_normal(it, 3, 0) == 3 && nextev_random_lognormal(it, 3, 0) == 3);
    CHECK(nextev_random_exponential(it, 0) == 0 && nextev_random_lognormal(it, 0, 0) == 0);
    CHECK(nextev_random_gamma(it, 2, 0) == 0 && nextev_random_weibull(it, 2, 0) == 0);
    CHECK(nextev_random_poisson(it, 0) == 0 && nextev_random_below(it, 1) == 0);
    OK(nextev_random_free(it));
}

int main(void) {
    null_is_refused();
    a_loaded_stream_goes_on();
    feclearexcept(FE_ALL_EXCEPT);
    print("bits", 0, 0, 0);
    print("uniform", -1.5, 7, 0);
    print("exponential", 1.25, 0, 0);
    print("normal", 3, 0.7, 0);
    print("lognormal", 3, 2, 0);
    print("gamma", 0.3, 2, 0);
    print("gamma", 1, 2, 0);
    print("gamma", 4.5, 0.3, 0);
    print("weibull", 1.7, 3, 0);
    print("beta", 0.4, 2, 0);
    print("beta", 3, 5, 0);
    print("triangular", 1, 2, 7);
    print("poisson", 3.5, 0, 0);
    print("poisson", 12, 0, 0);
    print("poisson", 5000, 0, 0);
    print("below", 6, 0, 0);
    print("below", 7e18, 0, 0);
    print("choice", 0.1, 0.6, 0.3);
    no_spread_gives_the_one_value();
    CHECK(!fetestexcept(FE_INVALID | FE_DIVBYZERO));
    return 0;
}
