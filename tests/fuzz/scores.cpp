// A libFuzzer target for the readers of boxes and predictions, and for scoring what they read. `run-scores` starts it.
#include "sketchwarp/scores.hpp"

#include <cmath>
#include <cstdlib>

#include "io/annotations/readers.hpp"
#include "io/predictions.hpp"

namespace sketchwarp {
namespace {

void require_no_nan(const ScoreReport& report) {
    for (const Score& score : report.scores) {
        if (std::isnan(score.value.value_or(0))) std::abort();
    }
}

/// Whatever parses whole must give the same boxes in pieces.
void require_same_in_pieces(const BoxFile& file) {
    const Annotations whole = parse_coco_whole(file);
    const Annotations joined = parse_coco(file, 1, 1);
    const auto same = [&](const LabelledBox& a, const LabelledBox& b) {
        return a.box == b.box && whole.images[a.image].identity.id == joined.images[b.image].identity.id;
    };
    if (!std::ranges::equal(whole.boxes, joined.boxes, same)) std::abort();
}

/// The first byte chooses the reader and the options.
void try_input(unsigned choice, const BoxFile& file) {
    constexpr unsigned labels = 7;
    const unsigned reader = choice % 8;
    if (reader == labels) {
        InputFile input(file.name, file.bytes);
        LineReader lines(input);
        TableReader table(lines);
        return require_no_nan(score_labels(read_predictions(table)));
    }
    AnnotationOptions reading{.threads = 1};
    if ((choice & 8) != 0) reading.format = static_cast<BoxFormat>(reader);
    if (reading.format == BoxFormat::coco) require_same_in_pieces(file);
    const Annotations boxes = parse_annotations({file}, reading);
    const auto rule = static_cast<MatchRule>(choice / 16 % 4);
    require_no_nan(score_detections(boxes, boxes, {.rule = rule, .for_figures = true, .threads = 1}));
}

}  // namespace
}  // namespace sketchwarp

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        if (size > 0) sketchwarp::try_input(static_cast<unsigned char>(data[0]), {"fuzz", {data + 1, size - 1}});
    } catch (const sketchwarp::Error&) {
        // Refusing bad input is right.
    }
    return 0;
}
