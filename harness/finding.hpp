// Joins the reader of recordings to the search, for the program and for Python.
#pragma once

#include "io/series/recordings/sources.hpp"
#include "sketchwarp/subsequences/find.hpp"

namespace sketchwarp::harness {

struct Found {
    /// A jump of the clock counts as a gap without points.
    FindResult result;
    std::vector<Recording> recordings;
};

/// Searches the recordings as they are read. The patterns are paired with them as `read_recordings` says. `watch`, if
/// it is given, also sees each piece. If the size of the input is unknown, `progress` gets the points and a total of 0.
Found find_in_source(const DataSource& recordings, const ReadOptions& reading, Input& patterns,
                     const FindOptions& options, const Progress& progress, const PieceSink& watch = {});

/// Sets `znorm` from the value of --features. Throws UsageError unless that is znorm or raw.
void set_find_features(FindOptions& options, std::string_view name);

/// Throws UsageError unless it is fixed or free.
MatchLength parse_match_length(std::string_view name);

}  // namespace sketchwarp::harness
