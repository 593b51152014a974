// Ordinary ns-3 programs, which know nothing of nextev. They run on whichever scheduler is chosen.
//
//   --model=hold|tcp|wifi|removes|switch|realtime|direct
//   --size=N     pending events, flows or stations
//   --seconds=N  simulated time
//   --record     prints each operation on the scheduler: "i|x|r time uid context"
//   --timed      prints the milliseconds that the whole run took

#include <chrono>
#include <iostream>
#include <ns3/applications-module.h>
#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/mobility-helper.h>
#include <ns3/point-to-point-helper.h>
#include <ns3/yans-wifi-helper.h>
#include <random>
#include <thread>

using namespace ns3;

namespace {

uint32_t size = 8;
std::mt19937_64 dice(1);
uint64_t digest = 0;

void Note(uint64_t value) { digest = digest * 0x100000001B3 + value; }

ObjectFactory Chosen() {
    TypeIdValue type;
    GlobalValue::GetValueByName("SchedulerType", type);
    return ObjectFactory(type.Get().GetName());
}

class Recorder final : public Scheduler {
public:
    static TypeId GetTypeId() {
        static const TypeId id =
            TypeId("Recorder").SetParent<Scheduler>().AddConstructor<Recorder>();
        return id;
    }
    void Insert(const Event &event) override { m_inner->Insert(Print('i', event)); }
    void Remove(const Event &event) override { m_inner->Remove(Print('x', event)); }
    Event RemoveNext() override { return Print('r', m_inner->RemoveNext()); }
    Event PeekNext() const override { return m_inner->PeekNext(); }
    bool IsEmpty() const override { return m_inner->IsEmpty(); }

private:
    static Event Print(char kind, Event event) {
        std::cout << kind << ' ' << event.key.m_ts << ' ' << event.key.m_uid << ' '
                  << event.key.m_context << '\n';
        return event;
    }
    Ptr<Scheduler> m_inner = Chosen().Create<Scheduler>();
};
NS_OBJECT_ENSURE_REGISTERED(Recorder);

// A mean of one second.
Time Exponential() {
    return NanoSeconds(int64_t(-1e9 * std::log((double(dice() >> 11) + 0.5) * 0x1p-53)));
}

void Hold(uint32_t id) {
    Note(id);
    Simulator::Schedule(Exponential(), Hold, id);
}

// Each event removes a timeout, maybe one that has fired, and sets it again. Most times are shared.
void Removes(std::vector<EventId> *timeouts) {
    Note(Simulator::GetContext());
    EventId &timeout = (*timeouts)[dice() % size];
    Simulator::Remove(timeout);
    const Time delay = MilliSeconds(dice() % 4 ? dice() % 50 : 100'000);
    timeout = Simulator::Schedule(delay, Note, timeout.GetUid());
    const uint32_t context = uint32_t(dice());
    Simulator::ScheduleWithContext(context, MilliSeconds(dice() % 20), Removes, timeouts);
}

void Send(const std::string &sockets, Ptr<Node> from, Ptr<Node> to, uint16_t port) {
    const InetSocketAddress address(to->GetObject<Ipv4>()->GetAddress(1, 0).GetLocal(), port);
    OnOffHelper source(sockets, address);
    source.SetConstantRate(DataRate("4Mbps"), 1000);
    source.Install(from).Start(MilliSeconds(dice() % 100));
    const auto sink =
        DynamicCast<PacketSink>(PacketSinkHelper(sockets, address).Install(to).Get(0));
    Simulator::ScheduleDestroy([sink] { Note(sink->GetTotalRx()); });
}

// Flows from hosts at different distances share one congested link.
void Tcp() {
    NodeContainer hosts(size), core(2);
    InternetStackHelper().InstallAll();
    Ipv4AddressHelper addresses("10.0.0.0", "255.255.255.252");
    PointToPointHelper link;
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate(3'000'000ull * size)));
    link.SetChannelAttribute("Delay", StringValue("10ms"));
    addresses.Assign(link.Install(core));
    for (uint32_t i = 0; i < size; i++) {
        link.SetChannelAttribute("Delay", TimeValue(MicroSeconds(500 + dice() % 20'000)));
        addresses.NewNetwork();
        addresses.Assign(link.Install(hosts.Get(i), core.Get(0)));
        Send("ns3::TcpSocketFactory", hosts.Get(i), core.Get(1), uint16_t(5000 + i));
    }
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
}

// Stations in a ring of flows contend for one channel.
void Wifi() {
    NodeContainer stations(size);
    YansWifiPhyHelper phy;
    phy.SetChannel(YansWifiChannelHelper::Default().Create());
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211a);
    const NetDeviceContainer devices = wifi.Install(phy, WifiMacHelper(), stations);
    MobilityHelper places;
    places.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", DoubleValue(3));
    places.Install(stations);
    InternetStackHelper().InstallAll();
    Ipv4AddressHelper("10.0.0.0", "255.255.0.0").Assign(devices);
    for (uint32_t i = 0; i < size; i++)
        Send("ns3::UdpSocketFactory", stations.Get(i), stations.Get((i + 1) % size), 5000);
}

// The simulator has peeked at a late event and sleeps, when a thread schedules an earlier one.
void Realtime() {
    static std::thread thread;
    Simulator::Schedule(Seconds(0), [] {
        thread = std::thread([] {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            Simulator::ScheduleWithContext(7, Seconds(0), [] {
                Note(Simulator::GetContext());
                Simulator::Stop();
            });
        });
    });
    Simulator::ScheduleDestroy([] { thread.join(); });
}

// All that the interface allows: past and huge times, and a key that returns after its removal.
void Direct(Ptr<Scheduler> scheduler) {
    std::map<uint32_t, Scheduler::Event> pending;
    uint64_t now = 100;
    for (uint32_t uid = 0; uid < 50'000; uid++) {
        const uint64_t time = dice() % 100 ? now + dice() % 50 - 1 : dice();
        const uint32_t unique = uid * 0x9E3779B9;
        scheduler->Insert(pending[unique] = {reinterpret_cast<EventImpl *>(dice()),
                                             {time, unique, uint32_t(dice())}});
        const auto victim = pending.lower_bound(uint32_t(dice()));
        if (victim != pending.end() && dice() % 2) {
            scheduler->Remove(victim->second);
            victim->second.key.m_context = uint32_t(dice());
            if (dice() % 4)
                pending.erase(victim);
            else
                scheduler->Insert(victim->second);
        }
        while (!scheduler->IsEmpty() && (dice() % 3 == 0 || uid % 10'000 == 9999)) {
            Note(scheduler->PeekNext().key.m_uid);
            const Scheduler::Event next = scheduler->RemoveNext();
            Note(reinterpret_cast<uint64_t>(next.impl));
            pending.erase(next.key.m_uid);
            if (next.key.m_ts < now + 50) now = next.key.m_ts;
        }
    }
    // After a wrap two events may share a uid. Here one is in the past, and the other far ahead.
    for (const uint64_t time : {now + 9, UINT64_MAX, uint64_t(0)})
        scheduler->Insert({nullptr, {time, 7, 0}});
    while (!scheduler->IsEmpty()) Note(scheduler->RemoveNext().key.m_ts);
}

} // namespace

int main(int argc, char **argv) {
    std::string model = "hold";
    double seconds = 1;
    bool record = false, timed = false;
    CommandLine options;
    options.AddValue("model", "", model);
    options.AddValue("size", "", size);
    options.AddValue("seconds", "", seconds);
    options.AddValue("record", "", record);
    options.AddValue("timed", "", timed);
    options.Parse(argc, argv);

    const auto started = std::chrono::steady_clock::now();
    const ObjectFactory scheduler = record ? ObjectFactory("Recorder") : Chosen();
    if (model == "realtime")
        GlobalValue::Bind("SimulatorImplementationType", StringValue("ns3::RealtimeSimulatorImpl"));
    Simulator::SetScheduler(scheduler);
    std::vector<EventId> timeouts(size);
    for (uint32_t id = 0; id < size; id++) {
        if (model == "hold") Simulator::Schedule(Exponential(), Hold, id);
        if (model == "removes" || model == "switch") Simulator::ScheduleNow(Removes, &timeouts);
    }
    if (model == "switch") {
        Simulator::Schedule(Seconds(seconds / 3), Simulator::SetScheduler,
                            ObjectFactory("ns3::MapScheduler"));
        Simulator::Schedule(Seconds(seconds / 2), Simulator::SetScheduler, scheduler);
    }
    if (model == "tcp") Tcp();
    if (model == "wifi") Wifi();
    if (model == "realtime") Realtime();
    if (model == "direct") Direct(scheduler.Create<Scheduler>());
    Simulator::Stop(Seconds(seconds));
    Simulator::Run();
    const uint64_t events = Simulator::GetEventCount();
    Simulator::Destroy();

    std::cout << "digest " << digest << " of " << events << " events\n";
    if (timed)
        std::cout << "ms "
                  << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() -
                                                               started)
                         .count()
                  << '\n';
}
