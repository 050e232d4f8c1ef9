// The ranks that mpirun started. MPI's default error handler ends the job if a call fails.
#include "cli/ranks.hpp"

#include <mpi.h>

#include <exception>
#include <limits>

#include "cli/terminal.hpp"
#include "core/fail.hpp"

namespace sketchwarp::cli {

Ranks::Ranks() {
    int threading = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &threading);
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    shard_ = {static_cast<std::size_t>(rank), static_cast<std::size_t>(size)};
    disregard_terminal();
    if (rank > 0) mute_notes();
}

Ranks::~Ranks() {
    // A rank that fails must not wait for the others. It prints its cause and exits, and mpirun then ends the job.
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
}

void Ranks::send_to_first(std::span<const std::byte> message) const {
    if (message.size() > std::numeric_limits<int>::max()) {
        fail("rank {} has over 2 GiB of neighbours to send; search for fewer queries at a time", shard_.index);
    }
    MPI_Send(message.data(), static_cast<int>(message.size()), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

std::vector<std::byte> Ranks::receive_from(std::size_t rank) const {
    MPI_Status status;
    MPI_Probe(static_cast<int>(rank), 0, MPI_COMM_WORLD, &status);
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::vector<std::byte> message(size);
    MPI_Recv(message.data(), size, MPI_BYTE, static_cast<int>(rank), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
}

}  // namespace sketchwarp::cli
