// The rules of docs/processes.md, on plain vectors and with no coroutine.
#pragma once

#include "../../c/check.h"
#include "script.hpp"

#include <algorithm>
#include <deque>

class Naive {
    using wake = nextev::wake;
    struct Process;
    enum class Is { in_line, holding, preempted, gone };
    struct Request {
        Process *owner;
        int at, units, priority;
        bool is_use, has_been_served = false;
        Is stage = Is::gone;
    };
    struct Guard {
        Request *request = nullptr;
        bool has_held = false;
    };
    struct Process {
        int number;
        size_t next = 0;
        const Step *step = nullptr; // the wait whose end it has not logged yet
        bool is_alive = true, is_waiting = false, has_returned = false;
        wake why = wake::done;
        int interrupts = 0;
        std::vector<Request *> untold = {}, requests = {};
        std::vector<Process *> joiners = {};
        Request *request = nullptr;
        Guard own = {}, granted = {};
        int64_t since = 0, waited = 0, left = 0, item = 0;
    };
    struct Line {
        int64_t served = 0, withdrawn = 0, refused = 0, longest = 0;
    };
    struct Servers {
        int on_duty = Script::servers_at_first;
        size_t limit = SIZE_MAX;
        uint64_t random = 0;
        std::vector<Request *> holders, line;
        Line stats;
        int64_t released = 0, preempted = 0;

        int busy() const {
            int sum = 0;
            for (const Request *it : holders) sum += it->units;
            return sum;
        }
    };
    struct Stock {
        int amount = 0;
        std::vector<Process *> lines[2]; // gets and puts
        Line stats[2];
    };
    // A round of tests has no process.
    struct Event {
        int64_t time;
        Process *process;
    };

public:
    std::string log;
    // How often the script reached what is hard to reach.
    int requeues = 0, victims_with_no_work = 0, late_preemptions = 0, tests_passed_in_rounds = 0;

    explicit Naive(const Script &script) : script_(script) {
        for (int number = 0; number < int(script.lives.size()); number++)
            post(&processes_.emplace_back(Process{number}), 0);
    }

    bool step() {
        if (events_.empty()) return false;
        const auto first = std::min_element(events_.begin(), events_.end(),
                                            [](Event a, Event b) { return a.time < b.time; });
        Process *const it = first->process;
        now_ = first->time;
        events_.erase(first);
        if (!it) {
            go_on_with_the_round();
        } else {
            if (it->is_waiting) leave(*it, outcome_of_timer(*it));
            run(*it);
        }
        check_that_nobody_waits_who_could_be_served();
        return true;
    }

    std::string state() const {
        int64_t living = 0, blocked = 0;
        for (const Process &it : processes_) {
            living += it.is_alive;
            blocked += it.is_waiting && it.step->what != Do::hold && !is_working(it);
        }
        std::string text = words({now_, int64_t(events_.size()), living, blocked});
        for (const Servers &it : servers_)
            text += words({it.on_duty, it.busy(), it.released, it.preempted}) +
                    describe(it.stats, it.line.size());
        for (const Stock &it : stocks_)
            text += words({it.amount}) + describe(it.stats[0], it.lines[0].size()) +
                    describe(it.stats[1], it.lines[1].size());
        return text + describe(condition_stats_, condition_.size());
    }

private:
    static std::string describe(const Line &it, size_t length) {
        return words({int64_t(length), it.served, it.withdrawn, it.refused, it.longest});
    }
    static void note_length(Line &stats, size_t length) {
        stats.longest = std::max(stats.longest, int64_t(length));
    }
    static bool is_working(const Process &it) {
        return it.request && it.request->stage == Is::holding;
    }
    Sight sight() const {
        Sight it{};
        for (int at = 0; at < 2; at++) {
            it.idle[at] = std::max(0, servers_[at].on_duty - servers_[at].busy());
            it.waiting[at] = int64_t(servers_[at].line.size());
            it.amounts[at] = stocks_[at].amount;
        }
        it.now = now_;
        return it;
    }

    void check_that_nobody_waits_who_could_be_served() const {
        for (const Servers &it : servers_)
            CHECK(it.line.empty() || it.busy() + it.line[0]->units > it.on_duty);
        for (const Stock &it : stocks_)
            for (const auto &line : it.lines) CHECK(line.empty() || !fits(*line[0]->step));
        const bool watches_all = std::count(script_.watches, script_.watches + 4, true) == 4;
        // The last test looks at the clock, which nobody watches.
        if (watches_all && !has_event(nullptr))
            for (const Process *it : condition_)
                CHECK(it->step->what == Do::wait || it->step->test == 4 ||
                      !sight().passes(it->step->test));
    }

    // Events

    bool has_event(const Process *it) const {
        return std::any_of(events_.begin(), events_.end(),
                           [it](Event event) { return event.process == it; });
    }
    void cancel_event(Process *it) {
        std::erase_if(events_, [it](Event event) { return event.process == it; });
    }
    void post(Process *it, int64_t delay) {
        cancel_event(it);
        events_.push_back({now_ + delay, it});
    }

    // Processes

    void run(Process &it) {
        running_ = &it;
        const std::vector<Step> &life = script_.lives[size_t(it.number)];
        while (!it.is_waiting && (it.is_alive || !it.step)) {
            if (it.step) finish_wait(it);
            if (it.next == life.size()) break;
            const Step &step = life[it.next++];
            if (!step.is_wait())
                act(it, step);
            else if (it.is_alive)
                start_wait(it, step);
            else
                break;
        }
        running_ = nullptr;
        it.has_returned = it.is_alive && !it.is_waiting;
        if (!it.is_waiting) destroy(it);
    }

    void destroy(Process &it) {
        it.is_alive = false;
        cancel_event(&it);
        if (it.is_waiting) leave(it, wake::refused);
        release(it.granted);
        release(it.own);
        while (!it.joiners.empty())
            end_wait(*it.joiners[0], it.has_returned ? wake::done : wake::refused);
    }

    void start_wait(Process &it, const Step &step) {
        it.step = &step;
        it.since = now_;
        it.waited = 0;
        it.left = step.length;
        it.item = -1;
        if (tell_untold(it)) return;
        it.why = wake::done;
        bool is_blocked = false;
        if (step.what == Do::hold) {
            post(&it, step.length);
            it.is_waiting = true;
        } else if (step.what == Do::use || step.what == Do::acquire) {
            is_blocked = ask(it, step);
        } else if (step.what == Do::get || step.what == Do::put) {
            is_blocked = transfer(it, step);
        } else if (step.what == Do::join) {
            Process &other = processes_[size_t(step.other)];
            is_blocked = other.is_alive;
            if (is_blocked) other.joiners.push_back(&it);
            it.why = other.has_returned ? wake::done : wake::refused;
        } else if (step.what == Do::wait_until && sight().passes(step.test)) {
            condition_stats_.served++;
        } else {
            is_blocked = true;
            condition_.push_back(&it);
            note_length(condition_stats_, condition_.size());
        }
        if (is_blocked && step.patience) post(&it, *step.patience);
        it.is_waiting |= is_blocked;
    }

    bool tell_untold(Process &it) {
        if (!it.untold.empty()) {
            it.untold.erase(it.untold.begin());
            it.why = wake::preempted;
            late_preemptions++;
            return true;
        }
        if (it.interrupts == 0) return false;
        it.interrupts--;
        it.why = wake::interrupted;
        return true;
    }

    wake outcome_of_timer(const Process &it) const {
        const bool passes = it.step->what == Do::wait_until && sight().passes(it.step->test);
        return it.step->what == Do::hold || is_working(it) || passes ? wake::done : wake::timed_out;
    }

    void end_wait(Process &it, wake why) {
        post(&it, 0);
        leave(it, why);
    }

    void leave(Process &it, wake why) {
        const Step &step = *it.step;
        it.is_waiting = false;
        it.why = why;
        if (it.request) {
            (is_working(it) ? it.left : it.waited) +=
                is_working(it) ? it.since - now_ : now_ - it.since;
            drop(*std::exchange(it.request, nullptr));
        } else if (step.what == Do::get || step.what == Do::put) {
            Stock &stock = stocks_[step.at];
            leave_line(it, stock.lines[step.what == Do::put], stock.stats[step.what == Do::put]);
            serve_stock(step.at);
        } else if (step.what == Do::join) {
            std::erase(processes_[size_t(step.other)].joiners, &it);
        } else if (step.what == Do::wait || step.what == Do::wait_until) {
            leave_line(it, condition_, condition_stats_);
            std::erase(round_, &it);
        }
    }

    static void leave_line(Process &it, std::vector<Process *> &line, Line &stats) {
        std::erase(line, &it);
        (it.why == wake::done ? stats.served : stats.withdrawn)++;
    }

    void finish_wait(Process &it) {
        const Step &step = *std::exchange(it.step, nullptr);
        if (step.what == Do::acquire) {
            if (it.granted.request && it.granted.request->stage == Is::preempted)
                it.why = wake::preempted;
            std::swap(guard_of(it, step), it.granted);
            release(it.granted);
            it.granted = {};
        }
        log += words({it.number, int(step.what), int(it.why)});
        if (step.what == Do::use) log += words({it.waited, it.left});
        if (step.what == Do::get && step.at == 1) log += words({it.item});
    }

    Guard &guard_of(Process &it, const Step &step) {
        return step.guard == 0 ? it.own : shared_guards_[step.guard];
    }

    void act(Process &it, const Step &step) {
        Process &other = processes_[size_t(step.other)];
        Servers &servers = servers_[step.at];
        int64_t answer = 0;
        if (step.what == Do::release) {
            release(guard_of(it, step));
        } else if (step.what == Do::take_over) {
            answer = take_over(it, guard_of(it, step));
        } else if (step.what == Do::notify_one || step.what == Do::notify_all) {
            answer = notify(step.what == Do::notify_one ? 1 : INT64_MAX);
        } else if (step.what == Do::interrupt) {
            answer = other.is_alive;
            if (other.is_waiting)
                end_wait(other, wake::interrupted);
            else
                other.interrupts++;
        } else if (step.what == Do::cancel) {
            answer = std::exchange(other.is_alive, false);
            if (answer && &other != running_) destroy(other);
        } else if (step.what == Do::set_priority) {
            answer = set_priority(other, step);
        } else if (step.what == Do::set_line_limit) {
            servers.limit = size_t(step.length);
        } else if (step.what == Do::reset_stats) {
            reset_stats();
        } else {
            servers.on_duty = step.what == Do::break_down ? step.priority : 1 + step.length;
            if (step.what == Do::break_down) evict_the_excess(servers);
            serve(step.at);
        }
        log += words({it.number, int(step.what), answer});
    }

    void reset_stats() {
        for (Servers &it : servers_) {
            it.stats = {.longest = int64_t(it.line.size())};
            it.released = it.preempted = 0;
        }
        for (Stock &it : stocks_)
            for (int side : {0, 1}) it.stats[side] = {.longest = int64_t(it.lines[side].size())};
        condition_stats_ = {.longest = int64_t(condition_.size())};
        for (int watched = 0; watched < 4; watched++) note_change(watched);
    }

    // Servers

    // Where it would go in a line that is ordered by priority.
    static size_t place(const Servers &servers, int priority, bool is_ahead) {
        size_t index = 0;
        for (const Request *it : servers.line)
            index += it->priority > priority || (it->priority == priority && !is_ahead);
        return index;
    }
    static size_t draw_place(Servers &servers) {
        uint64_t mixed = servers.random += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
        mixed ^= mixed >> 31;
        const uint64_t gaps = servers.line.size() + 1;
        return size_t(((mixed >> 32) * gaps + ((mixed & 0xFFFFFFFF) * gaps >> 32)) >> 32);
    }
    bool is_lifo(int at) const { return script_.disciplines[at] == 1; }
    bool is_random(int at) const { return script_.disciplines[at] == 2; }

    void enter_line(Request &it, size_t index) {
        Servers &servers = servers_[it.at];
        servers.line.insert(servers.line.begin() + ptrdiff_t(index), &it);
        it.stage = Is::in_line;
        note_length(servers.stats, servers.line.size());
    }

    // Says whether it waits in line.
    bool ask(Process &it, const Step &step) {
        Servers &servers = servers_[step.at];
        Request &request = requests_.emplace_back(
            Request{&it, step.at, step.amount, step.priority, step.what == Do::use});
        it.request = &request;
        it.requests.push_back(&request);
        int strong = 0;
        for (const Request *holder : servers.holders)
            strong += holder->priority >= step.priority ? holder->units : 0;
        const bool fits = servers.busy() + step.amount <= servers.on_duty;
        const bool is_full = servers.line.size() >= servers.limit;
        size_t index = place(servers, step.priority, is_lifo(step.at));
        const bool is_first = servers.line.empty() || (!is_random(step.at) && index == 0);

        if (is_first && (fits || (step.preempts && strong + step.amount <= servers.on_duty))) {
            grant(request);
            if (!fits) evict_the_excess(servers);
        } else if (is_full) {
            servers.stats.refused++;
            it.why = wake::refused;
            it.request = nullptr;
        } else {
            if (is_random(step.at)) index = draw_place(servers);
            if (index == 0 && fits)
                grant(request);
            else
                enter_line(request, index);
        }
        serve(step.at);
        if (is_working(it) && tell_untold(it)) {
            cancel_event(&it);
            leave(it, it.why);
        }
        it.is_waiting = is_working(it);
        return request.stage == Is::in_line;
    }

    void grant(Request &request) {
        Process &it = *request.owner;
        servers_[request.at].holders.push_back(&request);
        servers_[request.at].stats.served += !std::exchange(request.has_been_served, true);
        request.stage = Is::holding;
        if (request.is_use) {
            it.waited += now_ - std::exchange(it.since, now_);
            post(&it, it.left);
            return;
        }
        it.granted = {std::exchange(it.request, nullptr), true};
        if (it.is_waiting) end_wait(it, wake::done);
    }

    void serve(int at) {
        Servers &servers = servers_[at];
        while (!servers.line.empty() &&
               servers.busy() + servers.line[0]->units <= servers.on_duty) {
            Request &first = *servers.line[0];
            std::erase(servers.line, &first);
            grant(first);
        }
        note_change(at);
    }

    void evict_the_excess(Servers &servers) {
        while (servers.busy() > servers.on_duty) {
            Request *victim = servers.holders[0];
            for (Request *it : servers.holders)
                if (it->priority <= victim->priority) victim = it;
            Process &owner = *victim->owner;
            if (victim->is_use && now_ - owner.since == owner.left) {
                victims_with_no_work++;
                end_wait(owner, wake::done);
                continue;
            }
            std::erase(servers.holders, victim);
            servers.preempted++;
            victim->stage = Is::preempted;
            if (victim->is_use) {
                requeues++;
                owner.left -= now_ - std::exchange(owner.since, now_);
                cancel_event(&owner);
                enter_line(*victim,
                           is_random(victim->at) ? 0 : place(servers, victim->priority, true));
            } else if (owner.is_waiting) {
                end_wait(owner, wake::preempted);
            } else {
                owner.untold.push_back(victim);
            }
        }
    }

    void drop(Request &it) {
        Servers &servers = servers_[it.at];
        const Is stage = std::exchange(it.stage, Is::gone);
        std::erase(it.owner->untold, &it);
        servers.released += int64_t(std::erase(servers.holders, &it));
        servers.stats.withdrawn += int64_t(std::erase(servers.line, &it));
        if (stage != Is::preempted) serve(it.at);
    }

    void release(Guard &it) {
        if (it.request) drop(*std::exchange(it.request, nullptr));
    }

    bool take_over(Process &it, Guard &guard) {
        if (Request *const request = guard.request) {
            std::erase(request->owner->untold, request);
            std::erase(request->owner->requests, request);
            request->owner = &it;
            it.requests.push_back(request);
            if (request->stage == Is::preempted) it.untold.push_back(request);
        }
        return guard.has_held;
    }

    bool set_priority(Process &whose, const Step &step) {
        Servers &servers = servers_[step.at];
        bool has_any = false;
        for (Request *it : whose.requests) {
            if (it->at != step.at || it->stage > Is::holding) continue;
            has_any = true;
            it->priority = step.priority;
            if (it->stage == Is::holding || is_random(step.at)) continue;
            std::erase(servers.line, it);
            enter_line(*it, place(servers, step.priority, is_lifo(step.at)));
        }
        serve(step.at);
        return has_any;
    }

    // The container and the store

    static int change_of(const Step &step) {
        return (step.what == Do::put ? 1 : -1) * (step.at == 0 ? step.amount : 1);
    }
    bool fits(const Step &step) const {
        const int after = stocks_[step.at].amount + change_of(step);
        return after >= 0 && after <= Script::capacities[step.at];
    }
    void carry_out(Process &it) {
        stocks_[it.step->at].amount += change_of(*it.step);
        if (it.step->at == 0) return;
        if (it.step->what == Do::put) return items_.push_back(it.number);
        it.item = items_.front();
        items_.pop_front();
    }

    // Says whether it waits in line.
    bool transfer(Process &it, const Step &step) {
        std::vector<Process *> &line = stocks_[step.at].lines[step.what == Do::put];
        Line &stats = stocks_[step.at].stats[step.what == Do::put];
        const bool waits = !line.empty() || !fits(step);
        if (waits) {
            line.push_back(&it);
            note_length(stats, line.size());
        } else {
            carry_out(it);
            stats.served++;
        }
        serve_stock(step.at);
        return waits;
    }

    void serve_stock(int at) {
        for (const std::vector<Process *> &line : stocks_[at].lines) {
            if (line.empty() || !fits(*line[0]->step)) continue;
            carry_out(*line[0]);
            // Its leaving serves the next.
            return end_wait(*line[0], wake::done);
        }
        note_change(2 + at);
    }

    // The condition

    void note_change(int watched) {
        if (script_.watches[watched]) notify(0);
    }

    int64_t notify(int64_t most) {
        int64_t count = 0;
        round_.clear();
        for (Process *it : std::vector(condition_)) {
            if (it->step->what == Do::wait_until) {
                round_.push_back(it);
            } else if (count < most) {
                end_wait(*it, wake::done);
                count++;
            }
        }
        if (!round_.empty() && !has_event(nullptr)) post(nullptr, 0);
        return count;
    }

    void go_on_with_the_round() {
        while (!round_.empty()) {
            Process &it = *round_[0];
            round_.erase(round_.begin());
            if (!sight().passes(it.step->test)) continue;
            tests_passed_in_rounds++;
            if (!round_.empty()) post(nullptr, 0);
            cancel_event(&it);
            leave(it, wake::done);
            return run(it);
        }
    }

    const Script &script_;
    int64_t now_ = 0;
    std::vector<Event> events_; // in the order of their posts
    std::deque<Process> processes_;
    Process *running_ = nullptr;
    std::deque<Request> requests_;
    Guard shared_guards_[Script::guards];
    Servers servers_[2];
    Stock stocks_[2];
    std::deque<int> items_;
    std::vector<Process *> condition_, round_;
    Line condition_stats_;
};
