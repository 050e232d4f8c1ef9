// Images, detection and the scores.
#include "python/native/bindings.hpp"
#include "sketchwarp/cascade_file.hpp"
#include "sketchwarp/detect.hpp"
#include "sketchwarp/image_file.hpp"
#include "sketchwarp/mask_file.hpp"
#include "sketchwarp/scores.hpp"

namespace sketchwarp::python {
namespace {

using Path = std::filesystem::path;

/// The axes are rows, columns and channels.
Image make_image(const In<std::uint8_t, 3>& pixels) {
    return {static_cast<int>(pixels.shape(1)),
            static_cast<int>(pixels.shape(0)),
            static_cast<int>(pixels.shape(2)),
            {pixels.data(), pixels.data() + pixels.size()}};
}

auto pixels_of(Image& image) {
    const auto size = [](int count) { return static_cast<std::size_t>(count); };
    return nb::ndarray<nb::numpy, std::uint8_t>(image.pixels.data(),
                                                {size(image.height), size(image.width), size(image.channels)});
}

nb::tuple detect(const Detector& detector, const Image& image, double scale, std::size_t min_neighbours, int min_width,
                 int min_height, int max_width, int max_height, std::size_t threads) {
    const DetectOptions options{.scale = scale,
                                .min_neighbours = min_neighbours,
                                .min_size = {min_width, min_height},
                                .max_size = {max_width, max_height},
                                .threads = threads};
    const auto found = without_gil([&] { return detector.detect(image, options, interruptions()); });
    std::vector<std::int64_t> boxes;
    for (const Detection& detection : found) {
        const Box& box = detection.box;
        for (const double value : {box.x, box.y, box.width, box.height}) boxes.push_back(value);
    }
    return nb::make_tuple(to_numpy(std::move(boxes)), column<std::int64_t>(found, &Detection::neighbours),
                          column<double>(found, &Detection::score));
}

nb::dict dict_of(const Scores& scores) {
    nb::dict values;
    for (const Score& score : scores) values[score.name.c_str()] = score.value;
    return values;
}

nb::dict dict_of(const ConfusionMatrix& matrix) {
    const nb::list names = to_texts(matrix.classes());
    nb::dict counts;
    for (const auto& [cell, count] : matrix.cells())
        counts[nb::make_tuple(names[cell.first], names[cell.second])] = count;
    return counts;
}

nb::tuple tuple_of(const ScoreReport& report) {
    nb::dict classes;
    for (const ClassScores& part : report.classes) classes[to_text(part.name)] = dict_of(part.scores);
    nb::dict curves;
    for (const auto& [name, curve] : report.curves) {
        curves[to_text(name)] = nb::make_tuple(column<double>(curve.points, &CurvePoint::threshold),
                                               column<std::int64_t>(curve.points, &CurvePoint::true_positives),
                                               column<std::int64_t>(curve.points, &CurvePoint::false_positives));
    }
    const nb::dict confusion = report.confusion ? dict_of(*report.confusion) : nb::dict();
    return nb::make_tuple(dict_of(report.scores), classes, confusion, curves, to_texts(report.notes));
}

/// `scores` has a row for each of `scored_classes`.
nb::tuple labels(Texts classes, const In<std::uint32_t>& truth, const In<std::uint32_t>& predicted,
                 const Texts& scored_classes, const In<double, 2>& scores, const std::optional<std::string>& positive) {
    Predictions predictions{std::move(classes), vector_of(truth), vector_of(predicted)};
    for (std::size_t row = 0; row < scores.shape(0); ++row) {
        const double* const first = scores.data() + row * scores.shape(1);
        predictions.columns.push_back({scored_classes.at(row), {first, first + scores.shape(1)}});
    }
    return tuple_of(without_gil([&] { return score_labels(predictions, positive); }));
}

/// The columns of `boxes` are x, y, width, height, score, and the positions of the image and of the class.
Annotations make_annotations(const In<double, 2>& boxes, const Texts& images, const Texts& classes, bool has_scores) {
    Annotations annotations{.has_scores = has_scores};
    for (const std::string& name : images) annotations.images.push_back({.identity = {.name = name}});
    for (const std::string& name : classes) annotations.classes.push_back({.name = name});
    for (std::size_t i = 0; i < boxes.shape(0); ++i) {
        annotations.boxes.push_back({.box = {boxes(i, 0), boxes(i, 1), boxes(i, 2), boxes(i, 3)},
                                     .image = static_cast<std::uint32_t>(boxes(i, 5)),
                                     .label = static_cast<std::uint32_t>(boxes(i, 6)),
                                     .score = boxes(i, 4)});
    }
    return annotations;
}

nb::tuple detections(const Annotations& truth, const Annotations& results, double iou, std::string_view matching,
                     bool inclusive, std::size_t max_detections, std::optional<std::string> only_class,
                     std::size_t threads) {
    const DetectionOptions options{.iou = iou,
                                   .rule = parse_match_rule(matching),
                                   .inclusive = inclusive,
                                   .max_detections = max_detections,
                                   .only_class = std::move(only_class),
                                   .threads = threads};
    return tuple_of(without_gil([&] { return score_detections(truth, results, options); }));
}

nb::dict masks(const Image& truth, const Image& result, std::optional<int> threshold, bool regions) {
    return dict_of(without_gil([&] { return score_masks(truth, result, {threshold, regions}); }));
}

}  // namespace

void bind_vision(nb::module_& module) {
    const auto released = nb::call_guard<nb::gil_scoped_release>();
    const auto any = nb::arg();
    const auto optional = nb::arg().none();

    module.attr("default_cascade") = default_cascade;
    module.attr("max_image_pixels") = max_image_pixels;
    nb::class_<Image>(module, "Image").def("pixels", pixels_of, nb::rv_policy::reference_internal);
    module.def("make_image", make_image);
    module.def("read_image", read_image, released);
    module.def("read_mask", read_mask, released);

    nb::class_<Detector>(module, "Detector").def("detect", detect);
    module.def("find_cascade", [](const Path& name) { return find_cascade(name.string()); });
    module.def(
        "read_detector", [](const Path& path) { return Detector(read_cascade(path)); }, released);

    const nb::class_<Annotations> annotations(module, "Annotations");
    module.def("make_annotations", make_annotations);
    module.def(
        "read_annotations", [](const Path& path) { return read_annotations(path); }, released);
    module.def("score_labels", labels, any, any, any, any, any, optional);
    module.def("score_detections", detections, any, any, any, any, any, any, optional, any);
    module.def("score_masks", masks, any, any, optional, any);
}

}  // namespace sketchwarp::python
