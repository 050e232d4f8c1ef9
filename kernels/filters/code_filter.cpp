#include "kernels/filters/code_filter.hpp"

namespace sketchwarp {

CodeFilter::CodeFilter(const Codebook& codebook, const KernelOptions& options, std::size_t dimensions)
    : routines_(*routines_for<FilterRoutines>(options.isa)),
      codebook_(codebook),
      cost_(options.cost),
      sweeper_(routines_.sweep_codes, options, dimensions) {}

void CodeFilter::set_query(Series query) {
    query_ = query;
    for (auto* values : {&offsets_, &codes_}) values->resize(query.values.size());
    words_.resize(query.values.size());
    has_offsets_ = cost_ == Cost::mean_abs && codebook_.encode_offsets(query, offsets_.data());
    codebook_.encode_query(query, codes_.data());
    words_are_exact_ = false;
    sweeper_.set_query(words_.data(), query.length());
}

LaneScale CodeFilter::scale_of(Gain gain, double terms) const {
    const double factor = gain.factor;
    return {cost_, query_.dimensions, codebook_.scale() * factor / (1U << gain.shift), factor, terms};
}

std::optional<Gain> CodeFilter::choose_gain(double cutoff, double terms) const {
    // How many times over the cutoff would fit a lane.
    const auto room = [&](Gain gain) { return (unreachable<Code> - 1) / scale_of(gain, terms).greatest_value(cutoff); };
    if (cost_ == Cost::squared && room({}) >= 1) {
        // A difference that wrapped around is as good as random, and its square costs some thousands of units. The
        // cutoff's share for each term must stay far below that, or distant references would pass the filter.
        constexpr double units_per_term = 128;
        const double growth = room({}) * std::min(units_per_term * terms / unreachable<Code>, 1.0);
        return Gain{0, static_cast<Code>(std::clamp(std::sqrt(growth), 1.0, 255.0))};
    }
    for (unsigned shift = 1; shift < 16; ++shift) {
        if (room({shift, 1}) >= 1) return Gain{shift, 1};
    }
    return std::nullopt;
}

void CodeFilter::scale_query(Gain gain, bool exact) {
    if (!exact) {
        std::ranges::transform(codes_, words_.begin(),
                               [gain](Code code) { return to_word<Code>((code >> gain.shift) * gain.factor); });
    } else if (!words_are_exact_) {
        std::ranges::transform(offsets_, words_.begin(), to_word<Code>);
    }
    words_are_exact_ = exact;
}

void CodeFilter::filter(const Chunk& chunk, std::span<const Candidate> batch, double cutoff,
                        std::vector<Candidate>& survivors, Work& work) {
    // An idle lane repeats a busy one, and so keeps no other column alive.
    std::array<const Code*, max_vector_bytes / sizeof(Code)> sources{};
    std::array<std::uint32_t, sources.size()> lengths{};
    sources.fill(chunk.codes(batch[0].position));
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
        sources[lane] = chunk.codes(batch[lane].position);
        lengths[lane] = chunk.lengths()[batch[lane].position];
    }
    Block<Code> block = make_block<Code>(nullptr, std::span(lengths).first(batch.size()));

    const bool exact = is_exact(cutoff);
    const auto terms = static_cast<double>(query_.values.size() + block.longest * query_.dimensions);
    const std::optional<Gain> gain = exact ? Gain{codebook_.integer_shift(), 1} : choose_gain(cutoff, terms);
    if (!gain) return survivors.assign(batch.begin(), batch.end());
    scale_query(*gain, exact);

    const std::size_t vectors = block.longest * query_.dimensions;
    routines_.gather(sources.data(), vectors, *gain, block_.reserve((vectors + 7) * lanes()));
    block.values = block_.data();

    const LaneScale scale = scale_of(*gain, terms);
    const Code threshold = exact ? static_cast<Code>(cutoff) : scale.threshold<Code>(cutoff);
    survivors.clear();
    for (const auto [lane, value] : sweeper_.sweep(block, threshold, pruning_for(block), work)) {
        survivors.push_back(
            {exact ? value : std::max(scale.least_distance(value), batch[lane].bound), batch[lane].position});
    }
    (exact ? work.abandoned : work.dropped_by_filter) += batch.size() - survivors.size();
}

}  // namespace sketchwarp
