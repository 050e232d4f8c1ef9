// The scan of one image by a cascade: its time, and how many windows come to each stage.
#include <cmath>

#include "core/fail.hpp"
#include "core/pixels.hpp"
#include "harness/kind.hpp"
#include "plots/charts.hpp"
#include "sketches/doodles.hpp"
#include "sketchwarp/cascade_file.hpp"
#include "sketchwarp/detect.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp::harness::detection_kind {
namespace {

/// Repeating a picture changes its size and not, as resizing would, what its windows look like.
Image repeated(const Image& picture, std::size_t pixels) {
    const int width = static_cast<int>(std::lround(std::sqrt(static_cast<double>(pixels) * 4 / 3)));
    Image image = Image::filled(width, static_cast<int>(pixels / width));
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) image.row(y)[x] = picture.row(y % picture.height)[x % picture.width];
    }
    return image;
}

Image image_of(const Point& point) {
    const Image picture = point.has("image") ? to_grey(read_image(point.files.at("image")))
                                             : draw_doodle_page(640, 512, point.count("seed")).image;
    return point.has("pixels") ? repeated(picture, point.count("pixels")) : picture;
}

/// A level of scale s has pixels / s^2 positions, of which one in four is a window while s is below 2.
double windows_in_theory(double pixels, double factor) {
    const double coarse_share = std::pow(factor, -2 * std::ceil(std::log(2) / std::log(factor)));
    return pixels * ((1 - coarse_share) / 4 + coarse_share) / (1 - 1 / (factor * factor));
}

void settle(Point& point, Context& context) {
    if (!point.has("cascade")) point.files["cascade"] = find_cascade(point.text("model"));
    if (point.has("cascade")) point.set("model", "");
    if (!point.has("image"))
        context.remarks.insert("Detection runs on a generated page of doodles; set `image` to use a photograph.");
}

void record_counts(const Cascade& cascade, const ScanCounts& counts, Measurement& measurement) {
    double features = 0;
    for (std::size_t stage = 0; stage < cascade.stages.size(); ++stage) {
        const std::size_t trees = cascade.stages[stage].trees.size();
        features += static_cast<double>(counts.reached[stage] * trees);
        measurement.details.push_back({{"stage", stage + 1},
                                       {"features", trees},
                                       {"survivors", counts.reached[stage + 1]},
                                       {"surviving_share", static_cast<double>(counts.reached[stage + 1]) /
                                                               static_cast<double>(counts.windows)}});
    }
    measurement.measures.merge({{"windows", counts.windows},
                                {"examined_windows", counts.reached[0]},
                                {"features_a_window", features / static_cast<double>(counts.reached[0])}});
}

void measure(const Point& point, Measurement& measurement) {
    const std::filesystem::path& model = point.files.at("cascade");
    const Detector& detector =
        measurement.context.remember("detector", {model.string()}, [&] { return Detector(read_cascade(model)); });
    const Image& image = measurement.context.remember("image", point.texts({"image", "pixels", "seed"}),
                                                      [&] { return image_of(point); });
    const DetectOptions options{
        .scale = point.number("scale"), .isa = parse_isa(point.text("isa")), .threads = point.count("threads")};

    std::vector<Detection> found;
    const double seconds = measurement.time([&] { found = detector.detect(image, options); });
    const DetectOptions fastest{.scale = options.scale};
    if (measurement.repetition == 0 && found != detector.detect(image, fastest))
        fail("the boxes depend on the instruction set or the threads");
    measurement.measures.merge({{"seconds", seconds}, {"boxes", found.size()}});
    record_counts(detector.cascade(), detector.count(image, fastest), measurement);

    const double windows = windows_in_theory(static_cast<double>(image.pixels.size()), options.scale);
    measurement.theory("seconds", windows / point.number("threads"));
    measurement.theory("windows", windows);
}

void present(const MeasuredSweep& sweep, plots::Page& page) {
    // Time is no power of the scale factor, so it is drawn against its theory and not fitted.
    if (sweep.varies("scale")) page.add(plots::curves(sweep, "scale", "seconds", plots::Log::y));
    if (sweep.varied_numbers().empty() && !sweep.varies("isa")) {
        page.add(plots::detail_curves(sweep, "stage", "surviving_share", plots::Log::y));
        page.add(plots::bars(sweep, "features_a_window"));
    }
    plots::present_scaling(sweep, page);
}

}  // namespace

Kind make() {
    return {.name = "detection",
            .keys = {isa_key(),
                     {"model", "Installed cascade", std::string(default_cascade)},
                     {.name = "cascade", .label = "Cascade", .is_path = true},
                     {.name = "image", .label = "Image", .is_path = true},
                     threads_key(),
                     {.name = "scale",
                      .label = "Scale factor",
                      .fallback = "1.1",
                      .check = number_between(1.001, 10),
                      .fit = Key::Fit::none},
                     {"pixels", "Image size (pixels)", "", whole_number(1, max_image_pixels)}},
            .labels = {{"seconds", "Detection time (s)"},
                       {"boxes", "Boxes"},
                       {"windows", "Windows"},
                       {"examined_windows", "Examined windows"},
                       {"features_a_window", "Features per examined window"},
                       {"stage", "Stage"},
                       {"surviving_share", "Share of windows that survive"}},
            .settle = settle,
            .measure = measure,
            .present = present};
}

}  // namespace sketchwarp::harness::detection_kind
