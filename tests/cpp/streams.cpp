// Saving to streams, and loading from them. The argument is the folder tests/data/saved.
#include "helpers.hpp"
#include <fstream>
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

// The model of the stored files with items.
struct Model {
    nextev::value_calendar<double> calendar;
    nextev::queue_list<int32_t> line{calendar};
    nextev::resource<int16_t> desk{calendar, 1};

    void start() {
        calendar.post(1, 0.0);
        calendar.post(5, 1.5);
        calendar.post(5, 1, -2.25);
        calendar.post_every(4, 3, 1e100);
        calendar.pop();
        line.insert(42);
        line.insert(-7, 1);
        desk.request(0x1234);
        desk.request(-3);
    }
    std::string save() const {
        std::ostringstream out;
        calendar.save(out);
        line.save(out);
        desk.save(out);
        return out.str();
    }
};

static std::string stored(const std::string &folder, const std::string &language) {
    std::ifstream file(folder + "/items/" + language + "-1.nextev", std::ios::binary);
    std::ostringstream bytes;
    CHECK(bool(bytes << file.rdbuf()));
    return bytes.str();
}

static void what_each_language_saved_loads(const std::string &folder) {
    for (const char *language : {"rust", "cpp", "java"}) {
        std::istringstream in(stored(folder, language));
        Model it;
        CHECK(it.calendar.load(in) && it.line.load(in) && it.desk.load(in) && in.peek() == EOF);
        CHECK(it.line.entities() == std::vector<int32_t>{-7, 42});
        CHECK(it.desk.entities() == std::vector<int16_t>{0x1234, -3});
        for (const double value : {1e100, -2.25, 1.5, 1e100})
            CHECK(it.calendar.pop()->value == value);
        CHECK(it.calendar.now() == 7);
    }
}

static void the_same_calls_still_write_the_same_bytes(const std::string &folder) {
    Model it;
    it.start();
    CHECK(it.save() == stored(folder, "cpp"));
}

template <class T> static T loaded_as(const std::string &bytes) {
    nextev::value_calendar<T> calendar;
    std::istringstream in(bytes);
    calendar.load(in);
    return calendar.pop()->value;
}

static void items_have_a_size_but_no_type() {
    nextev::value_calendar<int32_t> calendar;
    calendar.post(1, 42);
    std::ostringstream out;
    calendar.save(out);
    CHECK(refuses(NEXTEV_DAMAGED, [&] { loaded_as<int16_t>(out.str()); }));
    CHECK(refuses(NEXTEV_DAMAGED, [&] { loaded_as<int64_t>(out.str()); }));
    CHECK(loaded_as<float>(out.str()) == 42 * std::numeric_limits<float>::denorm_min());
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    what_each_language_saved_loads(argv[1]);
    the_same_calls_still_write_the_same_bytes(argv[1]);
    items_have_a_size_but_no_type();
    a_loaded_model_goes_on_as_the_unbroken_one<int64_t>();
    a_loaded_model_goes_on_as_the_unbroken_one<double>();
    bad_bytes_change_nothing();
    an_old_timer_cancels_nothing();
    a_tally_from_elsewhere_merges();
}
