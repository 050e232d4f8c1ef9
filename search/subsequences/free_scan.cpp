// Matches of any length. Each column of the matrix needs the one before, and yet the lanes and threads each take a
// segment of the recording. A segment guesses the column before it, by starting a little early from nothing. The guess
// is then compared with the column at which the segment before it really ended, and if any live cell differs, the
// segment is swept again from that. So the result is that of one sweep from end to end.
#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.hpp"
#include "kernels/composed.hpp"
#include "search/subsequences/free_sweep.hpp"
#include "search/subsequences/routines.hpp"
#include "search/subsequences/scan.hpp"
#include "simd/aligned_buffer.hpp"

namespace sketchwarp::subsequences {
namespace {

struct PathEnd {
    double sum = infinity;
    double start = 0;

    bool operator==(const PathEnd&) const = default;
};

/// A cell for each point of the pattern. Dead cells are all alike.
using Column = std::vector<PathEnd>;

struct Segment {
    /// The next point to be swept, and the column before it.
    Position next = 0;
    Column column;
    /// The column from which it was swept.
    Column entry;
    std::vector<Candidate> found;
};

void sweep_one_lane(const FreeJob& job) { FreeSweeper<double, AnyPointCost>::run(job, job.cost); }

class FreeScan final : public Scan {
public:
    FreeScan(Series pattern, const Settings& settings)
        : settings_(settings),
          weighing_(settings.options, pattern, false),
          m_(pattern.length()),
          dimensions_(pattern.dimensions),
          run_up_(2 * m_ + 64),
          segment_length_(run_up_),
          column_(m_) {
        std::vector<double> storage;
        const std::span weighted = weighing_.apply(pattern, storage).values;
        pattern_.assign(weighted.begin(), weighted.end());
        if (const Routines* routines = routines_for<Routines>(settings.options.isa)) {
            lanes_ = routines->vector_bytes / sizeof(double);
            sweep_ = routines->sweep_columns;
        }
    }

    Position search(const Round& round, Selection& selection) override {
        const Stretch& stretch = round.stretch;
        limit_ = std::min(limit_, selection.limit().sum);
        while (next_ < stretch.end()) {
            sweep_wave(round);
            limit_ = selection.settle(open_, earliest_start(), stretch).limit.sum;
        }
        if (round.ends_recording) column_.assign(m_, {});
        const Position begin = selection.settle(open_, earliest_start(), stretch).begin;

        // A path may be of any length, so the time of its start is kept in place of its points.
        std::map<Position, double> times;
        for (const PathEnd& cell : column_) {
            const auto start = static_cast<Position>(cell.start);
            if (cell.sum <= limit_) times.emplace(start, time_of(start, stretch));
        }
        start_times_ = std::move(times);
        return selection.keeps_points() ? begin : next_;
    }

private:
    /// Of any path that may yet become a candidate.
    Position earliest_start() const {
        Position earliest = next_;
        for (const PathEnd& cell : column_) {
            if (cell.sum <= limit_) earliest = std::min(earliest, static_cast<Position>(cell.start));
        }
        return earliest;
    }

    double time_of(Position start, const Stretch& stretch) const {
        return start >= stretch.begin ? stretch.time(start) : start_times_.at(start);
    }

    /// Sweeps a segment in each lane of each thread, all under one limit. The first waves are short, to find a limit.
    void sweep_wave(const Round& round) {
        const std::size_t left = round.stretch.end() - next_;
        std::vector<Segment> segments(std::clamp<std::size_t>(left / run_up_, 1, lanes_ * settings_.threads));
        const std::size_t even_share = left / segments.size();
        const std::size_t length = even_share < 2 * segment_length_ ? even_share : segment_length_;
        segment_length_ = std::min(4 * segment_length_, 32 * run_up_);

        std::vector<Segment*> due;
        for (std::size_t s = 1; s < segments.size(); ++s) {
            segments[s] = {next_ + s * length - run_up_, Column(m_), {}, {}};
            due.push_back(&segments[s]);
        }
        advance(due, run_up_, round);
        segments[0] = {next_, std::exchange(column_, {}), {}, {}};
        due.push_back(segments.data());

        while (!due.empty()) {
            for (Segment* segment : due) {
                segment->entry = segment->column;
                segment->found.clear();
            }
            advance(due, length, round);
            due.clear();
            for (std::size_t s = segments.size() - 1; s > 0; --s) {
                if (segments[s].entry == segments[s - 1].column) continue;
                segments[s].next -= length;
                segments[s].column = segments[s - 1].column;
                due.push_back(&segments[s]);
            }
        }
        for (const Segment& segment : segments) open_.insert(open_.end(), segment.found.begin(), segment.found.end());
        next_ = segments.back().next;
        column_ = std::move(segments.back().column);
    }

    /// Sweeps that many columns of each segment, in slices between which progress is told.
    void advance(std::span<Segment* const> segments, std::size_t columns, const Round& round) const {
        const std::size_t slice = std::max<std::size_t>((1 << 26) / pattern_.size(), 1);
        for (std::size_t done = 0; done < columns; done += slice) {
            parallel_for(
                (segments.size() + lanes_ - 1) / lanes_, settings_.threads, [&](std::size_t task, std::size_t) {
                    const std::span rest = segments.subspan(task * lanes_);
                    sweep(rest.first(std::min(lanes_, rest.size())), std::min(slice, columns - done), round.stretch);
                });
            round.progress(next_ - round.stretch.begin, round.stretch.end() - round.stretch.begin);
        }
    }

    /// Lanes that are left over repeat the segments.
    void sweep(std::span<Segment* const> segments, std::size_t columns, const Stretch& stretch) const {
        constexpr std::size_t chunk = 256;
        AlignedBuffer<double> memory;
        double* const position = memory.reserve(lanes_ * (1 + 2 * m_ + chunk * (2 + dimensions_)));
        double* const column = position + lanes_;
        double* const ends = column + 2 * m_ * lanes_;
        double* const points = ends + 2 * chunk * lanes_;
        const auto cell = [&](const double* cells, std::size_t index, std::size_t lane) {
            const PathEnd end{cells[2 * index * lanes_ + lane], cells[(2 * index + 1) * lanes_ + lane]};
            return end.sum <= limit_ ? end : PathEnd{};
        };

        for (std::size_t lane = 0; lane < lanes_; ++lane) {
            for (std::size_t at = lane; const auto [sum, start] : segments[lane % segments.size()]->column) {
                column[at] = sum;
                column[at + lanes_] = start;
                at += 2 * lanes_;
            }
        }
        std::vector<double> storage;
        for (std::size_t done = 0; done < columns; done += chunk) {
            const std::size_t count = std::min(chunk, columns - done);
            for (std::size_t lane = 0; lane < lanes_; ++lane) {
                const Position first = segments[lane % segments.size()]->next;
                position[lane] = static_cast<double>(first);
                const std::span values = weighing_.apply(stretch.series(first, first + count), storage).values;
                for (std::size_t at = 0; at < values.size(); ++at)
                    points[at * lanes_ + lane] = std::isnan(values[at]) ? infinity : values[at];
            }
            sweep_({pattern_.data(),
                    m_,
                    {settings_.options.cost, dimensions_},
                    limit_,
                    points,
                    count,
                    position,
                    column,
                    ends});
            for (std::size_t lane = 0; lane < segments.size(); ++lane) {
                for (std::size_t j = 0; j < count; ++j) step(*segments[lane], cell(ends, j, lane), stretch);
            }
        }
        for (std::size_t lane = 0; lane < segments.size(); ++lane) {
            for (std::size_t i = 0; i < m_; ++i) segments[lane]->column[i] = cell(column, i, lane);
        }
    }

    /// Moves past a column whose last cell is given.
    void step(Segment& segment, PathEnd last, const Stretch& stretch) const {
        const Position end = ++segment.next;
        if (last.sum == infinity) return;
        // A candidate that contains a better one is never picked: what overlaps the better one overlaps it too.
        const auto start = static_cast<Position>(last.start);
        std::vector<Candidate>& found = segment.found;
        if (!found.empty() && found.back().start == start && found.back().sum <= last.sum) return;
        found.push_back({last.sum, start, end, time_of(start, stretch), stretch.time(end - 1)});
    }

    const Settings& settings_;
    Rewriting weighing_;
    std::vector<double> pattern_;
    std::size_t m_;
    std::size_t dimensions_;
    std::size_t lanes_ = 1;
    void (*sweep_)(const FreeJob&) = sweep_one_lane;
    /// How early a segment starts to make its guess.
    std::size_t run_up_;
    std::size_t segment_length_;

    /// The first point that is not yet swept, and the column before it.
    Position next_ = 0;
    Column column_;
    std::map<Position, double> start_times_;
    std::vector<Candidate> open_;
    double limit_ = infinity;
};

}  // namespace

std::unique_ptr<Scan> make_free_scan(Series pattern, const Settings& settings) {
    return std::make_unique<FreeScan>(pattern, settings);
}

}  // namespace sketchwarp::subsequences
