#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace sketchwarp {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Ordered by distance, then by index in the input.
struct Neighbour {
    double distance = infinity;
    std::size_t index = 0;

    auto operator<=>(const Neighbour&) const = default;  // NOLINT(modernize-use-nullptr): misread by clang-tidy 14
};

/// Keeps the k least neighbours that it is offered, in any order, as a binary heap with the worst on top.
class NeighbourQueue {
public:
    /// The capacity k is at least 1. Nothing farther than the ceiling is kept, so the queue may end with fewer than k.
    explicit NeighbourQueue(std::size_t capacity, double ceiling = infinity) : capacity_(capacity), ceiling_(ceiling) {
        heap_.reserve(capacity);
    }

    std::size_t capacity() const { return capacity_; }
    std::size_t size() const { return heap_.size(); }

    /// A candidate farther than this cannot enter. One exactly this far still can, by its lower index.
    double cutoff() const { return heap_.size() < capacity_ ? ceiling_ : heap_.front().distance; }

    /// O(1) if the candidate is refused, O(log k) if it is kept.
    void offer(Neighbour candidate) {
        const auto nearer = [this](const Neighbour& a, const Neighbour& b) {
            ++comparisons_;
            return a < b;
        };
        if (candidate.distance > ceiling_) return;
        if (heap_.size() == capacity_) {
            if (!nearer(candidate, heap_.front())) return;
            std::pop_heap(heap_.begin(), heap_.end(), nearer);
            heap_.pop_back();
        }
        heap_.push_back(candidate);
        std::push_heap(heap_.begin(), heap_.end(), nearer);
    }

    /// How many times `offer` has compared two neighbours.
    std::uint64_t comparisons() const { return comparisons_; }

    /// The neighbours, nearest first.
    std::vector<Neighbour> sorted() && {
        std::sort_heap(heap_.begin(), heap_.end());
        return std::move(heap_);
    }

private:
    std::size_t capacity_;
    double ceiling_;
    std::vector<Neighbour> heap_;
    std::uint64_t comparisons_ = 0;
};

}  // namespace sketchwarp
