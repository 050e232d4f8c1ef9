#include <cmath>
#include <numbers>

#include "core/fail.hpp"
#include "metrics/checks.hpp"
#include "metrics/overlap.hpp"
#include "sketchwarp/localisation.hpp"

namespace sketchwarp {
namespace {

/// Maps [0, infinity] to [0, 1].
double bounded(double value) { return std::atan(value) / (std::numbers::pi / 2); }

}  // namespace

double p_distance(Centre a, Centre b, double p) {
    if (!(p >= 1)) fail<UsageError>("a p-distance needs p of 1 or more, not {}", p);
    const double dx = std::abs(a.x - b.x);
    const double dy = std::abs(a.y - b.y);
    if (!std::isfinite(dx + dy)) fail("a centre is not finite");
    if (p == 1) return dx + dy;
    if (p == 2) return std::hypot(dx, dy);
    const double larger = std::max(dx, dy);
    return larger == 0 || std::isinf(p) ? larger : larger * std::pow(1 + std::pow(std::min(dx, dy) / larger, p), 1 / p);
}

Outcomes overlap_of(const Box& truth, const Box& result) {
    require_valid(truth);
    require_valid(result);
    const double most = std::min(area_of(truth), area_of(result));
    const double shared = truth == result ? most : std::min(shared_area(truth, result), most);
    return {shared, area_of(result) - shared, area_of(truth) - shared};
}

double iou(const Box& truth, const Box& result) {
    const double shared = overlap_of(truth, result).true_positives;
    return shared > 0 ? share_of_union(truth, result, shared) : 0;
}

Robin robin(const Box& truth, const Box& result) {
    require_valid(truth);
    require_valid(result);
    if (area_of(truth) == 0 || area_of(result) == 0) fail("the ROBIN measures need boxes with an area");
    const Centre wanted = centre_of(truth);
    const Centre found = centre_of(result);
    return {bounded(std::max(std::abs(found.x - wanted.x) / truth.width, std::abs(found.y - wanted.y) / truth.height)),
            std::abs(area_of(result) - area_of(truth)) / std::max(area_of(result), area_of(truth)),
            bounded(std::abs(result.height / result.width - truth.height / truth.width))};
}

BoxPair::BoxPair(const Box& truth_box, const Box& result_box) : truth(truth_box), result(result_box) {
    if (area_of(truth) != 0 && area_of(result) != 0) errors = robin(truth, result);
}

Centre centre_of(const Box& box) { return {box.x + box.width / 2, box.y + box.height / 2}; }

Box box_around(Centre centre, double width, double height) {
    return {centre.x - width / 2, centre.y - height / 2, width, height};
}

}  // namespace sketchwarp
