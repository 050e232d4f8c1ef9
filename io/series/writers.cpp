#include "io/series/writers.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/csv_writer.hpp"
#include "io/json_string.hpp"
#include "io/line_reader.hpp"
#include "io/series/file_names.hpp"
#include "io/series/npy_writer.hpp"
#include "io/series/readers.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

/// Writes the header, then the text that `append(text, index)` makes for each series.
template <class Append>
void write_text(const Dataset& dataset, const Destination& destination, std::string text, const Append& append) {
    AtomicFile file(destination.path);
    for (std::size_t index = 0; index < dataset.size(); ++index) {
        append(text, index);
        file.write(text);
        text.clear();
    }
    file.commit();
}

/// With the fewest digits that read back as the same double.
void append_number(std::string& text, double value) {
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{}"), value);
}

/// One coordinate of the points from `first` up to `end`.
void append_coordinates(std::string& text, Series series, std::size_t coordinate, std::size_t first, std::size_t end,
                        char separator) {
    for (std::size_t point = first; point < end; ++point) {
        if (point != first) text += separator;
        append_number(text, series.point(point)[coordinate]);
    }
}

bool starts_stroke(const Dataset& dataset, std::size_t index, std::size_t point) {
    return point == 0 || (dataset.kind() == Dataset::Kind::sketches && dataset.stroke_starts(index)[point] != 0);
}

std::size_t longest_length(const Dataset& dataset) {
    std::size_t longest = 0;
    for (std::size_t index = 0; index < dataset.size(); ++index) longest = std::max(longest, dataset.length(index));
    return longest;
}

bool has_labels(const Dataset& dataset) { return !std::ranges::all_of(dataset.labels(), &std::string::empty); }

void check_as_sketches(const Dataset& dataset, const Destination& destination) {
    if (dataset.dimensions() != 2) {
        destination.refuse(fmt::format("the format holds 2 dimensions, and the data have {}", dataset.dimensions()));
    }
    if (dataset.kind() != Dataset::Kind::sketches) {
        destination.note(
            "will be read as sketches, whose default cost is mean-abs; --cost squared gives the old results");
    }
}

void check_as_series(const Dataset& dataset, const Destination& destination) {
    if (dataset.kind() != Dataset::Kind::sketches) return;
    for (std::size_t index = 0; index < dataset.size(); ++index) {
        if (std::ranges::count(dataset.stroke_starts(index), 1) == 1) continue;
        destination.lose("where the strokes start, which only the course format and ndjson hold");
        break;
    }
    destination.note(
        "will be read as time series, whose default cost is squared; --cost mean-abs gives the old results");
}

/// The names of the classes, with an underscore for each of the letters that the format cannot hold.
std::vector<std::string> respell(const Classes& classes, std::string_view letters, const Destination& destination) {
    const auto is_barred = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
    std::vector<std::string> names = classes.names;
    const auto first =
        std::ranges::find_if(names, [&](const auto& name) { return std::ranges::any_of(name, is_barred); });
    if (first != names.end()) destination.lose(fmt::format("the spelling of labels such as {}", excerpt(*first)));
    std::map<std::string_view, std::size_t> owners;
    for (std::size_t i = 0; i < names.size(); ++i) {
        std::ranges::replace_if(names[i], is_barred, '_');
        const auto [owner, is_new] = owners.try_emplace(names[i], i);
        if (is_new) continue;
        destination.refuse(fmt::format("the format would make one class of {} and {}; write another",
                                       excerpt(classes.names[owner->second]), excerpt(classes.names[i])));
    }
    return names;
}

/// Whole numbers stay as they are, and the course's names become theirs.
std::vector<std::string> course_numbers(const Classes& classes, const Destination& destination) {
    const bool numbered = std::ranges::all_of(classes.names, [](const std::string& name) {
        return parse_count(std::string_view(name).substr(name.starts_with('-') ? 1 : 0)).has_value();
    });
    if (numbered) return classes.names;
    const Renaming spellings = match_labels({std::set<std::string>(course_classes.begin(), course_classes.end())},
                                            {std::set(classes.names.begin(), classes.names.end())})
                                   .second;
    std::vector<std::string> numbers;
    for (const std::string& name : classes.names) {
        const auto* const known = std::ranges::find(course_classes, renamed(name, spellings));
        if (known == course_classes.end()) {
            destination.refuse(fmt::format("the course format needs a class number, and {} has none; write ndjson",
                                           name.empty() ? "an unlabelled sketch" : excerpt(name)));
        }
        numbers.push_back(std::to_string(known - course_classes.begin()));
    }
    return numbers;
}

std::string ts_header(const Dataset& dataset, const std::vector<std::string>& class_names) {
    const bool equal_lengths = longest_length(dataset) * dataset.size() == dataset.points();
    std::string header = fmt::format("@problemName sketchwarp\n@timeStamps false\n@missing false\n@univariate {}\n",
                                     dataset.dimensions() == 1);
    if (dataset.dimensions() > 1) header += fmt::format("@dimensions {}\n", dataset.dimensions());
    header += fmt::format("@equalLength {}\n", equal_lengths);
    if (equal_lengths) header += fmt::format("@seriesLength {}\n", dataset.length(0));
    if (!has_labels(dataset)) return header + "@classLabel false\n@data\n";
    return header + fmt::format("@classLabel true {}\n@data\n", fmt::join(class_names, " "));
}

void write_array(const Dataset& dataset, const std::filesystem::path& path) {
    const std::size_t longest = longest_length(dataset);
    std::vector<std::size_t> shape{dataset.size(), longest};
    if (dataset.dimensions() > 1) shape.insert(shape.begin() + 1, dataset.dimensions());
    NpyWriter array(path, shape);
    std::vector<double> run;
    for (std::size_t index = 0; index < dataset.size(); ++index) {
        const Series series = dataset[index];
        run.assign(longest, NAN);
        for (std::size_t d = 0; d < series.dimensions; ++d) {
            for (std::size_t point = 0; point < series.length(); ++point) run[point] = series.point(point)[d];
            array.write(run);
        }
    }
    array.commit();
}

/// A series a row, after its label.
void write_rows(const Dataset& dataset, const Destination& destination, char separator) {
    if (dataset.dimensions() != 1) {
        destination.refuse(fmt::format("a .tsv or .csv holds 1 dimension, and the data have {}; write .ts or .npy",
                                       dataset.dimensions()));
    }
    const bool labelled = has_labels(dataset);
    if (!labelled && has_ucr_name(destination.path)) {
        destination.refuse("a file of this name has its labels first, and the data have none");
    }
    if (!has_ucr_name(destination.path)) {
        destination.note(fmt::format("read it with --label-column {}", labelled ? "first" : "none"));
    }
    const std::size_t longest = longest_length(dataset);
    write_text(dataset, destination, "", [&](std::string& text, std::size_t index) {
        if (labelled) {
            append_csv_row(text, std::array{Cell(dataset.label(index))});
            text.back() = separator;
        }
        append_coordinates(text, dataset[index], 0, 0, dataset.length(index), separator);
        for (std::size_t point = dataset.length(index); point < longest; ++point) (text += separator) += "NaN";
        text += '\n';
    });
}

}  // namespace

void write_course(const Dataset& dataset, const Destination& destination) {
    check_as_sketches(dataset, destination);
    const Classes classes = find_classes(dataset.labels());
    const std::vector<std::string> numbers = course_numbers(classes, destination);
    if (std::ranges::any_of(dataset.values(), [](double value) { return value != std::trunc(value); })) {
        destination.lose("the fractions of the coordinates, as the course format holds whole numbers");
    }
    write_text(dataset, destination, fmt::format("{}\n", dataset.size()), [&](std::string& text, std::size_t index) {
        const Series series = dataset[index];
        text += fmt::format("{}\n{}\n", numbers[classes.of[index]], series.length());
        for (std::size_t point = 0; point < series.length(); ++point) {
            fmt::format_to(std::back_inserter(text), "{} {} {:d}\n", std::round(series.point(point)[0]),
                           std::round(series.point(point)[1]), starts_stroke(dataset, index, point));
        }
    });
}

void write_ndjson(const Dataset& dataset, const Destination& destination) {
    check_as_sketches(dataset, destination);
    const auto bad = std::ranges::find_if_not(dataset.labels(), is_utf8);
    if (bad != dataset.labels().end()) destination.refuse(fmt::format("the label {} is not UTF-8", excerpt(*bad)));
    write_text(dataset, destination, "", [&](std::string& text, std::size_t index) {
        const Series series = dataset[index];
        text += R"({"word":)";
        text += json_string(dataset.label(index));
        text += R"(,"drawing":[)";
        for (std::size_t first = 0, end = 1; end <= series.length(); ++end) {
            if (end < series.length() && !starts_stroke(dataset, index, end)) continue;
            text += first == 0 ? "[[" : ",[[";
            append_coordinates(text, series, 0, first, end, ',');
            text += "],[";
            append_coordinates(text, series, 1, first, end, ',');
            text += "]]";
            first = end;
        }
        text += "]}\n";
    });
}

void write_tsv(const Dataset& dataset, const Destination& destination) { write_rows(dataset, destination, '\t'); }

void write_csv(const Dataset& dataset, const Destination& destination) { write_rows(dataset, destination, ','); }

void write_ts(const Dataset& dataset, const Destination& destination) {
    const bool labelled = has_labels(dataset);
    if (labelled && std::ranges::any_of(dataset.labels(), &std::string::empty)) {
        destination.refuse("a .ts has labels for all its series or for none, and only some of these have one");
    }
    check_as_series(dataset, destination);
    const Classes classes = find_classes(dataset.labels());
    const std::vector<std::string> names = respell(classes, " \t\r\n:,", destination);
    std::string header = ts_header(dataset, names);
    if (std::optional<std::string> features = destination.options.centres_of) {
        std::erase_if(*features, [](char letter) { return letter <= ' '; });
        header.insert(0, fmt::format("{} {}\n", ts_centres_comment, *features));
    }
    write_text(dataset, destination, header, [&](std::string& text, std::size_t index) {
        for (std::size_t d = 0; d < dataset.dimensions(); ++d) {
            if (d > 0) text += ':';
            append_coordinates(text, dataset[index], d, 0, dataset.length(index), ',');
        }
        if (labelled) (text += ':') += names[classes.of[index]];
        text += '\n';
    });
}

void write_npy(const Dataset& dataset, const Destination& destination) {
    check_as_series(dataset, destination);
    const std::filesystem::path labels_path = labels_file_of(destination.path);
    if (!has_labels(dataset)) {
        if (std::filesystem::exists(labels_path)) {
            destination.refuse(
                fmt::format("the data have no labels, but {} would give them some", labels_path.string()));
        }
        return write_array(dataset, destination.path);
    }
    const Classes classes = find_classes(dataset.labels());
    const std::vector<std::string> names = respell(classes, "\r\n", destination);
    AtomicFile labels(labels_path);
    for (const std::size_t position : classes.of) labels.write(names[position] + '\n');
    write_array(dataset, destination.path);
    labels.commit();
    destination.note(fmt::format("the labels are in {}", labels_path.string()));
}

}  // namespace sketchwarp
