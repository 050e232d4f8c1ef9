// The options of the readers, from the text in which the program, configs and Python have them.
#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/series/file_names.hpp"
#include "io/series/runs.hpp"
#include "io/series/source.hpp"

namespace sketchwarp {
namespace {

constexpr std::array<std::string_view, 3> label_places{"first", "last", "none"};

std::vector<std::string> column_names(std::string_view text) {
    std::vector<std::string> names;
    while (!text.empty()) names.emplace_back(trim(take_until(text, ",")));
    if (names.empty()) fail<UsageError>("name at least one column");
    return names;
}

void set_label_column(ReadOptions& options, std::string_view value) {
    const bool is_place = std::ranges::count(label_places, lower_case(value)) > 0;
    options.label_column = is_place ? std::optional(parse_label_column(value)) : std::nullopt;
    options.label_name = is_place ? "" : value;
}

void set_rows(ReadOptions& options, std::string_view value) {
    constexpr std::array<std::string_view, 2> names{"points", "series"};
    options.rows = static_cast<RowIs>(find_name("kind of row", value, names));
}

void set_header(ReadOptions& options, std::string_view value) {
    constexpr std::array<std::string_view, 4> names{"no", "yes", "false", "true"};
    options.header = find_name("answer", value, names) % 2 == 1;
}

void set_dates(ReadOptions& options, std::string_view value) {
    constexpr std::array<std::string_view, 3> names{"ymd", "dmy", "mdy"};
    options.dates = static_cast<DateOrder>(find_name("order of dates", value, names));
}

template <std::vector<std::string> ReadOptions::*names>
void set_names(ReadOptions& options, std::string_view value) {
    options.*names = column_names(value);
}

constexpr std::array<ReadOption, 10> all_options{{
    {"label_column", "NAME|first|last|none", "The column of a table's labels", set_label_column},
    {"id_column", "A,B|none", "The columns that tell a table's series apart", set_names<&ReadOptions::id_columns>},
    {"time_column", "A,B|none", "The clock that orders a table's rows", set_names<&ReadOptions::time_columns>},
    {"channels", "A,B", "The columns to compare", set_names<&ReadOptions::channels>},
    {"channel_column", "NAME|none", "In a melted table, the column that names each row's channel",
     set_names<&ReadOptions::channel_columns>},
    {"rows", "points|series", "What each row of a table is", set_rows},
    {"header", "yes|no", "Whether a first row of numbers names the columns", set_header},
    {"dates", "dmy|mdy|ymd", "The order of day, month and year in dates", set_dates},
    {"axes", "points,channels|channels,points", "The last two axes of an array of three",
     [](ReadOptions& options, std::string_view value) { options.axes = parse_axes(value); }},
    {"missing", "refuse|interpolate", "What to do with a gap inside a series (default: refuse)",
     [](ReadOptions& options, std::string_view value) { options.missing = parse_missing(value); }},
}};

}  // namespace

LabelColumn parse_label_column(std::string_view name) {
    return static_cast<LabelColumn>(find_name("label column", name, label_places));
}

Missing parse_missing(std::string_view name) {
    constexpr std::array<std::string_view, 2> names{"refuse", "interpolate"};
    return static_cast<Missing>(find_name("treatment of missing values", name, names));
}

Axes parse_axes(std::string_view names) {
    constexpr std::array<std::string_view, 2> orders{"points,channels", "channels,points"};
    std::string text(names);
    std::erase(text, ' ');
    return static_cast<Axes>(find_name("order of axes", text, orders));
}

std::span<const ReadOption> read_options() { return all_options; }

std::array<ReadOptions, 2> share_options(const ReadOptions& options, const std::filesystem::path& references,
                                         const std::filesystem::path& queries) {
    std::array both{options, options};
    both[0].label_column_is_fallback = both[1].label_column_is_fallback = true;
    both[0].are_shared = both[1].are_shared = true;
    both[1].names_are_optional = true;
    if (has_ucr_name(references) != has_ucr_name(queries)) {
        ReadOptions& of_archive = both[has_ucr_name(references) ? 0 : 1];
        of_archive.label_column.reset();
        of_archive.names_are_optional = true;
    }
    return both;
}

void check_options(const ReadOptions& options) {
    if (options.limit == 0U) fail<UsageError>("the limit must be at least 1");
    if (options.dimensions == 0U || options.dimensions > max_series_values) {
        fail<UsageError>("the dimensions must be from 1 to {}", max_series_values);
    }
    if (options.shard.index >= options.shard.count) {
        fail<UsageError>("there is no shard {} among {}", options.shard.index, options.shard.count);
    }
    if (options.rows == RowIs::series && !options.channels.empty())
        fail<UsageError>("--channels names the columns of a point, so it cannot go with --rows series");
}

}  // namespace sketchwarp
