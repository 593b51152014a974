// The text of simulation::report_waits.
#pragma once

#include "scheduler.hpp"
#include "servers_state.hpp"

#include <functional>
#include <locale>
#include <sstream>
#include <string_view>
#include <tuple>

namespace nextev::detail {
NEXTEV_DETAIL_BEGIN_THROWS

template <class Time> class wait_report {
public:
    static std::string of(const scheduler &simulation) {
        std::vector<const wait *> blocked;
        simulation.for_each_blocked([&blocked](const wait &it) { blocked.push_back(&it); });
        const auto by_place = [](const wait *one, const wait *other) {
            return key(one->process().place) < key(other->process().place);
        };
        std::stable_sort(blocked.begin(), blocked.end(), by_place);

        std::string text;
        for (auto first = blocked.begin(); first != blocked.end();) {
            const auto end = std::upper_bound(first, blocked.end(), *first, by_place);
            text += describe_place({first, end});
            first = end;
        }
        return text;
    }

private:
    static std::tuple<std::string_view, int> key(source_place place) {
        return {place.file, place.line};
    }

    template <class Number> static std::string text_of(Number number) {
        std::ostringstream out;
        out.imbue(std::locale::classic());
        out.precision(15);
        out << number;
        return out.str();
    }
    static std::string text_of(source_place place) {
        return place.file + (':' + std::to_string(place.line));
    }

    // A line for each different text, which starts with the sum of its counts.
    using counted_text = std::pair<std::string, std::size_t>;
    static std::string merge(std::vector<counted_text> texts, const char *indent) {
        std::sort(texts.begin(), texts.end());
        std::string lines;
        for (std::size_t i = 0; i < texts.size(); i++) {
            if (i + 1 < texts.size() && texts[i + 1].first == texts[i].first)
                texts[i + 1].second += texts[i].second;
            else
                lines += indent + std::to_string(texts[i].second) + ' ' + texts[i].first;
        }
        return lines;
    }

    // For all the waits that are blocked at one place.
    static std::string describe_place(const std::vector<const wait *> &waits) {
        Time since = waits.front()->blocked_since->template as<Time>();
        std::vector<counted_text> subjects;
        std::vector<const servers_state *> servers;
        for (const wait *it : waits) {
            since = (std::min)(since, it->blocked_since->template as<Time>());
            const wait_subject subject = it->subject();
            if (subject.servers)
                servers.push_back(subject.servers);
            else
                subjects.emplace_back(describe(subject), 1);
        }
        // Each is described once, since that looks at all its holders.
        std::sort(servers.begin(), servers.end(), std::less<>());
        for (auto first = servers.begin(); first != servers.end();) {
            const auto end = std::upper_bound(first, servers.end(), *first, std::less<>());
            subjects.emplace_back(describe(**first), std::size_t(end - first));
            first = end;
        }
        return text_of(waits.front()->process().place) + ": " + std::to_string(waits.size()) +
               " blocked since " + text_of(since) + '\n' + merge(std::move(subjects), "  ");
    }

    static std::string describe(const wait_subject &subject) {
        std::string text = std::string("waiting ") + subject.text;
        if (subject.process) text += ", which " + doing(*subject.process);
        if (subject.amount_there)
            text += ", which has " + text_of(*subject.amount_there) +
                    "; the first in line asks for " + text_of(*subject.amount_first_in_line);
        return text + '\n';
    }

    static std::string describe(const servers_state &servers) {
        std::vector<void *> requests(nextev_resource_entities(servers.resource(), nullptr, 0));
        nextev_resource_entities(servers.resource(), requests.data(), requests.size());
        std::vector<counted_text> holders;
        std::string text =
            "waiting for servers, with " + std::to_string(servers.on_duty()) + " on duty";
        for (const void *word : requests) {
            const request &it = *static_cast<const request *>(word);
            if (it.stage != request_stage::holding) {
                if (it.units > 1)
                    text += "; the first in line asks for " + std::to_string(it.units);
                break;
            }
            holders.emplace_back("held by a process that " + doing(*it.owner) + '\n', it.units);
        }
        return text + '\n' + merge(std::move(holders), "    ");
    }

    static std::string doing(const process_state &process) {
        const wait *const it = process.present_wait();
        if (it && it->blocked_since) return "is blocked at " + text_of(process.place);
        if (it || process.is(stage::in_hold)) return "waits at " + text_of(process.place);
        if (process.is(stage::parked)) return "is suspended outside nextev";
        return process.is_alive() ? "is running or ready to run" : "has ended";
    }
};

NEXTEV_DETAIL_END_THROWS
} // namespace nextev::detail
