// How a DTW kernel plugs in: a constant descriptor, and an index that answers queries.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/options.hpp"

namespace sketchwarp {

/// What a search did. Each candidate, a pair of a query and a reference, ends in exactly one of the five stages.
struct Work {
    std::uint64_t candidates = 0;
    std::uint64_t dropped_by_kim = 0;     ///< By the bound from the first and last points.
    std::uint64_t dropped_by_keogh = 0;   ///< By a bound from an envelope.
    std::uint64_t dropped_by_filter = 0;  ///< By a coarse or narrow DTW, or by a plug-in's lower bound.
    std::uint64_t abandoned = 0;          ///< Given up within the exact DTW.
    std::uint64_t completed = 0;          ///< Their exact distance was computed.

    /// Cells really computed, a filter's and those of idle lanes included.
    std::uint64_t cells = 0;
    /// Comparisons in the queue.
    std::uint64_t queue_operations = 0;
    /// The most working memory that one thread held, beside the data and the index.
    std::uint64_t bytes = 0;

    /// Adds the counts and keeps the larger `bytes`.
    Work& operator+=(const Work& other);
};

/// Options with their defaults filled in.
struct KernelOptions {
    Cost cost = Cost::squared;
    Window window{};
    Isa isa = Isa::scalar;
    ElasticMeasure measure{};
    Steps steps = Steps::symmetric1;
    bool normalised = false;
    bool independent = false;
    std::vector<double> weights{};
    std::size_t expected_k = 1;

    Distance distance() const { return {measure, cost, window, steps, normalised, independent, weights}; }
};

/// One of `count` shares into which an index divides its references, as it sees fit.
struct Share {
    std::size_t index = 0;
    std::size_t count = 1;
};

/// References made ready for one kernel. It is immutable, so threads share it. Its distances are sums of point costs:
/// for mean-abs, not yet divided by the number of dimensions.
class KernelIndex {
public:
    virtual ~KernelIndex() = default;

    /// For each query, offers its queue every reference of the share that could enter it.
    virtual void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                        Work& work) const = 0;

    /// Writes the distance from query q to reference r at `distances[q * N + r]`. By default, a search with k = N.
    virtual void all_distances(std::span<const Series> queries, std::span<double> distances, Work& work) const;

    /// How many queries one call of `search` is best given.
    virtual std::size_t best_tile() const { return usual_tile; }
    static constexpr std::size_t usual_tile = 32;

    /// The memory that the index holds now, beside the references.
    virtual std::size_t bytes() const = 0;
};

/// A cost in theory for one pair, of lengths m (the query) and n (the reference).
struct Complexity {
    /// Such as "O(mn)".
    std::string_view text;
    /// Proportional to the cost; the harness takes exponents from its slope.
    double (*growth)(double m, double n);
    /// Whether the kernel may do less, by pruning.
    bool upper_bound = false;
};

using PrepareClosure = std::function<std::unique_ptr<KernelIndex>(const Dataset&, const KernelOptions&)>;

struct Kernel {
    std::string_view name;
    std::string_view summary;
    Complexity time;
    Complexity space;
    /// Whether `KernelOptions::isa` matters to it.
    bool vectorised = false;
    /// The references are not empty, and outlive the index.
    std::unique_ptr<KernelIndex> (*prepare)(const Dataset& references, const KernelOptions& options) = nullptr;
    /// Whether it computes every measure, the steps `symmetric2`, and normalised distances. Otherwise it is for plain
    /// DTW. Weights, independent channels and lead points are dealt with before any kernel.
    bool any_measure = false;
    /// Whether it also takes Itakura's parallelogram, and the patterns with longer steps.
    bool any_region = false;
    bool any_steps = false;
    /// Whether its distances only estimate the true ones.
    bool approximate = false;
    /// In place of `prepare`, for a kernel that is made at run time and so has state.
    const PrepareClosure* closure = nullptr;

    /// Calls whichever of the two it has.
    std::unique_ptr<KernelIndex> index(const Dataset& references, const KernelOptions& options) const {
        return closure != nullptr ? (*closure)(references, options) : prepare(references, options);
    }
};

/// Every kernel, the oracle `naive` first and `auto` last.
std::span<const Kernel* const> kernels();

/// Throws UsageError for an unknown name.
const Kernel& find_kernel(std::string_view name);

}  // namespace sketchwarp
