#include "kernels/filters/code_filter.hpp"

namespace sketchwarp {

CodeFilter::CodeFilter(const Codebook& codebook, const KernelOptions& options, std::size_t dimensions)
    : routines_(*routines_for<FilterRoutines>(options.isa)),
      codebook_(codebook),
      may_be_exact_(options.cost == Cost::mean_abs && options.distance().is_plain_dtw()),
      readout_(options.distance(), dimensions),
      converter_(Recurrence::of(options.distance(), dimensions), codebook.scale()),
      sweeper_(routines_.sweep_codes, options, dimensions) {}

void CodeFilter::set_query(Series query) {
    query_ = query;
    for (auto* values : {&offsets_, &codes_}) values->resize(query.values.size());
    words_.resize(query.values.size());
    has_offsets_ = may_be_exact_ && codebook_.encode_offsets(query, offsets_.data());
    codebook_.encode(query.values, codes_.data());
    words_are_exact_ = false;
    sweeper_.set_query(words_.data(), query.length());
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
    const std::size_t m = query_.length();
    const std::optional<LaneUnits> units =
        exact ? LaneUnits{{codebook_.integer_shift(), 1}, std::nullopt, static_cast<Code>(cutoff)}
              : converter_.convert(readout_.greatest_raw(cutoff, m, {block.lengths, batch.size()}), m, block.longest,
                                   sweeper_);
    if (!units) return survivors.assign(batch.begin(), batch.end());
    scale_query(units->gain, exact);

    const std::size_t vectors = block.longest * query_.dimensions;
    routines_.gather(sources.data(), vectors, units->gain, block_.reserve((vectors + 7) * lanes()));
    block.values = block_.data();

    survivors.clear();
    for (const auto [lane, value] : sweeper_.sweep(block, units->threshold, pruning_for(block), work)) {
        const double bound = readout_.sum(units->scale ? units->scale->least_distance(value) : value, m, lengths[lane]);
        survivors.push_back({exact ? bound : std::max(bound, batch[lane].bound), batch[lane].position});
    }
    (exact ? work.abandoned : work.dropped_by_filter) += batch.size() - survivors.size();
}

}  // namespace sketchwarp
