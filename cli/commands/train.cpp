#include "sketchwarp/train.hpp"

#include <chrono>
#include <cmath>
#include <iterator>

#include "cli/size_argument.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "io/atomic_file.hpp"
#include "io/file_roles.hpp"
#include "sketchwarp/cascade_file.hpp"
#include "sketchwarp/positives.hpp"

namespace sketchwarp::cli {
namespace {

namespace fs = std::filesystem;

template <class Read>
std::vector<Image> read_all(const std::vector<fs::path>& paths, const Read& read) {
    std::vector<Image> images;
    for (const fs::path& path : paths) std::ranges::move(read(path), std::back_inserter(images));
    return images;
}

/// An output that cannot be written is better known now than after the first stage.
void require_writable(const fs::path& path) { const AtomicFile never_committed(path); }

/// D and F: the products of the rates of the first stages.
StageRates overall_rates(const Cascade& cascade, std::size_t stages) {
    StageRates product{1, 1};
    for (const StageRates& rates : std::span(cascade.training.stages).first(stages)) {
        product = {product.detection * rates.detection, product.false_alarms * rates.false_alarms};
    }
    return product;
}

struct TrainJob {
    std::vector<fs::path> positive_paths;
    std::vector<fs::path> background_paths;
    fs::path output;
    PositiveOptions positive_options;
    TrainOptions options;
    std::size_t cache_megabytes = options.cache_bytes >> 20;
    bool overwrite = false;
    Table table;

    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    std::optional<ProgressLine> stage_progress;

    void declare(Arguments& arguments) {
        arguments
            .value("--positives", positive_paths,
                   "The object: a folder of images, a strip of patches, or boxes in images; may be repeated")
            .required()
            .shown_as("PATH");
        arguments
            .value("--backgrounds", background_paths,
                   "An image, or a folder of them, without the object; may be repeated")
            .required()
            .shown_as("PATH");
        arguments.output("-o,--output", output, "The cascade, saved after each stage; the same command resumes it")
            .required()
            .shown_as("XML");
        arguments.flag("--overwrite", overwrite, "Start afresh, and replace the output");
        arguments.value("--images", positive_options.images, "The folder of the images that the boxes are in")
            .shown_as("DIR");
        arguments.value("--class", positive_options.label, "The class of boxes to train on").shown_as("NAME");
        arguments.flag("--mirror", options.mirror, "Add the mirror image of each positive and background");
        arguments
            .value("--jitter", options.jitter, "Add N copies of each positive, a little turned, shifted and zoomed")
            .shown_as("N");
        arguments.value("--trim", options.trim, "Cut this share from each side of each positive").shown_as("SHARE");
        declare_size(arguments, "--window", options.window,
                     "The window (default: the positives' size, at most about 24x24)");
        declare_stages(arguments);
        arguments.value("--seed", options.seed, "The same seed gives the same cascade (default: 1)").shown_as("N");
        arguments.value("--cache", cache_megabytes, "Memory for feature values; less is only slower (default: 3072)")
            .shown_as("MB");
        arguments.value("--threads", options.threads, "How many threads (default: one a core)").shown_as("N");
        table.declare(arguments);
    }

    void declare_stages(Arguments& arguments) {
        arguments.value("--stages", options.stages, "How many stages (default: 20)").shown_as("K");
        arguments
            .value("-d,--detection-rate", options.detection_rate,
                   "The share of positives that each stage must pass (default: 0.995)")
            .shown_as("D");
        arguments
            .value("-f,--false-alarm-rate", options.false_alarm_rate,
                   "The share of negatives that each stage may pass (default: 0.5)")
            .shown_as("F");
        arguments
            .add(
                "--boosting", [this](const std::string& name) { options.boosting = parse_boosting(name); },
                "discrete or gentle (default: discrete)")
            .shown_as("KIND");
        arguments
            .value("--held-out", options.held_out, "The share of positives kept to measure detection (default: 0.2)")
            .shown_as("SHARE");
        arguments
            .value("--negatives", options.negatives,
                   "For each stage (default: as many as positives, from 1000 to 10000)")
            .shown_as("N");
        arguments
            .value("--max-stumps", options.max_stumps,
                   "For each stage; at the limit, some detection is given up (default: 300)")
            .shown_as("N");
        arguments
            .value("--max-features", options.max_features, "Offer a random choice of at most so many (default: 200000)")
            .shown_as("N");
    }

    void run() {
        options.cache_bytes = std::min(cache_megabytes, SIZE_MAX >> 20) << 20;
        positive_options.patch_shape = options.window;
        validate(options);
        const Cascade earlier = read_earlier();
        const auto positives =
            read_all(positive_paths, [&](const fs::path& path) { return read_positives(path, positive_options); });
        const auto backgrounds = read_all(background_paths, read_grey_images);
        require_writable(output);

        const TrainingObserver observer{
            [&](const TrainingPlan& plan) { announce(plan, backgrounds.size()); },
            [this](std::size_t /*stumps*/, double false_alarms) { show_round(false_alarms); },
            [this](const Cascade& cascade, const StageReport& report) { save_stage(cascade, report); }};
        try {
            conclude(train_cascade(positives, backgrounds, options, observer, earlier));
        } catch (const OtherRunError&) {
            refuse_output("was trained with other samples or options");
        }
    }

    [[noreturn]] void refuse_output(std::string_view cause) const {
        fail("{}: {}; choose another output, or give --overwrite", output.string(), cause);
    }

    Cascade read_earlier() const {
        std::error_code absent;
        if (overwrite || !fs::is_regular_file(output, absent) || fs::is_empty(output, absent)) return {};
        try {
            const ReadingOwnOutput resuming;
            return read_cascade(output);
        } catch (const Error&) {
            refuse_output("exists, and is not a cascade to resume");
        }
    }

    void announce(const TrainingPlan& plan, std::size_t backgrounds) const {
        note(fmt::format("window {} x {}, {} features, {} positives and {} held out, {} backgrounds", plan.window.width,
                         plan.window.height, plan.features, plan.positives, plan.held_out, backgrounds));
        if (plan.too_flat > 0) {
            note(fmt::format("{} positives are left out: their standard deviation is 10 grey levels or less",
                             plan.too_flat));
        }
        if (plan.resumed > 0) note(fmt::format("resuming after stage {} of {}", plan.resumed, output.string()));
    }

    /// A stage is done when its false alarms have fallen from 1 to the target.
    void show_round(double false_alarms) {
        if (!stage_progress) stage_progress.emplace("boosting a stage");
        const double share = std::min(1.0, (1 - false_alarms) / (1 - options.false_alarm_rate));
        if (const Progress progress = *stage_progress) progress(std::lround(1000 * share), 1000);
    }

    void save_stage(const Cascade& cascade, const StageReport& report) {
        stage_progress.reset();
        write_cascade(output, cascade);
        const StageRates& rates = cascade.training.stages.back();
        const StageRates overall = overall_rates(cascade, cascade.stages.size());
        note(fmt::format(
            "stage {}/{}: {} stumps, d {:.4f}, f {:.3f}, D {:.4f}, F {:.2e}; {} positives, {} negatives ({:.1e} of "
            "windows); {:.1f} s",
            cascade.stages.size(), options.stages, cascade.stages.back().trees.size(), rates.detection,
            rates.false_alarms, overall.detection, overall.false_alarms, report.positives, report.negatives,
            report.background_rate, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()));
        if (rates.detection < options.detection_rate) {
            note(fmt::format("no stage of up to {} stumps reached d {}; this one came closest", options.max_stumps,
                             options.detection_rate));
        }
    }

    void conclude(const TrainResult& result) {
        const Cascade& cascade = result.cascade;
        table.add({"stage", "stumps", "d", "f", "D", "F"});
        for (std::size_t s = 0; s < cascade.stages.size(); ++s) {
            const StageRates& rates = cascade.training.stages[s];
            const StageRates overall = overall_rates(cascade, s + 1);
            table.add({s + 1, cascade.stages[s].trees.size(), rates.detection, rates.false_alarms, overall.detection,
                       overall.false_alarms});
        }
        table.finish();
        if (!result.stopped_because.empty()) note(fmt::format("stopped early: {}", result.stopped_because));
        note(fmt::format("{} stages are saved in {}", cascade.stages.size(), output.string()));
    }
};

}  // namespace

Command train_command() {
    return {"train", "Train a Haar cascade that detect and OpenCV can use", declare_job<TrainJob>};
}

}  // namespace sketchwarp::cli
