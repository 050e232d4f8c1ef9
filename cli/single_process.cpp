// The cluster of one process.
#include "cli/cluster.hpp"
#include "core/fail.hpp"

namespace sketchwarp::cli {

Cluster::Cluster() = default;

Cluster::~Cluster() = default;

void Cluster::send_to_first(std::span<const std::byte> /*message*/) const { fail("there is no other rank"); }

std::vector<std::byte> Cluster::receive_from(std::size_t rank) const { fail("there is no rank {}", rank); }

}  // namespace sketchwarp::cli
