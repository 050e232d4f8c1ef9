#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/command.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "io/atomic_file.hpp"
#include "plots/scores.hpp"
#include "sketchwarp/image_file.hpp"
#include "sketchwarp/mask_file.hpp"
#include "sketchwarp/measures.hpp"
#include "sketchwarp/scores.hpp"

namespace sketchwarp::cli {
namespace {

namespace fs = std::filesystem;

Cell cell_of(Value value) { return value ? Cell(*value) : Cell("undefined"); }

/// Names the files in an error of the library, which knows only their content.
template <class Work>
auto naming_files(const std::string& files, Work work) {
    try {
        return work();
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        fail("{}: {}", files, error.what());
    }
}

std::string against(const fs::path& truth, const fs::path& result) {
    return fmt::format("{} against {}", result.string(), truth.string());
}

void note_left_out(const Scores& scores) {
    std::map<std::size_t, std::string> names_by_count;
    for (const Score& score : scores) {
        if (score.left_out == 0 || !score.value) continue;
        std::string& names = names_by_count[score.left_out];
        names += (names.empty() ? "" : ", ") + score.name;
    }
    for (const auto& [count, names] : names_by_count) {
        note(fmt::format("{} undefined value{} left out of the mean: {}", count, count == 1 ? "" : "s", names));
    }
}

/// The scores, and on request those of each part.
struct Output {
    Table table;
    bool each = false;

    void print(const ScoreReport& report) {
        for (const std::string& line : report.notes) note(line);
        note_left_out(report.scores);
        table.add({"metric", "value"});
        for (const Score& score : report.scores) table.add({score.name, cell_of(score.value)});
        for (const ClassScores& part : each ? std::span(report.classes) : std::span<const ClassScores>()) {
            for (const Score& score : part.scores) table.add({score.name + ':' + part.name, cell_of(score.value)});
        }
        table.finish();
    }
};

/// Curves as figures and as a table.
struct CurveFiles {
    fs::path pictures;
    fs::path table;

    void declare(Arguments& arguments) {
        arguments.output("--pictures", pictures, "Draw the curves and the confusion matrix here").shown_as("DIR");
        arguments.output("--curve", table, "Write every point of the curves as CSV").shown_as("FILE");
    }

    void draw(const std::vector<plots::Figure>& figures) const {
        if (pictures.empty()) return;
        parallel_for(figures.size(), 0, [&](std::size_t i, std::size_t) { plots::write_figure(figures[i], pictures); });
    }

    /// The last column is the count of false positives over `base(curve)`.
    template <class Base>
    void write(std::span<const ClassCurve> curves, std::string_view last_column, Base base) const {
        if (table.empty()) return;
        AtomicFile file(table);
        file.write(fmt::format("class,threshold,true_positives,false_positives,recall,precision,{}\n", last_column));
        std::string line;
        for (const auto& [name, curve] : curves) {
            for (const CurvePoint& point : curve.points) {
                line.clear();
                append_csv_row(
                    line, std::vector<Cell>{name, point.threshold, point.true_positives, point.false_positives,
                                            cell_of(ratio(point.true_positives, curve.positives)), point.precision(),
                                            cell_of(ratio(point.false_positives, base(curve)))});
                file.write(line);
            }
        }
        file.commit();
    }
};

template <class Target, class Parse>
Arguments::Reader parsed_into(Target& target, Parse parse) {
    return [&target, parse](const std::string& text) { target = parse(text); };
}

struct ScoreDetections {
    fs::path truth_path;
    fs::path results_path;
    AnnotationOptions reading;
    std::optional<BoxFormat> results_format;
    DetectionOptions options;
    bool count_both_faults = false;
    CurveFiles curves;
    Output output;

    void declare(Arguments& arguments) {
        arguments.value("TRUTH", truth_path, "CSV, COCO JSON, or a folder of VOC XML, YOLO or plain text").required();
        arguments.value("RESULTS", results_path, "The detections, in any of those formats").required();
        arguments.value("--iou", options.iou, "The least IoU of a match, outside COCO's measures (default 0.5)");
        arguments.add("--matching", parsed_into(options.rule, parse_match_rule),
                      "The rule for the counts: voc (default), coco, optimal or threshold");
        arguments.flag("--inclusive", options.inclusive, "Add 1 to each width and height, as VOC's own code does");
        arguments.value("--max-detections", options.max_detections,
                        "COCO's limit for each image and class (default 100)");
        arguments.value("--class", options.only_class, "Score this class alone").shown_as("NAME");
        arguments.flag("--per-class", output.each, "Also print each class's scores, as metric:class");
        arguments.add("--truth-format", parsed_into(reading.format, parse_box_format),
                      "csv, coco, voc, yolo, yolo-score-first, text or text-corners (default: from the content)");
        arguments.add("--results-format", parsed_into(results_format, parse_box_format), "The same, for the results");
        arguments.value("--names", reading.class_names, "The names of YOLO's classes, one a line").shown_as("FILE");
        arguments.value("--images", reading.images, "The images, if YOLO's boxes need their sizes").shown_as("DIR");
        declare_global_score(arguments);
        arguments.value("--threads", options.threads, "How many threads to use (default: one a core)");
        curves.declare(arguments);
        output.table.declare(arguments);
    }

    void declare_global_score(Arguments& arguments) {
        GlobalScoreOptions& global = options.global;
        arguments.value("--global-alpha", global.alpha, "The weight of location in the global score (default 0.8)");
        arguments.value("--global-iou", global.threshold, "Its least IoU (default 0.2)");
        arguments.add("--global-matching", parsed_into(global.rule, parse_match_rule), "Its rule (default threshold)");
        arguments.add("--global-location", parsed_into(global.location, parse_location_error),
                      "Its error of location: min (default), max or iou");
        arguments.flag("--global-confidence", global.use_confidence, "Weigh its error of recognition by the score");
        arguments.flag("--global-both-faults", count_both_faults, "Count a miss and an extra object as two faults");
    }

    void run() {
        options.global.pair_faults = !count_both_faults;
        options.for_figures = !curves.pictures.empty() || !curves.table.empty();
        reading.threads = options.threads;
        Annotations truth = read_annotations(truth_path, reading);
        const fs::path images = truth.in_shares ? fs::path() : reading.images;
        Annotations results =
            read_annotations(results_path, {results_format, reading.class_names, images, options.threads});
        const DetectionReport report = naming_files(against(truth_path, results_path), [&] {
            return score_detections(std::move(truth), std::move(results), options);
        });
        output.print(report);
        if (!report.confusion) return;
        curves.write(std::vector<ClassCurve>{{"all", report.all_classes}}, "false_positives_per_image",
                     [&](const RankedCurve&) { return report.images; });
        curves.draw({plots::precision_recall_figure(report.curves, ApVariant::all_point),
                     plots::confusion_figure(*report.confusion),
                     plots::detection_figure(report.all_classes, report.images)});
    }
};

struct ScoreLabels {
    fs::path path;
    std::optional<std::string> positive;
    CurveFiles curves;
    Output output;

    void declare(Arguments& arguments) {
        arguments.value("FILE", path, "A table with the columns true, and predicted, score or score_for_<class>")
            .required();
        arguments.value("--positive", positive, "The class to score against the rest (default for a score column: 1)")
            .shown_as("CLASS");
        arguments.flag("--per-class", output.each, "Also print each class's scores, as metric:class");
        curves.declare(arguments);
        output.table.declare(arguments);
    }

    void run() {
        const Predictions predictions = read_predictions(path);
        if (!curves.table.empty() && predictions.columns.empty()) fail("{}: a curve needs scores", path.string());
        const ScoreReport report = naming_files(path.string(), [&] { return score_labels(predictions, positive); });
        output.print(report);
        curves.write(report.curves, "false_positive_rate", [](const RankedCurve& curve) { return curve.negatives; });
        if (curves.pictures.empty()) return;
        std::vector<plots::Figure> figures;
        if (!report.curves.empty())
            figures = {plots::roc_figure(report.curves), plots::precision_recall_figure(report.curves)};
        if (report.confusion) figures.push_back(plots::confusion_figure(*report.confusion));
        curves.draw(figures);
    }
};

struct ScoreMasks {
    fs::path truth;
    fs::path result;
    MaskOptions options;
    std::size_t threads = 0;
    Output output;

    void declare(Arguments& arguments) {
        arguments.value("TRUTH", truth, "A PNG or PNM image in which black is the background, or a folder of them")
            .required();
        arguments.value("RESULT", result, "The same; files in two folders are paired by name").required();
        arguments.value("--threshold", options.threshold, "The object is every pixel at or above this grey level");
        arguments.flag("--regions", options.regions, "Take each grey level or colour as a region of its own");
        arguments.flag("--per-image", output.each, "Also print each image's scores, as metric:image");
        arguments.value("--threads", threads, "How many threads to use (default: one a core)");
        output.table.declare(arguments);
    }

    void run() {
        const std::vector<MaskFiles> pairs = pair_mask_files(truth, result);
        std::vector<Scores> scores(pairs.size());
        ProgressLine progress("scoring");
        parallel_for(
            pairs.size(), threads, [&](std::size_t i, std::size_t) { scores[i] = score(pairs[i]); }, progress);
        ScoreReport report;
        report.scores = mean_scores(scores);
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            report.classes.push_back({pairs[i].truth.filename().string(), std::move(scores[i])});
        }
        output.print(report);
    }

    Scores score(const MaskFiles& files) const {
        Image true_mask = read_mask(files.truth, options.regions);
        Image result_mask = read_mask(files.result, options.regions);
        return naming_files(against(files.truth, files.result),
                            [&] { return score_masks(std::move(true_mask), std::move(result_mask), options); });
    }
};

struct ScoreRegions {
    fs::path image;
    std::vector<fs::path> paths;
    Output output;

    void declare(Arguments& arguments) {
        arguments.value("IMAGE", image, "The image that was segmented").required();
        arguments.value("SEGMENTATIONS", paths, "Images in which each grey level or colour is a region").required();
        output.table.declare(arguments);
    }

    void run() {
        const Image picture = read_image(image);
        std::vector<Image> segmentations;
        for (const fs::path& path : paths) segmentations.push_back(read_mask(path, true));
        const std::vector<Scores> scores =
            naming_files(image.string(), [&] { return score_regions(picture, std::move(segmentations)); });
        ScoreReport report;
        report.scores = mean_scores(scores);
        for (std::size_t i = 0; i < paths.size(); ++i) report.classes.push_back({paths[i].string(), scores[i]});
        output.each = paths.size() > 1;
        output.print(report);
    }
};

struct ListMeasures {
    Table table;

    void declare(Arguments& arguments) { table.declare(arguments); }

    void run() {
        table.add({"name", "of", "low", "high", "better", "reconstructed", "summary"});
        for (const Measure& measure : measures()) {
            table.add({measure.name, measure.subject(), measure.range.low, measure.range.high, name_of(measure.better),
                       measure.origin == Origin::reconstructed ? "yes" : "no", measure.summary});
        }
        table.finish();
    }
};

Action declare_subcommands(Arguments& arguments) {
    arguments.subcommand({"detections", "Score boxes against the true ones", declare_job<ScoreDetections>});
    arguments.subcommand({"labels", "Score a classifier's labels and scores", declare_job<ScoreLabels>});
    arguments.subcommand({"masks", "Score a mask and its contour against the true one", declare_job<ScoreMasks>});
    arguments.subcommand({"regions", "Score segmentations of an image that has no truth", declare_job<ScoreRegions>});
    arguments.subcommand({"measures", "List every measure, with its range and direction", declare_job<ListMeasures>});
    return {};
}

}  // namespace

Command score_command() { return {"score", "Score detections, labels or masks", declare_subcommands}; }

}  // namespace sketchwarp::cli
