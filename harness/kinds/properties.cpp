// What each measure of location does as a result strays from the truth.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "harness/alterations.hpp"
#include "harness/kind.hpp"
#include "plots/charts.hpp"
#include "sketchwarp/measures.hpp"

namespace sketchwarp::harness::properties_kind {
namespace {

constexpr int max_degrees = 90;
constexpr double rounding = 1e-9;
constexpr std::array<const char*, 7> properties{"monotone", "symmetric",   "continuous", "shape_dependent",
                                                "identity", "commutative", "triangle"};

Names location_measures() {
    Names names;
    for (const Measure& entry : measures()) {
        const bool locates =
            entry.formula_for<MaskPair>() || entry.formula_for<NearestDistances>() || entry.formula_for<BoxPair>();
        if (locates && entry.better != Better::neither && !entry.range.is_count) names.emplace_back(entry.name);
    }
    return names;
}

/// By position in `measures()`: how far each is from its best value, or NaN.
using Errors = std::vector<double>;

Errors errors_of(const Image& truth, const Image& result) {
    const MaskPair masks(truth, result);
    const std::optional<Box> true_box = box_of(truth);
    const std::optional<Box> result_box = box_of(result);
    Errors errors;
    for (const Measure& entry : measures()) {
        Value value;
        if (const auto formula = entry.formula_for<MaskPair>()) value = formula(masks);
        if (const auto formula = entry.formula_for<NearestDistances>()) value = formula(masks.contours);
        if (const auto formula = entry.formula_for<BoxPair>(); formula && true_box && result_box) {
            value = formula({*true_box, *result_box});
        }
        errors.push_back(entry.better == Better::higher ? entry.range.high - value.value_or(NAN) : value.value_or(NAN));
    }
    return errors;
}

/// An amount of alteration, in steps.
struct Case {
    int x = 0;
    int y = 0;
};

/// One shape under every amount of one alteration, and every ordered pair among a few of its altered masks.
struct ShapeErrors {
    std::string shape;
    std::vector<Errors> errors;
    std::vector<std::size_t> mask_hashes;
    std::vector<Errors> between_samples;
};

struct Study {
    int step = 1;
    Case reach;
    std::vector<Case> cases;
    std::vector<Case> samples;
    std::vector<ShapeErrors> shapes;

    bool holds(Case c) const { return std::abs(c.x) <= reach.x && std::abs(c.y) <= reach.y; }
    std::size_t index(Case c) const { return (c.y + reach.y) * (2 * reach.x + 1) + c.x + reach.x; }
    std::string text(Case c) const {
        return reach.y == 0 ? fmt::format("{}°", c.x * step) : fmt::format("({}, {})", c.x * step, c.y * step);
    }
};

ShapeErrors run_shape(const Shape& shape, Alteration alteration, const Study& study) {
    const auto mask_at = [&](Case c) { return altered(shape, alteration, c.x * study.step, c.y * study.step); };
    ShapeErrors series{
        shape.name, std::vector<Errors>(study.cases.size()), std::vector<std::size_t>(study.cases.size()), {}};
    parallel_for(study.cases.size(), 0, [&](std::size_t i, std::size_t) {
        const Image mask = mask_at(study.cases[i]);
        series.errors[i] = errors_of(shape.mask, mask);
        series.mask_hashes[i] = std::hash<std::string>()({mask.pixels.begin(), mask.pixels.end()});
    });
    for (const Case a : study.samples) {
        for (const Case b : study.samples) series.between_samples.push_back(errors_of(mask_at(a), mask_at(b)));
    }
    return series;
}

Study run_study(const Point& point) {
    const auto alteration =
        static_cast<Alteration>(find_name("alteration", point.text("alteration"), alteration_names));
    Study study;
    study.step = static_cast<int>(point.count("step"));
    const int steps = std::max(static_cast<int>(point.count("reach")) / study.step, 1);
    study.reach = alteration == Alteration::rotation ? Case{max_degrees / study.step, 0} : Case{steps, steps};
    const auto [x_reach, y_reach] = study.reach;
    for (int y = -y_reach; y <= y_reach; ++y) {
        for (int x = -x_reach; x <= x_reach; ++x) study.cases.push_back({x, y});
    }
    study.samples = {{0, 0},       {x_reach / 4, 0}, {x_reach / 2, 0}, {x_reach, y_reach}, {-x_reach / 2, y_reach / 2},
                     {-x_reach, 0}};
    const std::filesystem::path folder = point.has("silhouettes") ? point.files.at("silhouettes") : "";
    for (const Shape& shape : make_shapes(point.count("shapes"), point.count("seed"), folder)) {
        study.shapes.push_back(run_shape(shape, alteration, study));
    }
    return study;
}

/// The checks of one property.
struct Tally {
    double checks = 0;
    double passed = 0;
    std::string counter_example;

    template <class Describe>
    void check(bool holds, Describe describe) {
        ++checks;
        passed += holds ? 1 : 0;
        if (!holds && counter_example.empty()) counter_example = describe();
    }
};

/// Checks one measure against a study.
class Examiner {
public:
    Examiner(const Study& study, const Point& point)
        : study_(study),
          column_(&find_measure(point.text("metric")) - measures().data()),
          tolerance_(point.number("tolerance")),
          jump_(point.number("jump")) {
        for (const ShapeErrors& shape : study.shapes) {
            check_cases(shape);
            check_axioms(shape);
        }
        tallies_["shape_dependent"].check(depends_on_shape(), [] { return "every shape scores alike in every case"; });
    }

    Row verdicts() {
        Row record;
        for (const std::string name : properties) {
            const Tally& tally = tallies_[name];
            record.merge({{name, tally.passed == tally.checks ? "pass" : "fail"},
                          {name + "_share", ratio(tally.passed, tally.checks).value_or(NAN)},
                          {name + "_counter_example", tally.counter_example}});
        }
        return record;
    }

    /// The mean over the shapes along the x axis.
    Rows profile() const {
        std::vector<double> means;
        for (int x = -study_.reach.x; x <= study_.reach.x; ++x) {
            means.push_back(0);
            for (const ShapeErrors& shape : study_.shapes) means.back() += error(shape, {x, 0}) / study_.shapes.size();
        }
        const double largest = std::ranges::max(means);
        Rows rows;
        for (int x = -study_.reach.x; x <= study_.reach.x; ++x) {
            const double mean = means[rows.size()];
            rows.push_back({{"amount", x * study_.step},
                            {"error", mean},
                            {"relative_error", largest > rounding ? mean / largest : 0}});
        }
        return rows;
    }

private:
    double error(const ShapeErrors& shape, Case c) const { return shape.errors[study_.index(c)][column_]; }

    bool same_mask(const ShapeErrors& shape, Case a, Case b) const {
        return shape.mask_hashes[study_.index(a)] == shape.mask_hashes[study_.index(b)];
    }

    double range_of(const ShapeErrors& shape) const {
        double largest = 0;
        for (const Case c : study_.cases) largest = std::fmax(largest, error(shape, c));
        return largest;
    }

    void check_cases(const ShapeErrors& shape) {
        const double range = range_of(shape);
        const auto compare = [&](const char* property, Case a, Case b, auto holds) {
            if (!study_.holds(b)) return;
            tallies_[property].check(holds(error(shape, b) - error(shape, a)), [&] {
                return fmt::format("{}: {:.4g} at {}, and {:.4g} at {}", shape.shape, error(shape, a), study_.text(a),
                                   error(shape, b), study_.text(b));
            });
        };
        const auto at_most = [range](double share) {
            return [most = share * range + rounding](double change) { return std::abs(change) <= most; };
        };
        for (const Case c : study_.cases) {
            for (const Case next : {Case{c.x + 1, c.y}, Case{c.x, c.y + 1}})
                compare("continuous", c, next, at_most(jump_));
            const int multiple = std::gcd(c.x, c.y);
            if (multiple == 0) continue;
            compare("symmetric", c, {-c.x, -c.y}, at_most(tolerance_));
            // A step too small to change a pixel is no fault of the measure.
            const Case before{c.x - c.x / multiple, c.y - c.y / multiple};
            if (!same_mask(shape, before, c))
                compare("monotone", before, c, [](double change) { return change > rounding; });
        }
    }

    void check_axioms(const ShapeErrors& shape) {
        const std::vector<Case>& samples = study_.samples;
        const auto d = [&](std::size_t a, std::size_t b) {
            return shape.between_samples[a * samples.size() + b][column_];
        };
        const auto text = [&](std::size_t a, std::size_t b) {
            return fmt::format("{:.4g} from {} to {}", d(a, b), study_.text(samples[a]), study_.text(samples[b]));
        };
        for (std::size_t a = 0; a < samples.size(); ++a) {
            for (std::size_t b = 0; b < samples.size(); ++b) {
                tallies_["identity"].check((d(a, b) <= rounding) == same_mask(shape, samples[a], samples[b]),
                                           [&] { return fmt::format("{}: {}", shape.shape, text(a, b)); });
                tallies_["commutative"].check(std::abs(d(a, b) - d(b, a)) <= rounding, [&] {
                    return fmt::format("{}: {}, but {}", shape.shape, text(a, b), text(b, a));
                });
                for (std::size_t c = 0; c < samples.size(); ++c) {
                    tallies_["triangle"].check(d(a, c) <= d(a, b) + d(b, c) + rounding, [&] {
                        return fmt::format("{}: {}, but {} and {}", shape.shape, text(a, c), text(a, b), text(b, c));
                    });
                }
            }
        }
    }

    bool depends_on_shape() const {
        const ShapeErrors& first = study_.shapes.front();
        const double least = tolerance_ * range_of(first) + rounding;
        return std::ranges::any_of(study_.shapes, [&](const ShapeErrors& shape) {
            return std::ranges::any_of(study_.cases,
                                       [&](Case c) { return std::abs(error(shape, c) - error(first, c)) > least; });
        });
    }

    const Study& study_;
    std::size_t column_;
    double tolerance_;
    double jump_;
    std::map<std::string, Tally> tallies_;
};

void measure(const Point& point, Measurement& measurement) {
    const Names key = point.texts({"alteration", "shapes", "reach", "step", "silhouettes", "seed"});
    Examiner examiner(measurement.context.remember("study", key, [&] { return run_study(point); }), point);
    measurement.measures.merge(examiner.verdicts());
    measurement.details = examiner.profile();
}

void present(const MeasuredSweep& sweep, plots::Page& page) {
    for (const std::string property : {"monotone", "symmetric", "continuous"}) {
        page.add(plots::heat_maps(sweep, "metric", "alteration", property + "_share", false));
    }
    plots::TextTable verdicts{sweep.file_name("properties"), "A property passes if it holds in every case.", {"Case"}};
    plots::TextTable examples{sweep.file_name("counter-examples"),
                              "The first counter-example to each property, in "
                              "distances from the measure's best value.",
                              {"Case", "Property", "Counter-example"},
                              {},
                              true};
    for (const char* property : properties) verdicts.header.push_back(sweep.label(property));
    for (const results::Sample& sample : sweep.samples) {
        const std::string name = results::describe(sample.rows.front(), sweep.varied);
        verdicts.rows.push_back({name});
        for (const std::string property : properties) {
            verdicts.rows.back().push_back(sample.text(property));
            const std::string& example = sample.text(property + "_counter_example");
            if (!example.empty()) examples.rows.push_back({name, sweep.label(property), example});
        }
    }
    page.add(std::move(verdicts));
    page.add(std::move(examples));
    for (const results::Group& group : results::group_by({"alteration"}, results::addresses(sweep.samples))) {
        for (plots::Figure& figure : plots::detail_curves(sweep.subset(group.samples), "amount", "relative_error")) {
            figure.name += ' ' + group.name;
            figure.title = fmt::format("Errors under {}", group.samples.front()->text("alteration"));
            page.add(std::move(figure));
        }
    }
}

}  // namespace

Kind make() {
    const Names alterations(alteration_names.begin(), alteration_names.end());
    return {.name = "properties",
            .keys = {{.name = "metric", .label = "Measure", .fallback = "jaccard", .choices = location_measures()},
                     {.name = "alteration", .label = "Alteration", .fallback = "translation", .choices = alterations},
                     {"shapes", "Shapes", "16", whole_number(2, 64)},
                     {"reach", "Largest alteration (pixels)", "24", whole_number(1, 48)},
                     {"step", "Step (pixels or degrees)", "1", whole_number(1, 24)},
                     {.name = "silhouettes", .label = "Silhouettes", .is_path = true},
                     {"tolerance", "Share of the range that counts as alike", "0.01", number_between(0, 1)},
                     {"jump", "Share of the range that one step may take", "0.25", number_between(0, 1)}},
            .labels = {{"monotone", "Strictly monotone"},
                       {"symmetric", "Symmetric"},
                       {"continuous", "Continuous"},
                       {"shape_dependent", "Depends on the shape"},
                       {"identity", "Best only if equal"},
                       {"commutative", "Same both ways"},
                       {"triangle", "Triangle inequality"},
                       {"monotone_share", "Share of strictly monotone steps"},
                       {"symmetric_share", "Share of symmetric cases"},
                       {"continuous_share", "Share of continuous steps"},
                       {"amount", "Alteration along x (pixels or degrees)"},
                       {"relative_error", "Mean error (share of its largest)"}},
            .measure = measure,
            .present = present};
}

}  // namespace sketchwarp::harness::properties_kind
