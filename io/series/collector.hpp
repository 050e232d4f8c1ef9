#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "sketchwarp/read.hpp"
#include "sketchwarp/subsequences/recordings.hpp"

namespace sketchwarp {

inline constexpr std::size_t max_series = 1'000'000'000;
/// In one series, over all its dimensions.
inline constexpr std::size_t max_series_values = 200'000'000;

/// Whether this many series, with this many values in all, are enough for `ReadOptions::take_batch`.
constexpr bool fill_a_batch(std::size_t series, std::size_t values) { return series >= 10240 || values >= 1 << 22; }

/// For `find`, a row of so few values is one point, unless something says otherwise.
inline constexpr std::size_t most_assumed_channels = 16;

class RecordingStream;

/// Of columns or of channels.
using Positions = std::vector<std::size_t>;

/// One series as a file has it, with NaN for what is missing. A reader fills the same record again and again.
struct Record {
    std::vector<double> values{};
    std::size_t dimensions = 1;
    Dataset::Kind kind = Dataset::Kind::series;
    std::vector<std::uint8_t> stroke_starts{};
    std::string label{};
    std::string id{};
    /// Of each point, in order, if they are known. Gaps are filled by them.
    std::vector<double> times{};
    /// Whether the format has a time for each point. For a drawing, that makes it a raw one.
    bool has_times = false;
    /// Where it starts in a text file; 0 in a binary one.
    std::size_t line = 0;
    /// Of each point, if each has a line of its own. Like the times, they are needed only where there are gaps.
    std::vector<std::uint32_t> lines{};
    /// For recordings: what the times are, and whether these points go on from those of the last record.
    Times clock = Times::none;
    bool continues = false;
};

/// Takes one file's records into an Input, and does all that is the same for every format: the limit, interleaved
/// points, padding, missing values, labels and the shard.
class Collector {
public:
    Collector(Input& input, ReadOptions options, std::filesystem::path path, std::string name);

    /// Makes it read for `find`: patterns, or with a stream recordings, which go there with their gaps.
    void serve_find(RecordingStream* stream) {
        serves_find_ = true;
        stream_ = stream;
    }
    bool serves_find() const { return serves_find_; }
    bool takes_recordings() const { return stream_ != nullptr; }
    /// Whether a series may come in several records. To be filled, its gaps must be seen whole.
    bool takes_pieces() const { return takes_recordings() && options_.missing == Missing::refuse; }
    /// Whether the times of the points will be shown, so that their order is not all that matters.
    bool takes_times() const;

    /// Whether the limit is reached, so that the reader should stop.
    bool full() const { return options_.limit == count_; }

    /// Makes room for the series that a header counts, up to a bound that a false count cannot abuse.
    void expect(std::size_t series);

    /// May change the record's values and stroke flags.
    void add(Record& record);

    /// Throws Error if the file had no series.
    void finish(std::string_view format);

    /// Gives the record the file's name as its label.
    void label_by_file_name(Record& record);

    /// Takes the names of a table's channels, and returns the positions of those to add, in the order of earlier files.
    Positions name_channels(const std::vector<Channel>& channels);
    /// The same for the columns of a table whose rows are series.
    Positions name_points(const std::vector<std::string>& names);
    /// Takes over what was found when the series of a saved index were first read.
    void inherit(const Input& outline);
    /// Records that the file holds centres of these features. Throws Error if the caller would take them for points.
    void hold_centres(std::string_view features);
    /// For a table without a header: forgets the names of columns that were given once for two inputs.
    void pass_over_shared_names();
    /// Records that the points had times, which are not kept.
    void lose_times() { input_.had_times = true; }
    /// Records what became of a column that is no channel.
    void account_for(const std::string& title, std::string_view use);

    /// Tells the user something about this file.
    void note(std::string_view text) const;

    const ReadOptions& options() const { return options_; }
    const std::filesystem::path& path() const { return path_; }
    std::size_t count() const { return count_; }

private:
    std::size_t dimensions_of(const Record& record) const;
    void match_earlier_series(const Record& record, std::size_t dimensions);
    void pass_on(Record& record, std::size_t dimensions);
    void hand_over_batch();
    void settle_gaps(Record& record, std::size_t dimensions);
    const std::string& register_label(const std::string& written);
    [[noreturn]] void refuse(const Record& record, std::string_view cause, std::size_t point = 0) const;

    Input& input_;
    ReadOptions options_;
    std::filesystem::path path_;
    std::string name_;
    std::string name_as_label_;
    std::string features_ = "raw";
    std::size_t expected_ = 0;
    std::size_t count_ = 0;
    std::size_t points_ = 0;
    std::size_t interpolated_ = 0;
    std::size_t shortened_ = 0;
    RecordingStream* stream_ = nullptr;
    bool serves_find_ = false;
    bool has_columns_ = false;
    bool named_channels_ = false;
    bool has_untimed_drawings_ = false;
    bool drawings_fit_bytes_ = true;
    /// From each label as it is written to its canonical form.
    std::unordered_map<std::string, std::string> labels_;
};

}  // namespace sketchwarp
