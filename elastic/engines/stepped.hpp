#pragma once

#include <span>
#include <vector>

#include "elastic/pair.hpp"
#include "elastic/recurrence.hpp"
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// DTW by a pattern with long steps, as in dtw-python. Every step leaves its row, so the cells of a row need nothing of
/// each other, and plain loops over them vectorise. It holds one thread's scratch memory.
class Stepped {
public:
    /// With `abandons`, it stops once all the rows that a step can start from are above the cutoff.
    Stepped(const Recurrence& recurrence, Steps steps, bool abandons)
        : recurrence_(recurrence), steps_(steps), abandons_(abandons) {}

    /// Infinity if no path leads to the end. Counts the pair as completed or abandoned.
    double distance(const Pair& pair, Work& work);

    /// Each cell that the best path pays for, with what it pays, undivided. Empty if there is no path. It takes a byte
    /// for each cell, and throws Error past 2^32 of them.
    std::vector<PathStep> path(const Pair& pair);

private:
    /// The last few rows of a matrix, each with infinities before its first column.
    class Ring {
    public:
        /// The longest step spans 3 rows and 3 columns.
        static constexpr std::size_t reach = 3;

        void reset(std::size_t columns) {
            width_ = columns + reach;
            values_.assign((reach + 1) * width_, infinity);
        }
        /// Row i - back, which may be before the first.
        double* row(std::size_t i, std::size_t back = 0) { return &values_[(i - back) % (reach + 1) * width_ + reach]; }
        std::size_t bytes() const { return values_.size() * sizeof(double); }

    private:
        std::size_t width_ = 0;
        std::vector<double> values_;
    };

    /// Writes the step that each cell took into `choices`, unless that is empty.
    double fill(const Pair& pair, Work& work, std::span<std::uint8_t> choices);

    Recurrence recurrence_;
    Steps steps_;
    bool abandons_;
    Ring costs_;
    Ring cells_;
    std::vector<double> offers_;
};

}  // namespace sketchwarp
