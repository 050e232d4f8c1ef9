#include <algorithm>
#include <cstdio>

#include "cli/dtw_options.hpp"
#include "cli/references.hpp"
#include "cli/serve/http.hpp"
#include "cli/serve/recogniser.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/series/reconcile.hpp"
#include "io/series/source.hpp"
#include "store/searcher.hpp"

namespace sketchwarp::cli {
namespace {

constexpr std::string_view page =
#include "page.inc"
    ;

constexpr std::size_t default_k = 5;

std::vector<HttpRoute> routes(const Recogniser& recogniser, std::size_t usual_k) {
    const auto describe = [&recogniser, usual_k](const HttpRequest&) { return recogniser.describe(usual_k); };
    const auto recognise = [&recogniser, usual_k](const HttpRequest& request) {
        const std::string asked = request.parameter("k");
        return recogniser.recognise(request.body, asked.empty() ? usual_k : parse_count(asked).value_or(0));
    };
    return {{"GET", "/", "text/html", [](const HttpRequest&) { return std::string(page); }},
            {"GET", "/references", "application/json", describe},
            {"POST", "/recognise", "application/json", recognise}};
}

struct ServeJob {
    std::filesystem::path references_path;
    std::uint16_t port = 8765;
    std::optional<std::size_t> k;
    Vote vote = Vote::majority;
    Options options;
    FeatureOptions features;
    DataOptions data;

    std::shared_ptr<const saved::Snapshot> index;
    /// With an index, only its outline.
    Input input;

    void declare(Arguments& arguments) {
        const auto read_references = [this](const std::string& text) {
            index = adopt_settings(references_path = text, options, features);
        };
        arguments.add("REFERENCES", read_references, "Labelled sketches: a file, a folder or a saved index").required();
        arguments.value("--port", port, "The port on 127.0.0.1, or 0 for any free one (default: 8765)").shown_as("N");
        arguments.value("-k,--neighbours", k, "How many neighbours vote at first (default: 5)").shown_as("K");
        declare_vote(arguments, vote);
        declare_dtw_options(arguments, options);
        features.declare(arguments, "sketch");
        data.declare(arguments);
    }

    void run() {
        Gallery gallery = index ? open_gallery() : read_gallery();
        gallery.features = features.features().text();
        const std::string summary = fmt::format("{} references, features {}, {}; Ctrl-C stops the server", gallery.size,
                                                gallery.features, describe(options));
        const Recogniser recogniser(std::move(gallery), vote);
        const std::size_t most = recogniser.most_neighbours();
        const std::size_t usual_k = k.value_or(std::min(default_k, most));
        if (usual_k == 0 || usual_k > most) fail<UsageError>("k must be from 1 to {}", most);

        const auto announce = [&summary](int bound) {
            note(summary);
            std::printf("http://127.0.0.1:%d/\n", bound);
            std::fflush(stdout);
        };
        serve_http({port, announce, routes(recogniser, usual_k)});
    }

    /// Checks the references, names the course's classes, and settles the options. The gallery cannot yet be searched.
    Gallery start_gallery() {
        // Below this, waking other threads for one query takes longer than they save.
        constexpr std::size_t references_worth_threads = 100'000;
        if (input.dataset.dimensions() != 2) {
            fail("{} does not hold sketches: a drawing has 2 dimensions, and its series have {}", input.name,
                 input.dataset.dimensions());
        }
        if (input.series == 0) fail("{}: holds no series", input.name);
        require_comparable(input, features.comparison());
        name_course_classes(input);
        if (options.threads == 0 && input.series < references_worth_threads) options.threads = 1;
        options.expected_k = k.value_or(default_k);
        const Dataset none(2, input.dataset.kind());
        options = features.prepare(none, none, options).options;

        Gallery gallery;
        gallery.size = input.series;
        gallery.classes = find_classes(std::vector(input.classes.begin(), input.classes.end())).names;
        gallery.had_times = input.had_times;
        return gallery;
    }

    std::size_t sample_step() const { return 1 + input.series / 1000; }

    Gallery read_gallery() {
        input = read_input(references_path, data.for_one_input());
        Gallery gallery = start_gallery();
        sketchwarp::require_labels(input.dataset);
        const Operands operands = features.prepare(input.dataset, input.dataset, options);
        gallery.search = [this, prepared = std::make_shared<Index>(operands.references, options)](
                             const Dataset& queries, std::size_t count) {
            return prepared->search(features.features().apply(queries), count);
        };
        gallery.select = [this](std::span<const std::size_t> numbers) { return input.dataset.select(numbers); };
        for (std::size_t number = 0; number < input.series; number += sample_step()) gallery.sample.push_back(number);
        return gallery;
    }

    Gallery open_gallery() {
        const ReadOptions reading = data.for_one_input();
        check_options(reading);
        require_own_channels(*index, reading);
        if (reading.limit) index = std::make_shared<const saved::Snapshot>(references_path, reading.limit);
        input = index->outline();
        Gallery gallery = start_gallery();
        require_labels(*index);
        note_computed_features(*index, features.features());
        const auto searcher = std::make_shared<store::Searcher>(index, IndexSettings{features.features(), options});
        gallery.search = [searcher](const Dataset& queries, std::size_t count) {
            return searcher->search(queries, count);
        };
        const Renaming names = has_course_numbers(input) ? course_names(index->outline().classes) : Renaming();
        gallery.select = [this, names](std::span<const std::size_t> numbers) {
            Dataset chosen = index->select(numbers);
            for (std::size_t i = 0; i < chosen.size(); ++i) chosen.set_label(i, renamed(chosen.label(i), names));
            return chosen;
        };
        std::size_t next = 0;
        index->for_each_segment(false, [&](const saved::Segment& segment, std::span<const std::uint32_t> positions) {
            for (; next < positions.size(); next += sample_step())
                gallery.sample.push_back(segment.number(positions[next]));
            next -= positions.size();
            return true;
        });
        if (gallery.sample.empty()) saved::fail_as_damaged(input.name, "the count of its series");
        return gallery;
    }
};

}  // namespace

Command serve_command() {
    return {"serve", "Serve a page on this machine that recognises what you draw", declare_job<ServeJob>};
}

}  // namespace sketchwarp::cli
