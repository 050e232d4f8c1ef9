#include <algorithm>
#include <limits>

#include "cli/data_options.hpp"
#include "cli/dtw_options.hpp"
#include "cli/pictures.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "harness/finding.hpp"
#include "plots/drawings/matches.hpp"

namespace sketchwarp::cli {
namespace {

struct Find {
    /// No user would give this window, so it shows that none was given.
    const Window unset = Window::of_radius(std::numeric_limits<std::size_t>::max());

    std::filesystem::path recordings_path;
    std::filesystem::path patterns_path;
    std::vector<Stretch> stretches;
    std::optional<std::size_t> index;
    FindOptions options;
    DataOptions data;
    Pictures pictures;
    Table table;

    void declare(Arguments& arguments) {
        const auto add = [&](const char* name, const char* values, const Arguments::Reader& read, const char* help) {
            arguments.add(name, read, help).shown_as(values);
        };
        arguments.value("RECORDINGS", recordings_path, "The long series to search in").required();
        arguments.value("PATTERNS", patterns_path, "The series to look for; with --stretch, by default RECORDINGS");
        arguments.value("-k,--matches", options.k, "The most matches of a pattern (default: 1, or all within --cutoff)")
            .shown_as("K");
        arguments.value("--cutoff", options.cutoff, "Report no match that is farther than this").shown_as("X");
        arguments
            .add_many(
                "--stretch", [this](const std::string& text) { add_stretch(text); },
                "Look for these points of a recording, from 0 and without END, or for the times FROM..TO, without TO; "
                "may be repeated")
            .shown_as("START:END");
        arguments.value("-i,--index", index, "Look for this series of PATTERNS alone, or take the stretches from it")
            .shown_as("INDEX");
        add(
            "--length", "fixed|free",
            [this](const std::string& name) { options.length = harness::parse_match_length(name); },
            "fixed (the default): that of the pattern, with --window 10% unless you give another; free: any length");
        add(
            "--features", "znorm|raw", [this](const std::string& name) { harness::set_find_features(options, name); },
            "What to compare (default: znorm, but raw for a free length)");
        options.distance.window = unset;
        declare_dtw_options(arguments, options.distance);
        data.declare(arguments);
        pictures.declare(arguments, "the recordings and each pattern's matches");
        table.declare(arguments);
    }

    void add_stretch(const std::string& text) {
        if (const std::size_t dots = text.find(".."); dots != std::string::npos && dots > 0 && dots + 2 < text.size()) {
            stretches.push_back({.from = text.substr(0, dots), .to = text.substr(dots + 2)});
            return;
        }
        const std::size_t colon = text.find(':');
        if (std::ranges::count(text, ':') != 1 || text.find_first_of("-/.", 1) != std::string::npos) {
            fail<UsageError>(
                "'{}' is neither positions START:END, as 200:350, nor times FROM..TO, as 2024-01-30..2024-01-31", text);
        }
        constexpr auto most = std::numeric_limits<std::uint64_t>::max();
        stretches.push_back(
            {count_argument(text.substr(0, colon), most), count_argument(text.substr(colon + 1), most)});
    }

    void run() {
        settle_options();
        const auto reading = patterns_path.empty() ? std::array{data.for_one_input(), data.for_one_input()}
                                                   : data.for_two_inputs(recordings_path, patterns_path);
        Input patterns = take_patterns(reading[1]);

        plots::Overviews overviews;
        const PieceSink watch = [&](const Piece& piece) { overviews.add(piece, patterns.dataset.dimensions()); };
        const harness::Found found =
            harness::find_in_source(recordings_path, reading[0], patterns, options, ProgressLine("searching"),
                                    pictures.wanted() ? watch : nullptr);
        print_matches(found, patterns);
        for (std::size_t q = 0; pictures.wanted() && q < patterns.dataset.size(); ++q) {
            const plots::PatternMatches matches{number_of(q),
                                                patterns.dataset[q],
                                                found.result,
                                                q,
                                                znorm(),
                                                patterns.channels,
                                                recordings_path == "-" ? "standard input" : recordings_path.string()};
            pictures.write(fmt::format("query-{}", matches.number),
                           plots::matches_scene(overviews, found.recordings, matches));
        }
        summarise(found, patterns.dataset);
    }

    bool is_fixed() const { return options.length == MatchLength::fixed; }
    bool znorm() const { return options.znorm.value_or(is_fixed()); }
    std::size_t number_of(std::size_t pattern) const { return stretches.empty() ? index.value_or(pattern) : pattern; }

    void settle_options() {
        if (const Window given = std::exchange(options.distance.window, {}); given != unset) options.window = given;
        options.keep_points = pictures.wanted();
        if (patterns_path.empty() && stretches.empty())
            fail<UsageError>("name a file of PATTERNS, or take one from the recording with --stretch START:END");
        if (recordings_path == "-" && patterns_path == "-") fail<UsageError>("only one input can be standard input");
        std::error_code absent;  // Its reader says so.
        if (patterns_path.empty() && (recordings_path == "-" || std::filesystem::is_other(recordings_path, absent)))
            fail<UsageError>("a pipe cannot be read twice; name a file of PATTERNS to take the stretch from");
    }

    Input take_patterns(ReadOptions reading) const {
        // The recordings will say all that there is to say when they are read again.
        if (patterns_path.empty()) reading.notes = {};
        const std::filesystem::path& path = patterns_path.empty() ? recordings_path : patterns_path;
        if (!stretches.empty())
            return read_stretches(path, index.value_or(0), stretches, reading,
                                  [](std::string_view text) { note(text); });
        Input patterns = read_patterns(path, reading);
        if (index) patterns.dataset = select_series(patterns.dataset, *index, path);
        return patterns;
    }

    void print_matches(const harness::Found& found, const Input& patterns) {
        const bool has_times =
            std::ranges::any_of(found.recordings, [](auto& one) { return one.times != Times::none; });
        const bool has_ids = std::ranges::any_of(found.recordings, [](auto& one) { return !one.id.empty(); });
        std::vector<Cell> row{"query", "rank", "series", "start", "end", "distance"};
        if (has_times) row.insert(row.end(), {"first_time", "last_time"});
        if (has_ids) row.emplace_back("id");
        if (!patterns.ids.empty()) row.emplace_back("query_id");
        table.add(row);
        for (std::size_t q = 0; q < patterns.dataset.size(); ++q) {
            for (std::size_t rank = 1; const auto& match : found.result.matches[q]) {
                const Recording& recording = found.recordings[match.series];
                row = {number_of(q), rank++, match.series, match.start, match.end, match.distance};
                for (const double time : {match.first_time, match.last_time}) {
                    if (!has_times) break;
                    // A negative time must not be guarded as a formula would be.
                    row.emplace_back(time_text(time, recording.times)).is_number =
                        recording.times == Times::numbers && time < 0;
                }
                if (has_ids) row.emplace_back(recording.id);
                if (!patterns.ids.empty()) row.emplace_back(patterns.ids[number_of(q)]);
                table.add(std::move(row));
            }
        }
        table.finish();
    }

    static std::string counted(std::uint64_t count, std::string_view thing, std::string_view plural = "s") {
        return fmt::format("{} {}{}", count, thing, count == 1 ? "" : plural);
    }

    void summarise(const harness::Found& found, const Dataset& patterns) const {
        const FindResult& result = found.result;
        std::size_t matches = 0;
        std::size_t longest = 0;
        for (std::size_t q = 0; q < patterns.size(); ++q) {
            matches += result.matches[q].size();
            longest = std::max(longest, patterns.length(q));
        }
        const auto too_short = std::ranges::count_if(found.recordings, [&](auto& one) { return one.points < longest; });
        if (is_fixed() && too_short > 0)
            note(fmt::format("a pattern of {} points is longer than {}", longest, counted(too_short, "recording")));

        Options used = options.distance;
        used.window = options.window.value_or(is_fixed() ? Window::parse("10%") : Window());
        used.cost = Distance::of(used, patterns.kind()).cost;
        const std::string missing =
            result.gaps == 0 ? "" : fmt::format(" ({} missing)", counted(result.points_in_gaps, "point"));
        note(fmt::format("{} of {} in {}, {}, {}{}, length {}, features {}, {}", counted(matches, "match", "es"),
                         counted(patterns.size(), "pattern"), counted(found.recordings.size(), "recording"),
                         counted(result.points, "point"), counted(result.gaps, "gap"), missing,
                         is_fixed() ? "fixed" : "free", znorm() ? "znorm" : "raw", describe(used)));
    }
};

}  // namespace

Command find_command() { return {"find", "Find patterns within long recordings", declare_job<Find>}; }

}  // namespace sketchwarp::cli
