#pragma once

#include "core/fail.hpp"
#include "search/shards.hpp"

namespace sketchwarp::cli {

/// The processes that share a job: one in `sketchwarp` (cli/single_process.cpp), and those that mpirun started in
/// `sketchwarp-mpi` (cli/mpi/ranks.cpp). A program makes at most one.
class Ranks final : public Transport {
public:
    Ranks();
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    ~Ranks() override;

    Shard shard() const override { return shard_; }
    void send_to_first(std::span<const std::byte> message) const override;
    std::vector<std::byte> receive_from(std::size_t rank) const override;

    /// Throws UsageError if the references are spread over several processes, which this option cannot serve.
    void require_single_process(std::string_view option) const {
        if (shard_.count > 1) fail<UsageError>("{} needs all the references in one process", option);
    }

private:
    Shard shard_;
};

}  // namespace sketchwarp::cli
