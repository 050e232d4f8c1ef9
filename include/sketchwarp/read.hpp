// Reads sketches and time series from files. docs/formats.md describes the formats and their limits.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/data/shard.hpp"
#include "sketchwarp/dataset.hpp"

namespace sketchwarp {

enum class LabelColumn { first, last, none };

/// What to do with a NaN, an infinity or an empty cell inside a series.
enum class Missing { refuse, interpolate };

/// What each row of a table is.
enum class RowIs { point, series };

/// Of the year, the month and the day in a date such as 01/02/03.
enum class DateOrder { ymd, dmy, mdy };

/// The last two axes of an array of three.
enum class Axes { points_channels, channels_points };

/// Throw UsageError for an unknown name.
LabelColumn parse_label_column(std::string_view name);
Missing parse_missing(std::string_view name);
Axes parse_axes(std::string_view names);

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
    /// If set, it takes the series a batch at a time as they are read, with any ids, and `Input::dataset` keeps only
    /// the rest. Their labels are not yet matched with those of later files. It gets none that have named or chosen
    /// channels, which are settled only at the end.
    std::function<void(const Dataset& series, std::span<const std::string> ids)> take_batch{};

    // The rest overrule the rules for tables (docs/tables.md). Columns go by name, in any letter case and without their
    // punctuation or unit; in a table without a header, by number from 1. The one name "none" means that there is none.
    std::string label_name{};
    std::vector<std::string> id_columns{};
    std::vector<std::string> time_columns{};
    /// In a melted table, the column that says which channel each row is of.
    std::vector<std::string> channel_columns{};
    /// The columns to compare, in this order.
    std::vector<std::string> channels{};
    std::optional<RowIs> rows{};
    /// Whether a first row that holds numbers names the columns.
    std::optional<bool> header{};
    std::optional<DateOrder> dates{};
    std::optional<Axes> axes{};

    /// Whether `label_column` is only for a table whose header names no label.
    bool label_column_is_fallback = false;
    /// Whether a table may lack a label, id or time column that is named above.
    bool names_are_optional = false;
    /// Whether these were given once for two inputs, so that names may be meant for the other alone.
    bool are_shared = false;
    /// Whether the caller heeds `Input::features`. If not, a file that holds features is refused.
    bool takes_features = false;
};

/// An option as the program, configs and Python all spell it.
struct ReadOption {
    /// With underscores, which the program has as hyphens.
    std::string_view name;
    std::string_view values;
    std::string_view help;
    /// Throws UsageError for a bad value.
    void (*set)(ReadOptions& options, std::string_view value);
};

/// All but `limit` and `dimensions`, which are numbers.
std::span<const ReadOption> read_options();

/// The options of the references and of the queries, from those that were given once for both. Each applies where it
/// makes sense: the queries need not have the references' labels, a file of the UCR archive keeps its own, and names
/// pass over an input that has none.
std::array<ReadOptions, 2> share_options(const ReadOptions& options, const std::filesystem::path& references,
                                         const std::filesystem::path& queries);

/// A named dimension of the points.
struct Channel {
    std::string name;
    /// False if it is constant within each series, and was not asked for.
    bool varies = true;
};

/// What was read from one file or folder. All but `dataset` describes the whole of it, whatever the shard.
struct Input {
    Dataset dataset;
    std::string name;
    /// Among course, ndjson, bin, table, ts, arff, npy and index.
    std::set<std::string> formats;
    std::size_t files = 0;
    std::size_t series = 0;
    std::size_t unlabelled = 0;
    std::set<std::string> classes;
    /// One for each series, or none: from an id column, or the name of a file in a folder that holds one series.
    std::vector<std::string> ids;
    /// One for each dimension, or none if no header names them.
    std::vector<Channel> channels;
    /// Where a row is a series, the names of its points in the order read, in lower case and without punctuation.
    std::vector<std::string> columns;
    /// By what became of them, such as "clock" or "left out, as text", the other columns of tables, in quotes.
    std::map<std::string, std::set<std::string>> other_columns;
    /// The features that the series already are, as `Features::parse` reads them. They must not be applied again.
    std::string features = "raw";
    /// Whether `average` or `cluster` wrote the series, so that their channels are chosen already.
    bool are_centres = false;
    bool had_id_column = false;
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

/// Pairs the channels by name, and gives each class one label in both inputs, such as "tree" for the course's 0. Throws
/// Error if the comparison would be meaningless: other channels or dimensions, the same points in another order, raw
/// against simplified drawings, or numbered against named classes.
void reconcile(Input& references, Input& queries, Comparison comparison, const Notes& notes = {});

struct DatasetPair {
    Dataset references;
    Dataset queries;
    /// Whether the labels are the course's class numbers, which `course_classes` names.
    bool has_course_numbers = false;
    /// As `Input::ids`, so for all the references, whatever the shard.
    std::vector<std::string> reference_ids{};
    std::vector<std::string> query_ids{};
    /// As `Input::features`, of the references and of the queries.
    std::array<std::string, 2> features{"raw", "raw"};
    /// Whether there are as many classes as references, whatever the shard.
    bool has_one_reference_per_class = false;
};

/// Replaces the course's class numbers with their names, if the pair has them.
void name_course_classes(DatasetPair& pair);

/// Reads both, the queries' columns in the references' order, and reconciles them. The notes of that step go to
/// `query_options.notes`.
DatasetPair read_pair(const std::filesystem::path& references, const std::filesystem::path& queries,
                      const ReadOptions& reference_options = {}, const ReadOptions& query_options = {},
                      Comparison comparison = {});

}  // namespace sketchwarp
