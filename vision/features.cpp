#include "vision/features.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace sketchwarp::vision {
namespace {

struct Term {
    Corner corner;
    float coefficient = 0;
};

bool is_exact_in_float(const HaarFeature& feature) {
    double most = 0;
    for (const HaarRectangle& r : feature.rectangles) {
        if (r.weight != std::trunc(r.weight)) return false;
        most += 255.0 * std::abs(r.weight) * r.width * r.height * (feature.tilted ? 2 : 1);
    }
    return most <= 0x1p24;
}

/// Of terms in falling order.
Form form_of(std::span<const Term> terms) {
    const auto are = [&](std::initializer_list<float> coefficients) {
        return std::ranges::equal(terms, coefficients, {}, &Term::coefficient);
    };
    if (are({2, 1, 1, -1, -1, -2})) return Form::halves;
    if (are({3, 3, 1, 1, -1, -1, -3, -3})) return Form::thirds;
    if (are({4, 1, 1, 1, 1, -2, -2, -2, -2})) return Form::checker;
    if (are({2, 2, 2, 2, -1, -1, -1, -1, -4})) return Form::negated_checker;
    return Form::general;
}

}  // namespace

CornerSum as_corner_sum(const HaarFeature& feature) {
    CornerSum sum;
    std::array<Term, 12> storage;
    std::span<Term> terms(storage.data(), 0);
    for (const HaarRectangle& rectangle : feature.rectangles) {
        for (const Corner corner : corners_of(rectangle, feature.tilted)) {
            const std::size_t index = std::ranges::find(terms, corner, &Term::corner) - terms.begin();
            if (index == terms.size()) terms = {storage.data(), index + 1};
            terms[index].corner = corner;
            terms[index].coefficient += sum.count % 4 < 2 ? rectangle.weight : -rectangle.weight;
            sum.corners[sum.count++] = corner;
        }
    }
    if (!is_exact_in_float(feature)) return sum;

    std::ranges::sort(terms, std::greater(), &Term::coefficient);
    sum.form = form_of(terms);
    if (sum.form == Form::general) return sum;
    sum.count = terms.size();
    std::ranges::transform(terms, sum.corners.begin(), &Term::corner);
    return sum;
}

}  // namespace sketchwarp::vision
