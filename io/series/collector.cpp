#include "io/series/collector.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "core/text.hpp"
#include "io/series/file_names.hpp"
#include "io/series/pairing.hpp"
#include "io/series/recordings/stream.hpp"
#include "io/table_reader.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

/// Of a simplified drawing, with some to spare.
constexpr std::size_t typical_length = 40;

/// Fills the gaps of one coordinate along straight lines, and with the nearest value at either end.
/// Without times, or where they stand still, the points count as evenly spaced. Returns false if it has no value at
/// all.
bool interpolate(std::span<double> values, std::span<const double> times, std::size_t coordinate,
                 std::size_t dimensions) {
    const auto at = [&](std::size_t point) -> double& { return values[point * dimensions + coordinate]; };
    const std::size_t length = values.size() / dimensions;
    std::size_t gap = 0;  // The first point after the last known one.
    for (std::size_t known = 0; known < length; ++known) {
        if (!std::isfinite(at(known))) continue;
        for (std::size_t point = gap; point < known; ++point) {
            const bool is_timed = gap > 0 && !times.empty() && times[known] > times[gap - 1];
            const double share =
                is_timed ? std::clamp((times[point] - times[gap - 1]) / (times[known] - times[gap - 1]), 0.0, 1.0)
                         : static_cast<double>(point - gap + 1) / static_cast<double>(known - gap + 1);
            at(point) = gap == 0 ? at(known) : std::lerp(at(gap - 1), at(known), share);
        }
        gap = known + 1;
    }
    if (gap == 0) return false;
    for (std::size_t point = gap; point < length; ++point) at(point) = at(gap - 1);
    return true;
}

std::string_view name_of(Dataset::Kind kind) { return kind == Dataset::Kind::sketches ? "sketch" : "time series"; }

Positions all_positions(std::size_t count) {
    Positions positions(count);
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
}

}  // namespace

Collector::Collector(Input& input, ReadOptions options, std::filesystem::path path, std::string name)
    : input_(input),
      options_(std::move(options)),
      path_(std::move(path)),
      name_(std::move(name)),
      name_as_label_(label_from_name(path_)) {}

bool Collector::takes_times() const { return takes_recordings(); }

void Collector::expect(std::size_t series) {
    constexpr std::size_t most_trusted = 1 << 16;
    expected_ = std::min({series / options_.shard.count + 1, options_.limit.value_or(series), most_trusted});
}

void Collector::add(Record& record) {
    const std::size_t dimensions = dimensions_of(record);
    match_earlier_series(record, dimensions);
    const bool is_drawing = record.kind == Dataset::Kind::sketches;
    const bool fits_bytes = is_drawing && all_between_zero_and(record.values, 255);
    if (!fits_bytes && !takes_pieces() && !all_finite(record.values)) settle_gaps(record, dimensions);
    if (record.values.empty()) refuse(record, "has no points");
    if (record.values.size() % dimensions != 0) {
        refuse(record, fmt::format("has {} values, which are not whole points of {} dimensions", record.values.size(),
                                   dimensions));
    }
    if (takes_recordings()) return pass_on(record, dimensions);
    if (options_.take_batch) hand_over_batch();
    input_.had_times |= record.has_times;
    if (!record.id.empty()) {
        input_.ids.resize(input_.series);
        input_.ids.push_back(record.id);
        input_.had_id_column = true;
    }
    if (is_drawing && record.has_times) {
        input_.raw_drawings = true;
    } else if (is_drawing) {
        has_untimed_drawings_ = true;
        drawings_fit_bytes_ &= fits_bytes || all_between_zero_and(record.values, 255);
    }
    const std::string& label = register_label(record.label);
    if (input_.series % options_.shard.count == options_.shard.index) {
        input_.dataset.add(record.values, label, record.stroke_starts);
    }
    points_ += record.values.size() / dimensions;
    ++input_.series;
    ++count_;
}

void Collector::pass_on(Record& record, std::size_t dimensions) {
    if (count_ == 0) stream_->open(input_, has_columns_);
    const std::size_t timed = record.dimensions == dimensions ? record.values.size() / dimensions : 0;
    record.times.resize(std::min(record.times.size(), timed));
    stream_->add(record);
    points_ += record.values.size() / dimensions;
    if (!record.continues) input_.series = ++count_;
}

void Collector::finish(std::string_view format) {
    if (count_ == 0) fail("{}: holds no series", name_);
    if (input_.files > 0 && features_ != input_.features)
        fail("{}: holds the features {}, but the files before it hold {}", name_, features_, input_.features);
    input_.features = features_;
    if (count_ > 1 && points_ == count_) note("every series was read as a single point");
    if (interpolated_ > 0) note(fmt::format("interpolated the missing values of {} series", interpolated_));
    if (shortened_ > 0) note(fmt::format("left out the last rows of {} series, which hold no values", shortened_));
    if (!input_.ids.empty()) input_.ids.resize(input_.series);
    for (Channel& channel : input_.channels) channel.varies |= !named_channels_;
    if (has_untimed_drawings_) (drawings_fit_bytes_ ? input_.simplified_drawings : input_.unscaled_drawings) = true;
    input_.formats.emplace(format);
    ++input_.files;
}

void Collector::label_by_file_name(Record& record) {
    record.label = name_as_label_;
    input_.labelled_by_file_name |= !name_as_label_.empty();
}

Positions Collector::name_channels(const std::vector<Channel>& channels) {
    const auto is_nameless = [](const Channel& channel) { return channel.name.empty(); };
    has_columns_ = true;
    named_channels_ =
        !std::ranges::all_of(channels, is_nameless) && options_.dimensions.value_or(channels.size()) == channels.size();
    // Channels that the user named are in that order in every file, whatever their units.
    if (named_channels_ && !input_.channels.empty() && options_.channels.empty()) {
        Positions kept = pair_channels(input_, channels, name_, options_.notes);
        for (std::size_t i = 0; kept.size() < channels.size() && i < channels.size(); ++i) {
            if (std::ranges::count(kept, i) == 0) account_for(quoted_name(channels[i].name), constant_column);
        }
        return kept;
    }
    // After series without names, nothing is known to be constant.
    if (named_channels_ && (input_.series == 0 || input_.dataset.dimensions() == channels.size()))
        input_.channels = channels;
    for (Channel& channel : input_.channels) channel.varies |= input_.series > 0;
    return all_positions(channels.size());
}

Positions Collector::name_points(const std::vector<std::string>& names) {
    std::vector<std::string> keys(names.size());
    std::ranges::transform(names, keys.begin(), name_key);
    if (input_.columns.empty()) input_.columns = keys;
    Positions order = all_positions(names.size());
    Positions earlier = all_positions(input_.columns.size());
    const auto key_of = [&](std::size_t i) -> const std::string& { return keys[i]; };
    const auto earlier_key_of = [&](std::size_t i) -> const std::string& { return input_.columns[i]; };
    Positions sorted = order;
    std::ranges::stable_sort(sorted, {}, key_of);
    std::ranges::stable_sort(earlier, {}, earlier_key_of);
    if (std::ranges::equal(sorted, earlier, {}, key_of, earlier_key_of)) {
        for (std::size_t i = 0; i < sorted.size(); ++i) order[earlier[i]] = sorted[i];
    }
    account_for(quoted_name(names[order.front()]) + " to " + quoted_name(names[order.back()]), point_columns);
    return order;
}

void Collector::inherit(const Input& outline) {
    input_.formats.insert(outline.formats.begin(), outline.formats.end());
    if (!outline.columns.empty()) input_.columns = outline.columns;
    input_.had_times |= outline.had_times;
    input_.simplified_drawings |= outline.simplified_drawings;
    input_.labelled_by_file_name |= outline.labelled_by_file_name;
}

void Collector::hold_centres(std::string_view features) {
    if (features != "raw" && !options_.takes_features) {
        fail(
            "{}: holds the features {}, which would be taken for points here; `search` and `classify` can use them, "
            "and `convert --lossy` to .npy makes them points",
            name_, excerpt(features));
    }
    features_ = features;
    input_.are_centres = true;
}

void Collector::pass_over_shared_names() {
    if (!options_.are_shared) return;
    const auto is_name = [](const std::string& text) {
        return !text.empty() && !parse_count(text) && lower_case(text) != "none";
    };
    std::size_t names = 0;
    for (auto* list : {&options_.id_columns, &options_.time_columns, &options_.channel_columns, &options_.channels})
        names += std::erase_if(*list, is_name);
    if (is_name(options_.label_name)) names += std::exchange(options_.label_name, {}).size();
    if (names > 0) note("has no header, so the names of columns apply to the other input alone");
}

void Collector::account_for(const std::string& title, std::string_view use) {
    input_.other_columns[std::string(use)].insert(title);
}

void Collector::note(std::string_view text) const {
    if (options_.notes) options_.notes(fmt::format("{}: {}", name_, text));
}

std::size_t Collector::dimensions_of(const Record& record) const {
    const std::size_t dimensions = options_.dimensions.value_or(record.dimensions);
    if (record.dimensions != 1 && record.dimensions != dimensions) {
        refuse(record, fmt::format("has {} dimensions, but --dimensions is {}", record.dimensions, dimensions));
    }
    return dimensions;
}

void Collector::match_earlier_series(const Record& record, std::size_t dimensions) {
    Dataset& dataset = input_.dataset;
    if (input_.series == 0) {
        dataset = Dataset(dimensions, record.kind);
        dataset.reserve(expected_, expected_ * typical_length);
    }
    if (dimensions != dataset.dimensions()) {
        refuse(record, fmt::format("has {} dimensions, but those before it have {}", dimensions, dataset.dimensions()));
    }
    if (record.kind != dataset.kind()) {
        refuse(record,
               fmt::format("is a {}, but the one before it is a {}", name_of(record.kind), name_of(dataset.kind())));
    }
}

void Collector::hand_over_batch() {
    Dataset& batch = input_.dataset;
    if (!fill_a_batch(batch.size(), batch.values().size()) || !input_.channels.empty() || !options_.channels.empty())
        return;
    const std::size_t first = std::min(input_.series - batch.size(), input_.ids.size());
    options_.take_batch(batch, std::span(input_.ids).subspan(first));
    const std::size_t series = batch.size();
    const std::size_t points = batch.points();
    batch = Dataset(batch.dimensions(), batch.kind());
    batch.reserve(series, points);
}

void Collector::settle_gaps(Record& record, std::size_t dimensions) {
    std::vector<double>& values = record.values;
    const std::size_t size = values.size();
    const bool is_timed = record.times.size() * dimensions >= size && record.dimensions == dimensions;
    values.resize(without_padding(values, dimensions).size());
    if (values.empty()) {
        refuse(record,
               "has no points, as all its values are missing; remove every such series from the data, since "
               "leaving them out here would change the numbers of the others");
    }
    if (values.size() < size && !record.lines.empty()) ++shortened_;
    if (!record.stroke_starts.empty()) record.stroke_starts.resize(values.size() / dimensions);
    const auto gap = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
    if (gap == values.end()) return;
    if (options_.missing == Missing::refuse) {
        const std::size_t place = gap - values.begin();
        const std::string channel =
            named_channels_ ? " of " + quoted_name(input_.channels[place % dimensions].name) : "";
        refuse(record,
               fmt::format("has {} at position {}{}; --missing interpolate would fill it",
                           std::isnan(*gap) ? "a NaN or a missing value" : "an infinity", place / dimensions, channel),
               place / record.dimensions);
    }
    for (std::size_t coordinate = 0; coordinate < dimensions; ++coordinate) {
        if (!interpolate(values, is_timed ? record.times : std::span<const double>(), coordinate, dimensions)) {
            refuse(record, "has no value to interpolate from in " +
                               (named_channels_
                                    ? quoted_name(input_.channels[coordinate].name) + "; --channels can leave it out"
                                    : fmt::format("dimension {}", coordinate)));
        }
    }
    ++interpolated_;
}

const std::string& Collector::register_label(const std::string& written) {
    const auto [entry, is_new] = labels_.try_emplace(written);
    std::string& label = entry->second;
    if (is_new) label = canonical_label(written);
    if (label.empty()) {
        ++input_.unlabelled;
    } else if (is_new) {
        input_.classes.insert(label);
    }
    return label;
}

void Collector::refuse(const Record& record, std::string_view cause, std::size_t point) const {
    const std::size_t line = record.lines.empty() ? record.line : record.lines[point];
    fail("{}{}: series {}{} {}", name_, line == 0 ? "" : fmt::format(":{}", line), count_,
         record.id.empty() ? "" : fmt::format(" ({})", excerpt(record.id)), cause);
}

}  // namespace sketchwarp
