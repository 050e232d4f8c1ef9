#pragma once

#include <cmath>
#include <optional>

#include "io/series/collector.hpp"
#include "io/series/recordings/clock_steps.hpp"
#include "sketchwarp/subsequences/recordings.hpp"

namespace sketchwarp {

/// Turns the records of any format into pieces: it pairs their channels, numbers their points and watches their clock.
class RecordingStream {
public:
    /// Without patterns, the channels are those that vary in the first file.
    RecordingStream(Input* patterns, const PieceSink& sink, const ReadOptions& options)
        : patterns_(patterns), sink_(sink), options_(options) {}

    /// Comes before a file's first record. `file` has the channels and dimensions of its records, and is told which
    /// are left out. Without `has_columns`, the channels that the user asked for go by number.
    void open(Input& file, bool has_columns);
    void add(const Record& record);
    /// Comes after a file's last record.
    void close();

    const std::string& file_name() const { return file_name_; }
    /// The channels and the dimensions of every piece. There is none before the first `open`.
    const Input& model() const { return *model_; }

    std::vector<Recording> recordings;
    /// Gives `Piece::share`. It is called only within `add`.
    std::function<double()> share_read = [] { return 1.0; };

private:
    void pair(Input& file);
    void begin_recording(const Record& record, std::span<const double> times);
    std::span<const double> chosen_channels(std::span<const double> values);
    void hand_on(std::span<const double> values, std::span<const double> times, bool follows_jump);

    Input* patterns_;
    const PieceSink& sink_;
    const ReadOptions& options_;
    std::optional<Input> model_;

    /// A channel that was left out as constant, and its value in this recording once that is known.
    struct Constant {
        std::size_t position;
        std::string name;
        double value = NAN;
    };
    std::string file_name_;
    std::size_t dimensions_ = 1;
    Positions kept_;
    std::vector<Constant> constants_;
    std::vector<double> narrowed_;

    double usual_step_ = NAN;
    double last_time_ = NAN;
    LongSteps skips_{skip_steps};
    LongSteps jumps_{jump_steps};
};

}  // namespace sketchwarp
