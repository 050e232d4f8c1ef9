#include "sketchwarp/cluster/average.hpp"

#include "cli/centres.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "io/series/reconcile.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp::cli {
namespace {

struct AverageJob : CentreJob {
    std::filesystem::path output;
    bool by_label = false;
    AverageOptions how;
    Table table;

    void declare(Arguments& arguments) {
        declare_data(arguments);
        arguments
            .output("-o,--output", output,
                    "A file named *.ts, *.tsv, *.csv, *.npy, *.ndjson or *.txt (the course format)")
            .required()
            .shown_as("FILE");
        arguments.flag("--by-label", by_label, "Give an average for each class");
        arguments
            .add(
                "--start", [this](const std::string& name) { how.start = parse_average_start(name); },
                "medoid (the default) or mean")
            .shown_as("NAME");
        arguments.value("--rounds", how.rounds, "Stop after this many, if the centre still moves (default: 100)")
            .shown_as("R");
        arguments.value("--length", how.length, "The points of the centre (default: those of the start)").shown_as("M");
        declare_options(arguments);
        table.declare(arguments);
    }

    void run() {
        options = options_for_averages(options);
        read(output, true);
        how.series_weights = series_weights;
        const std::vector<Average> averages =
            by_label ? average_classes(series(), how, options, ProgressLine("averaging"))
                     : std::vector{average(series(), how, options, ProgressLine("averaging"))};

        const Renaming names = has_course_numbers(input) ? course_names(input.classes) : Renaming();
        Dataset centres(series().dimensions(), series().kind());
        std::vector<plots::CentreGroup> groups;
        for (const Average& found : averages) {
            const std::string& label = found.centre.label(0);
            const std::string name = renamed(label, names);
            const std::string title = name.empty() ? "Average" : is_numeric_label(name) ? "Class " + name : name;
            groups.push_back(
                {centres.size(), found.members, fmt::format("{}: {} series", title, found.members.size())});
            // As with `convert`, the course's classes go into ndjson by name.
            centres.add(found.centre.values(), data_format_of(output) == DataFormat::ndjson ? name : label,
                        found.centre.stroke_starts(0));
        }
        write(centres, output);
        draw(centres, groups);
        report(averages);
    }

    void report(std::span<const Average> averages) {
        table.add({"label", "series", "length", "rounds", "cost"});
        bool is_sampled = false;
        for (const Average& found : averages) {
            table.add({found.centre.label(0), found.members.size(), found.centre.length(0), found.rounds, found.cost});
            is_sampled |= how.start == AverageStart::medoid && found.members.size() > most_medoid_candidates;
        }
        table.finish();
        if (is_sampled) note(fmt::format("the start is the medoid of a sample of {} series", most_medoid_candidates));
        note(fmt::format("{} average{} of {}", averages.size(), averages.size() == 1 ? "" : "s", describe(options)));
    }
};

}  // namespace

Command average_command() {
    return {"average", "Find the typical shape of the series, or of each class", declare_job<AverageJob>};
}

}  // namespace sketchwarp::cli
