#include "io/series/recordings/sources.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "io/series/pairing.hpp"
#include "io/series/readers.hpp"
#include "io/series/recordings/stream.hpp"
#include "io/series/times.hpp"

namespace sketchwarp {
namespace {

/// The files or the frames of a source, to be read one after another.
class SourceParts {
public:
    SourceParts(const DataSource& source, const ReadOptions& options)
        : frames_(std::get_if<std::vector<Frame>>(&source)), options_(options) {
        check_options(options);
        if (frames_ != nullptr) {
            name_ = frames_->at(0).name;
            return;
        }
        const auto& path = std::get<std::filesystem::path>(source);
        std::error_code ignored;  // Opening the file reports the cause.
        is_folder_ = path != "-" && std::filesystem::is_directory(path, ignored);
        files_ = is_folder_ ? data_files(path, options.notes) : std::vector{path};
        name_ = path == "-" ? "standard input" : path.string();
    }

    std::size_t size() const { return frames_ != nullptr ? frames_->size() : files_.size(); }
    const std::string& name() const { return name_; }
    std::string name(std::size_t part) const {
        return frames_ != nullptr ? (*frames_)[part].name : is_folder_ ? files_[part].string() : name_;
    }

    /// Returns the id of the part's series, if it is a file in a folder and has only one.
    std::string read(std::size_t part, Input& input, RecordingStream* stream) const {
        Collector collector(input, options_, frames_ != nullptr ? "-" : files_[part], name(part));
        collector.serve_find(stream);
        if (frames_ != nullptr) {
            read_frame((*frames_)[part], collector);
            collector.finish("frame");
            return {};
        }
        InputFile file(files_[part]);
        if (stream != nullptr) {
            stream->share_read = [&] {
                return (static_cast<double>(part) + file.share_read()) / static_cast<double>(files_.size());
            };
        }
        read_series_file(file, collector);
        return is_folder_ && collector.count() == 1 ? files_[part].filename().string() : "";
    }

private:
    const std::vector<Frame>* frames_;
    const ReadOptions& options_;
    std::vector<std::filesystem::path> files_;
    bool is_folder_ = false;
    std::string name_;
};

}  // namespace

void stream_source(const DataSource& source, RecordingStream& stream, const ReadOptions& options) {
    const SourceParts parts(source, options);
    Input all;
    all.name = parts.name();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        Input input;
        input.name = parts.name(part);
        const std::string id = parts.read(part, input, &stream);
        stream.close();
        if (stream.recordings.back().id.empty()) stream.recordings.back().id = id;
        for (auto& [use, titles] : input.other_columns) all.other_columns[use].merge(titles);
        all.formats.merge(input.formats);
    }
    all.series = stream.recordings.size();
    all.channels = stream.model().channels;
    note_columns(all, options.notes);
}

Input read_pattern_source(const DataSource& source, const ReadOptions& options) {
    const SourceParts parts(source, options);
    Input input;
    input.name = parts.name();
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::string id = parts.read(part, input, nullptr);
        if (id.empty()) continue;
        input.ids.resize(input.series);
        if (input.ids.back().empty()) input.ids.back() = id;
    }
    if (!input.formats.contains("table") && !input.formats.contains("frame"))
        choose_numbered_channels(input, options.channels);
    note_columns(input, options.notes);
    return input;
}

std::vector<Recording> read_recording_source(const DataSource& source, Input& patterns, const PieceSink& sink,
                                             const ReadOptions& options) {
    RecordingStream stream(&patterns, sink, options);
    stream_source(source, stream, options);
    return std::move(stream.recordings);
}

Input read_patterns(const std::filesystem::path& path, const ReadOptions& options) {
    return read_pattern_source(path, options);
}

std::vector<Recording> read_recordings(const std::filesystem::path& path, Input& patterns, const PieceSink& sink,
                                       const ReadOptions& options) {
    return read_recording_source(path, patterns, sink, options);
}

std::string time_text(double time, Times times) {
    if (times == Times::none || std::isnan(time)) return {};
    if (times == Times::numbers)
        return time == std::floor(time) ? fmt::format("{:.0f}", time) : fmt::format("{}", time);
    // A double holds a date to a quarter of a microsecond.
    const double microseconds = std::round(time * 1e6);
    const double seconds = std::floor(microseconds / 1e6);
    std::string fraction = fmt::format(".{:06.0f}", microseconds - seconds * 1e6);
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    const std::string date = date_text(seconds);
    return date.substr(times == Times::dates ? 0 : date.find(' ') + 1) + fraction;
}

}  // namespace sketchwarp
