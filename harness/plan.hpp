// From a config to the points that it asks for.
#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/config.hpp"
#include "harness/kind.hpp"

namespace sketchwarp::harness {

struct PlannedSweep {
    std::string name;
    const Kind* kind = nullptr;
    std::size_t repetitions = 0;
    double min_seconds = 0;
    /// Whether its measures are fitted against their theories.
    bool exponents = true;
    /// Checked and settled, with the kind's first variable changing fastest.
    std::vector<Point> points{};
};

struct Experiment {
    Config config;
    std::string title{};
    std::string description{};
    std::vector<PlannedSweep> sweeps{};
    /// All that was asked for, spelled one way. It does not depend on the machine or on the data.
    std::string request{};
    /// A sentence for each thing that "all" passed over, with the reason.
    std::set<std::string> left_out{};
};

/// A kind's keys and those that every kind has.
std::vector<Key> keys_of(const Kind& kind);

/// What tells the point from every other of its kind: the variables that are set, spelled one way.
std::string identity_of(const Point& point, std::span<const Key> keys);

/// An override replaces its key wherever that has a meaning. The kinds must outlive the result.
/// Throws Error, with the file and line, for an unknown key, a bad value or a point that cannot be measured.
std::vector<Experiment> plan_experiments(std::vector<Config> configs, const Settings& overrides,
                                         std::span<const Kind> kinds, Context& context);

/// The variables that are set at some point, in the order of their keys.
Names variables_of(std::span<const Experiment> experiments);

}  // namespace sketchwarp::harness
