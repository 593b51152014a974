// Saving to streams, and loading from them.
#include "helpers.hpp"
#include <iomanip>
#include <sstream>

using nextev::token;

static void write(std::ostream &out, const std::string &text) { out << std::quoted(text); }
static std::string read(std::istream &in) {
    std::string text;
    return in >> std::quoted(text), text;
}

// A model with one of everything, in one stream.
template <class Time> struct Shop {
    nextev::value_calendar<std::string, Time> calendar;
    nextev::queue_list<int, Time> line{calendar, nextev::discipline::random};
    nextev::resource<int> desk{calendar, 3};
    nextev::level stock{calendar};
    nextev::tally stays;
    token alarm{};

    void start() {
        calendar.set_fingerprint(true);
        calendar.post_every(0, 3, std::string(100, 's')), calendar.post(1, "0");
        alarm = calendar.post(5, "alarm");
    }
    void step() {
        const auto event = *calendar.pop();
        const int number = int(stock.stats().count);
        calendar.reschedule(alarm, event.time + 5), stock.add(double(event.value.size()));
        if (event.value[0] != 's') calendar.post_in(number % 4, number % 3, event.value + "x");
        line.insert(number), desk.request_units(number, 1 + number % 2, number % 3);
        if (number % 3 > 0) line.pop_first();
        if (const auto weakest = desk.next_victim()) stays.add(*desk.release(weakest->entity));
        while (desk.serve_next()) {
        }
    }
    std::string save() const {
        std::ostringstream out;
        calendar.save(out, write), line.save(out), desk.save(out), stock.save(out), stays.save(out);
        CHECK(bool(out << uint64_t(alarm)));
        return out.str();
    }
    void load(const std::string &bytes) {
        std::istringstream in(bytes);
        uint64_t number = 0;
        CHECK(calendar.load(in, read) && line.load(in) && desk.load(in) && stock.load(in) &&
              stays.load(in) && in >> number);
        alarm = token(number);
    }
    std::string summary() const {
        return line.report("") + desk.report("") + std::to_string(calendar.fingerprint()) +
               std::to_string(stock.stats().mean) + std::to_string(stays.quantile(0.5)) +
               std::to_string(calendar.get(alarm)->time) + std::to_string(*line.first());
    }
};

template <class Time> static void a_loaded_model_goes_on_as_the_unbroken_one() {
    Shop<Time> unbroken, broken;
    unbroken.start(), broken.start();
    for (int round = 0; round < 200; round++) {
        const std::string saved = broken.save();
        // It rolls back, or resumes in new objects.
        if (round % 2)
            broken.step(), broken.step();
        else
            broken = Shop<Time>();
        broken.load(saved);
        unbroken.step(), broken.step();
        CHECK(broken.summary() == unbroken.summary());
    }
}

static void bad_bytes_change_nothing() {
    nextev::value_calendar<std::string> calendar;
    std::ostringstream out;
    calendar.post(1, "one"), calendar.post(2, "two"), calendar.save(out, write);
    const std::string good = out.str();
    const token kept = calendar.post(3, "three");
    const auto load = [&](const std::string &bytes, auto reader) {
        std::istringstream in(bytes);
        calendar.load(in, reader);
    };
    for (size_t at = 0; at < good.size(); at++) {
        std::string altered = good;
        altered[at] ^= 4;
        CHECK(refuses(NEXTEV_DAMAGED, [&] { load(good.substr(0, at), read); }));
        CHECK(refuses(NEXTEV_DAMAGED, [&] { load(altered, read); }) ||
              refuses(NEXTEV_NEWER_FORMAT, [&] { load(altered, read); }));
    }
    CHECK(throws([&] {
        load(good,
             [](std::istream &in) { return read(in) == "two" ? throw '!' : std::string(99, 'x'); });
    }));
    CHECK(
        refuses(NEXTEV_DAMAGED, [&] { load(good, [](std::istream &) { return std::string(); }); }));
    std::istringstream in(good);
    CHECK(refuses(NEXTEV_WRONG_CLOCK,
                  [&] { nextev::value_calendar<std::string, double>().load(in, read); }));
    CHECK(calendar.size() == 3 && calendar.get(kept)->value == "three");
}

static void an_old_timer_cancels_nothing() {
    nextev::value_calendar<double> calendar;
    std::stringstream stream;
    calendar.save(stream);
    token reused;
    {
        const nextev::scoped_timer timer(calendar, calendar.post(1, 0.5));
        calendar.load(stream);
        reused = calendar.post(2, -1.5);
        CHECK(reused == timer.get() && !timer.is_pending());
    }
    calendar.save(stream), calendar.reset(), calendar.load(stream);
    CHECK(calendar.get(reused)->value == -1.5);
}

static void a_tally_from_elsewhere_merges() {
    nextev::tally here, there, loaded;
    std::stringstream stream;
    for (int i = 0; i < 64; i++) here.add(0);
    there.add(100), there.save(stream), loaded.load(stream), here.merge(loaded);
    CHECK(std::abs(here.stats().mean - 1.54) < 0.005 &&
          std::abs(here.independent_half_width(0.95) - 3.07) < 0.005);
    CHECK(std::isnan(here.half_width(0.95)) && std::isnan(here.batch_correlation()) &&
          here.quantile(1) == 100);
}

int main() {
    a_loaded_model_goes_on_as_the_unbroken_one<int64_t>();
    a_loaded_model_goes_on_as_the_unbroken_one<double>();
    bad_bytes_change_nothing();
    an_old_timer_cancels_nothing();
    a_tally_from_elsewhere_merges();
}
