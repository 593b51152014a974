// Calls of the C++ classes, for what cpp.txt cannot show. Lines are added, and never changed.
#include <nextev.hpp>

using namespace nextev;
using std::size_t, std::uint64_t, std::vector;
template <class T> using maybe = std::optional<T>;
using timed = std::pair<double, int>;
#define GIVES(type, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), type>)

void f();
bool matches(const event<double> &);

void since_0_1(calendar<double> c, scoped_timer s, event_queue<int, double> q,
               queue_list<int, double> l, token t, error e) {
    GIVES(nextev_status, e.status());
    GIVES(nextev_status, error(NEXTEV_FULL).status());
    GIVES(nextev_calendar *, c.native_handle());
    GIVES(double, c.now());
    GIVES(double, c.peek()->time);
    GIVES(double, l.stats().mean_wait);
    GIVES(size_t, c.size());
    GIVES(size_t, q.size());
    GIVES(size_t, l.size());
    GIVES(token, c.post(1, f));
    GIVES(token, c.post(1, 2, f));
    GIVES(token, c.post_in(1, f));
    GIVES(token, c.post_in(1, 2, f));
    GIVES(token, c.post_ahead(1, f));
    GIVES(token, c.post_ahead(1, 2, f));
    GIVES(token, s.get());
    GIVES(token, s.release());
    GIVES(token, scoped_timer(c, t).get());
    GIVES(bool, c.empty());
    GIVES(bool, c.is_pending(t));
    GIVES(bool, c.reschedule(t, 1));
    GIVES(bool, c.set_priority(t, 1));
    GIVES(bool, c.cancel(t));
    GIVES(bool, c.step());
    GIVES(bool, s.is_pending());
    GIVES(bool, s.cancel());
    GIVES(bool, q.empty());
    GIVES(bool, l.empty());
    GIVES(bool, l.contains(1));
    GIVES(bool, l.insert(1));
    GIVES(bool, l.insert(1, 0.5));
    GIVES(bool, l.insert_before(1, 2));
    GIVES(bool, l.insert_after(1, 2));
    GIVES(bool, l.set_priority(1, 0.5));
    GIVES(bool, l.remove(1));
    GIVES(bool, l.withdraw(1));
    GIVES(bool, l.begin() == l.end());
    GIVES(maybe<event<double>>, c.get(t));
    GIVES(maybe<event<double>>, c.peek());
    GIVES(vector<calendar<double>::event>, c.events());
    GIVES(vector<calendar<double>::event>, c.events(1));
    GIVES(outcome, c.run());
    GIVES(outcome, c.run_until(1));
    GIVES(outcome, c.run_before(1));
    GIVES(outcome, c.run_at_most(1));
    GIVES(outcome, outcome::done);
    GIVES(outcome, outcome::stopped);
    GIVES(void, c.cancel_all());
    GIVES(void, c.cancel_if(matches));
    GIVES(void, c.stop());
    GIVES(void, c.advance_to(1));
    GIVES(void, c.set_same_time_limit(1));
    GIVES(void, c.reset());
    GIVES(void, c.reserve(1));
    GIVES(void, c.shrink_to_fit());
    GIVES(void, c.set_fingerprint(true));
    GIVES(void, c.set_trace(std::function<void(action, const event<double> &)>()));
    GIVES(void, q.reserve(1));
    GIVES(void, q.insert(1, 2));
    GIVES(void, q.clear());
    GIVES(void, l.set_time(1));
    GIVES(void, l.follow(c));
    GIVES(void, l.detach());
    GIVES(void, l.set_capacity(1));
    GIVES(void, l.set_seed(1));
    GIVES(void, l.put_back(1));
    GIVES(void, l.put_back(1, 0.5));
    GIVES(void, l.clear());
    GIVES(void, l.record_zero_wait());
    GIVES(void, l.reset_stats());
    GIVES(uint64_t, c.concurrent_events());
    GIVES(uint64_t, c.fingerprint());
    GIVES(uint64_t, c.same_time_stats().instants);
    GIVES(uint64_t, c.same_time_stats().events);
    GIVES(uint64_t, c.same_time_stats().most);
    GIVES(nextev_event_queue *, q.native_handle());
    GIVES(maybe<timed>, q.peek());
    GIVES(maybe<timed>, q.pop());
    GIVES(nextev_queue_list *, l.native_handle());
    GIVES(nextev_queue_list *, queue_list<int>(discipline::lifo).native_handle());
    GIVES(maybe<int>, l.pop_first());
    GIVES(maybe<int>, l.pop_last());
    GIVES(maybe<int>, l.remove_at(1));
    GIVES(maybe<int>, l.first());
    GIVES(maybe<int>, l.last());
    GIVES(maybe<int>, l.get(1));
    GIVES(maybe<int>, l.succ(1));
    GIVES(maybe<int>, l.pred(1));
    GIVES(maybe<size_t>, l.index_of(1));
    GIVES(maybe<double>, q.last_time());
    GIVES(maybe<double>, l.priority(1));
    GIVES(maybe<double>, l.waited(1));
    GIVES(const int &, *l.begin());
    GIVES(const char *, l.abbreviation());
    GIVES(std::string, l.report(""));
    GIVES(action, action::post);
    GIVES(action, action::reschedule);
    GIVES(action, action::cancel);
    GIVES(action, action::run);
    GIVES(discipline, discipline::fifo);
    GIVES(discipline, discipline::random);
}

void since_0_2(calendar<double> c, value_calendar<int> v, queue_list<int> l, resource<int> r,
               tally y, level x, token t) {
    GIVES(refusal_handler, set_refusal_handler(nullptr));
    GIVES(nextev_status, c.first_refusal());
    GIVES(token, c.post(1, 2, f, f));
    GIVES(token, c.post_in(1, 2, f, f));
    GIVES(token, c.post_ahead(1, 2, f, f));
    GIVES(token, c.post_every(1, 2, f));
    GIVES(token, c.post_every(1, 2, 3, f));
    GIVES(token, c.post_every(1, 2, 3, f, f));
    GIVES(token, v.post(1, 2));
    GIVES(token, v.post(1, 2, 3));
    GIVES(token, v.post_in(1, 2));
    GIVES(token, v.post_in(1, 2, 3));
    GIVES(token, v.post_ahead(1, 2));
    GIVES(token, v.post_ahead(1, 2, 3));
    GIVES(token, v.post_every(1, 2, 3));
    GIVES(token, v.post_every(1, 2, 3, 4));
    GIVES(event<double>, *c.begin());
    GIVES(event<double>, *c.end());
    GIVES(value_event<int>, *v.begin());
    GIVES(value_event<int>, *v.end());
    GIVES(maybe<value_calendar<int>::event>, v.pop());
    GIVES(maybe<value_calendar<int>::event>, v.pop_until(1));
    GIVES(maybe<value_calendar<int>::view>, v.peek());
    GIVES(maybe<value_calendar<int>::view>, v.get(t));
    GIVES(maybe<value_calendar<int>::view>, v.find(1));
    GIVES(vector<value_event<int>>, v.events());
    GIVES(vector<value_event<int>>, v.events(1));
    GIVES(maybe<int>, v.cancel(t));
    GIVES(maybe<int>, r.preempt(1, 0.5));
    GIVES(size_t, c.active_size());
    GIVES(size_t, v.cancel_data(1));
    GIVES(size_t, l.capacity());
    GIVES(size_t, queue_list<int>(v).size());
    GIVES(size_t, r.busy());
    GIVES(size_t, r.waiting());
    GIVES(size_t, resource<int>(c, 1, discipline::lifo).busy());
    GIVES(bool, c.set_passive(t));
    GIVES(bool, c.set_passive(t, false));
    GIVES(bool, r.withdraw(1));
    GIVES(bool, r.serve_next()->resumed);
    GIVES(vector<int>, l.entities());
    GIVES(vector<int>, r.entities());
    GIVES(admission, r.request(1));
    GIVES(admission, r.request(1, 0.5));
    GIVES(admission, admission::granted);
    GIVES(admission, admission::queued);
    GIVES(admission, admission::refused);
    GIVES(maybe<double>, r.release(1));
    GIVES(int, r.serve_next()->entity);
    GIVES(int, v.pop()->value);
    GIVES(double, r.serve_next()->waited);
    GIVES(double, y.quantile(1));
    GIVES(double, y.share_at_most(1));
    GIVES(double, y.half_width(1));
    GIVES(double, x.value());
    GIVES(double, level(c, 1).value());
    GIVES(resource_stats, r.server_stats());
    GIVES(queue_stats, r.line_stats());
    GIVES(summary, y.stats());
    GIVES(summary, x.stats());
    GIVES(std::string, r.report(""));
    GIVES(nextev_resource *, r.native_handle());
    GIVES(nextev_tally *, y.native_handle());
    GIVES(nextev_level *, x.native_handle());
    GIVES(void, c.reset_to(-1));
    GIVES(void, c.interrupt());
    GIVES(void, v.cancel_if(std::function<bool(value_event<int>)>()));
    GIVES(void, l.reset());
    GIVES(void, r.set_servers(1));
    GIVES(void, r.set_line_limit(1));
    GIVES(void, r.set_seed(1));
    GIVES(void, r.reset());
    GIVES(void, r.reset_stats());
    GIVES(void, y.add(1));
    GIVES(void, y.reset());
    GIVES(void, x.set(1));
    GIVES(void, x.add(1));
    GIVES(void, x.reset_stats());
}

void since_0_3(value_calendar<int> v, queue_list<int> l, resource<int> r, tally y, level x,
               std::iostream &io) {
    GIVES(admission, r.request_units(1, 2));
    GIVES(admission, r.request_units(1, 2, 0.5));
    GIVES(int, r.next_victim()->entity);
    GIVES(double, r.next_victim()->priority);
    GIVES(bool, r.evict(1, true));
    GIVES(bool, r.set_priority(1, 0.5));
    GIVES(void, y.merge(y));
    GIVES(double, y.independent_half_width(1));
    GIVES(double, y.batch_correlation());
    GIVES(std::ostream &, v.save(io));
    GIVES(std::ostream &, l.save(io));
    GIVES(std::ostream &, r.save(io));
    GIVES(std::ostream &, y.save(io));
    GIVES(std::ostream &, x.save(io));
    GIVES(std::ostream &, v.save(io, std::function<void(std::ostream &, int)>()));
    GIVES(bool, v.load(io) && l.load(io) && r.load(io) && y.load(io) && x.load(io));
    GIVES(bool, v.load(io, std::function<int(std::istream &)>()));
}

#if __cplusplus >= 202002L
#include <nextev/process.hpp>

#define AWAITS(type, ...) GIVES(type, (__VA_ARGS__).await_resume())

void since_0_3(simulation<> sim, process p, guard g, servers<> s, condition<> c, container<> k,
               store<int> b, received<int> got) {
    GIVES(process, sim.spawn(task<>()));
    GIVES(process, sim.spawn(task<int>()));
    GIVES(size_t, sim.processes() + sim.blocked());
    GIVES(bool, p.done() && p.interrupt() && p.cancel() && bool(g) && got.has_value());
    GIVES(wake, true ? g.why() : got.why());
    GIVES(void, g.release());
    AWAITS(wake, sim.hold(1));
    AWAITS(wake, p.join());
    AWAITS(wake, p.operator co_await());
    AWAITS(wake, p.join(1));
    AWAITS(guard, s.acquire());
    AWAITS(guard,
           s.acquire(acquire_options<>{.priority = 1, .units = 2, .patience = 3, .preempt = true}));
    AWAITS(wake, c.wait());
    AWAITS(wake, c.wait(1));
    AWAITS(wake, k.get(1, 1));
    AWAITS(wake, k.put(1, 1));
    AWAITS(received<int>, b.get(1));
    AWAITS(wake, b.put(1, 1));
    GIVES(void, s.set_servers(1), s.break_down(), s.break_down(1), s.set_line_limit(1),
          s.set_seed(1));
    GIVES(void, s.reset_stats(), c.reset_stats(), k.reset_stats());
    GIVES(size_t, s.busy() + s.waiting() + c.waiting() + c.notify_all() + b.size());
    GIVES(size_t, k.waiting_to_get() + k.waiting_to_put());
    GIVES(bool, c.notify_one());
    GIVES(double, k.value());
    GIVES(resource_stats, s.server_stats());
    GIVES(queue_stats, true ? s.line_stats() : c.stats());
    GIVES(queue_stats, true ? k.get_stats() : b.put_stats());
    GIVES(summary, k.stats());
    GIVES(std::string, s.report("") + c.report("") + k.report(""));
    static_assert(wake::done < wake::timed_out && wake::interrupted < wake::preempted &&
                  int(wake::refused) == 4);
}

void since_0_4(simulation<> sim, process p, guard g, servers<> s, condition<> c, container<> k,
               store<int> b, acquire_options<> options, resource<int> r, int priority) {
    GIVES(double, options.priority);
    GIVES(bool, r.overbook(1, 2, 0.5));
    AWAITS(guard, s.acquire({.priority = priority}));
    AWAITS(use_result<>, s.use(1));
    AWAITS(use_result<>, s.use(1, options));
    AWAITS(use_result<>,
           s.use(1, {.priority = priority, .units = 2, .patience = 3, .preempt = true}));
    AWAITS(wake, c.wait_until(std::function<bool()>()));
    AWAITS(wake, c.wait_until(std::function<bool()>(), 1));
    GIVES(void, c.watch(s), c.watch(k), c.watch(b), g.take_over(), sim.reset_stats());
    GIVES(bool, s.set_priority(p, 0.5));
}
#endif

#include <nextev/experiment.hpp>

void since_0_4(random_stream r, experiment_options o, int n, std::uint64_t wide,
               std::function<bool(const results &)> go_on) {
    GIVES(random_stream, random_stream{n, n, n});
    GIVES(random_stream, random_stream{wide, wide, 0});
    GIVES(random_stream, random_stream(0, 0, std::string()));
    GIVES(std::uint64_t, r() + (r.min)() + (r.max)());
    GIVES(std::int64_t, r.below(n) + r.below(wide) + r.choice({1, 2}) + r.choice(std::vector{1.0}));
    GIVES(std::uint64_t, wide + o.count + o.first + o.seed + o.threads);
    GIVES(results, replicate({n, wide, n, n, go_on}, std::function<void(replication &)>()));
}
