#include "io/series/collector.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "core/text.hpp"
#include "io/csv_writer.hpp"
#include "io/series/file_names.hpp"

namespace sketchwarp {
namespace {

/// Of a simplified drawing, with some to spare.
constexpr std::size_t typical_length = 40;

/// Drops the last points while they are NaN in every coordinate.
void drop_padding(std::vector<double>& values, std::size_t dimensions) {
    std::size_t size = values.size();
    while (size > 0 && std::isnan(values[size - 1])) --size;
    values.resize(std::min(values.size(), (size + dimensions - 1) / dimensions * dimensions));
}

/// Fills the gaps of one coordinate along straight lines, and with the nearest value at either end.
/// Returns false if it has no value at all.
bool interpolate(std::span<double> values, std::size_t coordinate, std::size_t dimensions) {
    const auto at = [&](std::size_t point) -> double& { return values[point * dimensions + coordinate]; };
    const std::size_t length = values.size() / dimensions;
    std::size_t gap = 0;  // The first point after the last known one.
    for (std::size_t known = 0; known < length; ++known) {
        if (!std::isfinite(at(known))) continue;
        for (std::size_t point = gap; point < known; ++point) {
            const double share = static_cast<double>(point - gap + 1) / static_cast<double>(known - gap + 1);
            at(point) = gap == 0 ? at(known) : std::lerp(at(gap - 1), at(known), share);
        }
        gap = known + 1;
    }
    if (gap == 0) return false;
    for (std::size_t point = gap; point < length; ++point) at(point) = at(gap - 1);
    return true;
}

std::string_view name_of(Dataset::Kind kind) { return kind == Dataset::Kind::sketches ? "sketch" : "time series"; }

}  // namespace

std::string canonical_label(std::string_view label) {
    constexpr double exact_integers = 0x1p53;  // Beyond it, two different labels could become one.
    label = trim(label);
    const double value = parse_double(label).value_or(NAN);
    if (!(std::abs(value) < exact_integers)) return std::string(label);
    return value == std::trunc(value) ? std::to_string(static_cast<std::int64_t>(value)) : Cell(value).text;
}

Collector::Collector(Input& input, const ReadOptions& options, std::filesystem::path path, std::string name)
    : input_(input),
      options_(options),
      path_(std::move(path)),
      name_(std::move(name)),
      name_as_label_(label_from_name(path_)) {}

void Collector::expect(std::size_t series) {
    constexpr std::size_t most_trusted = 1 << 16;
    expected_ = std::min({series / options_.shard.count + 1, options_.limit.value_or(series), most_trusted});
}

void Collector::add(Record& record) {
    const std::size_t dimensions = dimensions_of(record);
    match_earlier_series(record, dimensions);
    const bool is_drawing = record.kind == Dataset::Kind::sketches;
    const bool fits_bytes = is_drawing && all_between_zero_and(record.values, 255);
    if (!fits_bytes && !all_finite(record.values)) settle_gaps(record, dimensions);
    if (record.values.empty()) refuse(record, "has no points");
    if (record.values.size() % dimensions != 0) {
        refuse(record, fmt::format("has {} values, which are not whole points of {} dimensions", record.values.size(),
                                   dimensions));
    }
    input_.had_times |= record.has_times;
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

void Collector::finish(std::string_view format) {
    if (count_ == 0) fail("{}: holds no series", name_);
    if (count_ > 1 && points_ == count_) note("every series was read as a single point");
    if (interpolated_ > 0) note(fmt::format("interpolated the missing values of {} series", interpolated_));
    if (has_untimed_drawings_) (drawings_fit_bytes_ ? input_.simplified_drawings : input_.unscaled_drawings) = true;
    input_.formats.emplace(format);
    ++input_.files;
}

void Collector::label_by_file_name(Record& record) {
    record.label = name_as_label_;
    input_.labelled_by_file_name |= !name_as_label_.empty();
}

const std::vector<std::string>& Collector::settle_columns(const std::vector<std::string>& names) {
    if (input_.columns.empty()) input_.columns = names;
    return input_.columns;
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

void Collector::settle_gaps(Record& record, std::size_t dimensions) {
    std::vector<double>& values = record.values;
    drop_padding(values, dimensions);
    if (!record.stroke_starts.empty()) record.stroke_starts.resize(values.size() / dimensions);
    const auto gap = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
    if (gap == values.end()) return;
    if (options_.missing == Missing::refuse) {
        refuse(record, fmt::format("has {} at position {}; --missing interpolate would fill it",
                                   std::isnan(*gap) ? "a NaN or a missing value" : "an infinity",
                                   (gap - values.begin()) / dimensions));
    }
    for (std::size_t coordinate = 0; coordinate < dimensions; ++coordinate) {
        if (!interpolate(values, coordinate, dimensions)) {
            refuse(record, fmt::format("has no value to interpolate from in dimension {}", coordinate));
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

void Collector::refuse(const Record& record, std::string_view cause) const {
    fail("{}{}: series {} {}", name_, record.line == 0 ? "" : fmt::format(":{}", record.line), count_, cause);
}

}  // namespace sketchwarp
