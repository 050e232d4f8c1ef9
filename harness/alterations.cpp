#include "harness/alterations.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/fail.hpp"
#include "core/pixels.hpp"
#include "core/random.hpp"
#include "sketchwarp/image_file.hpp"
#include "sketchwarp/mask_file.hpp"

namespace sketchwarp::harness {
namespace {

constexpr int side = 256;
constexpr double middle = side / 2.0;
constexpr double silhouette_side = 140;

/// The pixels whose centres pass the test.
template <class Holds>
Image mask_where(Holds holds) {
    Image mask = Image::filled(side, side);
    for (int y = 0; y < side; ++y) {
        std::uint8_t* row = mask.row(y);
        for (int x = 0; x < side; ++x) row[x] = holds(x + 0.5, y + 0.5) ? 1 : 0;
    }
    return mask;
}

bool covers(const Image& mask, double x, double y) {
    return x >= 0 && y >= 0 && x < mask.width && y < mask.height &&
           mask.row(static_cast<int>(y))[static_cast<int>(x)] != 0;
}

/// The sides are long enough to shrink by 24 pixels at each end.
Shape rectangle(Random& random) {
    const double width = 56 + 2 * random.below(45);
    const double height = 56 + 2 * random.below(45);
    const Centre centre{middle - 20 + random.below(41), middle - 20 + random.below(41)};
    return {fmt::format("rectangle {} x {}", width, height), mask_of(box_around(centre, width, height), side, side)};
}

/// Its radius is a sum of waves around the circle.
Shape generated_silhouette(Random& random, std::size_t number) {
    const double radius = random.uniform(42, 62);
    std::array<Centre, 5> waves{};
    for (Centre& wave : waves) wave = {random.uniform(-0.1, 0.1), random.uniform(-0.1, 0.1)};
    const auto holds = [&](double x, double y) {
        const double angle = std::atan2(y - middle, x - middle);
        double scale = 1;
        for (std::size_t i = 0; i < waves.size(); ++i) {
            scale += waves[i].x * std::cos((i + 2) * angle) + waves[i].y * std::sin((i + 2) * angle);
        }
        return std::hypot(x - middle, y - middle) <= radius * scale;
    };
    return {fmt::format("silhouette {}", number), mask_where(holds)};
}

/// Scaled and moved to the middle.
Shape read_silhouette(const std::filesystem::path& path) {
    const Image mask = to_grey(read_mask(path));
    const std::optional<Box> box = box_of(mask);
    if (!box) fail("{}: the mask is empty", path.string());
    const Centre centre = centre_of(*box);
    const double scale = std::max(box->width, box->height) / silhouette_side;
    return {path.filename().string(), mask_where([&](double x, double y) {
                return covers(mask, centre.x + (x - middle) * scale, centre.y + (y - middle) * scale);
            })};
}

/// `source_of` maps a point of the result back to the shape, both measured from the centroid.
template <class SourceOf>
Image warped(const Shape& shape, SourceOf source_of) {
    const Centre origin = shape.centroid;
    return mask_where([&](double x, double y) {
        const Centre source = source_of(x - origin.x, y - origin.y);
        return covers(shape.mask, origin.x + source.x, origin.y + source.y);
    });
}

}  // namespace

Shape::Shape(std::string shape_name, Image shape_mask)
    : name(std::move(shape_name)), mask(std::move(shape_mask)), box(box_of(mask).value_or(Box())) {
    const double pixels = std::ranges::count(mask.pixels, 1);
    if (pixels == 0) fail("{}: the silhouette is too thin", name);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            if (mask.row(y)[x] != 0) centroid = {centroid.x + x + 0.5, centroid.y + y + 0.5};
        }
    }
    centroid = {centroid.x / pixels, centroid.y / pixels};
}

std::vector<Shape> make_shapes(std::size_t count, std::uint64_t seed, const std::filesystem::path& silhouettes) {
    Random random(seed);
    const auto files = silhouettes.empty() ? std::vector<std::filesystem::path>() : list_images(silhouettes);
    std::vector<Shape> shapes;
    for (std::size_t i = 0; i < count; ++i) {
        if (i % 2 == 0) {
            shapes.push_back(rectangle(random));
        } else {
            shapes.push_back(i / 2 < files.size() ? read_silhouette(files[i / 2])
                                                  : generated_silhouette(random, i / 2));
        }
    }
    return shapes;
}

Image altered(const Shape& shape, Alteration alteration, double x, double y) {
    const double width = shape.box.width;
    const double height = shape.box.height;
    if (alteration == Alteration::translation)
        return warped(shape, [&](double u, double v) { return Centre{u - x, v - y}; });
    if (alteration == Alteration::scaling) {
        const Centre inverse{width / std::max(width + 2 * x, 1.0), height / std::max(height + 2 * y, 1.0)};
        return warped(shape, [&](double u, double v) { return Centre{u * inverse.x, v * inverse.y}; });
    }
    if (alteration == Alteration::perspective) {
        const Centre tilt{x / (width * height), y / (width * height)};
        return warped(shape, [&](double u, double v) {
            const double depth = 1 + tilt.x * u + tilt.y * v;
            return depth > 0 ? Centre{u / depth, v / depth} : Centre{HUGE_VAL, HUGE_VAL};
        });
    }
    const double cosine = std::cos(x * std::numbers::pi / 180);
    const double sine = std::sin(x * std::numbers::pi / 180);
    return warped(shape, [&](double u, double v) { return Centre{cosine * u + sine * v, cosine * v - sine * u}; });
}

}  // namespace sketchwarp::harness
