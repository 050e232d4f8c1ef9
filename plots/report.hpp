// Stored results as one page.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plots/page.hpp"
#include "plots/sweep.hpp"

namespace sketchwarp::plots {

struct Results {
    std::vector<Sweep> sweeps;
    /// The rows of run.csv, which may be missing.
    Records run{};
    /// The rows of models.csv.
    Records models{};
    /// For each kind among the sweeps.
    std::map<std::string, std::function<void(const Sweep&, Page&)>> presenters{};

    std::vector<const Sweep*> sweeps_of(std::string_view experiment) const;
};

/// A section for each experiment. Those of the main report, if all are there, are arranged as its five questions.
Page compose_report(const Results& results);

/// Adds a sweep's heading, its fixed settings, and what its kind presents.
void add_sweep(const Results& results, const Sweep& sweep, Page& page);

/// The joint model of each kernel of an experiment.
TextTable models_table(const Results& results, std::string_view experiment);

}  // namespace sketchwarp::plots
