// Loading values that can be copied, that cannot, and that only claim to.
#include <nextev.h>

// A calendar that may have a series peeks before each pop, which is what this counts.
static int peeks = 0;
static nextev_status counted_peek(nextev_calendar *calendar, nextev_event *event) {
    peeks++;
    return nextev_calendar_peek(calendar, event);
}
#define nextev_calendar_peek counted_peek

#include "helpers.hpp"
#include <any>
#include <deque>
#include <list>
#include <map>
#include <queue>
#include <sstream>
#include <unordered_map>
#include <variant>

using Part = std::unique_ptr<int>;
using Parts = std::vector<Part>;
template <class... Types> constexpr bool all_copy = (nextev::detail::can_copy<Types>() && ...);
template <class... Types> constexpr bool none_copy = (!nextev::detail::can_copy<Types>() && ...);

struct Batch {
    Parts parts;
};
struct Derived : Batch {
    int number;
};
template <class Member> struct Tree {
    std::vector<Tree> children;
    Member member;
};
struct NoDefault {
    explicit NoDefault(int) {}
};
struct TakesAnything {
    template <class U> constexpr TakesAnything(U &&it) : size(it.size()) {}
    std::size_t size;
};
struct Undefined;
// The member comes last, behind all that might hide it.
template <class Member> struct Crowded {
    int &counter;
    const Parts &borrowed;
    const Undefined &unknown;
    NoDefault needed;
    char name[300];
    std::string labels[2][2];
    unsigned flag : 1;
    std::optional<int> maybe;
    std::any anything;
    std::function<void()> call;
    std::variant<int, std::string> either;
    Member member;
};
template <class Member> struct Holder {
    std::string name;
    Member member;
};
template <class Member> struct Defaulted {
    std::string name;
    Member member = Member();
};
template <class Item, class Allocator = std::allocator<Item>>
struct Cloning : std::vector<Item, Allocator> {
    Cloning(const Cloning &) : std::vector<Item, Allocator>() {}
};
struct MadeOfUndefined {
    explicit MadeOfUndefined(const std::vector<Undefined> &);
    std::string name;
};
class Sealed {
public:
    Sealed(Sealed &&) = default;

private:
    Parts parts_;
};

static_assert(none_copy<Part, Parts, Batch, Derived, Sealed, Tree<Parts>, Crowded<Parts>>);
static_assert(none_copy<std::deque<Batch>, std::list<Parts>, std::queue<Part>, std::map<int, Part>,
                        std::unordered_map<int, Batch>, std::priority_queue<Part>>);
static_assert(none_copy<std::pair<int, Parts>, std::tuple<int, int, Batch>, std::optional<Batch>,
                        std::variant<int, Batch>, std::array<Batch, 2>>);
static_assert(none_copy<Holder<Batch>, Holder<const Parts>, Holder<Parts[2]>,
                        Holder<std::optional<Parts>>, Crowded<std::variant<int, Batch>>>);
static_assert(all_copy<int, Part *, std::string, Tree<int>, Crowded<int>, std::map<int, Tree<int>>,
                       std::queue<int>, std::tuple<>, std::tuple<Parts &, std::string>>);
static_assert(all_copy<Cloning<Part>, Holder<Cloning<Part>>, Holder<Parts::iterator>,
                       Holder<std::shared_ptr<Parts>>, Holder<std::reference_wrapper<Parts>>>);
static_assert(all_copy<Defaulted<NoDefault>, Holder<TakesAnything>>);
static_assert(all_copy<Holder<std::optional<MadeOfUndefined>>>);

using Text = Holder<int>;

static std::stringstream saved(bool with_series) {
    nextev::value_calendar<int> calendar;
    calendar.post(1, 7);
    if (with_series) calendar.post_every(2, 1, 8);
    std::stringstream bytes;
    calendar.save(bytes, [](std::ostream &out, int value) { out.put(char(value)); });
    return bytes;
}

static Batch read_batch(std::istream &in) {
    Batch batch;
    batch.parts.push_back(std::make_unique<int>(in.get()));
    return batch;
}

static Text read_text(std::istream &in) { return {std::string(100, 'x'), in.get()}; }

static void values_that_cannot_be_copied_load_but_not_as_a_series() {
    nextev::value_calendar<Batch> calendar;
    auto plain = saved(false);
    CHECK(calendar.load(plain, read_batch));
    auto series = saved(true);
    CHECK(refuses(NEXTEV_DAMAGED, [&] { calendar.load(series, read_batch); }));
    CHECK(*calendar.pop()->value.parts.at(0) == 7 && calendar.empty());
}

static void a_loaded_series_gives_copies() {
    nextev::value_calendar<Text> calendar;
    auto series = saved(true);
    calendar.load(series, read_text);
    for (const int expected : {7, 8, 8, 8}) {
        const Text text = calendar.pop()->value;
        CHECK(text.member == expected && text.name.size() == 100);
    }
}

static void a_load_with_no_series_leaves_pops_quick() {
    nextev::value_calendar<Text> calendar;
    calendar.post_every(0, 1, Text{});
    peeks = 0;
    CHECK(calendar.pop() && peeks == 1);
    auto plain = saved(false);
    calendar.load(plain, read_text);
    CHECK(calendar.pop()->value.member == 7 && peeks == 1);
}

static void a_load_from_the_hook_is_refused_and_the_series_goes_on() {
    nextev::value_calendar<Text> calendar;
    calendar.post_every(0, 1, Text{std::string(100, 'x'), 0});
    int refusals = 0;
    calendar.set_trace([&](nextev::action, const auto &) {
        auto plain = saved(false);
        refusals += refuses(NEXTEV_BUSY, [&] { calendar.load(plain, read_text); });
    });
    for (int i = 0; i < 3; i++) CHECK(calendar.pop()->value.name.size() == 100);
    CHECK(refusals >= 3);
}

int main() {
    values_that_cannot_be_copied_load_but_not_as_a_series();
    a_loaded_series_gives_copies();
    a_load_with_no_series_leaves_pops_quick();
    a_load_from_the_hook_is_refused_and_the_series_goes_on();
}
