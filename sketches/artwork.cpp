// No expression here draws two random numbers, unless in braces: compilers would order the draws differently.
#include "sketches/artwork.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "sketchwarp/labels.hpp"

namespace sketchwarp {
namespace {

constexpr double pi = std::numbers::pi;

Position on_ellipse(Position radii, double angle) { return {radii.x * std::cos(angle), radii.y * std::sin(angle)}; }

template <class Function>
Stroke curve(std::size_t steps, const Function& point_at) {
    Stroke stroke;
    for (std::size_t i = 0; i <= steps; ++i) stroke.push_back(point_at(static_cast<double>(i) / steps));
    return stroke;
}

/// Closed, more or less. Most people start near the top and go anticlockwise.
Stroke loop(Random& random, Position centre, Position radii, std::size_t lobes = 0) {
    const double start = random.chance(0.75) ? -pi / 2 + 0.6 * random.normal() : random.uniform(0, 2 * pi);
    const double way = random.chance(lobes > 0 ? 0.5 : 0.8) ? -1 : 1;
    const double sweep = way * 2 * pi * random.uniform(0.95, 1.12);
    const double depth = random.uniform(0.15, 0.4);
    const double unevenness = random.uniform(-0.12, 0.12);
    return curve(20 + 6 * lobes, [&](double t) {
        const double bulge = std::abs(std::sin(pi * lobes * (t + unevenness * std::sin(2 * pi * t))));
        return centre + on_ellipse(radii, start + sweep * t) * (lobes > 0 ? 1 - depth + depth * bulge : 1);
    });
}

/// Teeth that stand out from the line by up to `tooth`.
Stroke teeth(Random& random, Position from, Position to, Position tooth, std::size_t steps) {
    bool raised = true;
    return curve(steps, [&](double t) {
        raised = !raised;
        return from + (to - from) * t + tooth * (random.uniform(-0.2, 0.2) + (raised ? 1 : 0));
    });
}

void append(Stroke& stroke, const Stroke& more) { stroke.insert(stroke.end(), more.begin(), more.end()); }

/// In one stroke from any corner, or as a left side and then the rest.
Drawing frame(Random& random, Position half) {
    Stroke corners{{-half.x, -half.y}, {-half.x, half.y}, {half.x, half.y}, {half.x, -half.y}};
    if (random.chance(0.3)) return {{corners[0], corners[1]}, {corners[0], corners[3], corners[2], corners[1]}};
    if (random.chance(0.45)) std::rotate(corners.begin(), corners.begin() + random.below(4), corners.end());
    corners.push_back(corners.front());
    if (random.chance(0.4)) std::ranges::reverse(corners);
    return {corners};
}

Drawing turned(Drawing drawing, double angle) {
    const Position unit = on_ellipse({1, 1}, angle);
    for (Stroke& stroke : drawing) {
        for (Position& p : stroke) p = {p.x * unit.x - p.y * unit.y, p.x * unit.y + p.y * unit.x};
    }
    return drawing;
}

/// A side that is `top` from the axis at height `from` and flares out to `foot` at the ground.
Stroke flank(double top, double foot, double from, double bend) {
    return curve(8, [&](double t) {
        return Position{foot + (top - foot) * (1 - std::pow(1 - t, bend)), 1 + (from - 1) * t};
    });
}

Drawing tree(Random& random) {
    const Position crown{random.uniform(0.5, 1), random.uniform(0.4, 0.7)};
    const double trunk = random.uniform(0.08, 0.2);
    const double foot = trunk + random.uniform(0, 0.3);
    const double fork = 1.8 * crown.y - 1;
    Drawing drawing{flank(-trunk, -foot, fork, 3), flank(trunk, foot, fork, 3)};
    if (random.chance(0.5)) std::ranges::reverse(drawing[1]);
    if (random.chance(0.12)) {
        Stroke fir = teeth(random, {-0.4, fork + 0.3}, {0, -1}, {-0.35, 0.2}, 6);
        append(fir, teeth(random, {0, -1}, {0.4, fork + 0.3}, {0.35, 0.2}, 6));
        fir.push_back(fir.front());
        drawing.push_back(fir);
    } else {
        do {
            drawing.push_back(
                loop(random, {0, crown.y - 1}, crown * (drawing.size() > 2 ? 0.7 : 1), 4 + random.below(8)));
        } while (random.chance(0.3));
    }
    if (random.chance(0.2)) std::rotate(drawing.begin(), drawing.begin() + 2, drawing.end());
    if (random.chance(0.3)) drawing.push_back({{-foot, 1}, {foot, 1}});
    return drawing;
}

Drawing zigzag(Random& random) {
    const bool upright = random.chance(0.35);
    const std::size_t steps = 3 + random.below(upright ? 5 : 12);
    const Position tooth{random.uniform(-0.1, 0.3), -random.uniform(0.3, 1.4)};
    const Drawing drawing{teeth(random, {-1, 0}, {1, 0}, tooth, steps)};
    return turned(drawing, (upright ? pi / 2 : 0) + 0.25 * random.normal());
}

Stroke bun(Random& random, double level, double height) {
    if (random.chance(0.3)) return loop(random, {0, level + height / 2}, {1, std::abs(height) / 2});
    Stroke stroke = curve(14, [&](double t) { return Position{0, level} + on_ellipse({-1, height}, pi * t); });
    stroke.push_back(stroke.front());
    if (random.chance(0.4)) std::ranges::reverse(stroke);
    return stroke;
}

Drawing hamburger(Random& random) {
    Drawing drawing{bun(random, 0, -random.uniform(0.3, 0.8))};
    double level = 0.05;
    for (std::size_t layers = 1 + random.below(3); layers > 0; --layers) {
        const Position half{random.uniform(0.9, 1.15), random.uniform(0.07, 0.16)};
        drawing.push_back(random.chance(0.3) ? teeth(random, {-1, level}, {1, level}, {0, 2 * half.y}, 12)
                                             : loop(random, {0, level + half.y}, half));
        level += 2 * half.y;
    }
    drawing.push_back(bun(random, level, random.uniform(0.2, 0.5)));
    if (random.chance(0.2)) std::ranges::reverse(drawing);
    if (random.chance(0.25)) std::swap(drawing[1], drawing.back());
    for (std::size_t seeds = random.chance(0.2) ? 4 : 0; seeds > 0; --seeds) {
        const Position seed{random.uniform(-0.6, 0.6), random.uniform(-0.3, -0.1)};
        drawing.push_back({seed, seed + Position{0.05, 0.02}});
    }
    return drawing;
}

Drawing cloud(Random& random) {
    const Position radii{1, random.uniform(0.35, 0.75)};
    Drawing drawing{loop(random, {}, radii, 4 + random.below(7))};
    if (random.chance(0.15)) {
        for (Position& point : drawing[0]) point.y = std::min(point.y, radii.y / 3);
    }
    if (random.chance(0.08)) drawing.push_back(loop(random, {1.3, 0.7}, radii * 0.6, 5));
    return drawing;
}

Drawing jail(Random& random) {
    const Position half{random.uniform(0.7, 1.3), random.uniform(0.6, 1)};
    Drawing drawing = random.chance(0.7) ? frame(random, half) : Drawing{};
    const bool framed = !drawing.empty();
    const std::size_t bars = 3 + random.below(5);
    const double way = random.chance(0.85) ? 1 : -1;
    for (std::size_t bar = 1; bar <= bars; ++bar) {
        const double x = way * half.x * (2.0 * bar / (bars + 1) - 1);
        drawing.push_back({{x, -half.y}, {x, half.y * random.uniform(0.7, 1.05)}});
    }
    if (random.chance(framed ? 0.15 : 0.7)) {
        const double y = half.y * (framed ? 0.4 : 0.9);
        drawing.insert(drawing.end(), {{{-half.x, -y}, {half.x, -y}}, {{-half.x, y}, {half.x, y}}});
    }
    if (random.chance(0.15)) drawing.push_back(loop(random, {}, {0.2, 0.2}));
    return drawing;
}

Drawing broom(Random& random) {
    const double neck = random.uniform(0, 0.55);
    const double spread = random.uniform(0.2, 0.55);
    const double grip = random.uniform(0.04, 0.1);
    Drawing drawing{random.chance(0.5) ? Stroke{{0, -1}, {0, neck}}
                                       : Stroke{{-grip, neck}, {-grip, -1}, {grip, -1}, {grip, neck}}};
    if (random.chance(0.4)) drawing.push_back({{-grip, neck}, {-spread, 1}, {spread, 1}, {grip, neck}});
    const std::size_t bristles = 3 + random.below(9);
    const bool scribbled = random.chance(0.45);
    for (std::size_t bristle = 0; bristle < bristles; ++bristle) {
        const double x = spread * (2.0 * bristle / (bristles - 1) - 1);
        if (bristle == 0 || !scribbled) drawing.emplace_back();
        append(drawing.back(), {{x * 0.3, neck + random.uniform(0, 0.2)}, {x, random.uniform(0.85, 1.05)}});
    }
    return turned(drawing, random.chance(0.35) ? 0.6 + 0.5 * random.normal() : 0);
}

Drawing door(Random& random) {
    const Position half{random.uniform(0.4, 0.8), 1};
    Drawing drawing = frame(random, half);
    if (random.chance(0.12)) drawing = {{{-half.x, 1}, {-half.x, -1}, {half.x, -1}, {half.x, 1}}};
    const double side = random.chance(0.75) ? 1 : -1;
    const Position knob{side * half.x * random.uniform(0.4, 0.8), random.uniform(-0.1, 0.25)};
    const double radius = random.uniform(0.03, 0.14);
    if (random.chance(0.93)) drawing.push_back(loop(random, knob, {radius, radius}));
    if (random.chance(0.12)) {
        for (Stroke side_of_pane : frame(random, {half.x / 2, 0.25})) {
            for (Position& point : side_of_pane) point.y -= 0.5;
            drawing.push_back(side_of_pane);
        }
    }
    return drawing;
}

Drawing tower(Random& random) {
    const double foot = random.uniform(0.4, 0.95);
    const double tip = random.chance(0.6) ? 0 : random.uniform(0.03, 0.15);
    const double bend = random.uniform(1, 3);
    Drawing drawing{flank(-tip, -foot, -1, bend), flank(tip, foot, -1, bend)};
    std::ranges::reverse(drawing[1]);
    if (random.chance(0.45)) {
        append(drawing[0], drawing[1]);
        drawing.pop_back();
    } else if (random.chance(0.5)) {
        std::ranges::reverse(drawing[0]);
    }
    const double arch = random.uniform(0.2, 0.7);
    if (random.chance(0.6)) drawing.push_back({{-foot, 1}, {-foot * 0.55, 1}, {0, arch}, {foot * 0.55, 1}, {foot, 1}});
    for (std::size_t floors = random.chance(0.55) ? 1 + random.below(6) : 0; floors > 0; --floors) {
        const double y = random.uniform(-0.6, 0.6);
        const double reach = tip + 0.05 + (foot - tip) * std::pow((y + 1) / 2, bend);
        drawing.push_back({{-reach, y}, {reach, y + 0.08 * random.normal()}});
    }
    return drawing;
}

Drawing sun(Random& random) {
    const double radius = random.uniform(0.25, 0.62);
    Drawing drawing{loop(random, {}, {radius, radius})};
    const std::size_t rays = 5 + random.below(6);
    const double start = random.chance(0.6) ? -pi / 2 : random.uniform(0, 2 * pi);
    const double step = (random.chance(0.65) ? 2 : -2) * pi / rays;
    const double inner = radius + (random.chance(0.5) ? 0 : 0.15);
    const bool spiky = random.chance(0.12);
    for (std::size_t ray = 0; ray < rays; ++ray) {
        const Position outward = on_ellipse({1, 1}, start + step * (ray + 0.2 * random.normal()));
        const Position root = spiky ? on_ellipse({inner, inner}, start + step * (ray - 0.5)) : outward * inner;
        if (ray == 0 || !spiky) drawing.emplace_back();
        append(drawing.back(), {root, outward * random.uniform(0.85, 1.2)});
    }
    if (random.chance(0.1))
        drawing.push_back(curve(6, [&](double t) { return on_ellipse({radius, radius}, pi * t) * 0.5; }));
    return drawing;
}

Drawing key(Random& random) {
    const Position bow{random.uniform(0.22, 0.42), random.uniform(0.25, 0.5)};
    const Position centre{bow.x - 1, 0};
    const double neck = 2 * bow.x - 1;
    const double half = random.uniform(0.05, 0.14);
    Drawing drawing{loop(random, centre, bow), {{neck, -half}, {1, -half}}};
    const std::size_t cuts = 2 * (2 + random.below(3));
    const Position shoulder{random.uniform(0, 0.4), half};
    const Stroke bit = teeth(random, {1, half}, shoulder, {0, random.uniform(0.15, 0.35)}, cuts);
    const bool square = random.chance(0.5);
    for (const Position corner : bit) {
        if (square) drawing[1].push_back({drawing[1].back().x, corner.y});
        drawing[1].push_back(corner);
    }
    drawing[1].push_back({neck, half});
    if (random.chance(0.2)) std::swap(drawing[0], drawing[1]);
    if (random.chance(0.45)) drawing.push_back(loop(random, centre, bow * 0.35));
    if (random.chance(0.3)) {
        for (Stroke& stroke : drawing) {
            for (Position& point : stroke) point.x = -point.x;
        }
    }
    return turned(drawing, random.chance(0.35) ? random.uniform(-pi / 2, pi / 2) : 0);
}

}  // namespace

Drawing draw_subject(std::size_t subject, Random& random) {
    static constexpr std::array subjects{tree, zigzag, hamburger, cloud, jail, broom, door, tower, sun, key};
    static_assert(subjects.size() == course_classes.size());
    return subjects[subject](random);
}

}  // namespace sketchwarp
