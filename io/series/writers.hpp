// One writer a format. Each checks that the format can hold the data before it opens the file.
#pragma once

#include <filesystem>
#include <string_view>

#include "sketchwarp/write.hpp"

namespace sketchwarp {

/// The file being written, and what may be lost on the way.
struct Destination {
    const std::filesystem::path& path;
    const WriteOptions& options;

    [[noreturn]] void refuse(std::string_view cause) const;
    /// Refuses, unless losses are allowed.
    void lose(std::string_view what) const;
    void note(std::string_view text) const;
};

void write_course(const Dataset& dataset, const Destination& destination);
void write_ndjson(const Dataset& dataset, const Destination& destination);
void write_tsv(const Dataset& dataset, const Destination& destination);
void write_csv(const Dataset& dataset, const Destination& destination);
void write_ts(const Dataset& dataset, const Destination& destination);
void write_npy(const Dataset& dataset, const Destination& destination);

}  // namespace sketchwarp
