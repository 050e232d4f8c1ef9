// Cuts out the windows a block at a time, and has a kernel search each block as it would any references.
#include <algorithm>

#include "core/parallel.hpp"
#include "kernels/composed.hpp"
#include "search/subsequences/scan.hpp"

namespace sketchwarp::subsequences {
namespace {

class BlockScan final : public Scan {
public:
    BlockScan(Series pattern, const Settings& settings) : settings_(settings), pattern_(pattern.dimensions) {
        std::vector<double> storage;
        pattern_.add(settings.prepared(pattern, storage).values);
        // Options that the kernel refuses are refused now, and not at the first window.
        prepare_index(*settings.kernel, pattern_, settings.options);
    }

    Position search(const Round& round, Selection& selection) override {
        const std::size_t m = pattern_.points();
        // Long patterns get small blocks, so that progress is told often.
        const std::size_t block = std::clamp<std::size_t>((1 << 28) / (m * m * pattern_.dimensions()), 1, 256);
        std::vector<Interval> blocks;
        round.for_each_range_of_starts(next_, m, [&](Position first, Position last) {
            for (; first < last; first += block) blocks.push_back({first, std::min(last, first + block)});
        });

        // The limit is renewed after each wave of blocks.
        limit_ = std::min(limit_, selection.limit().sum);
        const std::size_t wave = 4 * settings_.threads;
        for (std::size_t first = 0; first < blocks.size(); first += wave) {
            std::vector<std::vector<Candidate>> found(std::min(wave, blocks.size() - first));
            parallel_for(
                found.size(), settings_.threads,
                [&](std::size_t task, std::size_t) { found[task] = measure(round.stretch, blocks[first + task]); },
                [&](std::size_t done, std::size_t) { round.progress(first + done, blocks.size()); });
            for (const auto& some : found) open_.insert(open_.end(), some.begin(), some.end());
            limit_ = selection.settle(open_, blocks[first + found.size() - 1].end, round.stretch).limit.sum;
        }
        next_ = std::max(next_, round.frontier(m));
        return selection.settle(open_, next_, round.stretch).begin;
    }

private:
    /// The windows at these starts that are within the limit.
    std::vector<Candidate> measure(const Stretch& stretch, Interval starts) const {
        const Series pattern = pattern_[0];
        const std::size_t count = starts.end - starts.begin;
        Dataset windows(pattern.dimensions);
        windows.reserve(count, count * pattern.length());
        std::vector<double> storage;
        for (Position start = starts.begin; start < starts.end; ++start)
            windows.add(settings_.prepared(stretch.series(start, start + pattern.length()), storage).values);

        // Neighbours that lose every tie set the cutoff.
        NeighbourQueue queue(count);
        for (std::size_t place = 0; place < count; ++place) queue.offer({limit_, count});
        Work work;
        prepare_index(*settings_.kernel, windows, settings_.options)->search({&pattern, 1}, {&queue, 1}, {}, work);

        std::vector<Candidate> found;
        for (const auto [sum, index] : std::move(queue).sorted()) {
            if (index < count) found.push_back(stretch.candidate(sum, starts.begin + index, pattern.length()));
        }
        return found;
    }

    const Settings& settings_;
    Dataset pattern_;
    /// The first window that is not yet measured.
    Position next_ = 0;
    std::vector<Candidate> open_;
    double limit_ = infinity;
};

}  // namespace

std::unique_ptr<Scan> make_block_scan(Series pattern, const Settings& settings) {
    return std::make_unique<BlockScan>(pattern, settings);
}

}  // namespace sketchwarp::subsequences
