// The bounded queue alone. Beside DTW its log k is too small to see.
#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/random.hpp"
#include "harness/kind.hpp"
#include "plots/charts.hpp"
#include "sketchwarp/neighbour_queue.hpp"

namespace sketchwarp::harness::queue_kind {
namespace {

std::vector<double> distances_of(const Point& point) {
    Random random(point.count("seed"));
    std::vector<double> distances(point.count("N"));
    for (double& distance : distances) distance = random.uniform();
    if (point.text("order") == "best") std::ranges::sort(distances);
    if (point.text("order") == "worst") std::ranges::sort(distances, std::greater());
    return distances;
}

/// After the first k, a candidate enters never in the best order, with chance k / i in a random one, and always in
/// the worst. In the best order each of the first k also climbs the whole heap.
double entries_of(const Point& point) {
    const double offers = point.number("N");
    const double k = point.number("k");
    if (point.text("order") == "worst") return offers;
    return point.text("order") == "best" ? k : k * (1 + std::log(offers / k));
}

void settle(Point& point, Context&) {
    if (point.count("k") > point.count("N")) fail("k = {} is more than N = {}", point.text("k"), point.text("N"));
}

void measure(const Point& point, Measurement& measurement) {
    const auto& distances = measurement.context.remember("distances", point.texts({"N", "order", "seed"}),
                                                         [&] { return distances_of(point); });
    const std::size_t k = point.count("k");
    std::uint64_t comparisons = 0;
    const double seconds = measurement.time([&] {
        NeighbourQueue queue(k);
        for (std::size_t i = 0; i < distances.size(); ++i) queue.offer({distances[i], i});
        comparisons = queue.comparisons();
    });
    const double offers = point.number("N");
    measurement.measures.merge({{"seconds", seconds},
                                {"queue_operations", comparisons},
                                {"nanoseconds_an_offer", 1e9 * seconds / offers},
                                {"comparisons_an_offer", static_cast<double>(comparisons) / offers}});
    // Every offer is compared with the top, and one that enters goes down the heap and about a level up again.
    const double steps = offers + entries_of(point) * (std::log2(point.number("k")) + 1);
    measurement.theory("seconds", steps);
    measurement.theory("queue_operations", steps);
}

void present(const MeasuredSweep& sweep, plots::Page& page) {
    if (!sweep.varies("k")) return plots::present_scaling(sweep, page);
    for (const char* measure : {"comparisons_an_offer", "nanoseconds_an_offer"}) {
        for (plots::Figure& figure : plots::curves(sweep, "k", measure, plots::Log::x)) {
            figure.caption += "On these axes, growth as log k is a straight line.";
            page.add(std::move(figure));
        }
    }
    plots::add_fits(sweep, "a comparison", page);
    page.add(plots::points_table(sweep, sweep.samples.front().measures()));
}

}  // namespace

Kind make() {
    return {.name = "queue",
            .keys = {{.name = "order", .label = "Order", .fallback = "random", .choices = {"best", "random", "worst"}},
                     {"N", "Number of offers N", "100000", whole_number(1, 100'000'000)},
                     {"k", "Capacity k", "5", whole_number(1, 100'000'000)}},
            .labels = {{"seconds", "Time (s)"},
                       {"queue_operations", "Comparisons"},
                       {"nanoseconds_an_offer", "Time per offer (ns)"},
                       {"comparisons_an_offer", "Comparisons per offer"}},
            .settle = settle,
            .measure = measure,
            .present = present};
}

}  // namespace sketchwarp::harness::queue_kind
