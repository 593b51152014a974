// Walking a line that the loop may change.
#pragma once

#include "calls.hpp"

#include <iterator>
#include <unordered_map>

namespace nextev::detail {

// Those in line at the start come from a copy. Later arrivals are met by reading one ahead.
template <class Entity> class line_iterator {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Entity;
    using difference_type = std::ptrdiff_t;
    using pointer = const Entity *;
    using reference = const Entity &;

    line_iterator() = default;
    NEXTEV_DETAIL_THROWS explicit line_iterator(const nextev_queue_list *list)
        : list_(list), walk_(std::make_shared<walk>()) {
        walk_->start = read_entities<void *>(nextev_queue_list_entities, list);
        ++*this;
    }

    reference operator*() const { return *current_; }
    NEXTEV_DETAIL_THROWS line_iterator &operator++() {
        const maybe next = choose();
        steps_++;
        current_.reset();
        if (next) {
            current_.emplace(from_word<Entity>(*next));
            ahead_ = behind(*next);
        }
        return *this;
    }
    NEXTEV_DETAIL_THROWS line_iterator operator++(int) {
        const line_iterator before = *this;
        ++*this;
        return before;
    }
    bool operator==(const line_iterator &other) const { return word() == other.word(); }
    bool operator!=(const line_iterator &other) const { return !(*this == other); }

private:
    using maybe = std::optional<void *>;

    // Shared by an iterator's copies, each of which counts its own steps.
    struct walk {
        std::vector<void *> start;
        // The step at which each was met, 0 for `start`. Filled only once the line has changed.
        std::unordered_map<void *, std::size_t> met;
    };

    maybe word() const { return current_ ? maybe(to_word(*current_)) : std::nullopt; }
    bool waits(void *it) const { return nextev_queue_list_contains(list_, it); }
    NEXTEV_DETAIL_THROWS maybe behind(void *it) const {
        return ask<void *>(nextev_queue_list_succ, list_, it);
    }

    // Whether it is a later arrival that this iterator has not met. If so, it now has.
    NEXTEV_DETAIL_THROWS bool meet(void *it) {
        if (walk_->met.empty())
            for (void *entity : walk_->start) walk_->met.emplace(entity, 0);
        return walk_->met.emplace(it, steps_ + 1).first->second > steps_;
    }

    NEXTEV_DETAIL_THROWS maybe choose() {
        const std::vector<void *> &start = walk_->start;
        if (ahead_ && (index_ == start.size() || *ahead_ != start[index_]) && waits(*ahead_) &&
            meet(*ahead_))
            return ahead_;
        while (index_ < start.size())
            if (void *it = start[index_++]; waits(it)) return it;
        if (!ahead_) return std::nullopt;
        maybe it = waits(*word()) ? behind(*word()) : ask<void *>(nextev_queue_list_first, list_);
        while (it && !meet(*it)) it = behind(*it);
        return it;
    }

    const nextev_queue_list *list_ = nullptr;
    std::shared_ptr<walk> walk_;
    std::size_t index_ = 0;
    std::size_t steps_ = 0;
    std::optional<Entity> current_;
    maybe ahead_;
};

} // namespace nextev::detail
