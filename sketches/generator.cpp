#include <algorithm>
#include <numbers>

#include "core/fail.hpp"
#include "sketches/artwork.hpp"
#include "sketchwarp/generate.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

/// One person's way of drawing: a slant and a stretch, a slow drift across the page, and a tremor.
class Hand {
public:
    explicit Hand(Random& random)
        : random_(random),
          across_{std::exp(0.18 * random.normal()), 0.08 * random.normal()},
          down_{0.11 * random.normal(), 1},
          phase_{random.uniform(0, 7), random.uniform(0, 7)},
          drift_(random.uniform(0.03, 0.16)),
          tremor_(random.uniform(0.002, 0.011)) {}

    Stroke trace(const Stroke& intended) {
        constexpr double pace = 0.08;
        Position error = scatter(0.035);
        Position veer;
        Stroke traced{placed(intended.front()) + error};
        for (std::size_t i = 1; i < intended.size(); ++i) {
            const Position step = intended[i] - intended[i - 1];
            const int parts = 1 + static_cast<int>(step.length() / pace);
            for (int part = 1; part <= parts; ++part) {
                veer = veer * 0.6 + scatter(tremor_);
                error = error * 0.93 + veer;
                traced.push_back(placed(intended[i - 1] + step * (static_cast<double>(part) / parts)) + error);
            }
        }
        return traced;
    }

private:
    /// Evenly spread, which is several times as fast as a normal draw and looks the same once smoothed.
    Position scatter(double deviation) {
        return Position{random_.uniform(-1, 1), random_.uniform(-1, 1)} * (std::numbers::sqrt3 * deviation);
    }

    Position placed(Position point) const {
        const Position wave{std::sin(2 * point.y + phase_.x), std::sin(2 * point.x + phase_.y)};
        return across_ * point.x + down_ * point.y + wave * drift_;
    }

    Random& random_;
    Position across_;
    Position down_;
    Position phase_;
    double drift_;
    double tremor_;
};

Stroke scribble(Random& random, std::size_t turns, double reach) {
    Stroke stroke{{random.uniform(-1, 1), random.uniform(-1, 1)}};
    const Position centre = stroke.front();
    while (stroke.size() <= turns) stroke.push_back(centre + Position{random.normal(), random.normal()} * reach);
    return stroke;
}

/// What makes real sketches hard: strokes out of order, backwards, broken or stray, and drawings left unfinished.
void add_mishaps(Drawing& drawing, Random& random) {
    if (random.chance(0.1)) random.shuffle(drawing);
    for (Stroke& stroke : drawing) {
        if (random.chance(0.12)) std::ranges::reverse(stroke);
    }
    while (random.chance(0.35)) {
        const auto broken = drawing.begin() + random.below(drawing.size());
        if (broken->size() < 3) continue;
        const std::size_t lift = 1 + random.below(broken->size() - 2);
        Stroke rest(broken->begin() + lift, broken->end());
        broken->resize(lift + 1);
        drawing.insert(broken + 1, std::move(rest));
    }
    if (random.chance(0.1)) drawing.resize(1 + random.below(drawing.size()));
    if (random.chance(0.12)) drawing.push_back(scribble(random, 1 + random.below(3), 0.3));
    if (random.chance(0.05)) drawing.push_back(scribble(random, 10 + random.below(50), 0.2));
}

}  // namespace

Dataset generate_sketches(std::size_t count, std::uint64_t seed) {
    if (count > max_generated_sketches) {
        fail<UsageError>("{} sketches are more than the limit of {}", count, max_generated_sketches);
    }
    constexpr double share_of_wrong_subjects = 0.015;
    Random random(seed);
    Dataset sketches(2, Dataset::Kind::sketches);
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t label = i % course_classes.size();
        const std::size_t subject =
            random.chance(share_of_wrong_subjects) ? random.below(course_classes.size()) : label;
        Drawing drawing = draw_subject(subject, random);
        add_mishaps(drawing, random);
        Hand hand(random);
        for (Stroke& stroke : drawing) stroke = hand.trace(stroke);
        drawing = simplified(std::move(drawing), quick_draw_side, quick_draw_tolerance);
        add_drawing(sketches, rounded(std::move(drawing)), std::to_string(label));
    }
    return sketches;
}

}  // namespace sketchwarp
