#include "store/chunk.hpp"

#include "io/series/collector.hpp"
#include "kernels/byte_series.hpp"
#include "kernels/composed.hpp"
#include "kernels/registry.hpp"

namespace sketchwarp::store {

static_assert(fill_a_batch(best_chunk_size, 0) && !fill_a_batch(best_chunk_size - 1, 0),
              "A batch becomes a segment, and a segment a chunk.");

std::vector<Slices> plan_chunks(const saved::Snapshot& index, Shard shard) {
    constexpr std::size_t most_joined_bytes = 4 << 20;
    const std::size_t first = index.stored() * shard.index / shard.count;
    const std::size_t end = index.stored() * (shard.index + 1) / shard.count;
    std::vector<Slices> chunks;
    std::size_t series = 0;
    std::size_t bytes = 0;
    for (std::size_t segment = 0, before = 0; before < end; ++segment) {
        const saved::SegmentEntry& entry = index.state().segments[segment];
        const Slice slice{segment, std::max(first, before) - before, std::min(end - before, entry.count)};
        before += entry.count;
        if (slice.first >= slice.end) continue;
        series += slice.end - slice.first;
        bytes += entry.extent.size;
        if (chunks.empty() || series > best_chunk_size || bytes > most_joined_bytes) {
            chunks.emplace_back();
            series = slice.end - slice.first;
            bytes = entry.extent.size;
        }
        chunks.back().push_back(slice);
    }
    return chunks;
}

std::size_t bytes_of(const saved::Snapshot& index, const Slices& chunk) {
    std::size_t bytes = 0;
    for (const Slice& slice : chunk) bytes += index.state().segments[slice.segment].extent.size;
    return bytes;
}

PreparedChunk::PreparedChunk(const Preparation& preparation, const Slices& chunk)
    : dimensions_(preparation.model.dimensions()),
      series_(preparation.are_stored ? preparation.model : preparation.index.outline().dataset) {
    const saved::Snapshot& index = preparation.index;
    std::vector<std::pair<saved::Segment, std::vector<std::uint32_t>>> live;
    for (const Slice& slice : chunk) {
        const saved::Segment segment = index.segment(slice.segment);
        live.emplace_back(segment, index.live(segment, slice.first, slice.end));
    }
    if (preparation.are_stored && &preparation.kernel == &auto_kernel()) {
        std::vector<std::vector<std::uint32_t>> wider;
        wider.reserve(live.size());
        for (const auto& [segment, positions] : live) wider.push_back(take_bytes(segment, positions, live.size() == 1));
        const std::span bytes(reinterpret_cast<const std::uint8_t*>(bytes_.data()), bytes_.size());
        if (!starts_.empty())
            in_bytes_.index = prepare_bytes({bytes, starts_, lengths_, dimensions_, origin_}, preparation.options);
        if (!in_bytes_.index) in_bytes_.numbers.clear();
        for (std::size_t i = 0; in_bytes_.index && i < live.size(); ++i) live[i].second = std::move(wider[i]);
    }
    for (const auto& [segment, positions] : live) decode(preparation, segment, positions);
    if (series_.empty()) return;
    if (!preparation.are_stored && !preparation.features.is_raw()) series_ = preparation.features.apply(series_);
    decoded_.index = prepare_index(preparation.kernel, series_, preparation.options);
}

std::vector<std::uint32_t> PreparedChunk::take_bytes(const saved::Segment& segment,
                                                     std::span<const std::uint32_t> positions, bool is_alone) {
    const saved::StoredPoints stored = segment.features();
    if (bytes_.empty()) origin_ = stored.origin();
    if (stored.origin() != origin_) return {positions.begin(), positions.end()};
    const std::size_t offset = bytes_.size() / dimensions_;
    bytes_ = is_alone ? stored.bytes() : joined_bytes_ += stored.bytes();

    std::vector<std::uint32_t> wider;
    std::size_t count = starts_.size();
    const auto resize = [&](std::size_t size) {
        starts_.resize(size);
        lengths_.resize(size);
        in_bytes_.numbers.resize(size);
    };
    resize(count + positions.size());
    for (const std::uint32_t position : positions) {
        const saved::Run run = stored.run(position);
        if (run.type != saved::ValueType::byte) {
            wider.push_back(position);
            continue;
        }
        starts_[count] = offset + run.start;
        lengths_[count] = run.length;
        in_bytes_.numbers[count++] = segment.number(position);
    }
    resize(count);
    return wider;
}

void PreparedChunk::decode(const Preparation& preparation, const saved::Segment& segment,
                           std::span<const std::uint32_t> positions) {
    for (const std::uint32_t position : positions) decoded_.numbers.push_back(segment.number(position));
    if (!preparation.are_stored) return preparation.index.append(segment, positions, series_);
    std::vector<double> values;
    for (const std::uint32_t position : positions) {
        segment.features().decode(position, values);
        series_.add(values);
    }
}

std::size_t PreparedChunk::decoded_bytes() const {
    if (decoded_.numbers.size() <= in_bytes_.numbers.size()) return 0;
    constexpr std::size_t bytes_beside_values = 64;
    return series_.values().size_bytes() + bytes_beside_values * size() + decoded_.index->bytes();
}

std::vector<std::vector<Neighbour>> PreparedChunk::search(std::span<const Series> queries,
                                                          std::span<const double> ceilings, std::size_t k, Share share,
                                                          Work& work) const {
    std::vector<std::vector<Neighbour>> found(queries.size());
    for (const Part* part : {&in_bytes_, &decoded_}) {
        const std::size_t count = part->numbers.size();
        if (share.index >= count) continue;
        std::vector<NeighbourQueue> queues;
        for (std::size_t q = 0; q < queries.size(); ++q)
            queues.emplace_back(std::min(k, count), found[q].size() == k ? found[q].back().distance : ceilings[q]);
        const std::size_t tiles = (queries.size() - 1) / part->index->best_tile() + 1;
        for (std::size_t tile = 0; tile < tiles; ++tile) {
            const std::size_t first = queries.size() * tile / tiles;
            const std::size_t size = queries.size() * (tile + 1) / tiles - first;
            part->index->search(queries.subspan(first, size), std::span(queues).subspan(first, size),
                                {share.index, std::min(share.count, count)}, work);
        }
        for (std::size_t q = 0; q < queries.size(); ++q) {
            work.queue_operations += queues[q].comparisons();
            for (const auto [distance, position] : std::move(queues[q]).sorted())
                found[q].push_back({distance, part->numbers[position]});
        }
    }
    return found;
}

}  // namespace sketchwarp::store
