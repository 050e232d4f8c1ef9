#include "kernels/filters/refiner.hpp"

namespace sketchwarp {
namespace {

void sort_by_bound(std::span<Candidate> candidates) { std::ranges::sort(candidates, {}, &Candidate::bound); }

/// Moves about the `count` least bounds into `least` and returns the others, both in their order. A
/// histogram finds them several times faster than a selection would.
std::span<Candidate> split_off_least(std::span<Candidate> candidates, std::size_t count,
                                     std::vector<Candidate>& least) {
    constexpr std::size_t bins = 128;
    double greatest = 0;
    for (const Candidate& candidate : candidates) greatest = std::max(greatest, candidate.bound);
    const double bins_per_unit = std::min((bins - 1) / greatest, 1e300);
    const auto bin_of = [&](const Candidate& candidate) {
        return static_cast<int>(std::min<double>(bins - 1, candidate.bound * bins_per_unit));
    };
    std::array<std::uint32_t, bins> histogram{};
    for (const Candidate& candidate : candidates) ++histogram[bin_of(candidate)];
    int last_bin = 0;
    std::size_t in_last_bin = std::min(count, candidates.size());
    while (histogram[last_bin] < in_last_bin) in_last_bin -= histogram[last_bin++];

    least.clear();
    std::size_t others = 0;
    for (const Candidate& candidate : candidates) {
        const int bin = bin_of(candidate);
        if (bin < last_bin || (bin == last_bin && in_last_bin > 0)) {
            least.push_back(candidate);
            in_last_bin -= bin == last_bin;
        } else {
            candidates[others++] = candidate;
        }
    }
    return candidates.first(others);
}

}  // namespace

Refiner::Refiner(const References& references, const Codebook& codebook, const KernelOptions& options, Work& work)
    : references_(references),
      window_(options.window),
      readout_(options.distance(), references.dimensions()),
      // In many dimensions, strips make a rule's further costs anew for each cell, where the lanes share them.
      strip_price_(references.dimensions() > 1 && !options.measure.is_dtw() ? 2 : 1),
      work_(work),
      codes_(codebook, options, references.dimensions()),
      doubles_(references, options),
      strips_(Recurrence::of(options.distance(), references.dimensions()), options.isa) {}

void Refiner::start(Series query, const Chunk& chunk, NeighbourQueue& queue, double ceiling) {
    query_ = query;
    chunk_ = &chunk;
    queue_ = &queue;
    ceiling_ = ceiling;
    codes_.set_query(query);
}

void Refiner::in_batches(std::span<const Candidate> candidates, std::size_t size, auto use) {
    std::array<Candidate, max_vector_bytes / sizeof(std::uint16_t)> batch;
    for (std::size_t next = 0; next < candidates.size();) {
        const double limit = cutoff();
        const std::size_t first = next;
        std::size_t count = 0;
        for (; next < candidates.size() && count < size; ++next) {
            batch[count] = candidates[next];
            count += candidates[next].bound <= limit;
        }
        work_.dropped_by_filter += next - first - count;
        if (count > 0) use(std::span(batch).first(count));
    }
}

std::span<Candidate> Refiner::still_in_reach(std::span<Candidate> candidates) {
    const double limit = cutoff();
    std::size_t kept = 0;
    for (const Candidate candidate : candidates) {
        candidates[kept] = candidate;
        kept += candidate.bound <= limit;
    }
    work_.dropped_by_filter += candidates.size() - kept;
    return candidates.first(kept);
}

std::span<Candidate> Refiner::settle_promising(std::span<Candidate> candidates) {
    const std::size_t missing = queue_->capacity() - queue_->size();
    if (missing > 0 && !codes_.is_exact(cutoff())) {
        // The code filter takes its scale from the cutoff, so it needs a real one.
        candidates = split_off_least(candidates, missing, promising_);
        confirm(promising_);
        candidates = still_in_reach(candidates);
    }
    const std::size_t whole_batches = (2 * queue_->capacity() + codes_.lanes() - 1) / codes_.lanes() * codes_.lanes();
    if (candidates.size() <= whole_batches) {
        filter_and_confirm(candidates);
        return {};
    }
    candidates = split_off_least(candidates, whole_batches, promising_);
    filter_and_confirm(promising_);
    return still_in_reach(candidates);
}

void Refiner::settle(std::span<Candidate> candidates) {
    if (!candidates.empty() && worth_sorting(candidates)) sort_by_bound(candidates);
    filter_and_confirm(candidates);
}

void Refiner::settle_in_order(std::span<Candidate> candidates) {
    // The code filter takes its scale from the cutoff, so it needs a real one.
    const std::size_t missing = std::min(queue_->capacity() - queue_->size(), candidates.size());
    confirm(candidates.first(missing));
    const std::span likeliest = candidates.subspan(missing, std::min(codes_.lanes(), candidates.size() - missing));
    filter_and_confirm(likeliest);
    // The rest keep their order only if their lengths are close, as a batch costs as much as its longest.
    const std::span rest = candidates.subspan(missing + likeliest.size());
    if (8 * chunk_->lengths().back() > 9 * chunk_->lengths().front()) std::ranges::sort(rest, {}, &Candidate::position);
    filter_and_confirm(rest);
}

/// In order of bound, the lanes of a batch die at about the same time, and the last batches need not start. But a batch
/// then mixes lengths and wastes cells on padding, and sorting costs more than it saves if the matrices are small.
bool Refiner::worth_sorting(std::span<const Candidate> candidates) const {
    constexpr std::size_t fewest_cells = 8192;
    const std::size_t shortest = chunk_->lengths()[candidates.front().position];
    const std::size_t longest = chunk_->lengths()[candidates.back().position];
    return 8 * longest <= 9 * shortest && Band::of(window_, query_.length(), longest).cells() >= fewest_cells;
}

void Refiner::filter_and_confirm(std::span<Candidate> candidates) {
    in_batches(candidates, codes_.lanes(), [&](std::span<Candidate> batch) {
        const bool exact = codes_.is_exact(cutoff());
        if (!exact && (batch.size() <= 2 || filter_is_idle())) return confirm(batch);
        if (exact && !chunk_->is_exact()) {
            const auto others =
                std::partition(batch.begin(), batch.end(), [&](Candidate c) { return chunk_->is_exact(c.position); });
            misfits_.insert(misfits_.end(), others, batch.end());
            batch = {batch.begin(), others};
            if (batch.empty()) return;
        }
        codes_.filter(*chunk_, batch, cutoff(), survivors_, work_);
        filtered_ += batch.size();
        survived_ += survivors_.size();
        if (!exact) return confirm(survivors_);
        for (const Candidate& found : survivors_) queue_->offer({found.bound, chunk_->index(found.position)});
        work_.completed += survivors_.size();
    });
    confirm(misfits_);
    misfits_.clear();
}

void Refiner::confirm(std::span<Candidate> candidates) {
    sort_by_bound(candidates);
    const auto confirm_each = [&](std::span<Candidate> batch) { confirm_batch(batch); };
    // The first k usually lower the cutoff below the bounds of all the rest, so they go first, by themselves.
    const std::size_t sure = std::min(queue_->capacity(), candidates.size());
    const std::size_t alone = sure < doubles_.lanes() ? sure : 0;
    in_batches(candidates.first(alone), doubles_.lanes(), confirm_each);
    in_batches(candidates.subspan(alone), doubles_.lanes(), confirm_each);
}

/// A small batch leaves lanes idle, and strips waste them at their slanted ends. This compares the cells of each way.
bool Refiner::strips_are_cheaper(std::span<const Candidate> batch) const {
    const Band band = Band::of(window_, query_.length(), chunk_->lengths()[batch[0].position]);
    const std::size_t height = strips_.height();
    const std::size_t width = std::min(band.below + band.above + height, std::max(band.m, band.n));
    const std::size_t strips = (std::min(band.m, band.n) + height - 1) / height;
    return strip_price_ * batch.size() * strips * (width + height) * height <= band.cells() * doubles_.lanes();
}

void Refiner::confirm_batch(std::span<const Candidate> batch) {
    if (strips_are_cheaper(batch)) {
        for (const Candidate& candidate : batch) {
            const std::size_t index = chunk_->index(candidate.position);
            const Pair pair = Pair::of(query_, references_.at(index, storage_), window_, cutoff());
            if (candidate.bound > pair.cutoff) {
                ++work_.dropped_by_filter;
            } else if (const double distance = readout_.by(strips_, pair, work_); distance <= pair.cutoff) {
                queue_->offer({distance, index});
            }
        }
        return;
    }
    std::array<std::size_t, max_vector_bytes / sizeof(double)> indices{};
    for (std::size_t lane = 0; lane < batch.size(); ++lane) indices[lane] = chunk_->index(batch[lane].position);
    doubles_.load(std::span(indices).first(batch.size()));
    const auto found = doubles_.sweep(query_, cutoff(), Pruning::columns, work_);
    for (const auto [lane, distance] : found) queue_->offer({distance, indices[lane]});
    work_.completed += found.size();
    work_.abandoned += batch.size() - found.size();
}

}  // namespace sketchwarp
