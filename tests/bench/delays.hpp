// Tables of random delays, drawn beforehand so that no contender's time includes drawing them.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

// Too long for a branch predictor to learn.
constexpr size_t table_size = 1 << 20;
// Ticks in a unit of time. A power of two, so that the f64 clock runs the very same events.
constexpr int64_t unit = 1 << 26;

struct Delays {
    std::vector<int64_t> ticks;
    std::vector<double> units;

    // `shape` maps a uniform variate to a delay in units.
    explicit Delays(double (*shape)(double)) {
        std::mt19937_64 random(1);
        for (size_t i = 0; i < table_size; i++) {
            ticks.push_back(std::llround(unit * shape((double(random() >> 12) + 0.5) * 0x1p-52)));
            units.push_back(double(ticks.back()) / unit);
        }
    }
};

inline double exponential(double u) { return -std::log(u); }
inline double bimodal(double u) { return u < 0.9 ? u / 9 : 9 + (u - 0.9) * 10; }
inline double pareto(double u) { return std::pow(u, -1 / 1.5) / 3; }
inline double eight_values(double u) { return std::ceil(8 * u); }
inline double link_delays(double u) {
    return u < 0.5 ? 0.012 : u < 0.8 ? 0.507 : u < 0.95 ? 2.003 : 10.1;
}

// A contender's place in a table.
template <class Time> class Draws {
    const Time *table;
    size_t drawn = 0;

public:
    explicit Draws(const Delays &delays) {
        if constexpr (std::is_same_v<Time, double>)
            table = delays.units.data();
        else
            table = delays.ticks.data();
    }
    Time operator()() { return table[drawn++ % table_size]; }
};

inline void absorb(uint64_t &digest, uint64_t value) { digest = digest * 0x100000001B3 + value; }
inline void *as_data(uintptr_t id) { return reinterpret_cast<void *>(id); }
inline uintptr_t as_id(void *data) { return reinterpret_cast<uintptr_t>(data); }
