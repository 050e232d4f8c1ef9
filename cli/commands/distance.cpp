#include "cli/data_options.hpp"
#include "cli/dtw_options.hpp"
#include "cli/feature_options.hpp"
#include "cli/pictures.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "elastic/overflow.hpp"
#include "elastic/rule.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp::cli {
namespace {

/// One side of the pair: a file, and which of its series.
struct Side {
    std::filesystem::path path;
    std::optional<std::size_t> index;

    Dataset choose(const Dataset& data, std::string_view option) const {
        if (!index && data.size() > 1) {
            fail<UsageError>("{} holds {} series: choose one with {} INDEX, or use `matrix`", path.string(),
                             data.size(), option);
        }
        return select_series(data, index.value_or(0), path);
    }

    std::string name() const { return fmt::format("series {} of {}", index.value_or(0), path.string()); }
};

struct DistanceJob {
    Side a;
    Side b;
    double cutoff = infinity;
    bool wants_path = false;
    Options options;
    DataOptions data;
    FeatureOptions features;
    AlignmentPicture picture;
    Table table;

    void declare(Arguments& arguments) {
        arguments.value("A", a.path, "The first series").required();
        arguments.value("B", b.path, "The second series").required();
        arguments.value("-i,--index-a", a.index, "Which series of A, if it has several").shown_as("INDEX");
        arguments.value("-j,--index-b", b.index, "Which series of B, if it has several").shown_as("INDEX");
        arguments.value("--cutoff", cutoff, "Give inf, and no path, for a distance above this").shown_as("X");
        arguments.flag("--path", wants_path, "Print the warping path in place of the distance");
        declare_dtw_options(arguments, options);
        features.declare(arguments);
        data.declare(arguments);
        picture.declare(arguments);
        table.declare(arguments);
    }

    void run() try {
        picture.check_ending();
        const DatasetPair pair = data.read(a.path, b.path, features);
        const Dataset first = a.choose(pair.references, "-i");
        const Dataset second = b.choose(pair.queries, "-j");
        const Operands operands = features.prepare(first, second, options);
        const Series x = operands.references[0];
        const Series y = operands.queries[0];

        const double distance = dtw(x, y, operands.options, cutoff, ProgressLine("distance"));
        std::vector<PathStep> path;
        if ((wants_path || picture.wanted()) && distance <= cutoff) {
            path = warping_path(x, y, operands.options, ProgressLine("path"));
        }

        if (wants_path) {
            const std::size_t columns = traits_of(options.measure).has_gaps ? 4 : 3;
            const auto add = [&](const std::vector<Cell>& row) { table.add({row.begin(), row.begin() + columns}); };
            add({"i", "j", "cost", "matched"});
            for (const PathStep& step : path) add({step.i, step.j, step.cost, step.matched ? 1 : 0});
        } else {
            table.add({"distance"});
            table.add({distance});
        }
        table.finish();
        if (picture.wanted() && path.empty()) note("no picture: the distance is above the cutoff");
        if (picture.wanted() && !path.empty())
            picture.draw(operands.references, operands.queries, path, operands.options);
        Options used = operands.options;
        used.threads = 1;
        note(fmt::format("{} and {} points: {}", x.length(), y.length(), describe(used)));
    } catch (const Overflow&) {
        throw Overflow(a.name(), b.name());
    }
};

}  // namespace

Command distance_command() {
    return {"distance", "Give the DTW or other elastic distance of two series, or their warping path",
            declare_job<DistanceJob>};
}

}  // namespace sketchwarp::cli
