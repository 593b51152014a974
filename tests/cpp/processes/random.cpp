// Seeded models that do anything at any time, against accounts that the test keeps.
#include "story.hpp"
#include <deque>
#include <random>

template <class Time> struct Model {
    std::mt19937 random;
    std::optional<nextev::simulation<Time>> sim{std::in_place};
    std::optional<nextev::servers<Time>> desk{std::in_place, *sim, 3, nextev::discipline(draw(3))};
    std::optional<nextev::container<Time>> tank{std::in_place, *sim, 6, 3};
    std::optional<nextev::store<Tracked<8>, Time>> shelf{std::in_place, *sim, 2};
    std::optional<nextev::condition<Time>> bell{std::in_place, *sim};
    struct Account {
        nextev::process handle;
        int interrupts = 0; // sent, and not yet seen
    };
    std::deque<Account> accounts;
    std::set<std::pair<const nextev::guard *, size_t>> guards;
    // Amounts that a wait has moved, or may have if its process was destroyed before it could see.
    int fuel = 3, doubt = 0, steps = 0;
    // The servers that uses have asked for, whether they wait or work.
    size_t in_use = 0;
    bool is_quiet = false;

    explicit Model(unsigned seed) : random(seed) {
        bell->watch(*desk);
        bell->watch(*tank);
    }
    unsigned draw(unsigned count) { return unsigned(random() % count); }
    std::optional<Time> patience() { return draw(2) ? std::optional<Time>(draw(4)) : std::nullopt; }

    void spawn() {
        Account &account = accounts.emplace_back();
        // The hook would see an account with no handle.
        const bool was_quiet = std::exchange(is_quiet, true);
        const nextev::detail::at_exit restore([&] { is_quiet = was_quiet; });
        account.handle = sim->spawn(life(account, 0, {}));
    }
    void meddle() {
        Account &other =
            accounts[accounts.size() - 1 - draw(unsigned(std::min<size_t>(accounts.size(), 12)))];
        switch (draw(10)) {
        case 0:
            return void(other.handle.cancel());
        case 1:
        case 2:
            return other.interrupts++, void(other.handle.interrupt());
        case 3:
            return void(draw(2) ? bell->notify_one() : bell->notify_all());
        case 4:
            return draw(3) ? desk->set_servers(1 + draw(4)) : desk->break_down(draw(3));
        case 5:
            return desk->set_line_limit(draw(6));
        case 6:
            return void(desk->set_priority(other.handle, draw(3)));
        default:
            if (sim->processes() < 12) spawn();
        }
    }

    void judge(Account &own, wake why, Time start, std::optional<Time> limit) {
        CHECK(!own.handle.done() && (!limit || sim->now() <= start + *limit));
        CHECK(why != wake::timed_out || sim->now() == start + limit.value());
        if (why == wake::interrupted) CHECK(own.interrupts-- > 0);
    }

    task<> life(Account &own, int depth, Tracked<8>) {
        for (unsigned left = 1 + draw(6); left > 0; left--, steps++) {
            const Time start = sim->now();
            const std::optional<Time> limit = patience();
            const bool is_owed = own.interrupts > 0;
            const unsigned kind = draw(15), amount = 1 + draw(3);
            wake why = wake::done;
            if (kind == 0) {
                why = co_await sim->hold(limit.value_or(0));
                CHECK(why != wake::done || sim->now() == start + limit.value_or(0));
            } else if (kind <= 2) {
                const auto crew = co_await desk->acquire({.priority = double(draw(3)),
                                                          .units = amount,
                                                          .patience = limit,
                                                          .preempt = kind == 2});
                // A guard may have been preempted before its process could see the grant.
                judge(own, crew.why(), start, limit);
                guards.insert({&crew, amount});
                const nextev::detail::at_exit forget([&] { guards.erase({&crew, amount}); });
                if (depth < 3) co_await life(own, depth + 1, {});
                continue;
            } else if (kind <= 4) {
                doubt += int(amount);
                auto transfer = kind == 3 ? tank->put(amount, limit) : tank->get(amount, limit);
                why = co_await transfer;
                doubt -= int(amount), fuel += why != wake::done ? 0
                                              : kind == 3       ? int(amount)
                                                                : -int(amount);
            } else if (kind == 5) {
                why = co_await shelf->put({}, limit);
            } else if (kind == 6) {
                const auto item = co_await shelf->get(limit);
                why = item.why(), CHECK(item.has_value() == (why == wake::done));
            } else if (kind == 7) {
                why = co_await bell->wait(limit);
            } else if (kind == 9 || kind == 10) {
                in_use += amount;
                const nextev::detail::at_exit forget([&] { in_use -= amount; });
                const Time length = Time(draw(4));
                const auto visit = co_await desk->use(length, {.priority = draw(3),
                                                               .units = amount,
                                                               .patience = limit,
                                                               .preempt = kind == 9});
                why = visit.why();
                CHECK(visit.waited() + length - visit.left() == sim->now() - start);
                CHECK(!visit || visit.left() == 0);
                judge(own, why, start, why == wake::timed_out ? limit : std::nullopt);
                continue;
            } else if (kind == 11 || kind == 12) {
                const auto test = [this, amount] { return desk->idle() + tank->value() == amount; };
                why = co_await bell->wait_until(test, limit);
            } else if (const Account &last = accounts.back(); kind == 8 && &last != &own) {
                why = co_await last.handle.join(limit.value_or(9));
                CHECK((why != wake::done && why != wake::refused) || last.handle.done());
                judge(own, why, start, limit.value_or(9));
                continue;
            } else {
                if (draw(30) == 0) throw '!';
                meddle();
                continue;
            }
            judge(own, why, start, limit);
            CHECK(!is_owed ||
                  ((why == wake::interrupted || why == wake::preempted) && sim->now() == start));
        }
    }

    void check_accounts() {
        size_t held = 0, living = 0;
        for (const auto &[guard, units] : guards) held += *guard ? units : 0;
        for (const Account &it : accounts) living += !it.handle.done();
        // Those who were granted servers just now have no guard until they run.
        const bool is_settled = sim->empty() || sim->peek()->time > sim->now();
        CHECK(desk->busy() >= held && (!is_settled || desk->busy() <= held + in_use));
        // This would serve whoever had been left first in line while they fit.
        const size_t waiting = desk->waiting();
        is_quiet = true;
        desk->set_servers(desk->on_duty());
        is_quiet = false;
        CHECK(desk->waiting() == waiting);
        CHECK(sim->processes() == living && living <= sim->size() + sim->blocked());
        CHECK(std::abs(tank->value() - fuel) <= doubt && tank->value() >= 0 && tank->value() <= 6);
        CHECK(shelf->size() == 0 || shelf->waiting_to_get() == 0);
        CHECK(shelf->size() == 2 || shelf->waiting_to_put() == 0);
    }

    int play() {
        spawn();
        if (draw(3) == 0)
            sim->set_trace([this](auto, const auto &) {
                if (is_quiet || draw(40) > 0) return;
                if (draw(2)) throw '!';
                is_quiet = true, throws([this] { meddle(); }), is_quiet = false;
            });
        for (int round = 0; round < 300; round++) {
            throws([this] {
                const unsigned kind = draw(100);
                if (kind == 0)
                    sim->reset(), fuel = 3, doubt = 0, CHECK(alive.empty() && sim->empty());
                if (kind == 1) sim->cancel_if([this](const auto &) { return draw(2) == 0; });
                kind < 25 || sim->empty() ? meddle() : void(sim->step());
            });
            check_accounts();
        }
        sim->set_trace({});
        std::function<void()> ends[] = {[this] { sim.reset(); }, [this] { desk.reset(); },
                                        [this] { tank.reset(); }, [this] { shelf.reset(); },
                                        [this] { bell.reset(); }};
        for (unsigned left = 5; left > 0; left--)
            std::swap(ends[draw(left)], ends[left - 1]), ends[left - 1]();
        CHECK(alive.empty() && guards.empty());
        return steps;
    }
};

int main(int count, char **arguments) {
    int steps = 0;
    const unsigned seeds = count > 1 ? unsigned(atoi(arguments[1])) : 300;
    for (unsigned seed = 0; seed < seeds; seed++)
        steps += seed % 2 ? Model<double>(seed).play() : Model<int64_t>(seed).play();
    CHECK(steps > 50 * int(seeds));
}
