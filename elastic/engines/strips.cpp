#include "elastic/engines/strips.hpp"

#include "elastic/pair_cells.hpp"
#include "elastic/path_sum.hpp"

namespace sketchwarp {

Strips::Strips(const Recurrence& recurrence, Isa isa)
    : routines_(*routines_for<EngineRoutines>(isa)),
      rule_(recurrence),
      looks_back_(
          with_rule(recurrence, []<class Rule>(Rule) { return HasAside<Rule> || Rule::traits.uses_cost_before; })) {}

StripJob Strips::lay_out_columns(const Pair& pair) {
    const std::size_t height = routines_.strip_height;
    const std::size_t n = pair.band.n;
    const std::size_t dimensions = pair.b.dimensions;
    const std::size_t lanes = height / strip_vectors;
    const std::size_t plane = n / strip_vectors + 2 * lanes + 1;

    const std::size_t size = plane * strip_vectors * dimensions;
    std::fill_n(columns_.reserve(size), size, 0);
    double* const columns = columns_.data() + plane - lanes - 1;
    for (std::size_t d = 0; d < dimensions; ++d) {
        double* const planes = columns + d * strip_vectors * plane;
        for (std::size_t j = 0; j < n; ++j) planes[column_place(j, plane)] = pair.b.point(j)[d];
    }

    double* const row = row_.reserve(n + 2 * height) + height;
    std::fill_n(row_.data(), n + 2 * height, infinity);
    row[-1] = rule_.on<false>(pair.a, pair.b, [](auto cells) { return cells.origin(); });
    double* const steps = rows_.reserve(2 * height * (1 + dimensions));
    return {.recurrence = rule_.recurrence,
            .rows = steps + 2 * height,
            .previous_rows = steps + (2 + dimensions) * height,
            .lead = pair.a.point(0),
            .columns = columns,
            .plane = static_cast<std::ptrdiff_t>(plane),
            .first_steps = steps,
            .last_steps = steps + height,
            .cutoff = pair.cutoff,
            .row = row};
}

void Strips::lay_out_offsets(const Band& band, StripJob& strip) {
    const std::span<const double> table = rule_.offsets.of(std::max(band.m, band.n));
    if (table.empty()) return;
    // Rows off the matrix reach further diagonals, whose values matter to no cell.
    const auto lowest = -static_cast<std::ptrdiff_t>(band.m + 2 * routines_.strip_height);
    const auto highest = static_cast<std::ptrdiff_t>(band.n + routines_.strip_height);
    strip.offset_plane = (highest - lowest) / 8 + 2;
    double* const main_diagonal = diagonals_.reserve(8 * strip.offset_plane) + (highest >> 3);
    for (std::ptrdiff_t diagonal = lowest; diagonal <= highest; ++diagonal)
        main_diagonal[diagonal_place(diagonal, strip.offset_plane)] =
            table[std::min<std::size_t>(std::abs(diagonal), table.size() - 1)];
    strip.by_offset = main_diagonal;
}

void Strips::lay_out_rows(const Pair& pair, StripJob& strip) {
    // Copies, which the stores below cannot change, stay in registers.
    const Band band = pair.band;
    const std::size_t height = routines_.strip_height;
    const std::size_t dimensions = pair.a.dimensions;
    const auto out_of_reach = static_cast<std::ptrdiff_t>(2 * (band.m + band.n + height));
    std::ptrdiff_t inside_from = -out_of_reach;
    std::ptrdiff_t inside_to = out_of_reach;
    const auto row_of = [first = strip.first_row, last = strip.row_count - 1](std::size_t r) {
        return first + std::min(r, last);
    };
    const auto place_of = [rows = rows_.data(), height](std::size_t r) {
        return rows + strip_place(r, height / strip_vectors);
    };
    for (std::size_t r = 0; r < height; ++r) {
        // Where the matrix ends before the region, nothing needs closing.
        const std::size_t begin = band.begin(row_of(r));
        const std::size_t end = band.end(row_of(r));
        const auto first_step = begin == 0 ? -out_of_reach : static_cast<std::ptrdiff_t>(begin + r);
        const auto last_step = end == band.n ? out_of_reach : static_cast<std::ptrdiff_t>(end + r) - 1;
        inside_from = std::max(inside_from, first_step);
        inside_to = std::min(inside_to, last_step);
        place_of(r)[0] = static_cast<double>(first_step);
        place_of(r)[height] = static_cast<double>(last_step);
    }
    strip.all_inside_from = inside_from;
    strip.all_inside_to = inside_to;
    for (std::size_t d = 0; d < dimensions; ++d) {
        const double* const channel = pair.a.values.data() + d;
        for (std::size_t r = 0; r < height; ++r) place_of(r)[(2 + d) * height] = channel[row_of(r) * dimensions];
        for (std::size_t r = 0; looks_back_ && r < height; ++r)
            place_of(r)[(2 + dimensions + d) * height] = row_of(r) > 0 ? channel[(row_of(r) - 1) * dimensions] : 0;
    }
}

std::span<const double> Strips::last_row(const Pair& pair, Work& work, const Progress& progress) {
    const Band& band = pair.band;
    StripJob strip = lay_out_columns(pair);
    lay_out_offsets(band, strip);
    double* const row = strip.row;
    for (std::size_t i = 0; i < band.m; i += routines_.strip_height) {
        strip.row_count = std::min(routines_.strip_height, band.m - i);
        strip.first_row = static_cast<std::ptrdiff_t>(i);
        lay_out_rows(pair, strip);
        strip.begin = std::max(strip.begin, static_cast<std::ptrdiff_t>(band.begin(i)));
        strip.end = static_cast<std::ptrdiff_t>(band.end(i + strip.row_count - 1));

        const std::ptrdiff_t written = routines_.sweep_strip(strip);
        work.cells += (written - strip.begin + strip.row_count - 1) * routines_.strip_height;
        // What the strip did not write is left from the strip above, and must not pass for part of the new row.
        row[strip.begin - 1] = infinity;
        if (written < strip.live_end) std::fill(row + written, row + strip.live_end, infinity);

        strip.live_end = written;
        while (strip.begin < strip.live_end && row[strip.begin] > pair.cutoff) ++strip.begin;
        while (strip.begin < strip.live_end && row[strip.live_end - 1] > pair.cutoff) --strip.live_end;
        if (strip.begin >= strip.live_end) break;
        if (progress) progress(i + strip.row_count, band.m);
    }
    return {row, band.n};
}

double Strips::distance(const Pair& pair, Work& work, const Progress& progress) {
    // The shorter series goes across the lanes: fewer, longer strips spend less on their slanted ends. But a
    // parallelogram's edges are quick to find only along the first series.
    Pair wide = pair.band.m < pair.band.n && pair.band.slope == 0 ? pair : pair.transposed();
    // Any path's cost is a cutoff. It repays its own sum only where there are many strips to shorten.
    const bool can_fall =
        with_rule(rule_.recurrence, []<class Rule>(Rule) { return Rule::traits.total == Total::soft; });
    if (wide.band.m > 4 * routines_.strip_height && wide.cutoff == infinity && wide.band.slope == 0 && !can_fall)
        wide.cutoff = straight_path_sum(pair.a, pair.b, rule_);
    const double distance = last_row(wide, work, progress).back();
    ++(distance <= pair.cutoff ? work.completed : work.abandoned);
    note_bytes(work, bytes());
    return distance;
}

}  // namespace sketchwarp
