// Three models of an object, with their distances: a set of descriptors, a bag of words and a labelled graph.
// A Series stands for a set here, so its order means nothing and it may be empty. Distances between points are
// Euclidean. Every function throws Error for a value that is not finite, or for inputs of unequal dimensions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sketchwarp/dataset.hpp"
#include "sketchwarp/localisation.hpp"
#include "sketchwarp/value.hpp"

namespace sketchwarp {

/// So many descriptors of a sketch, at even steps along its ink: x and y within a unit square, then, unless the weight
/// is 0, the cosine and sine of twice the ink's angle times that weight. The order and direction of strokes hardly
/// matter to them. Throws Error unless the data set has x and y.
Dataset describe_sketches(const Dataset& sketches, std::size_t count, double orientation_weight);

/// For `hausdorff`, `assd` and the other distances between sets. O(|a| |b|) time.
NearestDistances nearest_distances(Series a, Series b);

struct PointSetPair {
    Series a;
    Series b;
};

/// The share of a's points that are mutual nearest neighbours with a point of b, and nearer to it than `margin` times
/// the distance to b's second nearest.
Value matched_share(Series a, Series b, double margin = 0.8);

/// Words learnt from descriptors by k-means. The same seed gives the same words.
class Vocabulary {
public:
    /// Throws UsageError unless there are from 1 word to as many as descriptors.
    Vocabulary(Series descriptors, std::size_t words, std::uint64_t seed = 0);

    Series words() const { return {centres_, dimensions_}; }

    /// The nearest word to each descriptor; the lowest on a tie.
    std::vector<std::size_t> assign(Series descriptors) const;

    /// The share of the descriptors, at least one, that goes to each word.
    std::vector<double> bag(Series descriptors) const;

private:
    std::size_t dimensions_;
    std::vector<double> centres_;
};

/// Two histograms with the same bins, none negative.
struct HistogramPair {
    std::span<const double> a;
    std::span<const double> b;
};

double histogram_l1(const HistogramPair& histograms);
double histogram_l2(const HistogramPair& histograms);
/// Σ (a - b)² / (a + b), with no factor of a half.
double histogram_chi_squared(const HistogramPair& histograms);
/// 1 - Σ min(a, b), for histograms that sum to 1.
double histogram_intersection(const HistogramPair& histograms);

/// Undirected, with a vector on each node and a number on each edge. Loops are allowed; parallel edges are not.
class Graph {
public:
    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        double label = 0;
    };

    /// Its matrix of edges takes memory in the square of the nodes.
    static constexpr std::size_t max_nodes = 2000;

    /// Throws Error above `max_nodes`, and for an edge that is given twice or names no node.
    Graph(Series nodes, std::span<const Edge> edges);

    Series nodes() const { return {nodes_, dimensions_}; }
    std::size_t size() const { return size_; }
    /// The label, if there is such an edge.
    std::optional<double> edge(std::size_t from, std::size_t to) const { return edges_[from * size_ + to]; }

    /// Row after row: a node's label on the diagonal, and elsewhere an edge's label or 0. It is only an export, as it
    /// shows neither loops nor edges labelled 0.
    std::vector<std::vector<double>> adjacency_matrix() const;

private:
    std::size_t dimensions_;
    std::size_t size_ = 0;
    std::vector<double> nodes_;
    std::vector<std::optional<double>> edges_;
};

/// Edges, labelled by their length, between points at most `radius` apart.
std::vector<Graph::Edge> link_within(Series points, double radius);

/// The same, from each point to its k nearest.
std::vector<Graph::Edge> link_nearest(Series points, std::size_t k);

/// All are finite and at least 0.
struct EditCosts {
    /// Of an insertion or a deletion. Deleting a node also pays for its edges.
    double node = 1;
    double edge = 1;
    /// A substitution costs this times the distance between the labels; if unset, 1 for labels that differ.
    std::optional<double> per_node_distance{};
    std::optional<double> per_edge_distance{};
};

struct EditDistance {
    double cost = 0;
    /// If not, the cost is that of some edit path: an upper bound.
    bool exact = false;
};

struct GraphPair {
    const Graph& a;
    const Graph& b;
    EditCosts costs{};
    /// How long to search, as the exact problem is NP-hard.
    std::size_t steps = 1'000'000;
};

/// Starts from the edit path of a Hungarian assignment of nodes, in O((|a| + |b|)³) time, and improves on it by branch
/// and bound until the steps run out.
EditDistance edit_distance(const GraphPair& graphs);

}  // namespace sketchwarp
