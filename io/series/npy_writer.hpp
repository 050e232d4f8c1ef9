#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "io/atomic_file.hpp"

namespace sketchwarp {

/// Streams an array of doubles, in row-major order, into a NumPy .npy file that appears at `commit`.
class NpyWriter {
public:
    NpyWriter(const std::filesystem::path& path, const std::vector<std::size_t>& shape);

    void write(std::span<const double> values);
    /// The values written must fill the shape.
    void commit();

private:
    AtomicFile file_;
    std::size_t remaining_ = 1;
};

}  // namespace sketchwarp
