#include "search/shards.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "search/arguments.hpp"

namespace sketchwarp {
namespace {

Distance distance_of(const ShardedSearch& job) {
    return Distance::of(job.options, job.references.kind(), job.queries.kind());
}

/// Distances stay undivided until all the shards are merged.
Findings search_own_shard(const ShardedSearch& job, Shard shard, const Progress& progress) {
    const Dataset& references = job.references;
    if (references.empty()) return {};
    const std::size_t k = std::min(job.k, references.size());
    Options options = job.options;
    options.cost = distance_of(job).cost;
    options.expected_k = k;
    Findings found{Index(references, options).search_sums(job.queries, k, progress), {}, references.size()};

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

    Findings both{
        {std::min(k, a.result.k + b.result.k), {}, {}}, {classes.names, {}}, a.references + b.references, a.edition};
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

void send_findings(const Transport& transport, const Findings& found) {
    const auto send_all = [&](const auto& values) { transport.send_to_first(std::as_bytes(std::span(values))); };
    send_all(std::vector{found.references, found.result.k, found.classes.names.size(), found.edition});
    send_all(found.result.neighbours);
    send_all(found.classes.of);
    for (const std::string& name : found.classes.names) send_all(name);
}

Findings receive_findings(const Transport& transport, std::size_t rank) {
    const auto receive_all = [&](auto& values) {
        const std::vector<std::byte> message = transport.receive_from(rank);
        values.resize(message.size() / sizeof(values[0]));
        std::ranges::copy(message, std::as_writable_bytes(std::span(values)).begin());
    };
    std::vector<std::size_t> counts;
    receive_all(counts);
    Findings found{{counts.at(1), {}, {}}, {std::vector<std::string>(counts.at(2)), {}}, counts.at(0), counts.at(3)};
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

std::optional<Findings> search_shards(const ShardedSearch& job, const Transport& transport, const Progress& progress) {
    const Shard shard = transport.shard();
    if (shard.count == 1) require_valid_k(job.k, job.references.size());
    return merge_shards(search_own_shard(job, shard, progress), job, transport);
}

std::optional<Findings> merge_shards(Findings own, const ShardedSearch& job, const Transport& transport) {
    const Shard shard = transport.shard();
    Findings found = std::move(own);
    if (shard.index > 0) {
        send_findings(transport, found);
        return std::nullopt;
    }
    for (std::size_t rank = 1; rank < shard.count; ++rank) {
        const Findings other = receive_findings(transport, rank);
        if (other.result.neighbours.size() != other.result.k * job.queries.size()) {
            fail("rank {} read other queries than rank 0", rank);
        }
        if (other.edition != found.edition)
            fail("rank {} opened another state of the index than rank 0; search again, or copy it there anew", rank);
        found = merged(found, other, job.queries.size(), job.k);
    }
    require_valid_k(job.k, found.references);
    if (found.result.k < job.k) fail("the references are fewer than they claim to be");
    sums_to_distances(found.result, distance_of(job), job.queries.dimensions(), job.first_query);
    return found;
}

}  // namespace sketchwarp
