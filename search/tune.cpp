// Windows are tried from the widest down. Narrowing a window can only raise a distance, and leaves it as it is while
// the best path still fits, so most of what one window found still holds at the next. Where that is not sure, each
// window gets a plain search.
//
// Every distance here is an undivided sum, as `Index::search_sums` gives it.
#include "sketchwarp/tune.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "elastic/engines/path.hpp"
#include "elastic/overflow.hpp"
#include "elastic/path_sum.hpp"
#include "elastic/rule.hpp"
#include "kernels/composed.hpp"
#include "search/arguments.hpp"
#include "search/distance.hpp"

namespace sketchwarp {
namespace {

/// The windows without repeats: the bands and then the parallelograms, each narrowest first.
std::vector<Window> nested(const std::vector<Window>& windows, const Dataset& data) {
    constexpr std::size_t very_long = 1'000'000'000;
    std::set<std::size_t> lengths;
    for (std::size_t i = 0; i < data.size(); ++i) lengths.insert(data.length(i));
    const auto within = [&](const Window& a, const Window& b) {
        return std::ranges::all_of(lengths, [&](std::size_t n) { return a.radius(n, n) <= b.radius(n, n); });
    };
    std::vector<Window> sorted = windows;
    std::ranges::stable_sort(sorted, {}, [&](const Window& window) {
        const auto add_radius = [&](std::size_t sum, std::size_t n) { return sum + window.radius(n, n); };
        return std::tuple(window.slope(), std::accumulate(lengths.begin(), lengths.end(), std::size_t{0}, add_radius),
                          window.radius(very_long, very_long));
    });
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    const auto crossing = std::ranges::adjacent_find(sorted, std::not_fn(within));
    if (crossing != sorted.end()) {
        fail<UsageError>(
            "of the windows {} and {} each is the wider for some series; give radii or percentages, not both",
            crossing[0].text(), crossing[1].text());
    }
    return sorted;
}

/// Whether a narrower window can only raise it, to the last bit, and leaves it finite. A divergence may fall, and the
/// rounding of a soft minimum does not keep order.
bool rises_as_band_narrows(const Distance& distance) {
    return !distance.may_lack_path() && traits_of(distance.measure).total != Total::soft;
}

/// How each pair is compared at the present window.
struct PairSettings {
    const Kernel& kernel;
    KernelOptions options;
};

/// What is known of one reference's distances to the others.
class Shortlist {
public:
    /// From a search at `window`, whose result may include the reference itself.
    Shortlist(const Dataset& data, std::size_t self, std::span<const Neighbour> found, const Window& window)
        : self_(self), beyond_(found.back()) {
        for (const Neighbour& neighbour : found) {
            if (neighbour.index == self) continue;
            entries_.push_back({neighbour, window.radius(data.length(self), data.length(neighbour.index))});
        }
        if (found.size() == data.size()) beyond_ = {infinity, data.size()};
    }

    Shortlist() = default;

    /// The k nearest at a window no wider than the last, or none if the list no longer proves which they are.
    std::vector<Neighbour> nearest(const Dataset& data, std::size_t k, const PairSettings& settings) {
        NeighbourQueue queue(k);
        for (Entry& entry : entries_) {
            if (entry.known.distance > queue.cutoff()) break;
            update(entry, data[self_], data[entry.known.index], settings);
            if (entry.known <= beyond_) queue.offer(entry.known);
        }
        std::erase_if(entries_, [&](const Entry& entry) { return entry.known > beyond_; });
        std::ranges::sort(entries_, {}, &Entry::known);
        return queue.size() == k ? std::move(queue).sorted() : std::vector<Neighbour>();
    }

private:
    struct Entry {
        /// Exact down to `radius`, and a lower bound below it.
        Neighbour known;
        std::size_t radius = 0;
        /// Whether the path may well lie clear of the band's edge, so that finding it could spare many windows.
        bool slack = true;
    };

    void update(Entry& entry, Series a, Series b, const PairSettings& settings) const {
        const auto& [kernel, options] = settings;
        const std::size_t radius = options.window.radius(a.length(), b.length());
        if (radius >= entry.radius) return;
        if (std::exchange(entry.slack, false)) {
            entry.radius = std::min(entry.radius, radius_that_keeps(entry.known.distance, a, b, options));
            if (radius >= entry.radius) return;
        }
        const double distance = pair_sum(a, b, kernel, options, beyond_.distance);
        entry = {{distance, entry.known.index}, radius, distance == entry.known.distance};
    }

    /// The radius of the best path in the options' window, if that path's sum is the distance to the last bit.
    static std::size_t radius_that_keeps(double distance, Series a, Series b, const KernelOptions& options) {
        constexpr std::size_t no_radius = std::numeric_limits<std::size_t>::max();
        const bool is_plain = traits_of(options.measure).fixed_steps && options.steps == Steps::symmetric1 &&
                              !options.normalised && !options.independent && options.weights.empty();
        if (!is_plain || distance > greatest_sum(options.cost)) return no_radius;
        const std::size_t shorter = std::min(a.length(), b.length());
        const Recurrence recurrence = Recurrence::of(options.distance(), a.dimensions);
        std::vector<PathStep> path = best_path(Pair::of(a, b, options.window), recurrence, options.isa);
        std::size_t radius = 0;
        for (const PathStep& step : path) {
            const std::size_t slack = (step.i > step.j ? a.length() : b.length()) - shorter;
            radius = std::max(radius + slack, std::max(step.i, step.j) - std::min(step.i, step.j)) - slack;
        }
        return price_path(a, b, recurrence, path) == distance ? radius : no_radius;
    }

    std::size_t self_ = 0;
    /// Sorted by what is known.
    std::vector<Entry> entries_;
    /// Every reference that is not listed comes after this.
    Neighbour beyond_;
};

/// The k nearest others of every reference, as the window narrows.
class LeaveOneOut {
public:
    LeaveOneOut(const Dataset& data, std::size_t k, const Options& options)
        : data_(data), k_(k), options_(options), lists_(data.size()), nearest_(data.size()) {}

    void narrow_to(const Window& window, bool is_last, const Progress& progress) {
        options_.window = window;
        if (!rises_as_band_narrows(Distance::of(options_))) return search_plainly(progress);
        std::vector<std::size_t> unsettled(data_.size());
        std::iota(unsettled.begin(), unsettled.end(), 0);
        settle(unsettled);
        if (unsettled.empty()) return;
        // Spare neighbours make this search slower, and later ones rarer.
        const std::size_t listed = std::min(is_last ? k_ + 1 : 2 * k_ + 10, data_.size());
        options_.expected_k = listed;
        const SearchResult found = Index(data_, options_).search_sums(data_.select(unsettled), listed, progress);
        for (std::size_t i = 0; i < unsettled.size(); ++i) {
            lists_[unsettled[i]] = Shortlist(data_, unsettled[i], found.of(i), window);
        }
        settle(unsettled);
    }

    std::size_t errors(std::size_t k, const Classes& classes, Vote vote) const {
        const Distance distance = Distance::of(options_, data_.kind());
        std::size_t count = 0;
        for (std::size_t i = 0; i < data_.size(); ++i) {
            if (const auto [sum, other] = nearest_[i][k - 1]; has_overflowed(sum, distance))
                throw Overflow(fmt::format("reference {}", i), fmt::format("reference {}", other));
            const std::span<const Neighbour> voters = std::span(nearest_[i]).first(k);
            if (voters[0].distance == infinity || winner(voters, classes, vote) != classes.of[i]) ++count;
        }
        return count;
    }

private:
    void search_plainly(const Progress& progress) {
        options_.expected_k = k_ + 1;
        const SearchResult found = Index(data_, options_).search_sums(data_, k_ + 1, progress);
        for (std::size_t i = 0; i < data_.size(); ++i) {
            nearest_[i].assign(found.of(i).begin(), found.of(i).end());
            std::erase_if(nearest_[i], [i](const Neighbour& neighbour) { return neighbour.index == i; });
        }
    }

    /// Leaves only those whose lists do not prove their neighbours.
    void settle(std::vector<std::size_t>& references) {
        const PairSettings settings{kernel_of(options_), resolve(options_, data_.kind())};
        parallel_for(references.size(), options_.threads, [&](std::size_t task, std::size_t) {
            nearest_[references[task]] = lists_[references[task]].nearest(data_, k_, settings);
        });
        std::erase_if(references, [&](std::size_t i) { return !nearest_[i].empty(); });
    }

    const Dataset& data_;
    std::size_t k_;
    Options options_;
    std::vector<Shortlist> lists_;
    std::vector<std::vector<Neighbour>> nearest_;
};

/// The options for each measure of the grid, once. Throws UsageError if any cannot be tried at some window.
std::vector<Options> options_to_try(const Grid& grid, Options options) {
    const Kernel& kernel = kernel_of(options);
    if (kernel.approximate)
        fail<UsageError>("tuning carries exact distances from one window to the next, and {} is approximate",
                         kernel.name);
    std::vector<Options> all;
    for (const ElasticMeasure& measure : grid.measures.empty() ? std::vector{options.measure} : grid.measures) {
        options.measure = measure;
        for (const Window& window : grid.windows) {
            options.window = window;
            require_able(kernel, Distance::of(options));
        }
        if (std::ranges::count(all, measure, &Options::measure) == 0) all.push_back(options);
    }
    if (all.size() > 1 && kernel.closure != nullptr)
        fail<UsageError>("{} is not told which measure to compute; give one, with all its numbers", kernel.name);
    return all;
}

}  // namespace

std::vector<Window> whole_percent_windows() {
    std::vector<Window> windows;
    for (int percent = 0; percent <= 100; ++percent) windows.push_back(Window::parse(fmt::format("{}%", percent)));
    return windows;
}

Tuning tune(const Dataset& references, const Grid& grid, const Options& options, const Progress& progress) {
    if (references.size() < 2) fail("leave-one-out needs at least 2 references");
    const std::vector<Options> choices = options_to_try(grid, options);
    if (grid.windows.empty() || grid.ks.empty()) fail<UsageError>("there is no window or no k to try");
    const std::set<std::size_t, std::greater<>> ks(grid.ks.begin(), grid.ks.end());
    const std::size_t largest_k = *ks.begin();
    for (const std::size_t k : ks) require_valid_k(k, references.size() - 1, "other references");
    const Classes classes = classes_of_references(references);
    const std::vector<Window> windows = nested(grid.windows, references);

    // A measure's first search counts as half of its work, and the other windows share the rest.
    constexpr std::size_t ticks = 1000;
    const std::size_t rest = windows.size() - 1;
    const std::size_t per_measure = rest == 0 ? ticks : 2 * ticks;
    Tuning tuning;
    for (std::size_t tried = 0; tried < choices.size(); ++tried) {
        LeaveOneOut neighbours(references, largest_k, choices[tried]);
        std::vector<Trial> trials;
        for (std::size_t done = 0; done < windows.size(); ++done) {
            const Progress report = [&](std::size_t part, std::size_t whole) {
                const std::size_t own = ticks * part / std::max<std::size_t>(whole, 1);
                if (!progress) return;
                progress(tried * per_measure + (done == 0 ? own : ticks + (ticks * (done - 1) + own) / rest),
                         choices.size() * per_measure);
            };
            const Window& window = windows[rest - done];
            neighbours.narrow_to(window, done == rest, report);
            report(1, 1);
            for (const std::size_t k : ks)
                trials.push_back({window, k, neighbours.errors(k, classes, grid.vote), choices[tried].measure});
        }
        tuning.trials.insert(tuning.trials.end(), trials.rbegin(), trials.rend());
    }
    tuning.best = std::ranges::min(tuning.trials, {}, &Trial::errors);
    return tuning;
}

}  // namespace sketchwarp
