// The search for patterns within one long recording.
#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/finite.hpp"
#include "core/random.hpp"
#include "harness/finding.hpp"
#include "harness/kind.hpp"
#include "harness/search_point.hpp"
#include "plots/charts.hpp"
#include "sketchwarp/dtw.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/subsequences/find.hpp"

namespace sketchwarp::harness::find_kind {
namespace {

/// With NaN where one is missing, so it is no Dataset.
struct Points {
    std::vector<double> values;
    std::size_t dimensions = 1;

    std::size_t length() const { return values.size() / dimensions; }
    std::span<const double> part(std::size_t start, std::size_t count) const {
        return std::span(values).subspan(start * dimensions, count * dimensions);
    }
};

std::vector<double> walk_of(std::size_t length, Random& random) {
    std::vector<double> values(length);
    for (double sum = 0; double& value : values) value = sum += random.normal();
    return values;
}

/// The first series of the point's file.
const Points& recording_of(const Point& point, Context& context) {
    const std::filesystem::path& path = point.files.at("recording");
    Names key{path.string()};
    ReadOptions options{.limit = 1, .notes = [&](std::string_view note) { context.remarks.emplace(note); }};
    for (const ReadOption& option : read_options()) {
        key.push_back(point.text(option.name));
        if (point.has(option.name)) option.set(options, point.text(option.name));
    }
    return context.remember("recording", key, [&] {
        // One point shows the channels.
        Input model = read_stretches(path, 0, std::array{Stretch{0, 1}}, options);
        Points points{{}, model.dataset.dimensions()};
        const auto keep = [&](const Piece& piece) {
            if (piece.series == 0) points.values.insert(points.values.end(), piece.values.begin(), piece.values.end());
        };
        read_recordings(path, model, keep, options);
        return points;
    });
}

/// A file's last tenth gives the patterns, and is never searched, so that none finds itself.
std::size_t searchable_length(const Points& recording) { return recording.length() - recording.length() / 10; }

Dataset patterns_of(const Point& point, Context& context) {
    const std::size_t m = point.count("m");
    const Points* const file = point.has("recording") ? &recording_of(point, context) : nullptr;
    Dataset patterns(file != nullptr ? file->dimensions : 1);
    for (std::size_t attempt = 0; patterns.size() < point.count("query_count"); ++attempt) {
        // A longer pattern goes on from a shorter one, so that a sweep over m follows the same shapes.
        Random random((point.count("seed") << 32) + attempt + 1);
        if (file == nullptr) {
            patterns.add(walk_of(m, random));
            continue;
        }
        if (attempt == 100 * point.count("query_count"))
            fail("the last tenth of the recording has too many gaps for patterns of {} points", m);
        const std::size_t first = searchable_length(*file);
        const auto values = file->part(first + random.below(file->length() - first - m + 1), m);
        if (all_finite(values)) patterns.add(values);
    }
    return patterns;
}

FindOptions find_options_of(const Point& point) {
    FindOptions options{.k = point.count("k"), .length = parse_match_length(point.text("length"))};
    set_find_features(options, point.text("features"));
    if (point.has("window")) options.window = Window::parse(point.text("window"));
    options.distance.measure = ElasticMeasure::parse(point.text("measure"));
    options.distance.isa = parse_isa(point.text("isa"));
    options.distance.threads = point.count("threads");
    return options;
}

void settle(Point& point, Context& context) {
    const bool is_fixed = point.text("length") == "fixed";
    if (!point.has("features")) point.set("features", is_fixed ? "znorm" : "raw");
    if (!point.has("window") && is_fixed) point.set("window", "10%");
    if (point.has("recording")) {
        const Points& file = recording_of(point, context);
        const std::size_t most = searchable_length(file);
        if (!point.has("n")) point.set("n", most);
        if (point.count("n") > most || point.count("m") > file.length() - most) {
            fail("the recording has {} points, of which n may be {} and m, from the last tenth, {}", file.length(),
                 most, file.length() - most);
        }
    }
    if (!point.has("n")) point.set("n", 500'000);
    if (point.count("m") > point.count("n")) fail("m = {} is more than n = {}", point.text("m"), point.text("n"));
    const Finder refuses_bad_options(patterns_of(point, context), find_options_of(point));
}

/// Throws Error unless each match has, bit for bit, the naive kernel's distance between the two cut-outs.
void check_distances(const Points& recording, const Dataset& patterns, const Point& point, const FindResult& result) {
    const FindOptions options = find_options_of(point);
    const Options naive{
        .window = options.window.value_or(Window()), .kernel = "naive", .measure = options.distance.measure};
    const Features features = Features::parse(point.text("features"));
    constexpr std::size_t most_cells = 20'000'000;
    const std::size_t each = most_cells / point.count("m") / patterns.points();
    for (std::size_t q = 0; q < patterns.size(); ++q) {
        for (const auto& match : std::span(result.matches[q]).first(std::min(each, result.matches[q].size()))) {
            Dataset pair(patterns.dimensions());
            pair.add(patterns[q].values);
            pair.add(recording.part(match.start, match.end - match.start));
            pair = features.apply(pair);
            if (dtw(pair[0], pair[1], naive) != match.distance)
                fail("the match of pattern {} at {} does not have the naive kernel's distance", q, match.start);
        }
    }
}

void measure(const Point& point, Measurement& measurement) {
    Context& context = measurement.context;
    const std::size_t n = point.count("n");
    const auto walk = [&] {
        Random random(point.count("seed") << 32);
        return Points{walk_of(n, random)};
    };
    const Points& recording = point.has("recording") ? recording_of(point, context)
                                                     : context.remember("walk", point.texts({"n", "seed"}), walk);
    const Dataset patterns = patterns_of(point, context);
    const FindOptions options = find_options_of(point);

    FindResult result;
    const double seconds = measurement.time([&] {
        Finder finder(patterns, options);
        finder.add(recording.part(0, n));
        result = std::move(finder).finish();
    });
    if (measurement.repetition == 0) check_distances(recording, patterns, point, result);

    const double windows = static_cast<double>(n * patterns.size());
    std::size_t matches = 0;
    for (const auto& of_pattern : result.matches) matches += of_pattern.size();
    measurement.measures.merge(
        {{"seconds", seconds}, {"nanoseconds_a_point", 1e9 * seconds / windows}, {"matches", matches}});

    // Each point ends a window, which at worst takes its whole band; for a free length it adds one column of cells.
    const std::size_t m = point.count("m");
    const std::size_t band = options.window ? std::min(2 * options.window->radius(m, m) + 1, m) : 1;
    measurement.theory("seconds", windows * static_cast<double>(m * band) / point.number("threads"), true);
}

void present(const MeasuredSweep& sweep, plots::Page& page) {
    // Brute force takes no longer for more matches, so the time in k is drawn and not fitted.
    if (sweep.varies("k")) page.add(plots::curves(sweep, "k", "seconds"));
    plots::present_scaling(sweep, page);
}

}  // namespace

Kind make() {
    const std::vector<Key> of_search = search_point_keys();
    const auto shared_key = [&](std::string_view name) { return *std::ranges::find(of_search, name, &Key::name); };
    Key window = shared_key("window");
    window.fallback.clear();
    std::vector<Key> keys{
        isa_key(),
        {.name = "length", .label = "Length of a match", .fallback = "fixed", .choices = {"fixed", "free"}},
        {.name = "features", .label = "Features", .choices = {"znorm", "raw"}},
        {"measure", "Measure", "dtw", [](const std::string& text) { return ElasticMeasure::parse(text).text(); }},
        {.name = "recording", .label = "Recording", .is_path = true},
        threads_key(),
        window,
        {.name = "k",
         .label = "Number of matches k",
         .fallback = "1",
         .check = whole_number(1, 10'000'000),
         .fit = Key::Fit::none},
        {"query_count", "Number of patterns", "8", whole_number(1, 10'000)},
        {"m", "Pattern length m (points)", "128", whole_number(1, 50'000)},
        {"n", "Recording length n (points)", "", whole_number(1, 500'000'000)}};
    for (const ReadOption& option : read_options()) keys.push_back(shared_key(option.name));
    return {.name = "find",
            .keys = std::move(keys),
            .labels = {{"seconds", "Search time (s)"},
                       {"nanoseconds_a_point", "Time per point and pattern (ns)"},
                       {"matches", "Matches"}},
            .settle = settle,
            .measure = measure,
            .present = present};
}

}  // namespace sketchwarp::harness::find_kind
