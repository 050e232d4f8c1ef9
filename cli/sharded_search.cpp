#include "cli/sharded_search.hpp"

#include <algorithm>

#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "search/arguments.hpp"

namespace sketchwarp::cli {
namespace {

/// A share may hold fewer than k references, or none. Distances stay undivided until all shares are merged.
Findings search_own_share(Shard shard, const Operands& operands, std::size_t k) {
    const Dataset& references = operands.references;
    if (references.empty()) return {};
    const Index index(references, operands.options);
    ProgressLine progress("searching");
    Findings found{
        index.search_sums(operands.queries, std::min(k, references.size()), progress), {}, references.size()};

    Classes classes = find_classes(references.labels());
    found.classes.names = std::move(classes.names);
    for (Neighbour& neighbour : found.result.neighbours) {
        found.classes.of.push_back(classes.of[neighbour.index]);
        neighbour.index = neighbour.index * shard.count + shard.index;
    }
    return found;
}

Findings merged(const Findings& a, const Findings& b, std::size_t queries, std::size_t k) {
    std::vector<std::string> names = a.classes.names;
    names.insert(names.end(), b.classes.names.begin(), b.classes.names.end());
    const Classes classes = find_classes(names);

    Findings both{{std::min(k, a.result.k + b.result.k), {}, {}}, {classes.names, {}}, a.references + b.references};
    for (std::size_t q = 0; q < queries; ++q) {
        for (std::size_t i = 0, j = 0; i + j < both.result.k;) {
            const bool from_a = j == b.result.k || (i < a.result.k && a.result.of(q)[i] < b.result.of(q)[j]);
            const Findings& source = from_a ? a : b;
            const std::size_t place = q * source.result.k + (from_a ? i++ : j++);
            both.result.neighbours.push_back(source.result.neighbours[place]);
            both.classes.of.push_back(classes.of[source.classes.of[place] + (from_a ? 0 : a.classes.names.size())]);
        }
    }
    return both;
}

void send(const Cluster& cluster, const Findings& found) {
    const auto send_all = [&](const auto& values) { cluster.send_to_first(std::as_bytes(std::span(values))); };
    send_all(std::vector{found.references, found.result.k, found.classes.names.size()});
    send_all(found.result.neighbours);
    send_all(found.classes.of);
    for (const std::string& name : found.classes.names) send_all(name);
}

Findings receive(const Cluster& cluster, std::size_t rank) {
    const auto receive_all = [&](auto& values) {
        const std::vector<std::byte> message = cluster.receive_from(rank);
        values.resize(message.size() / sizeof(values[0]));
        std::ranges::copy(message, std::as_writable_bytes(std::span(values)).begin());
    };
    std::vector<std::size_t> counts;
    receive_all(counts);
    Findings found{{counts.at(1), {}, {}}, {std::vector<std::string>(counts.at(2)), {}}, counts.at(0)};
    receive_all(found.result.neighbours);
    receive_all(found.classes.of);
    for (std::string& name : found.classes.names) receive_all(name);
    return found;
}

}  // namespace

SearchResult Findings::voters() const {
    SearchResult renumbered = result;
    for (std::size_t place = 0; Neighbour & neighbour : renumbered.neighbours) neighbour.index = place++;
    return renumbered;
}

std::optional<Findings> search_shards(const Cluster& cluster, const Operands& operands, std::size_t k) {
    const Shard shard = cluster.shard();
    if (shard.count == 1) require_valid_k(k, operands.references.size());
    Findings found = search_own_share(shard, operands, k);
    if (shard.index > 0) {
        send(cluster, found);
        return std::nullopt;
    }
    for (std::size_t rank = 1; rank < shard.count; ++rank) {
        const Findings other = receive(cluster, rank);
        if (other.result.neighbours.size() != other.result.k * operands.queries.size()) {
            fail("rank {} read other queries than rank 0", rank);
        }
        found = merged(found, other, operands.queries.size(), k);
    }
    require_valid_k(k, found.references);
    sums_to_distances(found.result, *operands.options.cost, operands.queries.dimensions());
    return found;
}

void require_drawable(const Cluster& cluster, const Pictures& pictures) {
    if (pictures.wanted() && cluster.shard().count > 1)
        fail<UsageError>("--pictures needs all the references in one process");
}

}  // namespace sketchwarp::cli
