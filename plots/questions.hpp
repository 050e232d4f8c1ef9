// The main report: five questions about DTW search, answered from one run.
#pragma once

#include <array>
#include <string_view>

#include "plots/report.hpp"

namespace sketchwarp::plots {

/// What `sketchwarp run report` runs.
inline constexpr std::array<std::string_view, 5> report_experiments{"length-scaling", "dataset-scaling", "k-scaling",
                                                                    "error-rates", "kernels"};

/// Those that the answers present in full.
inline constexpr auto question_experiments = std::span(report_experiments).first<4>();

/// Every figure and verdict is taken from the results; what they do not hold is left unsaid.
void answer_questions(const Results& results, Page& page);

}  // namespace sketchwarp::plots
