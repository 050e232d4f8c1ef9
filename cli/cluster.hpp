#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sketchwarp/read.hpp"

namespace sketchwarp::cli {

/// The processes that share a job: one in `sketchwarp` (cli/alone.cpp), and those that mpirun started in
/// `sketchwarp-mpi` (cli/mpi/cluster.cpp). A program makes at most one.
class Cluster {
public:
    Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster();  // NOLINT(performance-trivially-destructible): under MPI it has work to do

    /// This process's rank, and how many there are.
    Shard shard() const { return shard_; }

    /// Messages from one rank arrive in the order in which it sent them.
    void send_to_first(std::span<const std::byte> message) const;
    std::vector<std::byte> receive_from(std::size_t rank) const;

private:
    Shard shard_;
};

}  // namespace sketchwarp::cli
