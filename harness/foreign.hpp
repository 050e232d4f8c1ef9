// Kernels that are not ours, in an experiment: plug-ins, and Python's functions and objects. They are held to nine
// digits and not to the bit, and their failure costs only their own points.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/kind.hpp"
#include "harness/plugins/plugin.hpp"
#include "kernels/complexity.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp::harness {

struct SearchJob {
    const DatasetPair& data;
    /// With the cost filled in.
    Options options;
    std::size_t k = 1;
    /// The config's `parameter`, for a kernel that takes one.
    std::optional<double> parameter{};
};

struct ForeignKernel {
    std::string name;
    /// Records `prepare_seconds`, `seconds` and whatever it counts. Throws Error if it fails.
    std::function<SearchResult(const SearchJob&, Measurement&)> search;
    /// Changes when its code does, so that its points are then measured again.
    std::string code;
    /// Columns that say where it came from.
    Row provenance{};
    bool approximate = false;
    bool takes_parameter = false;
    Complexity time = at_most_product_of_lengths;
    /// Null for Python's.
    std::shared_ptr<const Plugin> plugin{};
};

using ForeignKernels = std::vector<ForeignKernel>;

/// It searches in a process of its own. Once it has hung, its further points fail without being tried.
ForeignKernel foreign_kernel_of(const std::shared_ptr<const Plugin>& plugin);

/// The built-in kinds, in which `kernel` and `bound` also take these names. A measure or a cost in a plug-in's traits
/// is the default of every point, and so are generated sketches if it takes nothing else.
/// Throws UsageError if a name is taken.
std::vector<Kind> kinds_with(const ForeignKernels& foreign);

/// Null if none has the name.
const ForeignKernel* find_foreign(const ForeignKernels& foreign, std::string_view name);

/// The key with their names among its choices, and as its guests.
Key key_with_foreign(Key key, const ForeignKernels& foreign);

/// Records the kernel's provenance, and calls `measure`. If that throws Error, the cause goes into the column `failure`
/// in place of all that it recorded.
void measure_foreign(const ForeignKernel& kernel, Measurement& measurement, const std::function<void()>& measure);

/// Runs the body in the plug-in's isolation, with the time for a call that this job's longest pair deserves.
Ending run_isolated(const Plugin& plugin, const DatasetPair& data, const std::function<void()>& body);

}  // namespace sketchwarp::harness
