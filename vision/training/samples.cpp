#include "vision/training/samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/fail.hpp"
#include "core/random.hpp"
#include "core/raster.hpp"
#include "vision/integral.hpp"
#include "vision/pyramid.hpp"
#include "vision/training/hash.hpp"

namespace sketchwarp {
namespace {

constexpr double usual_window_area = 24 * 24;

Size choose_window(std::span<const Image> positives) {
    const auto median = [&](int Image::*side) {
        std::vector<int> sides;
        for (const Image& image : positives) sides.push_back(image.*side);
        std::ranges::sort(sides);
        return static_cast<double>(sides[sides.size() / 2]);
    };
    const double width = median(&Image::width);
    const double height = median(&Image::height);
    const double scale = std::min(1.0, std::sqrt(usual_window_area / (width * height)));
    const auto fitted = [&](double side) {
        return std::clamp<int>(std::lround(side * scale), min_window_side, max_training_side);
    };
    return {fitted(width), fitted(height)};
}

Image mirrored(Image image) {
    for (int y = 0; y < image.height; ++y) std::reverse(image.row(y), image.row(y + 1));
    return image;
}

std::uint64_t with_image(std::uint64_t hash, const Image& image) {
    hash = mixed(mixed(hash, image.width), image.height);
    for (std::size_t first = 0; first < image.pixels.size(); first += sizeof hash) {
        std::uint64_t word = 0;
        std::memcpy(&word, &image.pixels[first], std::min(sizeof word, image.pixels.size() - first));
        hash = mixed(hash, word);
    }
    return hash;
}

}  // namespace

TrainingSet::TrainingSet(std::span<const Image> positives, std::span<const Image> backgrounds,
                         const TrainOptions& options) {
    if (positives.empty() || backgrounds.empty()) fail("training needs both positives and backgrounds");
    for (const std::span<const Image> images : {positives, backgrounds}) {
        for (const Image& image : images) {
            require_whole_image(image);
            if (image.pixels.empty()) fail("a training image has no pixels");
        }
    }
    window_ = options.window == Size{} ? choose_window(positives) : options.window;
    split_positives(positives, options);
    for (const Image& image : backgrounds) {
        backgrounds_.push_back(image.channels == 1 ? &image : &own_backgrounds_.emplace_back(to_grey(image)));
        if (options.mirror) backgrounds_.push_back(&own_backgrounds_.emplace_back(mirrored(*backgrounds_.back())));
    }
    fingerprint_ = take_fingerprint(options);
}

/// Positives shrink as the detector shrinks an image. A mirror image stays on the side of its original.
void TrainingSet::split_positives(std::span<const Image> positives, const TrainOptions& options) {
    std::vector<Image> patches;
    for (const Image& image : positives) patches.push_back(resized_part(to_grey(image), window_, 0, 0, window_));
    too_flat_ = std::erase_if(patches, [&](const Image& patch) {
        return IntegralImage(patch).gain({0, 0}, window_) > max_gain(window_);
    });
    if (patches.size() < 2) {
        fail(
            "training needs at least 2 positives with a standard deviation above 10 grey levels, and {} of {} have "
            "that",
            patches.size(), positives.size());
    }

    Random(options.seed).shuffle(patches);
    const auto held = std::clamp<std::size_t>(std::llround(options.held_out * static_cast<double>(patches.size())), 1,
                                              patches.size() - 1);
    for (std::size_t i = 0; i < patches.size(); ++i) {
        std::vector<Image>& side = i < held ? held_out_ : positives_;
        if (options.mirror) side.push_back(mirrored(patches[i]));
        side.push_back(std::move(patches[i]));
    }
}

std::string TrainingSet::take_fingerprint(const TrainOptions& options) const {
    std::uint64_t hash = options.seed;
    for (const double rate : {options.detection_rate, options.false_alarm_rate})
        hash = mixed(hash, std::bit_cast<std::uint64_t>(rate));
    for (const std::size_t count : {static_cast<std::size_t>(options.boosting), options.negatives, options.max_stumps,
                                    options.max_features, positives_.size(), held_out_.size()}) {
        hash = mixed(hash, count);
    }
    for (const Image& patch : positives_) hash = with_image(hash, patch);
    for (const Image& patch : held_out_) hash = with_image(hash, patch);
    for (const Image* image : backgrounds_) hash = with_image(hash, *image);
    return fmt::format("run-{:016x}", hash);  // OpenCV would take a leading digit for the start of a number.
}

void TrainingSet::keep_survivors(const Stage& stage) {
    const auto is_rejected = [&](const Image& patch) {
        const IntegralImage integral(patch);
        return integral.votes(stage, {0, 0}, integral.gain({0, 0}, window_)) < pass_mark(stage);
    };
    std::erase_if(positives_, is_rejected);
    std::erase_if(held_out_, is_rejected);
}

}  // namespace sketchwarp
