// Loops that change a line, and the classes of a study.
#define NEXTEV_STRICT
#include "helpers.hpp"

using Line = nextev::queue_list<char>;

template <class F> static std::string walk(F change) {
    Line line;
    std::string seen;
    for (char it : std::string("abcd")) line.insert(it);
    for (char it : line) seen += it, change(line, it);
    return seen;
}

static void loops() {
    CHECK(walk([](Line &line, char) { line.withdraw('b'); }) == "acd");
    CHECK(walk([](Line &line, char) { line.clear(); }) == "a");
    CHECK(walk([](Line &line, char it) { line.set_priority(it, -1); }) == "abcd");
    CHECK(walk([](Line &line, char) { line.set_priority('d', 1), line.set_priority('b', -1); }) ==
          "abcd");
    CHECK(walk([](Line &line, char it) { line.remove(it), line.insert(it); }) == "abcd");
    CHECK(walk([](Line &line, char it) { it < 'c' && line.insert(char(it + 4)); }) == "abcdef");
    CHECK(walk([](Line &line, char it) {
              it == 'a' && line.insert_after('x', 'b') && line.insert('y', 1);
          }) == "abxcd");
    CHECK(walk([](Line &line, char it) { it == 'c' && line.insert('x') && line.withdraw('d'); }) ==
          "abcx");
    CHECK(walk([](Line &line, char it) {
              it == 'a' && line.insert('x'), line.set_priority(it, -1);
          }) == "abcdx");

    Line line;
    line.insert('a'), line.insert('b');
    const Line::iterator first = line.begin();
    line.insert('c');
    CHECK(std::string(first, line.end()) == "abc" && std::string(first, line.end()) == "abc");
}

static void study() {
    using nextev::admission;
    nextev::calendar<> calendar;
    nextev::resource<char> desk(calendar, 1);
    nextev::level stock(calendar, 4);
    Line line(calendar, nextev::discipline::lifo);
    desk.set_line_limit(1), desk.set_seed(1), line.set_capacity(2), line.insert('a');
    CHECK(!desk.preempt('a', 1) && desk.request('a') == admission::granted);
    CHECK(desk.request('b') == admission::queued && desk.request('c') == admission::refused);
    CHECK(refuses(NEXTEV_DUPLICATE, [&] { desk.request('a'); }));
    calendar.advance_to(2), stock.add(-4);
    CHECK(desk.preempt('d', 1) == 'a' && desk.entities() == std::vector{'d', 'a', 'b'});
    calendar.advance_to(4), desk.set_servers(2);
    const auto served = desk.serve_next();
    CHECK(served->entity == 'a' && served->waited == 2 && served->resumed && !desk.serve_next());
    CHECK(desk.release('a') == 4 && !desk.release('b') && desk.withdraw('b') && desk.busy() == 1 &&
          desk.waiting() == 0);
    CHECK(desk.server_stats().utilisation == 1 && desk.line_stats().withdrawn == 1);
    CHECK(desk.report(std::string("a\0b\n", 4)).find("\na b    FIFO") != std::string::npos);
    CHECK(stock.stats().mean == 2 && stock.value() == 0 && line.entities() == std::vector{'a'});
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { stock.set(NAN); }));
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { nextev::level(calendar, NAN); }));
    stock.reset_stats(), desk.reset_stats(), desk.reset(), calendar.reset(), line.reset();
    CHECK(stock.stats().count == 0 && desk.busy() == 0 && line.stats().observations == 0 &&
          line.capacity() == 2);

    nextev::tally waits;
    for (double wait : {0, 1, 5}) waits.add(wait);
    CHECK(waits.stats().mean == 2 && waits.quantile(1) == 5 && waits.share_at_most(1) == 2.0 / 3);
    CHECK(std::abs(waits.half_width(0.95) - 6.5724) < 1e-4 && std::isnan(waits.half_width(95)));
    waits.reset();
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { waits.add(INFINITY); }) &&
          waits.stats().count == 0);
}

int main() {
    loops();
    study();
}
