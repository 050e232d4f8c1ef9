#include "sketchwarp/tune.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>

#include "cli/data_options.hpp"
#include "cli/dtw_options.hpp"
#include "cli/feature_options.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/descriptions.hpp"
#include "io/atomic_file.hpp"
#include "plots/tuning.hpp"

namespace sketchwarp::cli {
namespace {

plots::FigureFormat figure_format_of(const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 3> endings{".svg", ".png", ".pdf"};
    return static_cast<plots::FigureFormat>(find_name("ending", path.extension().string(), endings));
}

/// For each k, the first trial with the fewest errors.
std::vector<Trial> best_for_each_k(const std::vector<Trial>& trials) {
    std::vector<Trial> best = trials;
    std::ranges::stable_sort(best, {}, [](const Trial& trial) { return std::pair(trial.k, trial.errors); });
    const auto same_k = [](const Trial& a, const Trial& b) { return a.k == b.k; };
    best.erase(std::unique(best.begin(), best.end(), same_k), best.end());
    return best;
}

struct TuneJob {
    std::filesystem::path references_path;
    std::filesystem::path plot_path;
    /// As they were typed, since the numbers that they leave out are to be chosen.
    std::vector<std::string> measures;
    Grid grid{.windows = {}, .ks = {}};
    /// Stands for an absent --window, so that "--window none" can be told from it.
    const Window not_given = Window::of_radius(std::numeric_limits<std::size_t>::max());
    Options options{.window = not_given};
    FeatureOptions features;
    DataOptions data;
    Table table;

    void declare(Arguments& arguments) {
        arguments.value("REFERENCES", references_path, "Labelled series: a file or a folder").required();
        arguments.value("-k,--neighbours", grid.ks, "The numbers of neighbours to try (default: 1,3,5,7)")
            .comma_separated()
            .shown_as("K");
        arguments
            .add_many(
                "--windows", [this](const std::string& text) { grid.windows.push_back(Window::parse(text)); },
                "The windows to try, as 0,2,4 (default: each of 0% to 100%, unless --window is given or several "
                "measures are tried)")
            .comma_separated()
            .shown_as("R|P%");
        const auto read_measure = [this](const std::string& text) {
            const PartialMeasure well_formed(text);
            measures.push_back(text);
        };
        arguments
            .add_many(
                "--measures", read_measure,
                "The measures to try, as msm:0.1,msm:1,erp; here and in --measure, a number that is left out is chosen")
            .comma_separated()
            .shown_as("NAME[:P]");
        declare_vote(arguments, grid.vote);
        arguments.output("--plot", plot_path, "Draw the error rates into this .svg, .png or .pdf file")
            .shown_as("FILE");
        declare_dtw_options(arguments, options, read_measure);
        features.declare(arguments);
        data.declare(arguments);
        table.declare(arguments);
    }

    void run() {
        const auto plot_format = plot_path.empty() ? plots::FigureFormat::svg : figure_format_of(plot_path);
        const Dataset read = data.read(references_path, features).dataset;
        const Operands operands = features.prepare(read, read, {});
        const Dataset& references = operands.references;
        fill_in_grid(references);
        const Tuning tuning = tune(references, grid, options, ProgressLine("tuning"));
        report(tuning, references);
        if (!plot_path.empty())
            write_file(plot_path, plots::render(plots::tuning_figure(tuning, references), plot_format));
    }

    void report(const Tuning& tuning, const Dataset& references) {
        const Trial& best = tuning.best;
        const std::size_t total = references.size();
        const std::vector<Trial> by_measure = plots::best_for_each_measure(tuning);
        const bool names_measure = by_measure.size() > 1 || !best.measure.is_dtw();
        const auto add = [&](const std::vector<Cell>& row) {
            table.add({row.begin(), row.end() - (names_measure ? 0 : 1)});
        };
        add({"window", "k", "errors", "total", "best", "measure"});
        const std::vector<Trial> digest = by_measure.size() > 1 ? by_measure : best_for_each_k(tuning.trials);
        for (const Trial& trial : table.is_csv() ? tuning.trials : digest) {
            const bool is_best = trial.measure == best.measure && trial.window == best.window && trial.k == best.k;
            add({trial.window.text(), trial.k, trial.errors, total, is_best ? 1 : 0, trial.measure.text()});
        }
        table.finish();

        options.measure = best.measure;
        options.window = best.window;
        Distance rest = Distance::of(options, references.kind());
        rest.measure = {};
        note(fmt::format("best: {}--window {} -k {}, with {} errors of {} (features {}, {}, {} vote)",
                         names_measure ? "--measure " + best.measure.text() + ' ' : "", best.window.text(), best.k,
                         best.errors, total, features.features().text(), rest.text(), name_of(grid.vote)));
    }

    void fill_in_grid(const Dataset& references) {
        for (const std::string& text : measures)
            std::ranges::copy(ElasticMeasure::candidates(text, references, options), std::back_inserter(grid.measures));
        if (options.window != not_given) grid.windows.push_back(options.window);
        if (grid.windows.empty())
            grid.windows = grid.measures.size() > 1 ? std::vector{Window()} : whole_percent_windows();
        if (!grid.ks.empty()) return;
        for (std::size_t k = 1; k <= 7 && k < references.size(); k += 2) grid.ks.push_back(k);
    }
};

}  // namespace

Command tune_command() {
    return {"tune", "Choose the measure's parameters, the window and k by leave-one-out on the references",
            declare_job<TuneJob>};
}

}  // namespace sketchwarp::cli
