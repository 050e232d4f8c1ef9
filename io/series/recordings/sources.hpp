// Recordings and patterns from files or from data frames, by the same rules.
#pragma once

#include "io/series/source.hpp"
#include "sketchwarp/subsequences/recordings.hpp"

namespace sketchwarp {

class RecordingStream;

/// Each file is an input of its own, as the channels cannot be narrowed once a piece has gone.
void stream_source(const DataSource& source, RecordingStream& stream, const ReadOptions& options);

/// As `read_patterns`.
Input read_pattern_source(const DataSource& source, const ReadOptions& options);

/// As `read_recordings`.
std::vector<Recording> read_recording_source(const DataSource& source, Input& patterns, const PieceSink& sink,
                                             const ReadOptions& options);

}  // namespace sketchwarp
