#include "cluster/aligner.hpp"

#include <utility>

#include "elastic/engines/lanes.hpp"
#include "elastic/engines/path.hpp"
#include "elastic/point_cost.hpp"
#include "elastic/rules/dtw.hpp"

namespace sketchwarp::clustering {
namespace {

/// What vector/trace.cpp does, in one lane, for `Isa::scalar`.
void trace_one_lane(const TraceJob& job) {
    const BlockJob<double>& sweep = job.sweep;
    const PointCost<Cost::squared, 0> cost{sweep.recurrence.dimensions};
    std::fill_n(sweep.row, sweep.block.longest + 1, infinity);
    sweep.row[0] = 0;
    Choice* choices = job.choices;
    for (std::size_t i = 0; i < sweep.rows; ++i) {
        const Pass& pass = job.passes[i / pass_rows];
        const auto begin = static_cast<std::size_t>(job.fences[2 * i]);
        const auto end = static_cast<std::size_t>(job.fences[2 * i + 1]);
        double diagonal = std::exchange(sweep.row[begin], infinity);
        for (std::size_t j = begin; j < end; ++j) {
            const double up = sweep.row[j + 1];
            const double left = sweep.row[j];
            choices[(j - pass.begin) * pass_rows + i % pass_rows] = {up < diagonal, left < smaller(diagonal, up)};
            const At<double> at{cost(sweep.query + i * cost.dimensions(), sweep.block.values + j * cost.dimensions())};
            sweep.row[j + 1] = rules::Dtw().cell(std::exchange(diagonal, up), up, left, at);
        }
        if ((i + 1) % pass_rows == 0) choices += (pass.end - pass.begin) * pass_rows;
    }
}

}  // namespace

bool is_too_long_for_lanes(const Band& band) {
    // The parallelograms of a block's lengths may together fill the whole matrix.
    return (band.slope > 0 ? band.m * band.n : band.cells()) > (std::size_t{32} << 20) / sizeof(Choice);
}

Aligner::Aligner(const Dataset& data, const Window& window, Isa isa)
    : data_(data),
      window_(window),
      isa_(isa),
      routines_(isa == Isa::scalar ? TraceRoutines{1, trace_one_lane} : *routines_for<TraceRoutines>(isa)) {
    job_.sweep.recurrence = Recurrence::of({}, data.dimensions());
}

void Aligner::align(Series centre, std::span<const std::size_t> indices, const Visitor& visit,
                    const Progress& progress) {
    const std::size_t m = centre.length();
    job_.sweep.rows = (m + pass_rows - 1) / pass_rows * pass_rows;
    padded_centre_.assign(job_.sweep.rows * centre.dimensions, 0);
    std::ranges::copy(centre.values, padded_centre_.begin());
    job_.sweep.query = padded_centre_.data();

    const auto fits = [&](std::size_t index) {
        return !is_too_long_for_lanes(band_of(window_, m, data_.length(index)));
    };
    while (!indices.empty()) {
        std::size_t count = 0;
        while (count < std::min(routines_.lanes, indices.size()) && fits(indices[count])) ++count;
        if (count > 0)
            align_block(m, indices.first(count), visit);
        else
            align_alone(centre, indices[count++], visit, progress);
        indices = indices.subspan(count);
    }
}

void Aligner::align_alone(Series centre, std::size_t index, const Visitor& visit, const Progress& progress) {
    const auto path = best_path(Pair::of(data_[index], centre, window_), job_.sweep.recurrence, isa_, progress);
    Link* link = links_.reserve(path.size()) + path.size();
    for (const PathStep& step : path) *--link = Link::of(step.j, step.i);
    visit(index, {link, 1});
}

void Aligner::align_block(std::size_t m, std::span<const std::size_t> indices, const Visitor& visit) {
    load(indices);
    if (m != laid_out_rows_ || lengths_ != laid_out_lengths_) lay_out(m);
    routines_.trace(job_);
    indices.size() > most_lanes / 2 ? walk_back<most_lanes>(m, indices, visit)
                                    : walk_back<most_lanes / 2>(m, indices, visit);
}

void Aligner::load(std::span<const std::size_t> indices) {
    const std::size_t lanes = routines_.lanes;
    lengths_.resize(indices.size());
    for (std::size_t lane = 0; lane < indices.size(); ++lane) lengths_[lane] = data_.length(indices[lane]);
    Block<double>& block = job_.sweep.block = make_block<double>(nullptr, lengths_);
    const std::size_t dimensions = data_.dimensions();
    double* const values = values_.reserve(block.longest * dimensions * lanes);
    // Idle lanes repeat the last series, and a short series its last value.
    std::span<const double> sources[most_lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane)
        sources[lane] = data_[indices[std::min(lane, indices.size() - 1)]].values;
    double* next = values;
    for (std::size_t at = 0; at < block.shortest * dimensions; ++at) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < most_lanes; ++lane) {
            if (lane < lanes) *next++ = sources[lane][at];
        }
    }
    for (std::size_t at = block.shortest * dimensions; at < block.longest * dimensions; ++at) {
        for (std::size_t lane = 0; lane < lanes; ++lane)
            *next++ = sources[lane][std::min(at, sources[lane].size() - 1)];
    }
    block.values = values;
    job_.sweep.row = row_.reserve((block.longest + 1) * lanes);
}

void Aligner::lay_out(std::size_t m) {
    laid_out_rows_ = m;
    laid_out_lengths_ = lengths_;
    const std::size_t lanes = routines_.lanes;
    const std::size_t rows = job_.sweep.rows;
    passes_.assign(rows / pass_rows, {.begin = SIZE_MAX, .end = 0, .open_begin = 0, .open_end = SIZE_MAX});
    double* const fences = fences_.reserve(2 * rows * lanes);
    // Without a window nothing is fenced, so the longest series speaks for all. Idle lanes repeat the last.
    const bool is_free = window_ == Window();
    for (std::size_t lane = 0; lane < (is_free ? 1 : lanes); ++lane) {
        const std::size_t n = is_free ? job_.sweep.block.longest : lengths_[std::min(lane, lengths_.size() - 1)];
        const Band band = band_of(window_, m, n);
        for (std::size_t i = 0; i < rows; ++i) {
            const std::size_t begin = band.begin(std::min(i, m - 1));
            const std::size_t end = band.end(std::min(i, m - 1));
            fences[2 * i * lanes + lane] = static_cast<double>(begin);
            fences[(2 * i + 1) * lanes + lane] = static_cast<double>(end);
            // Nothing that lies past the end of a series leads back into it.
            Pass& pass = passes_[i / pass_rows];
            pass = {std::min(pass.begin, begin), std::max(pass.end, end), std::max(pass.open_begin, begin),
                    end == n ? pass.open_end : std::min(pass.open_end, end)};
        }
    }

    row_places_.resize(rows);
    std::size_t cells = 0;
    for (std::size_t i = 0; const Pass& pass : passes_) {
        for (std::size_t r = 0; r < pass_rows; ++r) row_places_[i++] = cells + r - pass.begin * pass_rows;
        cells += (pass.end - pass.begin) * pass_rows;
    }
    job_.passes = passes_.data();
    job_.fences = fences;
    job_.choices = choices_.reserve(cells);
}

/// Each step waits for the one before, so the lanes take turns, with no branch, and the core works on all at once. A
/// lane that has reached the first cell stays there.
template <std::size_t Lanes>
void Aligner::walk_back(std::size_t m, std::span<const std::size_t> indices, const Visitor& visit) {
    Link at[Lanes];
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < Lanes; ++lane)
        at[lane] = lane < indices.size() ? Link::of(m - 1, lengths_[lane] - 1) : Link{0};
    const Choice* const choices = job_.choices;
    const std::size_t* const row_places = row_places_.data();
    Link* links = links_.reserve((m + job_.sweep.block.longest) * Lanes);
    for (std::uint64_t any_left = 1; std::exchange(any_left, 0) != 0; links += Lanes) {
#pragma GCC unroll 8
        for (std::size_t lane = 0; lane < Lanes; ++lane) {
            // By the bits of up and left.
            static constexpr std::uint64_t steps[] = {Link::one_row + 1, Link::one_row, 1, 1};
            const Link link = links[lane] = at[lane];
            const Choice choice = choices[row_places[link.i()] + link.j() * pass_rows];
            at[lane].word -= std::min(link.word, steps[(choice.up >> lane & 1) + 2 * (choice.left >> lane & 1)]);
            any_left |= link.word;
        }
    }
    for (std::size_t lane = 0; lane < indices.size(); ++lane) visit(indices[lane], {links_.data() + lane, Lanes});
}

}  // namespace sketchwarp::clustering
