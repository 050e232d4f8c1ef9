#include "harness/workload.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/fail.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "harness/data_files.hpp"
#include "harness/learning.hpp"
#include "harness/resample.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/generate.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_size = 10'000'000;
/// In the references and queries together: 4 GB.
constexpr double max_values = 5e8;

void set_default(Point& point, std::string_view name, Cell value) {
    if (!point.has(name)) point.set(name, std::move(value));
}

/// Without any of the course's files, generated sketches stand in for them.
void find_course(Point& point, Context& context) {
    set_default(point, "dataset", "large");
    const bool small = point.text("dataset") == "small";
    if (!small && point.text("dataset") != "large")
        fail("dataset: the course has 'small' and 'large', not '{}'", point.text("dataset"));
    const fs::path folder = collection_folder(context, "course");
    const std::array files{folder / "trainingset.txt", folder / "trainingsetverylarge.txt", folder / "testset.txt"};
    if (std::ranges::any_of(files, [](const fs::path& file) { return fs::exists(file); })) {
        point.files = {{"references", files[small ? 0 : 1]}, {"queries", files[2]}};
        return;
    }
    context.remarks.insert(fmt::format(
        "The course files are not in the folder '{}', so generated sketches stand in for them", folder.string()));
    point.set("workload", "generated");
    point.set("published_error_rate", "");
    set_default(point, "N", small ? 1000 : 10'000);
    set_default(point, "query_count", 500);
}

/// Returns the number of dimensions.
double settle_files(Point& point, Context& context) {
    const DataShape& data = shape_of_files(point, context);
    if (!data.fault.empty()) throw Error(data.fault);
    const bool holds_out = data.queries == 0;
    const std::size_t queries = holds_out ? data.references - 1 : data.queries;
    set_default(point, "query_count", holds_out ? std::clamp<std::size_t>(queries / 5, 1, 100) : queries);
    if (point.count("query_count") > queries)
        fail("query_count = {} is more than the {} that the data can give", point.text("query_count"), queries);
    const std::size_t references = data.references - (holds_out ? point.count("query_count") : 0);
    set_default(point, "N", references);
    if (point.count("N") > references) fail("N = {} is more than the {} references", point.text("N"), references);
    return static_cast<double>(data.dimensions);
}

/// Refuses a resample or any learning that the data cannot give, so that a run does not stop on it halfway.
void require_labels(const Point& point, Context& context) {
    const DataShape data = point.files.empty() ? DataShape{.references_have_labels = point.text("workload") != "walks"}
                                               : shape_of_files(point, context);
    if (point.count("resample") > 0 && !(data.references_have_labels && data.queries_have_labels))
        fail(
            "a resample needs a file of references and one of queries, both with labels; for other data, vary the "
            "seed");
    const bool learns_window = point.text("window") == "learned";
    if (!learns_window && !measure_to_learn(point.text("measure"))) return;
    const char* what = learns_window ? "window" : "measure";
    if (!data.references_have_labels) fail("a learned {} needs references with labels", what);
    if (point.count("k") >= point.count("N"))
        fail("a learned {} needs more than k = {} references", what, point.text("k"));
}

Names all_data_sets(const Point& point, Context& context) {
    if (point.text("workload") == "course") return {"small", "large"};
    return point.text("workload") == "ucr" ? readable_ucr_sets(point, context) : Names{point.text("dataset")};
}

/// Returns the number of dimensions.
double settle_generated(Point& point) {
    set_default(point, "N", 100);
    set_default(point, "query_count", 4);
    if (point.text("workload") != "walks") {
        if (point.has("dimensions") && point.count("dimensions") != 2) fail("dimensions: sketches have 2");
        return 2;
    }
    set_default(point, "dimensions", 1);
    set_default(point, "m", 100);
    set_default(point, "n", 100);
    return point.number("dimensions");
}

/// Linear in time.
std::vector<double> resampled(Series series, std::size_t length) {
    const std::size_t last = series.length() - 1;
    std::vector<double> values;
    values.reserve(length * series.dimensions);
    for (std::size_t i = 0; i < length; ++i) {
        const double place = length == 1 ? 0 : static_cast<double>(i * last) / static_cast<double>(length - 1);
        const auto before = static_cast<std::size_t>(place);
        const double* after = series.point(std::min(before + 1, last));
        for (std::size_t d = 0; d < series.dimensions; ++d)
            values.push_back(std::lerp(series.point(before)[d], after[d], place - static_cast<double>(before)));
    }
    return values;
}

/// Whole numbers stay whole, so that the same kernels apply. A length of 0 changes nothing.
Dataset resampled(Dataset data, std::size_t length) {
    if (length == 0) return data;
    const bool whole = std::ranges::all_of(data.values(), [](double value) { return value == std::round(value); });
    Dataset result(data.dimensions(), data.kind());
    for (std::size_t index = 0; index < data.size(); ++index) {
        std::vector<double> values = resampled(data[index], length);
        for (double& value : values) value = whole ? std::round(value) : value;
        result.add(values, data.label(index));
    }
    return result;
}

/// Brownian motion over unit time from a start near 0, drawn from coarse to fine. A longer walk is the same one in more
/// detail, so that a sweep over lengths does not also change how much can be pruned.
std::vector<double> random_walk(std::size_t length, std::size_t dimensions, Random random) {
    const std::size_t steps = std::bit_ceil(length);
    std::vector<double> walk((steps + 1) * dimensions);
    const auto at = [&](std::size_t i, std::size_t d) -> double& { return walk[i * dimensions + d]; };
    for (std::size_t d = 0; d < dimensions; ++d) {
        at(0, d) = random.normal() / 8;
        at(steps, d) = at(0, d) + random.normal();
    }
    for (std::size_t half = steps / 2; half > 0; half /= 2) {
        const double deviation = std::sqrt(static_cast<double>(half) / static_cast<double>(2 * steps));
        for (std::size_t i = half; i < steps; i += 2 * half) {
            for (std::size_t d = 0; d < dimensions; ++d)
                at(i, d) = (at(i - half, d) + at(i + half, d)) / 2 + deviation * random.normal();
        }
    }
    return resampled(Series{walk, dimensions}, length);
}

Dataset random_walks(std::size_t count, std::size_t length, std::size_t dimensions, std::uint64_t seed) {
    Dataset walks(dimensions);
    walks.reserve(count, count * length);
    for (std::size_t i = 0; i < count; ++i) walks.add(random_walk(length, dimensions, Random(seed * max_size + i)));
    return walks;
}

/// `count` series in their own order, after `skip` others of a seeded shuffle; a smaller count gives a subset.
Dataset subsample(const Dataset& data, std::size_t skip, std::size_t count, std::uint64_t seed) {
    std::vector<std::size_t> indices(data.size());
    std::iota(indices.begin(), indices.end(), 0);
    Random(seed).shuffle(indices);
    const std::span kept = std::span(indices).subspan(skip, count);
    std::ranges::sort(kept);
    return data.select(kept);
}

DatasetPair make_workload(const Point& point, Context& context) {
    const std::size_t references = point.count("N");
    const std::size_t queries = point.count("query_count");
    const std::uint64_t seed = 2 * point.count("seed");
    if (point.text("workload") == "walks") {
        return {random_walks(references, point.count("n"), point.count("dimensions"), seed),
                random_walks(queries, point.count("m"), point.count("dimensions"), seed + 1)};
    }
    DatasetPair data;
    if (point.files.empty()) {
        data = {generate_sketches(references, seed), generate_sketches(queries, seed + 1)};
    } else if (const DatasetPair& files = read_files(point, context); files.queries.empty()) {
        data = {subsample(files.references, queries, references, seed), subsample(files.references, 0, queries, seed)};
    } else {
        const auto subsample_both = [&](const DatasetPair& split) -> DatasetPair {
            return {subsample(split.references, 0, references, seed), subsample(split.queries, 0, queries, seed + 1)};
        };
        const std::size_t resample = point.count("resample");
        data = resample == 0 ? subsample_both(files) : subsample_both(draw_split(files, resample));
    }
    return {resampled(std::move(data.references), point.count("n")),
            resampled(std::move(data.queries), point.count("m"))};
}

Key key_of(const ReadOption& option) {
    const auto check = [&option](const std::string& value) {
        ReadOptions options;
        option.set(options, value);
        return options.label_column || option.name == "missing" ? lower_case(value) : value;
    };
    std::string label(option.name);
    std::ranges::replace(label, '_', ' ');
    label[0] += 'A' - 'a';
    Key key{.name = std::string(option.name), .label = label, .check = check, .fit = Key::Fit::none};
    key.takes_names = option.values.find(',') != std::string_view::npos;
    if (option.name == "label_column") key.choices = {"first", "last", "none"};
    if (option.name == "missing") key.choices = {"refuse", "interpolate"};
    return key;
}

}  // namespace

std::vector<Key> workload_keys() {
    const Check size = whole_number(1, max_size);
    std::vector<Key> keys{
        {.name = "workload", .label = "Workload", .choices = {"walks", "sketches", "course", "ucr", "files"}},
        {.name = "dataset", .label = "Data set", .fit = Key::Fit::none, .find_all = all_data_sets},
        {.name = "references", .label = "References", .is_path = true},
        {.name = "queries", .label = "Queries", .is_path = true},
        {.name = "limit", .label = "Series read from a file", .check = size},
        {.name = "dimensions", .label = "Dimensions", .check = whole_number(1, 10'000), .fit = Key::Fit::upper_bound},
        {.name = "resample",
         .label = "Resample",
         .check = whole_number(0, UINT32_MAX),
         .fit = Key::Fit::none,
         .same_as_unset = "0"},
        {.name = "N", .label = "Number of references N", .check = size},
        {.name = "query_count", .label = "Number of queries", .check = size},
        {.name = "length", .label = "Length m = n (points)", .check = size},
        {.name = "m", .label = "Query length m (points)", .check = size},
        {.name = "n", .label = "Reference length n (points)", .check = size},
        {"features", "Features", "raw", [](const std::string& text) { return Features::parse(text).text(); }}};
    auto place = std::ranges::find(keys, "limit", &Key::name);
    for (const ReadOption& option : read_options()) place = keys.insert(place, key_of(option)) + 1;
    return keys;
}

void settle_workload(Point& point, Context& context) {
    set_default(point, "workload", point.has("references") ? "files" : "walks");
    const std::string workload = point.text("workload");
    if (workload == "files" && !point.has("references")) fail("the workload files needs references");
    if (workload != "files" && !point.files.empty())
        fail("references and queries name files, so the workload must be 'files', not '{}'", workload);
    if (workload == "course") find_course(point, context);
    if (workload == "ucr") find_ucr_files(point, context);
    if (workload == "walks" || workload == "sketches") point.set("dataset", "");
    if (point.has("length")) {
        point.set("m", point.text("length"));
        point.set("n", point.text("length"));
    }
    const double dimensions = point.files.empty() ? settle_generated(point) : settle_files(point, context);
    require_labels(point, context);
    const std::size_t points = point.count("N") * point.count("n") + point.count("query_count") * point.count("m");
    if (dimensions * static_cast<double>(points) > max_values)
        fail("{} points of {} dimensions pass the limit of {:.0f} values", points, dimensions, max_values);
}

Names workload_identity(const Point& point) {
    Names identity{point.text("seed")};
    for (const Key& key : workload_keys()) identity.push_back(point.text(key.name));
    for (const auto& [key, path] : point.files) identity.push_back(path.string());
    return identity;
}

const DatasetPair& load_workload(const Point& point, Context& context) {
    return context.remember("workload", workload_identity(point), [&] { return make_workload(point, context); });
}

}  // namespace sketchwarp::harness
