#include "sketchwarp/tune.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "cli/data_options.hpp"
#include "cli/dtw_options.hpp"
#include "cli/feature_options.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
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
                "The windows to try, as 0,2,4 (default: each of 0% to 100%, unless --window is given)")
            .comma_separated()
            .shown_as("R|P%");
        declare_vote(arguments, grid.vote);
        arguments.output("--plot", plot_path, "Draw the error rates into this .svg, .png or .pdf file")
            .shown_as("FILE");
        declare_dtw_options(arguments, options);
        features.declare(arguments);
        data.declare(arguments);
        table.declare(arguments);
    }

    void run() {
        const auto plot_format = plot_path.empty() ? plots::FigureFormat::svg : figure_format_of(plot_path);
        const Dataset read = data.read(references_path, features.comparison(true));
        const Operands operands = features.prepare(read, read, options);
        const std::size_t total = read.size();
        fill_in_grid(total);
        const Tuning tuning = tune(operands.references, grid, operands.options, ProgressLine("tuning"));

        table.add({"window", "k", "errors", "total", "best"});
        for (const Trial& trial : table.is_csv() ? tuning.trials : best_for_each_k(tuning.trials)) {
            const bool best = trial.window == tuning.best.window && trial.k == tuning.best.k;
            table.add({trial.window.text(), trial.k, trial.errors, total, best ? 1 : 0});
        }
        table.finish();
        note(fmt::format("best: --window {} -k {}, with {} errors of {} (features {}, {}, {} vote)",
                         tuning.best.window.text(), tuning.best.k, tuning.best.errors, total,
                         features.features().text(), describe_measure(operands.options), name_of(grid.vote)));
        if (!plot_path.empty()) {
            write_file(plot_path, plots::render(plots::tuning_figure(tuning, operands.references), plot_format));
        }
    }

    void fill_in_grid(std::size_t references) {
        if (options.window != not_given) grid.windows.push_back(options.window);
        if (grid.windows.empty()) grid.windows = whole_percent_windows();
        if (!grid.ks.empty()) return;
        for (std::size_t k = 1; k <= 7 && k < references; k += 2) grid.ks.push_back(k);
    }
};

}  // namespace

Command tune_command() {
    return {"tune", "Choose the window and k by leave-one-out on the references", declare_job<TuneJob>};
}

}  // namespace sketchwarp::cli
