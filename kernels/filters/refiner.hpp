#pragma once

#include <vector>

#include "elastic/engines/strips.hpp"
#include "kernels/filters/code_filter.hpp"

namespace sketchwarp {

/// Takes the candidates that are left, through the code filter and the exact rule, into the queue. It tries the
/// most promising first, so that the rest meet a tight cutoff. One thread's state.
class Refiner {
public:
    Refiner(const References& references, const Codebook& codebook, const KernelOptions& options, Work& work);

    std::size_t bytes() const { return codes_.bytes() + doubles_.bytes() + strips_.bytes(); }

    /// `ceiling` is known to be at least the k-th distance.
    void start(Series query, const Chunk& chunk, NeighbourQueue& queue, double ceiling);

    double cutoff() const { return std::min(ceiling_, queue_->cutoff()); }

    /// To settle a candidate is to drop it or offer it to the queue.
    /// Settles the candidates with the least bounds, at least k. Returns those of the others that are still within the
    /// cutoff, in their order.
    std::span<Candidate> settle_promising(std::span<Candidate> candidates);

    /// Settles them all. They come in order of length, and may be reordered.
    void settle(std::span<Candidate> candidates);

    /// The same for candidates that have no bounds yet, and come with the likeliest first.
    void settle_in_order(std::span<Candidate> candidates);

    std::span<const std::uint16_t> query_codes() const { return codes_.query_codes(); }

private:
    /// Passes the candidates that are still within the cutoff to `use`, `size` at a time.
    void in_batches(std::span<const Candidate> candidates, std::size_t size, auto use);
    std::span<Candidate> still_in_reach(std::span<Candidate> candidates);
    /// Whether the code filter has dropped too little to repay itself, as among many ties or under a loose margin.
    bool filter_is_idle() const { return filtered_ >= 256 && 4 * survived_ > 3 * filtered_; }
    bool worth_sorting(std::span<const Candidate> candidates) const;
    void filter_and_confirm(std::span<Candidate> candidates);
    void confirm(std::span<Candidate> candidates);
    void confirm_batch(std::span<const Candidate> batch);
    bool strips_are_cheaper(std::span<const Candidate> batch) const;

    References references_;
    Window window_;
    Readout readout_;
    std::size_t strip_price_;
    Work& work_;
    CodeFilter codes_;
    DoubleLanes doubles_;
    Strips strips_;
    std::vector<Candidate> promising_;
    std::vector<Candidate> survivors_;
    std::vector<Candidate> misfits_;
    std::vector<double> storage_;
    std::size_t filtered_ = 0;
    std::size_t survived_ = 0;

    Series query_;
    const Chunk* chunk_ = nullptr;
    NeighbourQueue* queue_ = nullptr;
    double ceiling_ = infinity;
};

/// What a first filter needs of one chunk.
struct ChunkVisit {
    const Chunk& chunk;
    /// This share's blocks, in order.
    std::span<const std::size_t> blocks;
    Refiner& refiner;
    Work& work;
};

}  // namespace sketchwarp
