#include "vision/training/samples.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <iterator>

#include "core/fail.hpp"
#include "core/pixels.hpp"
#include "core/random.hpp"
#include "vision/integral.hpp"
#include "vision/training/hash.hpp"

namespace sketchwarp::vision {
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

/// How a patch is taken from a positive: about its centre, in shares of its size and in radians.
struct Framing {
    double zoom = 1;
    double angle = 0;
    double shift_x = 0;
    double shift_y = 0;
};

/// Zoom and shift cover what the scan's steps leave between windows; the tilt is that of a hand-held camera.
Framing jittered(Framing framing, Random& random) {
    return {framing.zoom * random.uniform(0.94, 1.06), random.uniform(-0.2, 0.2), random.uniform(-0.025, 0.025),
            random.uniform(-0.025, 0.025)};
}

/// Beyond its edges the image goes on as it ends.
double interpolated(const Image& image, double x, double y) {
    x = std::clamp(x - 0.5, 0.0, image.width - 1.0);
    y = std::clamp(y - 0.5, 0.0, image.height - 1.0);
    const auto in_row = [&](double row) {
        const std::uint8_t* pixels = image.row(static_cast<int>(row));
        return std::lerp(pixels[static_cast<int>(x)], pixels[static_cast<int>(std::ceil(x))], x - std::floor(x));
    };
    return std::lerp(in_row(y), in_row(std::ceil(y)), y - std::floor(y));
}

/// Bilinear and without blur, as the detector shrinks an image.
Image take_patch(const Image& image, Size window, const Framing& framing) {
    const double cosine = framing.zoom * std::cos(framing.angle);
    const double sine = framing.zoom * std::sin(framing.angle);
    Image patch = Image::filled(window.width, window.height);
    for (int y = 0; y < window.height; ++y) {
        for (int x = 0; x < window.width; ++x) {
            const double u = ((x + 0.5) / window.width - 0.5 + framing.shift_x) * image.width;
            const double v = ((y + 0.5) / window.height - 0.5 + framing.shift_y) * image.height;
            patch.row(y)[x] = std::lround(interpolated(image, image.width / 2.0 + cosine * u - sine * v,
                                                       image.height / 2.0 + sine * u + cosine * v));
        }
    }
    return patch;
}

bool is_flat(const Image& patch) {
    const Size window{patch.width, patch.height};
    return IntegralImage(patch).gain({0, 0}, window) > max_gain(window);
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

/// Copies stay on the side of their original, so that nothing held out is seen.
void TrainingSet::split_positives(std::span<const Image> positives, const TrainOptions& options) {
    Random random(options.seed);
    const Framing plain{.zoom = 1 - 2 * options.trim};
    std::vector<std::vector<Image>> families;
    for (const Image& positive : positives) {
        const Image grey = to_grey(positive);
        std::vector<Image> family;
        for (std::size_t copy = 0; copy <= options.jitter; ++copy) {
            for (int side = 0; side < (options.mirror ? 2 : 1); ++side) {
                Image patch = take_patch(grey, window_, copy == 0 ? plain : jittered(plain, random));
                if (!is_flat(patch)) family.push_back(side == 0 ? std::move(patch) : mirrored(std::move(patch)));
            }
        }
        if (!family.empty()) families.push_back(std::move(family));
    }
    too_flat_ = positives.size() - families.size();
    if (families.size() < 2) {
        fail(
            "training needs at least 2 positives with a standard deviation above 10 grey levels, and {} of {} have "
            "that",
            families.size(), positives.size());
    }

    random.shuffle(families);
    const auto held = std::clamp<std::size_t>(std::llround(options.held_out * static_cast<double>(families.size())), 1,
                                              families.size() - 1);
    for (std::size_t i = 0; i < families.size(); ++i)
        std::ranges::move(families[i], std::back_inserter(i < held ? held_out_ : positives_));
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

}  // namespace sketchwarp::vision
