#include "plots/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/charts.hpp"
#include "plots/critical_difference.hpp"
#include "plots/numbers.hpp"

namespace sketchwarp::plots {
namespace {

using results::PairOfMethods;
using results::Summary;

/// Every pair of five methods. With more methods, only pairs with the best are drawn.
constexpr std::size_t max_scatter_plots = 10;

std::string value_text(const Summary& summary, double value) {
    if (std::isnan(value)) return "";
    return summary.is_time() ? duration(value) : fmt::format("{:.4f}", value);
}

std::string p_text(double p) { return p < 0.001 ? fmt::format("{:.1e}", p) : fmt::format("{:.4f}", p); }

/// Names each method that lacks a data set, and what follows from that.
std::string describe_gaps(const Summary& summary) {
    std::string text;
    for (std::size_t method = 0; method < summary.methods.size(); ++method) {
        std::string lacking;
        for (std::size_t set = 0; set < summary.data_sets.size(); ++set) {
            if (std::isnan(summary.values[method][set]))
                lacking.append(lacking.empty() ? "" : "; ").append(summary.data_sets[set]);
        }
        if (!std::ranges::binary_search(summary.ranked_methods, method)) {
            text += fmt::format("{} has no result at all, and is not ranked. ", summary.methods[method]);
        } else if (!lacking.empty()) {
            text += fmt::format("{} has no result on {}. ", summary.methods[method], lacking);
        }
    }
    if (summary.ranked_sets.size() == summary.data_sets.size()) return text;
    return text + fmt::format("Ranks, means and tests use only the {} of {} data sets that every ranked method has.",
                              summary.ranked_sets.size(), summary.data_sets.size());
}

void add_conclusion(const Summary& summary, Page& page) {
    const results::Ranking& ranking = summary.ranking;
    const std::size_t sets = summary.ranked_sets.size();
    const std::size_t needed = results::least_telling_data_sets(ranking.order.size());
    if (sets < needed) {
        return page.notice(
            fmt::format("{} data sets are too few for any test to reach significance: {} methods need at least {}. The "
                        "ranks describe these data sets only, and do not show that the methods are alike.",
                        sets, ranking.order.size(), needed));
    }
    page.paragraph(fmt::format("Pairs of methods that differ significantly over {} data sets: {} of {}.", sets,
                               std::ranges::count_if(ranking.pairs, &PairOfMethods::differs), ranking.pairs.size()));
}

TextTable ranks_table(const Summary& summary, const std::string& stem) {
    TextTable table{stem + " ranks",
                    "Rank 1 is the best on a data set, and equal results share their ranks.",
                    {"Method", "Mean rank", summary.is_time() ? "Geometric mean time" : "Mean error rate"}};
    if (summary.is_time()) {
        table.header.emplace_back("Speed-up");
        table.caption += fmt::format(" The speed-up is the geometric mean of those over {}.", summary.name(0));
    }
    for (const std::size_t method : summary.ranking.order) {
        table.rows.push_back({summary.name(method), two_places(summary.ranking.mean_ranks[method]),
                              value_text(summary, summary.mean(method))});
        if (summary.is_time()) table.rows.back().push_back(rounded(summary.speed_up(method)));
    }
    return table;
}

TextTable pairs_table(const Summary& summary, const std::string& stem) {
    TextTable table{
        stem + " pairs",
        fmt::format(
            "Two-sided Wilcoxon signed-rank tests. A pair differs if its p is under {} after Holm's correction.",
            results::significance_level),
        {"Method", "Against", "Wins", "Ties", "Losses", "p", "Holm's p", "Differs"}};
    for (const PairOfMethods& pair : summary.ranking.pairs) {
        table.rows.push_back({summary.name(pair.first), summary.name(pair.second), std::to_string(pair.test.wins),
                              std::to_string(pair.test.ties), std::to_string(pair.test.losses), p_text(pair.test.p),
                              p_text(pair.adjusted_p), pair.differs() ? "yes" : "no"});
    }
    table.folded = table.rows.size() > 15;
    return table;
}

TextTable values_table(const Summary& summary, const std::string& stem) {
    TextTable table{
        stem + " by data set", "Each data set by each method, as the mean over any resamples and seeds.", {"Data set"}};
    table.header.insert(table.header.end(), summary.methods.begin(), summary.methods.end());
    for (std::size_t set = 0; set < summary.data_sets.size(); ++set) {
        Names& row = table.rows.emplace_back(Names{summary.data_sets[set]});
        for (const std::vector<double>& values : summary.values) row.push_back(value_text(summary, values[set]));
    }
    table.folded = table.rows.size() > 30;
    return table;
}

Figure diagram_figure(const Summary& summary, const std::string& stem, std::string_view subject) {
    Names names;
    for (std::size_t method = 0; method < summary.ranked_methods.size(); ++method)
        names.push_back(summary.name(method));
    return {stem + " critical difference",
            fmt::format("Mean rank by {} over {} data sets", subject, summary.ranked_sets.size()),
            critical_difference_diagram(summary.ranking, names),
            "The best is on the right. A thick bar joins neighbours among which no pair differs, by Wilcoxon's test "
            "with Holm's correction. The table of pairs has every test."};
}

Figure scatter_plot(const Summary& summary, const PairOfMethods& pair, const std::string& stem,
                    std::string_view subject) {
    const std::vector<double> ys = summary.ranked_values(pair.first);
    const std::vector<double> xs = summary.ranked_values(pair.second);
    const double least = std::min(std::ranges::min(xs), std::ranges::min(ys));
    const double most = std::max(std::ranges::max(xs), std::ranges::max(ys));
    const double margin = std::max(0.04 * most, 0.001);
    const double low = summary.is_time() ? least / 1.5 : -margin;
    const double high = summary.is_time() ? most * 1.5 : most + margin;
    const auto axis_of = [&](std::size_t method) {
        return Axis{summary.name(method) + (summary.is_time() ? " (s)" : ""), summary.is_time(), low, high};
    };
    Curve data_sets{"", {}, Curve::Style::marks};
    for (std::size_t i = 0; i < xs.size(); ++i) data_sets.marks.push_back({xs[i], ys[i]});
    const Curve diagonal{"", {{low, low}, {high, high}}, Curve::Style::dashed};
    return {fmt::format("{} scatter {} {}", stem, pair.first + 1, pair.second + 1),
            fmt::format("The {} on each data set", subject),
            LineChart{axis_of(pair.second), axis_of(pair.first), {data_sets, diagonal}, true},
            fmt::format(
                "Below the diagonal, {} is better than {}. It wins on {}, ties on {} and loses on {}; Holm's p is {}.",
                summary.name(pair.first), summary.name(pair.second), pair.test.wins, pair.test.ties, pair.test.losses,
                p_text(pair.adjusted_p))};
}

}  // namespace

void present_summary(const MeasuredSweep& sweep, const Summary& summary, Page& page) {
    const std::string_view subject = summary.is_time() ? "search time" : "error rate";
    const std::string stem = sweep.file_name(summary.measure);
    page.heading(4, fmt::format("The {} over data sets", subject));
    if (const std::string gaps = describe_gaps(summary); !gaps.empty()) page.notice(gaps);
    if (summary.ranking.order.empty()) {
        page.notice("Nothing is ranked, as that takes two methods with results on the same two data sets.");
        return page.add(values_table(summary, stem));
    }
    add_conclusion(summary, page);
    if (summary.is_time()) page.aside("Features, preparation and the learning of a window are not in these times.");
    page.add(diagram_figure(summary, stem, subject));
    page.add(ranks_table(summary, stem));
    page.add(pairs_table(summary, stem));
    page.add(values_table(summary, stem));
    const std::vector<PairOfMethods>& pairs = summary.ranking.pairs;
    const std::size_t drawn = pairs.size() <= max_scatter_plots ? pairs.size() : summary.ranking.order.size() - 1;
    for (std::size_t i = 0; i < std::min(drawn, max_scatter_plots); ++i)
        page.add(scatter_plot(summary, pairs[i], stem, subject));
}

void present_learned(const MeasuredSweep& sweep, const std::string& key, Page& page) {
    const std::string column = "learned_" + key;
    std::vector<const Sample*> learned = results::addresses(sweep.samples);
    std::erase_if(learned, [&](const Sample* sample) { return sample->text(column).empty(); });
    if (learned.empty()) return;
    MeasuredSweep part = sweep.subset(learned);
    part.labels.insert({{column, "Learned " + key}, {"learning_seconds", "Time to learn it (s)"}});
    TextTable table = points_table(part, {column, "learning_seconds"});
    table.name = sweep.file_name("learned " + key + 's');
    table.caption = "The " + key + "s that leave-one-out chose on the references.";
    page.add(std::move(table));
}

}  // namespace sketchwarp::plots
