// A search visits a saved index a chunk at a time, and prepares each for its kernel as it comes to it.
#pragma once

#include "io/saved/snapshot.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp::store {

/// The positions from `first` up to `end` of one segment.
struct Slice {
    std::size_t segment = 0;
    std::size_t first = 0;
    std::size_t end = 0;
};

/// One slice, or several small ones, such as many small additions leave.
using Slices = std::vector<Slice>;

/// Of a shard, which here is one stretch of the file, so that its rank reads no other.
std::vector<Slices> plan_chunks(const saved::Snapshot& index, Shard shard);

/// The size of its segments in the file.
std::size_t bytes_of(const saved::Snapshot& index, const Slices& chunk);

/// How the chunks of an index are to be prepared.
struct Preparation {
    const saved::Snapshot& index;
    const Features& features;
    /// Whether the file holds those features. If not, they are computed from its points.
    bool are_stored;
    /// An empty data set of their dimensions and kind.
    const Dataset& model;
    const Kernel& kernel;
    KernelOptions options;
};

/// The live series of a chunk, ready to be searched: those held as bytes where they lie, if the kernel can take them
/// so, and the others decoded. Threads may share it.
class PreparedChunk {
public:
    PreparedChunk(const Preparation& preparation, const Slices& chunk);
    PreparedChunk(const PreparedChunk&) = delete;
    PreparedChunk& operator=(const PreparedChunk&) = delete;

    std::size_t size() const { return in_bytes_.numbers.size() + decoded_.numbers.size(); }
    /// The memory that it holds if most of it had to be decoded, which is worth saving. Otherwise 0.
    std::size_t decoded_bytes() const;

    /// For each query, the nearest k of the share that are within its ceiling, by their lasting numbers. There may be
    /// more, and in any order. The queries are in order of length.
    std::vector<std::vector<Neighbour>> search(std::span<const Series> queries, std::span<const double> ceilings,
                                               std::size_t k, Share share, Work& work) const;

private:
    struct Part {
        /// They ascend, so that the kernel breaks ties as the whole search does.
        std::vector<std::uint64_t> numbers;
        std::unique_ptr<KernelIndex> index;
    };

    /// Returns the positions that it did not take.
    std::vector<std::uint32_t> take_bytes(const saved::Segment& segment, std::span<const std::uint32_t> positions,
                                          bool is_alone);
    void decode(const Preparation& preparation, const saved::Segment& segment,
                std::span<const std::uint32_t> positions);

    std::size_t dimensions_;
    std::string_view bytes_;
    std::string joined_bytes_;
    double origin_ = 0;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> lengths_;
    Dataset series_;
    Part in_bytes_;
    Part decoded_;
};

}  // namespace sketchwarp::store
