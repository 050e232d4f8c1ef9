// Shapes, and the ways in which a result may differ from them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/localisation.hpp"

namespace sketchwarp::harness {

/// A mask of 256 × 256 pixels, with room around its object.
struct Shape {
    Shape(std::string shape_name, Image shape_mask);

    std::string name;
    Image mask;
    Box box;
    Centre centroid;
};

/// Rectangles and silhouettes in turn. The silhouettes are generated, unless a folder of masks is given.
std::vector<Shape> make_shapes(std::size_t count, std::uint64_t seed, const std::filesystem::path& silhouettes = {});

enum class Alteration {
    translation,  ///< By x and y pixels.
    scaling,      ///< Each side moves outward by x or y pixels.
    perspective,  ///< One side becomes about x or y pixels longer than the opposite one.
    rotation,     ///< By x degrees.
};

inline constexpr std::array<std::string_view, 4> alteration_names{"translation", "scaling", "perspective", "rotation"};

/// About the centroid, sampled at the centres of pixels.
Image altered(const Shape& shape, Alteration alteration, double x, double y);

}  // namespace sketchwarp::harness
