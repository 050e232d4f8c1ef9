#include "elastic/engines/strips.hpp"

#include "elastic/path_sum.hpp"

namespace sketchwarp {

StripJob Strips::lay_out_columns(const Pair& pair) {
    const std::size_t height = routines_.strip_height;
    const std::size_t n = pair.band.n;
    const std::size_t dimensions = pair.b.dimensions;
    const std::size_t lanes = height / strip_vectors;
    const std::size_t plane = n / strip_vectors + 2 * lanes + 1;

    const std::size_t size = plane * strip_vectors * dimensions;
    std::fill_n(columns_.reserve(size), size, infinity);
    double* const columns = columns_.data() + plane - lanes - 1;
    for (std::size_t d = 0; d < dimensions; ++d) {
        double* const planes = columns + d * strip_vectors * plane;
        for (std::size_t j = 0; j < n; ++j) planes[column_place(j, plane)] = pair.b.point(j)[d];
    }

    double* const row = row_.reserve(n + 2 * height) + height;
    std::fill_n(row_.data(), n + 2 * height, infinity);
    row[-1] = 0;
    return {.recurrence = recurrence_,
            .rows = rows_.reserve(height * dimensions),
            .columns = columns,
            .plane = static_cast<std::ptrdiff_t>(plane),
            .cutoff = pair.cutoff,
            .row = row};
}

void Strips::lay_out_rows(Series a, std::size_t first, StripJob& strip) {
    const std::size_t height = routines_.strip_height;
    for (std::size_t d = 0; d < a.dimensions; ++d) {
        for (std::size_t r = 0; r < height; ++r) {
            rows_.data()[d * height + strip_place(r, height / strip_vectors)] =
                a.point(first + std::min(r, strip.row_count - 1))[d];
        }
    }
}

std::span<const double> Strips::last_row(const Pair& pair, Work& work, const Progress& progress) {
    const Band& band = pair.band;
    StripJob strip = lay_out_columns(pair);
    double* const row = strip.row;
    for (std::size_t i = 0; i < band.m; i += routines_.strip_height) {
        strip.row_count = std::min(routines_.strip_height, band.m - i);
        lay_out_rows(pair.a, i, strip);
        // Where the matrix ends before the band, the padding of the columns keeps paths in, at less cost.
        const auto out_of_reach = static_cast<std::ptrdiff_t>(2 * (band.m + band.n));
        strip.band_first = band.below + 1 >= band.m ? -out_of_reach : static_cast<std::ptrdiff_t>(i - band.below);
        strip.band_last = band.above + 1 >= band.n ? out_of_reach : static_cast<std::ptrdiff_t>(i + band.above);
        strip.begin = std::max(strip.begin, strip.band_first);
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
    // The shorter series goes across the lanes: fewer, longer strips spend less on their slanted ends.
    Pair wide = pair.band.m < pair.band.n ? pair : pair.transposed();
    // Any path's cost is a cutoff. It repays its own sum only where there are many strips to shorten.
    if (wide.band.m > 4 * routines_.strip_height && wide.cutoff == infinity)
        wide.cutoff = straight_path_sum(pair.a, pair.b, recurrence_);
    const double distance = last_row(wide, work, progress).back();
    ++(distance <= pair.cutoff ? work.completed : work.abandoned);
    note_bytes(work, bytes());
    return distance;
}

}  // namespace sketchwarp
