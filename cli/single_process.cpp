// One process, which is the only rank.
#include "cli/ranks.hpp"
#include "core/fail.hpp"

namespace sketchwarp::cli {

Ranks::Ranks() = default;

Ranks::~Ranks() = default;

void Ranks::send_to_first(std::span<const std::byte> /*message*/) const { fail("there is no other rank"); }

std::vector<std::byte> Ranks::receive_from(std::size_t rank) const { fail("there is no rank {}", rank); }

}  // namespace sketchwarp::cli
