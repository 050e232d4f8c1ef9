// How a kind of experiment plugs in. The file kinds/<name>.cpp defines `Kind <name>_kind::make()`, and needs no entry.
// The runner reads the configs, expands their grids, repeats, stores, resumes and fits.
#pragma once

#include <any>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "plots/page.hpp"
#include "results/fit.hpp"
#include "sketchwarp/error.hpp"

namespace sketchwarp::harness {

using results::MeasuredSweep;
using results::Names;
using results::Row;
using results::Rows;

/// Gives a config's value its one spelling, or throws UsageError with the cause.
using Check = std::function<std::string(const std::string& value)>;

Check whole_number(std::uint64_t least, std::uint64_t most);
Check number_between(double least, double most);

struct Point;
class Context;

/// A variable that a config may set to a value, a list or a range. Every kind also has `seed`.
struct Key {
    using Fit = results::Fit;

    std::string name;
    /// For an axis, with its unit: "Query length m (points)".
    std::string label;
    /// The value if the config gives none. Empty leaves the variable unset.
    std::string fallback{};
    Check check{};
    /// What "all" stands for. Without a check, these are the only valid values.
    Names choices{};
    /// A file or folder, looked for beside the config and then in the data folder.
    bool is_path = false;
    Fit fit = Fit::tight;
    /// Whether a list is one value, such as several channels, and not several values to try.
    bool takes_names = false;
    /// Why a number with a decimal point is refused, if it is.
    std::string refusal_of_floats{};
    /// A value that asks for the same point as no value does.
    std::string same_as_unset{};
    /// Finds what "all" stands for where that depends on the data. It gets the first value of each other key.
    std::function<Names(const Point&, Context&)> find_all{};
    /// Those of the choices that the user has brought along. One that a config never asks for joins all its sweeps.
    Names guests{};
};

/// `isa`, by default the widest that the CPU has.
Key isa_key();
/// `threads`, by default 1.
Key threads_key();

/// A value for each variable that is set.
struct Point : Row {
    /// What it reads, by key. It is measured again when their content changes.
    std::map<std::string, std::filesystem::path> files;
    /// Stands for any code that it runs from outside the program, as a checksum does. It is measured again when this
    /// changes.
    std::string code;

    /// 0 if the variable is not set.
    std::size_t count(std::string_view name) const;
};

/// What the points of a run share.
class Context {
public:
    explicit Context(std::filesystem::path data_folder) : data_folder_(std::move(data_folder)) {}

    /// Where real data are kept. It need not exist.
    const std::filesystem::path& data_folder() const { return data_folder_; }

    /// The result of `make()`, which is called only if the slot's last key was another. A slot holds one value, so
    /// the reference is valid until the slot is asked for another key.
    template <class Make>
    const auto& remember(const std::string& slot, const Names& key, const Make& make) {
        using Holder = std::shared_ptr<const decltype(make())>;
        auto& [kept_key, kept] = slots_[slot];
        if (!kept.has_value() || kept_key != key) {
            kept.reset();
            kept = Holder(std::make_shared<decltype(make())>(make()));
            kept_key = key;
        }
        return *std::any_cast<const Holder&>(kept);
    }

    /// As `remember`, but the value of every key is kept, so it should be small.
    template <class Make>
    const auto& remember_each(std::string slot, const Names& key, const Make& make) {
        for (const std::string& part : key) slot.append(1, '\0').append(part);
        return remember(slot, {}, make);
    }

    /// A sentence for each thing that `Key::find_all` passed over, with the reason. The planner hands them on.
    std::set<std::string> left_out;
    /// What `Kind::settle` wants the user told before the run, such as that generated data stand in for real ones.
    std::set<std::string> remarks;

private:
    std::filesystem::path data_folder_;
    std::map<std::string, std::pair<Names, std::any>> slots_;
};

/// One repetition of one point, which becomes one row of results.csv.
struct Measurement {
    Context& context;
    /// From 0. Checks of the answers belong in the first.
    std::size_t repetition = 0;
    double min_seconds = 0;
    Row measures{};
    /// Rows for details.csv, such as one for each stage of a cascade. Only the first repetition's are kept.
    Rows details{};

    /// The mean time of a call, through Google Benchmark: real time, or CPU time if other programs took the core and
    /// that is less. The body is called until `min_seconds` have passed, and at least once. What it throws reaches the
    /// caller. Sets the measure `busy`: whether threads waited for a core for over a tenth of that time.
    double time(const std::function<void()>& body);

    /// Names the theory of a measure, as any number proportional to what it predicts at this point. The measure is
    /// then fitted against each numeric variable that the config varies.
    void theory(std::string_view measure, double growth, bool upper_bound = false);
};

/// What `Kind::settle` throws if the point makes sense, but the value of its first key, such as a kernel, cannot serve
/// it. Where that key is "all", the point is left out with a remark.
class Unserved : public Error {
public:
    using Error::Error;
};

struct Kind {
    /// The value of `kind` in a config.
    std::string name;
    /// In the order of their columns. The first varies fastest, so it should be what is compared; then the last.
    std::vector<Key> keys;
    /// What measures and details are called on an axis, with their units. A time's name ends in "seconds".
    std::map<std::string, std::string> labels;
    /// Optional. Before anything runs, fills in or clears variables that depend on others, names the files that it
    /// finds, and throws Error for a point that cannot be measured. Points that end up equal are measured once.
    std::function<void(Point&, Context&)> settle{};
    std::function<void(const Point&, Measurement&)> measure{};
    /// Adds a sweep's figures and tables to the report, from stored results alone: see plots/charts.hpp.
    /// By default `plots::present_scaling`.
    std::function<void(const MeasuredSweep&, plots::Page&)> present{};
};

/// Every kind in kinds/.
std::vector<Kind> built_in_kinds();

}  // namespace sketchwarp::harness
