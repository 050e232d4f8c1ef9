#include "kernels/filters/chunk.hpp"

#include "core/fresh_pages.hpp"

namespace sketchwarp {

Chunk::Chunk(const References& series, std::size_t first, std::size_t last, const Codebook& codebook)
    : first_(first), indices_(sorted_by_length(series, first, last)), lengths_(size()), starts_(size()) {
    std::ranges::transform(indices_, lengths_.begin(), [&](std::size_t index) { return series.length(index); });
    if (series.bytes() != nullptr)
        encode(*series.bytes(), codebook);
    else
        encode(*series.dataset(), codebook);
}

std::uint16_t* Chunk::make_room(std::size_t values, std::size_t dimensions) {
    const std::size_t spare = lengths_.back() * dimensions + 8;
    std::fill_n(codes_.reserve(values + spare) + values, spare, 0);
    return codes_.data();
}

void Chunk::encode(const ByteSeries& series, const Codebook& codebook) {
    std::size_t begin = series.starts[first_];
    std::size_t end = 0;
    for (std::size_t index = first_; index < first_ + size(); ++index) {
        begin = std::min<std::size_t>(begin, series.starts[index]);
        end = std::max(end, std::size_t{series.starts[index]} + series.lengths[index]);
    }
    const std::size_t dimensions = series.dimensions;
    std::ranges::transform(indices_, starts_.begin(),
                           [&](std::size_t index) { return (series.starts[index] - begin) * dimensions; });
    const std::span bytes = series.bytes.subspan(begin * dimensions, (end - begin) * dimensions);
    codebook.encode(bytes, make_room(bytes.size(), dimensions));
}

void Chunk::encode(const Dataset& series, const Codebook& codebook) {
    const auto values_of = [&](std::size_t from, std::size_t count) {
        const std::size_t last = first_ + from + count - 1;
        return std::span(series[first_ + from].point(0), series[last].point(series.length(last)));
    };
    const std::span all = values_of(0, size());
    std::ranges::transform(indices_, starts_.begin(),
                           [&](std::size_t index) { return series[index].point(0) - all.data(); });
    std::uint16_t* const codes = make_room(all.size(), series.dimensions());
    expect_writes(codes, all.size() * sizeof(*codes));
    const auto encode_exactly = [&](std::size_t from, std::size_t count) {
        const std::span values = values_of(from, count);
        return codebook.encode(values, codes + (values.data() - all.data()));
    };
    if (!codebook.holds_integers()) {
        encode_exactly(0, size());
        return is_inexact_.assign(size(), true);
    }
    // Short series are encoded several at a time, and again singly only if that shows one of them to be inexact.
    constexpr std::size_t group = 32;
    for (std::size_t from = 0; from < size(); from += group) {
        const std::size_t count = std::min(group, size() - from);
        if (encode_exactly(from, count)) continue;
        is_inexact_.resize(size());
        for (std::size_t i = from; i < from + count; ++i) is_inexact_[i] = !encode_exactly(i, 1);
    }
}

}  // namespace sketchwarp
