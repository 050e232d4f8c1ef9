// Stored results as one page.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plots/page.hpp"
#include "plots/result_types.hpp"

namespace sketchwarp::plots {

struct Results {
    std::vector<MeasuredSweep> sweeps;
    /// The rows of run.csv, which may be missing.
    Rows run{};
    /// The rows of models.csv.
    Rows models{};
    /// For each kind among the sweeps.
    std::map<std::string, std::function<void(const MeasuredSweep&, Page&)>> presenters{};

    std::vector<const MeasuredSweep*> sweeps_of(std::string_view experiment) const;
};

/// A section for each experiment. Those of the main report, if all are there, are arranged as its five questions.
Page compose_report(const Results& results);

/// Adds a sweep's heading, its fixed settings, and what its kind presents.
void add_sweep(const Results& results, const MeasuredSweep& sweep, Page& page);

/// The joint model of each kernel of an experiment.
TextTable models_table(const Results& results, std::string_view experiment);

}  // namespace sketchwarp::plots
