#include "cli/centres.hpp"

#include "cli/dtw_options.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/line_reader.hpp"

namespace sketchwarp::cli {
namespace {

std::vector<double> read_series_weights(const std::filesystem::path& path, std::size_t count) {
    InputFile file(path);
    LineReader lines(file);
    std::vector<double> weights;
    while (const auto line = lines.next_filled()) {
        weights.push_back(parse_double(*line).value_or(-1));
        if (!(weights.back() >= 0 && weights.back() < infinity))
            lines.fail("{} is not a weight; each line has one number, 0 or more", excerpt(*line));
    }
    if (weights.size() != count)
        fail("{}: has {} weights, but there are {} series", file.name(), weights.size(), count);
    return weights;
}

}  // namespace

void CentreJob::declare_data(Arguments& arguments) {
    arguments.value("DATA", data_path_, "The series: a file or a folder").required();
}

void CentreJob::declare_options(Arguments& arguments) {
    arguments.value("--series-weights", weights_path_, "How much each series counts: a number on each line")
        .shown_as("FILE");
    arguments.flag("--lossy", lossy_,
                   "Allow the file of centres to drop strokes, round coordinates and respell labels");
    pictures.declare(arguments, "each centre over its members");
    declare_dtw_options(arguments, options);
    features_.declare(arguments);
    data_.declare(arguments);
}

void CentreJob::read(const std::filesystem::path& output, bool of_averages) {
    const DataFormat format = output.empty() ? DataFormat::ts : data_format_of(output);
    if (format == DataFormat::course && of_averages && !lossy_)
        fail<UsageError>("{}: the course format rounds averages (--lossy allows that); write .ndjson", output.string());
    input = data_.read(data_path_, features_);
    if (!weights_path_.empty()) series_weights = read_series_weights(weights_path_, input.dataset.size());
    series_ = &features_.prepare(input.dataset, input.dataset, {}).references;
    centres_of_ = of_averages && !features_.features().is_raw() ? features_.features().text() : input.features;
    if (format != DataFormat::ts && centres_of_ != "raw" && !lossy_) {
        fail<UsageError>("{}: only a .ts records that the centres are of the features {} (--lossy goes without that)",
                         output.string(), centres_of_);
    }
    const std::size_t dimensions = (of_averages ? series() : input.dataset).dimensions();
    const bool is_table = format == DataFormat::tsv || format == DataFormat::csv;
    if (format != DataFormat::ts && format != DataFormat::npy && dimensions != (is_table ? 1 : 2))
        fail<UsageError>("{}: this format cannot hold {}-dimensional centres; write .ts or .npy", output.string(),
                         dimensions);
}

std::string CentreJob::describe(const Options& settled) const {
    return fmt::format("{} series, features {}, {}", series().size(), features_.features().text(),
                       cli::describe(settled));
}

void CentreJob::write(const Dataset& centres, const std::filesystem::path& output) const {
    const WriteOptions how{.lossy = lossy_, .notes = note, .centres_of = centres_of_};
    const DataFormat format = data_format_of(output);
    if (centres_of_ == "raw" || format == DataFormat::course || format == DataFormat::ndjson)
        return write_dataset(centres, output, how);
    // Strokes serve to make features, and these are made.
    Dataset plain(centres.dimensions());
    for (std::size_t i = 0; i < centres.size(); ++i) plain.add(centres[i].values, centres.label(i));
    write_dataset(plain, output, how);
}

void CentreJob::draw(const Dataset& centres, std::span<const plots::CentreGroup> groups) const {
    if (!pictures.wanted()) return;
    ProgressLine line("drawing");
    const Progress progress = line;
    std::vector<std::string> channels;
    channels.reserve(input.channels.size());
    for (const Channel& channel : input.channels) channels.push_back(channel.name);
    if (groups.size() > 1) pictures.write("centres", plots::centres_scene(series(), centres, groups, channels));
    for (const plots::CentreGroup& group : groups) {
        pictures.write(fmt::format("centre-{}", group.centre),
                       plots::centres_scene(series(), centres, {&group, 1}, channels));
        if (progress) progress(group.centre + 1, groups.size());
    }
}

}  // namespace sketchwarp::cli
