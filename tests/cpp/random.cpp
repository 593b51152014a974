// random_stream gives what the C API gives, whose values tests/c/random.txt has.
#include "helpers.hpp"
#include <cmath>
#include <nextev/random.hpp>
#include <numeric>
#include <random>

using nextev::random_stream;

static void each_method_is_its_c_function() {
    random_stream it(1, 2, "gaps");
    random_stream twin(1, 2, nextev_checksum("gaps", 4));
    nextev_random *const c = twin.native_handle();
    const double weights[] = {0.1, 0.6, 0.3};
    for (int i = 0; i < 100; i++) {
        CHECK(it.bits() == nextev_random_bits(c) && it() == nextev_random_bits(c));
        CHECK(it.uniform(-1.5, 7) == nextev_random_uniform(c, -1.5, 7));
        CHECK(it.exponential(1.25) == nextev_random_exponential(c, 1.25));
        CHECK(it.normal(3, 0.7) == nextev_random_normal(c, 3, 0.7));
        CHECK(it.lognormal(3, 2) == nextev_random_lognormal(c, 3, 2));
        CHECK(it.gamma(4.5, 0.3) == nextev_random_gamma(c, 4.5, 0.3));
        CHECK(it.weibull(1.7, 3) == nextev_random_weibull(c, 1.7, 3));
        CHECK(it.beta(3, 5) == nextev_random_beta(c, 3, 5));
        CHECK(it.triangular(1, 2, 7) == nextev_random_triangular(c, 1, 2, 7));
        CHECK(it.poisson(3.5) == nextev_random_poisson(c, 3.5));
        CHECK(it.below(6) == nextev_random_below(c, 6));
        CHECK(it.choice(weights) == nextev_random_choice(c, weights, 3));
        CHECK(it.choice(weights, 2) == nextev_random_choice(c, weights, 2));
        CHECK(it.choice({0.1, 0.6, 0.3}) == nextev_random_choice(c, weights, 3));
        CHECK(it.choice(std::vector{0.1, 0.6, 0.3}) == nextev_random_choice(c, weights, 3));
    }
    CHECK(random_stream(1, 2, "gaps").bits() == 0x84b0d9eb5372f7d4);
    CHECK(random_stream(-1, 0, 0).bits() == random_stream(UINT64_MAX, 0, 0).bits());
    CHECK(it.choice({0, 1}) == 1);
}

static void a_refusal_leaves_the_stream_as_it_was() {
    random_stream it(0, 0, 0);
    const auto is_refused = [](auto call) {
        return refuses(NEXTEV_INVALID_ARGUMENT, "random_stream::", call);
    };
    CHECK(is_refused([&] { it.uniform(2, 1); }) && is_refused([&] { it.exponential(-1); }));
    CHECK(is_refused([&] { it.normal(0, -1); }) && is_refused([&] { it.lognormal(0, 1); }));
    CHECK(is_refused([&] { it.gamma(0, 1); }) && is_refused([&] { it.weibull(1, INFINITY); }));
    CHECK(is_refused([&] { it.beta(NAN, 1); }) && is_refused([&] { it.triangular(0, 2, 1); }));
    CHECK(is_refused([&] { it.poisson(1e16); }) && is_refused([&] { it.choice({0, 0}); }));
    CHECK(is_refused([&] { it.below(0); }) && is_refused([&] { it.below(UINT64_MAX); }));
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [] { random_stream(NAN, 0, 0); }));
    CHECK(it.bits() == random_stream(0, 0, 0).bits());

    const random_stream taker = std::move(it);
    CHECK(is_refused([&] { it.bits(); }) && is_refused([&] { it.exponential(1); }));
}

static void it_suits_the_standard_library() {
    random_stream it(0, 0, "shuffle");
    std::vector<int> cards(52);
    std::iota(cards.begin(), cards.end(), 0);
    std::shuffle(cards.begin(), cards.end(), it);
    CHECK(!std::is_sorted(cards.begin(), cards.end()));
    const int heads = std::binomial_distribution<int>(10'000, 0.5)(it);
    CHECK(heads > 4700 && heads < 5300);
}

static void a_loaded_stream_goes_on() {
    random_stream it(3, 4, 5);
    random_stream copy(0, 0, 0);
    nextev::tally follower;
    std::stringstream saved;
    it.normal(0, 1);
    CHECK(it.save(saved) && follower.save(saved));
    CHECK(copy.load(saved) && refuses(NEXTEV_DAMAGED, [&] { copy.load(saved); }));
    CHECK(copy.bits() == it.bits());
}

int main() {
    each_method_is_its_c_function();
    a_refusal_leaves_the_stream_as_it_was();
    it_suits_the_standard_library();
    a_loaded_stream_goes_on();
}
