// ns3::NextevScheduler: ns-3's event set on a nextev calendar. Loading this library makes it the
// default scheduler.

#include <algorithm>
#include <cstdlib>
#include <nextev.hpp>
#include <ns3/global-value.h>
#include <ns3/log.h>
#include <ns3/scheduler.h>
#include <set>
#include <string>
#include <unordered_set>

namespace ns3 {

NS_LOG_COMPONENT_DEFINE("NextevScheduler");

class NextevScheduler final : public Scheduler {
public:
    static TypeId GetTypeId() {
        static const TypeId id = TypeId("ns3::NextevScheduler")
                                     .SetParent<Scheduler>()
                                     .SetGroupName("Core")
                                     .AddConstructor<NextevScheduler>();
        return id;
    }

    ~NextevScheduler() override {
        NS_LOG_INFO("NextevScheduler handed out " << m_taken << " events");
    }

    void Insert(const Event &event) override {
        const EventKey &key = event.key;
        const bool reused = key.m_uid < m_freshUids && m_removed.count({key.m_ts, key.m_uid}) > 0;
        if (reused || nextev_calendar_post(Calendar(), int64_t(key.m_ts), Priority(key), nullptr,
                                           nullptr, event.impl, nullptr) != NEXTEV_OK)
            m_strays.insert(event);
        m_size++;
    }

    bool IsEmpty() const override { return m_size == 0; }

    Event PeekNext() const override {
        nextev_event next;
        while (nextev_calendar_peek(Calendar(), &next) == NEXTEV_OK) {
            const Event event = ToEvent(next);
            if (!Forget(event.key))
                return m_strays.empty() ? event : std::min(event, *m_strays.begin());
            nextev_calendar_cancel(Calendar(), next.token);
        }
        return *m_strays.begin();
    }

    Event RemoveNext() override {
        m_size--;
        m_taken++;
        // Not ==, which looks at the uid alone, and uids repeat after a wrap.
        if (!m_strays.empty() && !(PeekNext() < *m_strays.begin()))
            return m_strays.extract(m_strays.begin()).value();
        nextev_event next{};
        while (nextev_calendar_pop(Calendar(), &next) == NEXTEV_OK && Forget(ToEvent(next).key))
            continue;
        return ToEvent(next);
    }

    // There is no token to cancel with, and keeping one for each event would cost a cache miss.
    // So note the key, and drop its event when it comes up, or when many such have gathered.
    void Remove(const Event &event) override {
        m_size--;
        if (m_strays.erase(event) > 0) return;
        m_removed.insert({event.key.m_ts, event.key.m_uid});
        m_freshUids = std::max(m_freshUids, uint64_t(event.key.m_uid) + 1);
        if (m_removed.size() > m_size + 64) {
            const auto removed = [](nextev_calendar *, const nextev_event *it, void *self) {
                return static_cast<NextevScheduler *>(self)->Forget(ToEvent(*it).key);
            };
            nextev_calendar_cancel_if(Calendar(), removed, this);
        }
    }

private:
    using Key = std::pair<uint64_t, uint32_t>;
    struct ByUid {
        size_t operator()(const Key &key) const noexcept { return key.second; }
    };

    // The lower uid runs first, and the context rides below it.
    static int64_t Priority(const EventKey &key) {
        return int64_t((uint64_t(key.m_uid) << 32 | key.m_context) ^ INT64_MAX);
    }

    static Event ToEvent(const nextev_event &event) {
        const uint64_t fields = uint64_t(event.priority) ^ INT64_MAX;
        return {static_cast<EventImpl *>(event.data),
                {uint64_t(event.time), uint32_t(fields >> 32), uint32_t(fields)}};
    }

    // Whether this event was removed. Says so only once.
    bool Forget(const EventKey &key) const {
        return !m_removed.empty() && m_removed.erase({key.m_ts, key.m_uid}) > 0;
    }

    nextev_calendar *Calendar() const { return m_calendar.native_handle(); }

    nextev::calendar<> m_calendar;
    mutable std::unordered_set<Key, ByUid> m_removed;
    // No uid from here on was ever removed, which spares Insert a look at m_removed.
    uint64_t m_freshUids = 0;
    // What ns-3 allows and the calendar cannot hold: times before the last one taken or from 2^63
    // on, and a key that comes back while its removed event is still there.
    std::set<Event> m_strays;
    size_t m_size = 0;
    uint64_t m_taken = 0;
};

NS_OBJECT_ENSURE_REGISTERED(NextevScheduler);

// NS_GLOBAL_VALUE is read before this type exists, and so cannot name it, but its choice of another
// stands. The command line is read after this, and so still chooses.
static bool IsChosenByEnvironment() {
    const char *values = std::getenv("NS_GLOBAL_VALUE");
    return values && (';' + std::string(values)).find(";SchedulerType=") != std::string::npos;
}

static const bool g_default =
    !IsChosenByEnvironment() &&
    GlobalValue::BindFailSafe("SchedulerType", TypeIdValue(NextevScheduler::GetTypeId()));

} // namespace ns3
