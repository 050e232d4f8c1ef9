#pragma once

#include <functional>
#include <span>
#include <vector>

#include "cluster/routines.hpp"
#include "elastic/band.hpp"
#include "simd/aligned_buffer.hpp"
#include "sketchwarp/progress.hpp"

namespace sketchwarp::clustering {

/// The widest vector's lanes of doubles, which every narrower one's divide.
inline constexpr std::size_t most_lanes = max_vector_bytes / sizeof(double);

/// Point i of the centre, and point j of a series that is aligned with it. They are one word, so that the links of
/// several paths stay in registers.
struct Link {
    static constexpr std::uint64_t one_row = std::uint64_t{1} << 32;

    std::uint64_t word;

    static Link of(std::size_t i, std::size_t j) { return {i * one_row + j}; }
    std::size_t i() const { return word / one_row; }
    std::size_t j() const { return word % one_row; }
};

/// Links from the last to the first, (0, 0), which lie `stride` apart.
struct Path {
    const Link* last;
    std::size_t stride;

    /// Calls `use(link, before)` for each link. Before the first there is the first again.
    [[gnu::always_inline]] void for_each(const auto& use) const {
        const Link* link = last;
        for (; link->word != 0; link += stride) use(*link, link[stride]);
        use(*link, *link);
    }
};

/// The centre gives the rows. A parallelogram is that of the distance from the series to the centre.
inline Band band_of(const Window& window, std::size_t centre_length, std::size_t series_length) {
    return Band::of(window, series_length, centre_length).transposed();
}

/// Whether a pair's choices would take over 32 MiB. Such a pair is aligned alone, by halving, in linear memory.
bool is_too_long_for_lanes(const Band& band);

/// Finds the paths from many series to one centre, under the squared cost. It holds one thread's scratch memory.
class Aligner {
public:
    /// Takes a series' index and its path.
    using Visitor = std::function<void(std::size_t, Path)>;

    Aligner(const Dataset& data, const Window& window, Isa isa);

    /// Visits the series in the order given, which should keep like lengths together. Each must have a path, of finite
    /// cost. Which of several best paths it gets depends on neither its neighbours nor the instruction set.
    void align(Series centre, std::span<const std::size_t> indices, const Visitor& visit, const Progress& progress);

private:
    void align_alone(Series centre, std::size_t index, const Visitor& visit, const Progress& progress);
    void align_block(std::size_t m, std::span<const std::size_t> indices, const Visitor& visit);
    void load(std::span<const std::size_t> indices);
    void lay_out(std::size_t m);
    template <std::size_t Lanes>
    void walk_back(std::size_t m, std::span<const std::size_t> indices, const Visitor& visit);

    const Dataset& data_;
    Window window_;
    Isa isa_;
    TraceRoutines routines_;
    TraceJob job_;

    std::vector<double> padded_centre_;
    std::vector<std::uint32_t> lengths_;
    AlignedBuffer<double> values_;
    AlignedBuffer<double> row_;
    AlignedBuffer<Choice> choices_;
    AlignedBuffer<Link> links_;

    /// What the rest was laid out for.
    std::size_t laid_out_rows_ = 0;
    std::vector<std::uint32_t> laid_out_lengths_;
    std::vector<Pass> passes_;
    AlignedBuffer<double> fences_;
    /// The choice of cell (i, j) is at `row_places_[i] + j * pass_rows`.
    std::vector<std::size_t> row_places_;
};

}  // namespace sketchwarp::clustering
