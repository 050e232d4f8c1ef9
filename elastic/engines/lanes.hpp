// The engine with one reference in each lane: it lays references out in blocks, and drives vector/sweep.hpp over them.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "core/references.hpp"
#include "elastic/band.hpp"
#include "elastic/engines/memory.hpp"
#include "elastic/engines/routines.hpp"
#include "elastic/offsets.hpp"
#include "elastic/readout.hpp"
#include "simd/aligned_buffer.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp {

/// The instruction set is not `scalar`, here or below.
template <class T>
std::size_t lanes_of(Isa isa) {
    return routines_for<EngineRoutines>(isa)->vector_bytes / sizeof(T);
}

template <class T>
Block<T> make_block(const T* values, std::span<const std::uint32_t> lengths) {
    std::uint32_t shortest = lengths[0];
    std::uint32_t longest = lengths[0];
    for (const std::uint32_t length : lengths) {
        shortest = std::min(shortest, length);
        longest = std::max(longest, length);
    }
    return {values, lengths.data(), lengths.size(), shortest, longest};
}

/// On short rows, finding the dead columns costs more in mispredicted branches than it saves.
template <class T>
Pruning pruning_for(const Block<T>& block) {
    constexpr std::size_t fewest_columns = 32;
    return block.longest < fewest_columns ? Pruning::rows : Pruning::columns;
}

/// The union of the bands of a query of m points against references of these lengths.
Reach reach_of(const Window& window, std::size_t m, std::span<const std::uint32_t> lengths);

/// Blocks of references, packed once. A block costs as much as its longest, so they are in order of length.
template <class T>
class PackedBlocks {
public:
    /// Makes room, which the caller fills. `lengths` ascends, and a column has a vector for each of the `channels`.
    PackedBlocks(std::vector<std::uint32_t> lengths, std::size_t lanes, std::size_t channels)
        : lengths_(std::move(lengths)) {
        std::size_t columns = 0;
        for (std::size_t first = 0; first < lengths_.size(); first += lanes) {
            blocks_.push_back(
                make_block<T>(nullptr, std::span(lengths_).subspan(first, std::min(lanes, lengths_.size() - first))));
            columns += blocks_.back().longest;
        }
        const T* next = values_.reserve(columns * channels * lanes);
        for (Block<T>& block : blocks_) block.values = std::exchange(next, next + block.longest * channels * lanes);
    }

    T* values(std::size_t index) { return values_.data() + (blocks_[index].values - values_.data()); }

    std::size_t size() const { return blocks_.size(); }
    const Block<T>& operator[](std::size_t index) const { return blocks_[index]; }
    std::size_t bytes() const { return bytes_of(lengths_, blocks_, values_); }

private:
    std::vector<std::uint32_t> lengths_;
    std::vector<Block<T>> blocks_;
    AlignedBuffer<T> values_;
};

/// The factor is 0x01010101 for bytes, and 0x00010001 for 16 bits.
template <class T>
Word<T> to_word(T value) {
    return value * (unreachable<std::uint32_t> / unreachable<T>);
}

/// One thread's scratch memory for sweeps of one kind.
template <class T>
class LaneSweeper {
public:
    using Routine = BlockOutcome (*)(const BlockJob<T>&);

    LaneSweeper(Routine routine, const KernelOptions& options, std::size_t dimensions)
        : routine_(routine),
          lanes_(lanes_of<T>(options.isa)),
          window_(options.window),
          offsets_(Recurrence::of(options.distance(), dimensions)),
          no_words_(dimensions) {
        job_.recurrence = Recurrence::of(options.distance(), dimensions);
        job_.no_words = no_words_.data();
        job_.no_values = no_values_.reserve(2 * dimensions * lanes_);
        std::fill_n(no_values_.data(), 2 * dimensions * lanes_, 0);
    }

    std::size_t lanes() const { return lanes_; }
    std::size_t bytes() const { return bytes_of(row_, fence_, by_offset_); }

    /// A filter sets its parameters to their values in the lanes.
    Recurrence& recurrence() { return job_.recurrence; }
    Offsets& offsets() { return offsets_; }
    /// The rule's values by offset are multiplied by this on their way into the lanes.
    void set_offset_scale(double scale) { offset_scale_ = scale; }

    /// The words must outlive the sweeps.
    void set_query(const Word<T>* words, std::size_t rows) {
        job_.query = words;
        job_.rows = rows;
    }

    void set_shift(unsigned bits) { job_.shift = bits; }

    /// The lanes within the threshold, each under its own band. Valid until the next sweep.
    std::span<LaneResult<T>> sweep(const Block<T>& block, T threshold, Pruning pruning, Work& work) {
        const std::span lengths(block.lengths, block.used_lanes);
        const Reach reach = reach_of(window_, job_.rows, lengths);
        if (window_ != Window() || offsets_.are_used()) lay_out_diagonals(lengths, block.longest, reach);
        return sweep(block, reach, threshold, pruning, work);
    }

    /// The same, with one reach for all lanes.
    std::span<LaneResult<T>> sweep(const Block<T>& block, Reach reach, T threshold, Pruning pruning, Work& work) {
        job_.block = block;
        job_.reach = reach;
        job_.threshold = threshold;
        job_.pruning = pruning;
        job_.row = row_.reserve((block.longest + 1) * lanes_);
        job_.results = results_.data();
        const BlockOutcome outcome = routine_(job_);
        work.cells += outcome.vectors * lanes_;
        return {results_.data(), outcome.results};
    }

private:
    /// A band and the values by offset depend on the reference's length, so they differ from lane to lane. They are
    /// laid out again only when a length changes.
    void lay_out_diagonals(std::span<const std::uint32_t> lengths, std::size_t longest, Reach reach) {
        const bool is_new = job_.rows != laid_out_rows_ || !std::ranges::equal(lengths, laid_out_lengths_);
        if (!is_new && offset_scale_ == laid_out_scale_) return;
        laid_out_rows_ = job_.rows;
        laid_out_lengths_.assign(lengths.begin(), lengths.end());
        laid_out_scale_ = offset_scale_;

        const std::size_t main_diagonal = reach.below + fence_margin;
        const std::size_t diagonals = main_diagonal + 1 + std::min(reach.above, longest) + fence_margin;
        if (window_ != Window()) {
            job_.fence = fence_.reserve(diagonals * lanes_);
            std::fill_n(fence_.data(), diagonals * lanes_, unreachable<T>);
        }
        if (offsets_.are_used()) job_.by_offset = by_offset_.reserve(diagonals * lanes_) + main_diagonal * lanes_;
        for (std::size_t first = 0, last = 0; first < lengths.size(); first = last) {
            while (last < lengths.size() && lengths[last] == lengths[first]) ++last;
            const Band band = Band::of(window_, job_.rows, lengths[first]);
            for (std::size_t at = main_diagonal - band.below; job_.fence && at <= main_diagonal + band.above; ++at)
                std::fill_n(fence_.data() + at * lanes_ + first, last - first, std::numeric_limits<T>::lowest());
            // Idle lanes get the last one's.
            const std::size_t count = (last == lengths.size() ? lanes_ : last) - first;
            const std::span<const double> table = offsets_.of(std::max(band.m, band.n));
            for (std::size_t at = 0; !table.empty() && at < diagonals; ++at) {
                const std::size_t offset = std::max(at, main_diagonal) - std::min(at, main_diagonal);
                const double value = offset_scale_ * table[std::min(offset, table.size() - 1)];
                std::fill_n(by_offset_.data() + at * lanes_ + first, count,
                            static_cast<T>(std::min<double>(value, unreachable<T>)));
            }
        }
    }

    Routine routine_;
    std::size_t lanes_;
    Window window_;
    BlockJob<T> job_;
    AlignedBuffer<T> row_;
    Offsets offsets_;
    double offset_scale_ = 1;
    std::vector<Word<T>> no_words_;
    AlignedBuffer<T> no_values_;
    AlignedBuffer<T> fence_;
    AlignedBuffer<T> by_offset_;
    std::size_t laid_out_rows_ = 0;
    std::vector<std::uint32_t> laid_out_lengths_;
    double laid_out_scale_ = 1;
    /// One spare, as a sweep writes a result before it knows whether to count it.
    std::array<LaneResult<T>, max_vector_bytes / sizeof(T) + 1> results_{};
};

/// Exact distances to any few references at once, copied into lanes of doubles.
class DoubleLanes {
public:
    DoubleLanes(const References& references, const KernelOptions& options)
        : references_(references),
          readout_(options.distance(), references.dimensions()),
          sweeper_(routines_for<EngineRoutines>(options.isa)->sweep_block, options, references.dimensions()) {}

    std::size_t lanes() const { return sweeper_.lanes(); }
    std::size_t bytes() const { return sweeper_.bytes() + bytes_of(values_); }

    /// Takes from 1 to `lanes()` indices.
    void load(std::span<const std::size_t> indices);

    /// The sums of the loaded references that are within the cutoff, and perhaps of others. Valid until the next sweep.
    std::span<const LaneResult<double>> sweep(Series query, double cutoff, Pruning pruning, Work& work) {
        const std::size_t m = query.length();
        sweeper_.set_query(query.values.data(), m);
        const auto found = sweeper_.sweep(block_, readout_.greatest_raw(cutoff, m, lengths_), pruning, work);
        for (auto& [lane, value] : found) value = readout_.sum(value, m, lengths_[lane]);
        return found;
    }

private:
    References references_;
    std::vector<double> storage_;
    Readout readout_;
    LaneSweeper<double> sweeper_;
    AlignedBuffer<double> values_;
    std::vector<std::uint32_t> lengths_;
    Block<double> block_;
};

}  // namespace sketchwarp
