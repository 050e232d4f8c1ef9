#include <algorithm>
#include <cstdio>

#include "cli/data_options.hpp"
#include "cli/dtw_options.hpp"
#include "cli/serve/http.hpp"
#include "cli/serve/recogniser.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/series/reconcile.hpp"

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

    void declare(Arguments& arguments) {
        arguments.value("REFERENCES", references_path, "Labelled sketches: a file or a folder").required();
        arguments.value("--port", port, "The port on 127.0.0.1, or 0 for any free one (default: 8765)").shown_as("N");
        arguments.value("-k,--neighbours", k, "How many neighbours vote at first (default: 5)").shown_as("K");
        declare_vote(arguments, vote);
        declare_dtw_options(arguments, options);
        features.declare(arguments, "sketch");
        data.declare(arguments);
    }

    void run() {
        // Below this, waking other threads for one query takes longer than they save.
        constexpr std::size_t references_worth_threads = 100'000;
        const Input input = read_references();
        if (options.threads == 0 && input.dataset.size() < references_worth_threads) options.threads = 1;
        options.expected_k = k.value_or(default_k);
        const Operands operands = features.prepare(input.dataset, input.dataset, options);
        const Recogniser recogniser(input, operands, features.features(), vote);
        const std::size_t most = recogniser.most_neighbours();
        const std::size_t usual_k = k.value_or(std::min(default_k, most));
        if (usual_k == 0 || usual_k > most) fail<UsageError>("k must be from 1 to {}", most);

        const std::string summary =
            fmt::format("{} references, features {}, {}; Ctrl-C stops the server", input.dataset.size(),
                        features.features().text(), describe(operands.options));
        const auto announce = [&summary](int bound) {
            note(summary);
            std::printf("http://127.0.0.1:%d/\n", bound);
            std::fflush(stdout);
        };
        serve_http({port, announce, routes(recogniser, usual_k)});
    }

    Input read_references() const {
        Input input = read_input(references_path, data.for_one_input());
        if (input.dataset.dimensions() != 2) {
            fail("{} does not hold sketches: a drawing has 2 dimensions, and its series have {}", input.name,
                 input.dataset.dimensions());
        }
        require_comparable(input, features.comparison());
        name_course_classes(input);
        return input;
    }
};

}  // namespace

Command serve_command() {
    return {"serve", "Serve a page on this machine that recognises what you draw", declare_job<ServeJob>};
}

}  // namespace sketchwarp::cli
