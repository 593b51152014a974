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

static void several_servers_at_once() {
    nextev::calendar<> calendar;
    nextev::resource<int> desk(calendar, 4);
    std::vector<int64_t> starts;
    const std::function<void(int)> start = [&](int job) {
        starts.push_back(calendar.now());
        calendar.post_in(10, [&, job] {
            desk.release(job);
            while (const auto next = desk.serve_next()) start(next->entity);
        });
    };
    for (int job = 0; job < 3; job++)
        calendar.post(job, [&, job] {
            if (desk.request_units(job, job < 2 ? 3 : 1) == nextev::admission::granted) start(job);
        });
    calendar.run();
    CHECK(starts == std::vector<int64_t>{0, 10, 10} && desk.server_stats().utilisation == 0.875);
    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { desk.request_units(1, -1); }));

    desk.request_units(1, 2, 5), desk.request_units(2, 2, 7), desk.request(3, 1),
        desk.request(4, 0);
    CHECK(desk.next_victim()->entity == 1 && desk.set_priority(1, 9) &&
          desk.next_victim()->priority == 7);
    CHECK(desk.set_priority(4, 2) && !desk.set_priority(5, 2) && !desk.evict(3, true));
    CHECK(desk.evict(2, true) && desk.entities() == std::vector<int>{1, 2, 4, 3});
    CHECK(desk.serve_next()->resumed && desk.evict(1, false) && desk.server_stats().preempted == 2);

    CHECK(refuses(NEXTEV_INVALID_ARGUMENT, [&] { desk.overbook(5, -1, 8); }));
    CHECK(!desk.overbook(5, 3, 7) && desk.overbook(5, 3, 8) && desk.busy() == 5);
    CHECK(desk.next_victim()->entity == 2);
}

int main() {
    several_servers_at_once();
    loops();
    study();
}
