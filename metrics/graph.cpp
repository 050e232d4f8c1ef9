#include <algorithm>
#include <set>

#include "metrics/assignment.hpp"
#include "metrics/points.hpp"
#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/recognition.hpp"

namespace sketchwarp {
namespace {

/// An edit path is the image of each node of `a`: a node of `b`, or `deleted_`. What remains of `b` is inserted.
class EditSearch {
public:
    EditSearch(const Graph& a, const Graph& b, const EditCosts& costs)
        : a_(a), b_(b), costs_(costs), deleted_(b.size()), image_(a.size()), used_(b.size() + 1) {}

    EditDistance run(std::size_t steps) {
        steps_left_ = steps;
        best_ = cost_of_assignment();
        const bool finished = extend(0, 0, b_.size());
        return {best_, finished};
    }

private:
    static double substitution(double distance, std::optional<double> per_distance) {
        return per_distance ? *per_distance * distance : static_cast<double>(distance > 0);
    }

    double node_cost(std::size_t node, std::size_t image) const {
        if (image == deleted_) return costs_.node;
        return substitution(distance_between(a_.nodes(), node, b_.nodes(), image), costs_.per_node_distance);
    }

    double edge_cost(std::optional<double> from, std::optional<double> to) const {
        if (!from || !to) return from || to ? costs_.edge : 0;
        return std::min(2 * costs_.edge, substitution(std::abs(*from - *to), costs_.per_edge_distance));
    }

    /// Of the node, and of its edges to itself and to the nodes before it.
    double step_cost(std::size_t node) const {
        const std::size_t image = image_[node];
        double cost = node_cost(node, image);
        for (std::size_t other = 0; other <= node; ++other) {
            const bool both_kept = image != deleted_ && image_[other] != deleted_;
            cost += edge_cost(a_.edge(node, other), both_kept ? b_.edge(image, image_[other]) : std::nullopt);
        }
        return cost;
    }

    double insertion_cost() const {
        double cost = 0;
        for (std::size_t node = 0; node < b_.size(); ++node) {
            if (used_[node]) continue;
            cost += costs_.node;
            for (std::size_t other = 0; other < b_.size(); ++other) {
                if (b_.edge(node, other) && (used_[other] || other <= node)) cost += costs_.edge;
            }
        }
        return cost;
    }

    /// Each end of an edge bears half its cost.
    std::vector<double> edge_shares(const Graph& graph) const {
        std::vector<double> shares(graph.size());
        for (std::size_t node = 0; node < graph.size(); ++node) {
            for (std::size_t other = 0; other < graph.size(); ++other) {
                if (graph.edge(node, other)) shares[node] += costs_.edge / 2;
            }
        }
        return shares;
    }

    /// A substitution is credited with the insertion that it saves, so the matrix needs no rows for insertions.
    double cost_of_assignment() {
        const std::vector<double> shares_a = edge_shares(a_);
        const std::vector<double> shares_b = edge_shares(b_);
        std::vector<double> matrix;
        matrix.reserve(a_.size() * (b_.size() + a_.size()));
        for (std::size_t i = 0; i < a_.size(); ++i) {
            for (std::size_t j = 0; j < b_.size(); ++j) {
                matrix.push_back(node_cost(i, j) + std::abs(shares_a[i] - shares_b[j]) - costs_.node - shares_b[j]);
            }
            matrix.insert(matrix.end(), a_.size(), costs_.node + shares_a[i]);
        }
        image_ = cheapest_assignment(a_.size(), b_.size() + a_.size(), matrix);
        double cost = 0;
        for (std::size_t node = 0; node < a_.size(); ++node) {
            image_[node] = std::min(image_[node], deleted_);
            used_[image_[node]] = true;
            cost += step_cost(node);
        }
        cost += insertion_cost();
        used_.assign(used_.size(), false);
        return cost;
    }

    /// Tries every image for `node` and those after it. False if the steps ran out.
    bool extend(std::size_t node, double cost, std::size_t unused) {
        const std::size_t left = a_.size() - node;
        if (cost + costs_.node * (std::max(left, unused) - std::min(left, unused)) >= best_) return true;
        if (left == 0) {
            best_ = std::min(best_, cost + insertion_cost());
            return true;
        }
        for (std::size_t image = 0; image <= deleted_; ++image) {
            if (used_[image]) continue;
            if (steps_left_-- == 0) return false;
            image_[node] = image;
            used_[image] = image != deleted_;
            if (!extend(node + 1, cost + step_cost(node), image == deleted_ ? unused : unused - 1)) return false;
            used_[image] = false;
        }
        return true;
    }

    const Graph& a_;
    const Graph& b_;
    EditCosts costs_;
    std::size_t deleted_;
    std::vector<std::size_t> image_;
    std::vector<bool> used_;
    std::size_t steps_left_ = 0;
    double best_ = infinity;
};

}  // namespace

Graph::Graph(Series nodes, std::span<const Edge> edges)
    : dimensions_(nodes.dimensions), nodes_(nodes.values.begin(), nodes.values.end()) {
    require_point_set(nodes);
    size_ = nodes.length();
    if (size_ > max_nodes) fail("a graph of {} nodes is over the limit of {}", size_, max_nodes);
    edges_.resize(size_ * size_);
    for (const auto& [from, to, label] : edges) {
        if (std::max(from, to) >= size_) fail("edge ({}, {}) leaves a graph of {} nodes", from, to, size_);
        if (!std::isfinite(label)) fail("the label of edge ({}, {}) is not finite", from, to);
        if (edge(from, to)) fail("edge ({}, {}) is given twice", from, to);
        edges_[from * size_ + to] = edges_[to * size_ + from] = label;
    }
}

std::vector<std::vector<double>> Graph::adjacency_matrix() const {
    std::vector<std::vector<double>> matrix;
    matrix.reserve(edges_.size());
    for (const std::optional<double>& label : edges_) matrix.push_back({label.value_or(0)});
    for (std::size_t i = 0; i < size_; ++i) matrix[i * size_ + i].assign(nodes().point(i), nodes().point(i + 1));
    return matrix;
}

std::vector<Graph::Edge> link_within(Series points, double radius) {
    require_point_set(points);
    std::vector<Graph::Edge> edges;
    for (std::size_t i = 0; i < points.length(); ++i) {
        for (std::size_t j = i + 1; j < points.length(); ++j) {
            const double length = distance_between(points, i, points, j);
            if (length <= radius) edges.push_back({i, j, length});
        }
    }
    return edges;
}

std::vector<Graph::Edge> link_nearest(Series points, std::size_t k) {
    require_point_set(points);
    std::vector<Graph::Edge> edges;
    std::set<std::pair<std::size_t, std::size_t>> linked;
    for (std::size_t i = 0; i < points.length() && k > 0; ++i) {
        NeighbourQueue queue(std::min(k, points.length()));
        for (std::size_t j = 0; j < points.length(); ++j) {
            if (j != i) queue.offer({distance_between(points, i, points, j), j});
        }
        for (const auto& [length, j] : std::move(queue).sorted()) {
            if (linked.insert(std::minmax(i, j)).second) edges.push_back({i, j, length});
        }
    }
    return edges;
}

EditDistance edit_distance(const GraphPair& graphs) {
    const auto& [a, b, costs, steps] = graphs;
    if (a.size() > 0 && b.size() > 0) require_comparable(a.nodes(), b.nodes());
    for (const double cost :
         {costs.node, costs.edge, costs.per_node_distance.value_or(0), costs.per_edge_distance.value_or(0)}) {
        if (!(cost >= 0 && cost < infinity))
            fail<UsageError>("an edit cost must be finite and 0 or more, not {}", cost);
    }
    return EditSearch(a, b, costs).run(steps);
}

}  // namespace sketchwarp
