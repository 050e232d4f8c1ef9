#include "harness/plugins/probes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/random.hpp"

namespace sketchwarp::harness {
namespace {

/// How one case departs from short series of small whole numbers, in one dimension, with no band and no cutoff.
struct Recipe {
    enum class Lengths { any, equal, unequal, one_and_many };

    std::string_view name;
    Lengths lengths = Lengths::any;
    std::size_t longest = 12;
    std::size_t count = 60;
    bool identical = false;
    /// Both series end in this many common points, which add nothing to the distance.
    std::size_t shared_tail = 0;
    bool fractions = false;
    /// Of the values, which may be negative unless it is 1.
    double scale = 1;
    bool several_dimensions = false;
    bool band = false;
    /// One is drawn for each probe.
    std::vector<double> cutoff_shares{};
};

std::vector<Recipe> recipes(const PluginTraits& traits) {
    using enum Recipe::Lengths;
    constexpr double just = 1e-7;
    return {
        {.name = "one point", .longest = 1, .count = 12},
        {.name = "identical series", .lengths = equal, .count = 12, .identical = true},
        {.name = "equal lengths", .lengths = equal},
        {.name = "one point and many", .lengths = one_and_many},
        {.name = "unequal lengths", .lengths = unequal},
        {.name = "fractions", .fractions = true, .scale = 0.1},
        {.name = "several dimensions", .several_dimensions = true},
        {.name = "bands", .lengths = equal, .band = true},
        {.name = "bands and unequal lengths", .lengths = unequal, .band = true},
        {.name = "cutoff above", .cutoff_shares = {1 + just, 1 + just, 1.5}},
        {.name = "cutoff at", .cutoff_shares = {1}},
        {.name = "cutoff at identical series", .lengths = equal, .count = 12, .identical = true, .cutoff_shares = {1}},
        {.name = "cutoff at shared tails", .shared_tail = 4, .cutoff_shares = {1}},
        {.name = "cutoff below", .cutoff_shares = {1 - just, 1 - just, 0.5, 0}},
        {.name = "large values", .scale = traits.sketches ? 1e3 : 1e5},
        {.name = "long series", .longest = traits.sketches ? 400U : 1200U, .count = 4},
        {.name = "random",
         .longest = 60,
         .count = 600,
         .fractions = true,
         .scale = 25,
         .several_dimensions = true,
         .band = true,
         .cutoff_shares = {0.3, 1 - just, 1 + just, 1.1}}};
}

/// The last case mixes the difficulties, so it goes without those that are ruled out. Any other has only one.
bool is_ruled_out(const Recipe& recipe, const PluginTraits& traits) {
    const bool unequal = recipe.lengths == Recipe::Lengths::unequal || recipe.lengths == Recipe::Lengths::one_and_many;
    return recipe.name != "random" && ((unequal && traits.equal_lengths) || (recipe.fractions && traits.sketches) ||
                                       (recipe.several_dimensions && (traits.one_dimension || traits.sketches)) ||
                                       (recipe.band && traits.no_window));
}

/// One series has this length, and the other is no longer, or else one point longer.
Probe draw_probe(const Recipe& recipe, const PluginTraits& traits, std::size_t length, Random& random) {
    using enum Recipe::Lengths;
    std::size_t other = 1 + random.below(length);
    if (recipe.lengths == equal || traits.equal_lengths || (recipe.count < 5 && length == recipe.longest))
        other = length;
    if (recipe.lengths == one_and_many) other = 1;
    if (other == length && (recipe.lengths == unequal || recipe.lengths == one_and_many)) ++length;

    Probe probe;
    if (recipe.several_dimensions && !traits.one_dimension) probe.dimensions = 1 + random.below(5);
    if (traits.sketches) probe.dimensions = 2;
    const auto draw_series = [&](std::size_t points) {
        std::vector<double> values(points * probe.dimensions);
        for (double& value : values) {
            value = recipe.scale * random.uniform(recipe.scale == 1 ? 0 : -10, 10);
            if (!recipe.fractions || traits.sketches) value = std::floor(value);
        }
        return values;
    };
    probe.a = draw_series(length);
    probe.b = recipe.identical ? probe.a : draw_series(other);
    for (const double value : draw_series(recipe.shared_tail)) {
        probe.a.push_back(value);
        probe.b.push_back(value);
    }
    if (random.chance(0.5)) std::swap(probe.a, probe.b);
    if (recipe.band && !traits.no_window) probe.radius = random.below(1 + length / (random.chance(0.7) ? 3 : 1));
    if (!recipe.cutoff_shares.empty())
        probe.cutoff_share = recipe.cutoff_shares[random.below(recipe.cutoff_shares.size())];
    return probe;
}

std::string listed_values(const std::vector<double>& values) {
    constexpr std::size_t most = 24;
    std::string text;
    for (std::size_t i = 0; i < std::min(values.size(), most); ++i)
        text += fmt::format("{}{}", i == 0 ? "" : ", ", values[i] + 0.0);
    return fmt::format("({}{})", text, values.size() > most ? ", ..." : "");
}

void add_shorter_probes(const Probe& probe, std::vector<Probe>& simpler) {
    const std::size_t longer = std::max(probe.m(), probe.n());
    for (std::size_t count = longer / 2; count > 0; count /= 2) {
        const auto cut = [&](std::vector<double>& values, std::size_t first) {
            const std::size_t end = (first + count) * probe.dimensions;
            if (end > values.size() || count * probe.dimensions == values.size()) return false;
            values.erase(values.begin() + first * probe.dimensions, values.begin() + end);
            return true;
        };
        // Of a long series, only the first few pieces are tried.
        for (std::size_t first = 0; first < std::min(longer, 12 * count); first += count) {
            if (Probe both = probe; cut(both.a, first) && cut(both.b, first)) simpler.push_back(both);
            if (Probe one = probe; cut(one.a, first)) simpler.push_back(one);
            if (Probe one = probe; cut(one.b, first)) simpler.push_back(one);
        }
    }
    for (std::size_t dropped = 0; probe.dimensions > 1 && dropped < probe.dimensions; ++dropped) {
        Probe& flatter = simpler.emplace_back(probe);
        for (std::vector<double>* values : {&flatter.a, &flatter.b}) {
            for (std::size_t point = values->size() / probe.dimensions; point-- > 0;)
                values->erase(values->begin() + point * probe.dimensions + dropped);
        }
        --flatter.dimensions;
    }
}

/// Each change leads towards 0 or towards fewer digits, so simplifying comes to an end.
void add_plainer_probes(const Probe& probe, std::vector<Probe>& simpler) {
    constexpr double (*changes[])(double) = {
        [](double) { return 0.0; }, [](double value) { return std::trunc(value / 2); },
        [](double value) { return std::trunc(value); }, [](double value) { return std::trunc(2 * value) / 2; },
        [](double value) { return std::abs(value); }};
    const std::size_t count = probe.a.size() + probe.b.size();
    for (const std::size_t width : {count, std::size_t{1}}) {
        for (const auto change : changes) {
            for (std::size_t first = 0; first < std::min<std::size_t>(count, 48); first += width) {
                Probe plainer = probe;
                for (std::size_t i = first; i < first + width; ++i) {
                    double& value = i < probe.a.size() ? plainer.a[i] : plainer.b[i - probe.a.size()];
                    value = change(value);
                }
                if (plainer.a != probe.a || plainer.b != probe.b) simpler.push_back(std::move(plainer));
            }
        }
    }
}

}  // namespace

bool Probe::suits(const PluginTraits& traits) const {
    return traits.refusal({a, dimensions}, n()).empty() && traits.refusal({b, dimensions}, m()).empty();
}

std::string Probe::text() const {
    return fmt::format("a = {}, m = {}, b = {}, n = {}, dimensions = {}{}", listed_values(a), m(), listed_values(b),
                       n(), dimensions, radius ? fmt::format(", radius = {}", *radius) : "");
}

std::vector<ProbeCase> probe_cases(const PluginTraits& traits, std::uint64_t seed) {
    Random random(seed);
    std::vector<ProbeCase> cases;
    for (const Recipe& recipe : recipes(traits)) {
        cases.push_back({recipe.name, {}});
        for (std::size_t i = 1; i <= recipe.count && !is_ruled_out(recipe, traits); ++i) {
            const std::size_t length = (recipe.longest * i + recipe.count - 1) / recipe.count;
            cases.back().probes.push_back(draw_probe(recipe, traits, length, random));
        }
    }
    return cases;
}

std::vector<Probe> simpler_probes(const Probe& probe) {
    std::vector<Probe> simpler;
    if (probe.cutoff_share) simpler.emplace_back(probe).cutoff_share.reset();
    if (probe.radius) simpler.emplace_back(probe).radius.reset();
    add_shorter_probes(probe, simpler);
    if (probe.radius > 0) simpler.emplace_back(probe).radius = *probe.radius / 2;
    add_plainer_probes(probe, simpler);
    return simpler;
}

}  // namespace sketchwarp::harness
