// All of a saved index but its series: a header that points to the latest change, and each change to the one before.
// docs/saved-index.md describes the format.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sketchwarp::saved {

inline constexpr std::string_view index_magic = "\x89SWI";
inline constexpr std::uint32_t format_version = 1;

/// The header has two copies of the commit record, on different pages. The second is written first, and is read only
/// if the first is torn.
inline constexpr std::array<std::size_t, 2> commit_offsets{8, 4096};
inline constexpr std::size_t commit_bytes = 32;
inline constexpr std::size_t header_bytes = commit_offsets[1] + commit_bytes;

/// CRC-32.
std::uint64_t checksum_of(std::string_view bytes);

/// A part of the file.
struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;

    std::uint64_t end() const { return offset + size; }
};

struct SegmentEntry {
    Extent extent;
    std::uint64_t first_number = 0;
    std::uint64_t count = 0;
    /// Bits of `Fact`. Series share a segment only if they were added with the same facts.
    std::uint64_t facts = 0;
};

/// What never changes.
struct Description {
    /// Drawn at random when the series are first numbered.
    std::uint64_t identity = 0;
    std::uint64_t dimensions = 1;
    std::uint64_t are_sketches = 0;
    std::vector<std::string> channels{};
    /// As `ReadOptions::channels`, if that chose them by name.
    std::vector<std::string> chosen_channels{};
    /// As `Input::columns`.
    std::vector<std::string> columns{};
    /// The features and the distance, as users write them.
    std::vector<std::string> settings{};
    /// 0 if the features are `raw`.
    std::uint64_t feature_dimensions = 0;
};

/// What reading found in any of the series that were added together, as `Input` has it.
enum Fact : std::uint64_t {
    course_format = 1,
    with_ids = 2,
    id_column = 4,
    with_times = 8,
    raw_drawings = 16,
    simplified_drawings = 32,
    unscaled_drawings = 64,
    labelled_by_file_name = 128,
};

/// By how many a label's series grew, modulo 2^64.
struct Tally {
    std::uint64_t label = 0;
    std::uint64_t growth = 0;
};

/// What one commit did. The first has no `previous`, and it alone has a description.
struct Change {
    Extent previous{};
    Description description{};
    /// No series has had this number or a higher one.
    std::uint64_t next_number = 0;
    std::vector<SegmentEntry> segments{};
    std::vector<std::uint64_t> removed{};
    /// They follow those of the earlier changes.
    std::vector<std::string> labels{};
    std::vector<Tally> tallies{};
};

/// With no valid commit record.
std::string empty_header();
std::string encode_commit(const Extent& change);
std::string encode_change(const Change& change);

/// The latest change. These throw an Error that names the file.
Extent decode_header(std::string_view header, std::string_view file);
Change decode_change(std::string_view bytes, std::string_view file);

}  // namespace sketchwarp::saved
