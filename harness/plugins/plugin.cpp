#include "harness/plugins/plugin.hpp"

#include <dlfcn.h>

#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "elastic/readout.hpp"
#include "elastic/rule.hpp"
#include "kernels/complexity.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::harness {
namespace {

template <class Pointer>
Pointer find_symbol(const Library& library, const char* name) {
    return reinterpret_cast<Pointer>(dlsym(library.handle, name));
}

PluginTraits declared_traits(const Library& library, const std::filesystem::path& file) try {
    const auto* words = find_symbol<const char*>(library, "sketchwarp_traits");
    return PluginTraits::parse(words == nullptr ? "" : words);
} catch (const UsageError& error) {
    fail("{}: sketchwarp_traits: {}", file.string(), error.what());
}

void require_no_refusal(const std::string& name, const std::string& refusal) {
    if (!refusal.empty()) fail<UsageError>("{} cannot do this: {}", name, refusal);
}

}  // namespace

/// Visits the references in input order. Its loop is timed as the plug-in's, so it does as little as it can.
class Plugin::Index final : public KernelIndex {
public:
    Index(std::shared_ptr<const Plugin> plugin, const Dataset& references, const KernelOptions& options)
        : plugin_(std::move(plugin)),
          references_(references),
          window_(options.window),
          divisor_(divisor(options.distance(), references.dimensions())),
          may_lack_path_(options.distance().may_lack_path()),
          may_be_negative_(traits_of(options.measure).total == Total::soft) {
        plugin_->require_fit(options.distance(), references, references.length(0));
    }

    void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                Work& work) const override {
        std::unique_lock turn(plugin_->turn_, std::defer_lock);
        if (!plugin_->traits.reentrant || plugin_->cells != nullptr) turn.lock();
        if (plugin_->cells != nullptr) *plugin_->cells = 0;
        try {
            for (std::size_t q = 0; q < queries.size(); ++q) search(queries[q], queues[q], share, work);
        } catch (const Error&) {
            throw;
        } catch (...) {
            throw Error(describe_exception(plugin_->name));
        }
        if (plugin_->cells != nullptr) work.cells += *plugin_->cells;
    }

    std::size_t bytes() const override { return 0; }

private:
    void search(Series query, NeighbourQueue& queue, Share share, Work& work) const {
        const Plugin& plugin = *plugin_;
        require_no_refusal(plugin.name, plugin.traits.refusal(query, references_.length(0)));
        const double* a = query.values.data();
        const std::size_t m = query.length();
        const bool is_banded = window_ != Window();
        double cutoff = queue.cutoff() / divisor_;
        for (std::size_t r = share.index, end = references_.size(); r < end; r += share.count) {
            const double* b = references_[r].values.data();
            const std::size_t n = references_.length(r);
            const std::size_t radius = is_banded ? window_.radius(m, n) : std::max(m, n);
            plugin.isolation.beat();
            if (plugin.lower_bound != nullptr &&
                plugin.lower_bound(a, m, b, n, query.dimensions, radius, cutoff) > cutoff) {
                ++work.dropped_by_filter;
                continue;
            }
            const double found = plugin.distance(a, m, b, n, query.dimensions, radius, cutoff);
            ++(found == infinity ? work.abandoned : work.completed);
            if (found > cutoff) continue;
            if (!(std::isfinite(found) || (found == infinity && may_lack_path_)) || (found < 0 && !may_be_negative_)) {
                fail("{} gave {} for series of {} and {} points, with a cutoff of {}", plugin.name, found, m, n,
                     cutoff);
            }
            queue.offer({found * divisor_, r});
            cutoff = queue.cutoff() / divisor_;
        }
    }

    std::shared_ptr<const Plugin> plugin_;
    const Dataset& references_;
    Window window_;
    double divisor_;
    bool may_lack_path_;
    bool may_be_negative_;
};

bool agrees_to_nine_digits(double value, double right, double scale) {
    return value == right ||
           (std::isfinite(right) && std::abs(value - right) <= foreign_tolerance * (std::abs(right) + scale));
}

double cancelling_scale(const ElasticMeasure& measure, std::size_t m, std::size_t n) {
    return traits_of(measure).total == Total::soft ? measure.parameter(0) * static_cast<double>(m + n) : 0;
}

double distance_or_infinity(Series a, Series b, Options options) {
    Dataset reference(b.dimensions);
    reference.add(b.values);
    options.threads = 1;
    return Index(reference, options).search(a, 1).front().distance;
}

void require_new_kernel_name(std::string_view name, const std::vector<std::string>& others) {
    const auto is_same = [&](std::string_view other) { return lower_case(other) == lower_case(name); };
    if (is_same("all") || std::ranges::any_of(kernels(), is_same, &Kernel::name) ||
        std::ranges::any_of(others, is_same))
        fail<UsageError>(
            "there is already a kernel named '{}'; give yours another name, which for a plug-in is to rename or copy "
            "its file",
            name);
}

Plugin::Plugin(const std::filesystem::path& file, const Notes& notes, Progress poll)
    : name(file.stem().string()),
      library(load_library(file, notes)),
      traits(declared_traits(library, file)),
      isolation(std::move(poll)),
      distance(find_symbol<PairFunction>(library, "sketchwarp_distance")),
      lower_bound(find_symbol<PairFunction>(library, "sketchwarp_lower_bound")),
      cells(find_symbol<std::size_t*>(library, "sketchwarp_cells")),
      parameter(find_symbol<double*>(library, "sketchwarp_parameter")),
      prepare_([this](const Dataset& references, const KernelOptions& options) {
          return std::make_unique<Index>(shared_from_this(), references, options);
      }),
      kernel_{.name = name,
              .summary = "A plug-in",
              .time = at_most_product_of_lengths,
              .space = {},
              .any_measure = true,
              .any_steps = true,
              .approximate = traits.approximate,
              .closure = &prepare_} {
    if (distance == nullptr) {
        fail(
            "{} does not define double sketchwarp_distance(const double *a, size_t m, const double *b, size_t n, "
            "size_t dimensions, size_t radius, double cutoff){}",
            file.string(), library.compiler.empty() ? ", with C linkage" : "");
    }
    if (const auto growth = find_symbol<decltype(Complexity::growth)>(library, "sketchwarp_theory"))
        kernel_.time = {"its own", growth, true};
}

std::string Plugin::describe_symbols() const {
    std::string found = "sketchwarp_distance";
    std::string absent;
    for (const char* symbol : {"sketchwarp_lower_bound", "sketchwarp_traits", "sketchwarp_cells", "sketchwarp_theory",
                               "sketchwarp_parameter"}) {
        std::string& list = find_symbol<void*>(library, symbol) != nullptr ? found : absent;
        list.append(list.empty() ? "" : ", ").append(symbol);
    }
    return fmt::format("Found: {}. Optional and not found: {}.", found, absent.empty() ? "none" : absent);
}

void Plugin::use_in(Options& options) const {
    traits.set_defaults(options);
    options.kernel = name;
    options.own_kernel = {shared_from_this(), &kernel_};
}

void Plugin::require_fit(const Distance& wanted, const Dataset& series, std::size_t other_length) const {
    require_no_refusal(name, traits.refusal(wanted));
    for (std::size_t i = 0; i < series.size(); ++i) require_no_refusal(name, traits.refusal(series[i], other_length));
}

}  // namespace sketchwarp::harness
