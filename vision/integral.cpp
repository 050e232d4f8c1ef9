#include "vision/integral.hpp"

#include <cmath>

namespace sketchwarp::vision {
namespace {

double interior_area(Size window) { return interior_of(window).width * interior_of(window).height; }

}  // namespace

float max_gain(Size window) {
    const double area = interior_area(window);
    float gain = std::nextafter(static_cast<float>(0.1 / area), 1.0F);
    while (area * gain >= 0.1) gain = std::nextafter(gain, 0.0F);
    return gain;
}

IntegralImage::IntegralImage(const Image& image)
    : stride_(image.width + 1), sums_(stride_ * (image.height + 1)), squares_(sums_), tilted_(sums_) {
    // The tilted integral sums the wedge that opens upwards from a corner. In each row that is a difference of two
    // running sums, which are collected along the wedge's two edges. An edge may stop at the side of the image, since
    // each one is both added and subtracted for a rectangle.
    Plane right_edges(stride_ + image.height);
    Plane left_edges(stride_ + image.height);
    for (int y = 1; y <= image.height; ++y) {
        std::uint32_t row_sum = 0;
        std::uint32_t row_squares = 0;
        for (int x = 0; x <= image.width; ++x) {
            const std::uint32_t pixel = x > 0 ? image.row(y - 1)[x - 1] : 0;
            row_sum += pixel;
            row_squares += pixel * pixel;
            const std::size_t here = index_of({x, y});
            sums_[here] = sums_[here - stride_] + row_sum;
            squares_[here] = squares_[here - stride_] + row_squares;
            tilted_[here] = (right_edges[x + y] += row_sum) - (left_edges[x - y + image.height] += row_sum - pixel);
        }
    }
}

std::uint32_t IntegralImage::sum(const Plane& plane, const HaarRectangle& rectangle, bool tilted, Corner window) const {
    const std::uint32_t* origin = &plane[index_of(window)];
    const auto [a, b, c, d] = corners_of(rectangle, tilted);
    return origin[index_of(a)] + origin[index_of(b)] - origin[index_of(c)] - origin[index_of(d)];
}

float IntegralImage::gain(Corner window, Size size) const {
    const double total = sum(sums_, interior_of(size), false, window);
    const double squares = sum(squares_, interior_of(size), false, window);
    return static_cast<float>(1 / std::sqrt(interior_area(size) * squares - total * total));
}

float IntegralImage::value(const HaarFeature& feature, Corner window) const {
    float total = 0;
    for (const HaarRectangle& rectangle : feature.rectangles) {
        total += rectangle.weight *
                 static_cast<float>(sum(feature.tilted ? tilted_ : sums_, rectangle, feature.tilted, window));
    }
    return total;
}

double IntegralImage::votes(const Stage& stage, Corner window, float gain) const {
    double total = 0;
    for (const Tree& tree : stage.trees) {
        Branch branch;
        do {
            const TreeNode& node = tree[branch.node];
            branch = value(node.feature, window) * gain < node.threshold ? node.below : node.otherwise;
        } while (branch.node != 0);
        total += branch.vote;
    }
    return total;
}

}  // namespace sketchwarp::vision
