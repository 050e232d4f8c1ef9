// Reads sketches and time series from files. docs/formats.md describes the formats and their limits.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

enum class LabelColumn { first, last, none };

/// What to do with a NaN, an infinity or an empty cell inside a series.
enum class Missing { refuse, interpolate };

/// Throw UsageError for an unknown name.
LabelColumn parse_label_column(std::string_view name);
Missing parse_missing(std::string_view name);

/// The series whose position in the input, modulo `count`, is `index`.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

/// Hears, a line at a time, what the user should know although nothing failed.
using Notes = std::function<void(std::string_view)>;

struct ReadOptions {
    /// Reads only this many series from the start of each file.
    std::optional<std::size_t> limit{};
    /// Where a table of bare numbers has its labels.
    std::optional<LabelColumn> label_column{};
    /// Reads each flat series as points of this many interleaved coordinates.
    std::optional<std::size_t> dimensions{};
    Missing missing = Missing::refuse;
    /// Only these series are kept, but all are checked.
    Shard shard{};
    Notes notes{};
};

/// What was read from one file or folder. All but `dataset` describes the whole of it, whatever the shard.
struct Input {
    Dataset dataset;
    std::string name;
    /// Among course, ndjson, bin, table, ts, arff and npy.
    std::set<std::string> formats;
    std::size_t files = 0;
    std::size_t series = 0;
    std::size_t unlabelled = 0;
    std::set<std::string> classes;
    /// The names of a table's columns of values, in the order read, in lower case and without punctuation.
    std::vector<std::string> columns;
    /// Whether some file gave its own name to its series, for want of labels.
    bool labelled_by_file_name = false;
    /// Whether the points had times, which are not kept.
    bool had_times = false;
    /// Whether it has drawings with times, at their place on the screen.
    bool raw_drawings = false;
    /// Whether it has a file of drawings without times that all lie within 0 to 255.
    bool simplified_drawings = false;
    /// Whether it has drawings without times that leave that range.
    bool unscaled_drawings = false;
};

/// Reads a file, plain or gzipped, the data files of a folder in name order, or standard input for "-".
/// Throws an Error that names the file, the line and the cause.
Input read_input(const std::filesystem::path& path, const ReadOptions& options = {});

inline Dataset read_dataset(const std::filesystem::path& path, const ReadOptions& options = {}) {
    return read_input(path, options).dataset;
}

/// What the caller will compare.
struct Comparison {
    /// False if its features normalise the position and scale of a sketch.
    bool positions = true;
    /// True if it scores the queries' labels against those of their neighbours.
    bool labels = false;
};

/// Throws Error if comparing these series with one another would be meaningless.
void require_comparable(const Input& input, Comparison comparison);

/// Gives each class one label in both inputs, such as "tree" for the course's 0. Throws Error if the comparison would
/// be meaningless: other dimensions, the same columns in another order, raw against simplified drawings, or numbered
/// against named classes.
void reconcile(Input& references, Input& queries, Comparison comparison, const Notes& notes = {});

struct DatasetPair {
    Dataset references;
    Dataset queries;
    /// Whether the labels are the course's class numbers, which `course_classes` names.
    bool has_course_numbers = false;
};

/// Replaces the course's class numbers with their names, if the pair has them.
void name_course_classes(DatasetPair& pair);

/// Reads both, the queries' columns in the references' order, and reconciles them. The notes of that step go to
/// `query_options.notes`.
DatasetPair read_pair(const std::filesystem::path& references, const std::filesystem::path& queries,
                      const ReadOptions& reference_options = {}, const ReadOptions& query_options = {},
                      Comparison comparison = {});

}  // namespace sketchwarp
