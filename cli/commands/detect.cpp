#include "sketchwarp/detect.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cli/size_argument.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/pixels.hpp"
#include "io/file_roles.hpp"
#include "io/images/coco_writer.hpp"
#include "io/json_string.hpp"
#include "sketches/raster.hpp"
#include "sketchwarp/cascade_file.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp::cli {
namespace {

namespace fs = std::filesystem;

Image with_boxes(const Image& image, std::span<const Detection> detections) {
    constexpr Rgb green{0, 230, 60};
    Image picture = to_rgb(image);
    const int thickness = std::max(2, std::min(image.width, image.height) / 400);
    for (const Detection& detection : detections) draw_rectangle(picture, detection.box, thickness, green);
    return picture;
}

struct DetectJob {
    std::vector<fs::path> inputs;
    std::string cascade{default_cascade};
    DetectOptions options;
    fs::path pictures_folder;
    bool coco = false;
    std::string category = "object";
    Table table;

    struct Item {
        fs::path path;
        fs::path picture;
        DetectedImage result;
        std::string failure;
    };
    std::vector<Item> items;

    void declare(Arguments& arguments) {
        arguments.value("IMAGES", inputs, "PNG, JPEG or PNM files, or folders of them").required();
        arguments
            .value("--cascade", cascade,
                   "A Haar cascade's file, or an installed model such as eye (default: frontalface_default)")
            .shown_as("XML");
        arguments.value("--scale", options.scale, "The ratio of each window size to the one before (default: 1.1)")
            .shown_as("F");
        arguments
            .value("--min-neighbours,--min-neighbors", options.min_neighbours,
                   "Keep groups of more than N similar boxes; 0 keeps every box, ungrouped (default: 3)")
            .shown_as("N");
        declare_size(arguments, "--min-size", options.min_size, "The smallest window (default: the cascade's)");
        declare_size(arguments, "--max-size", options.max_size, "The largest window (default: the image)");
        arguments.output("--pictures", pictures_folder, "Draw the boxes on a PNG copy of each image").shown_as("DIR");
        arguments.flag("--coco,--json", coco, "Print COCO JSON");
        arguments.value("--class", category, "The category's name in COCO JSON (default: object)").shown_as("NAME");
        arguments
            .add(
                "--isa", [this](const std::string& name) { options.isa = parse_isa(name); },
                "scalar, sse4.2, avx2, avx512 or neon (default: the widest here)")
            .shown_as("NAME");
        arguments.value("--threads", options.threads, "How many threads (default: one a core)").shown_as("N");
        table.declare(arguments);
    }

    void run() {
        validate(options);
        const Detector detector(read_cascade(find_cascade(cascade)));
        list_items();
        if (!pictures_folder.empty()) name_pictures();
        process_items(detector);
        report();
    }

    /// An image goes by its file's name, unless another has the same.
    void list_items() {
        std::map<fs::path, std::size_t> uses;
        for (const fs::path& input : inputs) {
            try {
                for (const fs::path& path : list_images(input)) items.emplace_back().path = path;
            } catch (const UsageError&) {
                throw;
            } catch (const Error& error) {
                items.emplace_back().path = input;
                items.back().failure = error.what();
            }
        }
        for (const Item& item : items) ++uses[item.path.filename()];
        for (Item& item : items) item.result.name = uses[item.path.filename()] == 1 ? item.path.filename() : item.path;
    }

    /// Among the user's own images, no file is replaced.
    void name_pictures() {
        const bool is_among_inputs = std::ranges::any_of(items, [&](const Item& item) {
            std::error_code absent;
            return fs::equivalent(fs::weakly_canonical(item.path, absent).parent_path(), pictures_folder, absent) ||
                   fs::equivalent(fs::absolute(item.path, absent).parent_path(), pictures_folder, absent);
        });
        std::map<std::string, std::size_t> copies;
        std::set<fs::path> taken;
        for (Item& item : items) {
            const std::string stem = item.path.stem().string();
            do {
                const std::size_t copy = ++copies[stem];
                item.picture = pictures_folder / (copy == 1 ? stem + ".png" : fmt::format("{}-{}.png", stem, copy));
            } while (!taken.insert(item.picture).second || (is_among_inputs && fs::exists(item.picture)));
            check_output(item.picture);
        }
    }

    /// With enough images each thread takes its own, so that decoding is shared out too.
    void process_items(const Detector& detector) {
        const std::size_t threads = choose_threads(options.threads);
        const bool thread_per_image = items.size() >= 2 * threads;
        if (thread_per_image) options.threads = 1;
        ProgressLine line("detecting");
        const Progress of_scan = items.size() == 1 ? Progress(line) : Progress();
        const auto process_item = [&](std::size_t index, std::size_t /*thread*/) {
            Item& item = items[index];
            try {
                if (item.failure.empty()) process(detector, item, of_scan);
            } catch (const Error& error) {
                item.failure = error.what();
            } catch (const std::bad_alloc&) {
                item.failure = fmt::format("{}: out of memory", item.path.string());
            }
        };
        parallel_for(items.size(), thread_per_image ? threads : 1, process_item, line);
    }

    void process(const Detector& detector, Item& item, const Progress& progress) const {
        if (coco && !is_utf8(item.result.name))
            fail("{}: JSON cannot hold a name that is not UTF-8", item.path.string());
        const Image image = read_image(item.path);
        item.result.size = {image.width, image.height};
        item.result.detections = detector.detect(image, options, progress);
        if (!item.picture.empty()) write_image(item.picture, with_boxes(image, item.result.detections));
    }

    void report() {
        std::vector<DetectedImage> results;
        std::vector<std::string> failures;
        for (Item& item : items) {
            if (item.result.size != Size{}) results.push_back(std::move(item.result));
            if (!item.failure.empty()) failures.push_back(item.failure);
        }
        if (items.size() == 1 && results.empty()) fail("{}", failures[0]);
        coco ? print(coco_json(results, category)) : print_table(results);
        finish_output();
        for (const std::string& failure : failures) note(fmt::format("sketchwarp: {}", failure));
        if (!failures.empty()) fail("{} of {} images failed", failures.size(), items.size());
    }

    void print_table(std::span<const DetectedImage> results) {
        table.add({"image", "x", "y", "width", "height", "neighbours", "score"});
        for (const DetectedImage& result : results) {
            for (const auto& [box, neighbours, score] : result.detections) {
                table.add({result.name, box.x, box.y, box.width, box.height, neighbours, score});
            }
        }
        table.finish();
    }
};

}  // namespace

Command detect_command() {
    return {"detect", "Find faces or other objects in images with a Haar cascade", declare_job<DetectJob>};
}

}  // namespace sketchwarp::cli
