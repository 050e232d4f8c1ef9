#include "results/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace sketchwarp::results {
namespace {

using Samples = std::vector<const Sample*>;

Names data_set_variables() { return {"dataset", "references", "queries", "workload"}; }

/// Those that still tell points apart once the data set, the resample and the seed are known.
Names method_variables(const MeasuredSweep& sweep) {
    Names known = data_set_variables();
    known.insert(known.end(), {"resample", "seed"});
    // Sizes are often filled in from the data, so they name a method only if nothing else does.
    const Names sizes{"query_count", "N"};
    Names ordered = known;
    for (const std::string& variable : sweep.variables) {
        if (std::ranges::count(sizes, variable) == 0 && variable != "published_error_rate") ordered.push_back(variable);
    }
    ordered.insert(ordered.end(), sizes.begin(), sizes.end());
    Names variables = distinguishing(ordered, addresses(sweep.samples));
    for (const std::string& variable : known) std::erase(variables, variable);
    return variables;
}

std::string name_of_data_set(const Sample& sample, bool with_queries) {
    std::string name;
    for (const std::string& part :
         {sample.text("dataset"), sample.text("references"), with_queries ? sample.text("queries") : ""}) {
        if (!part.empty()) name.append(name.empty() ? "" : ", ").append(part);
    }
    return name.empty() ? sample.text("workload") : name;
}

std::size_t count_draws(const Samples& samples) {
    std::set<std::pair<double, std::string>> draws;
    for (const Sample* sample : samples) draws.emplace(std::fmax(sample->number("resample"), 0), sample->text("seed"));
    return draws.size();
}

/// The points of a sweep, by method and data set.
struct Layout {
    explicit Layout(const MeasuredSweep& sweep) {
        const Samples all = addresses(sweep.samples);
        const bool with_queries = std::ranges::count(distinguishing(data_set_variables(), all), "queries") > 0;
        std::map<const Sample*, std::size_t> set_of;
        for (const Group& group : group_by(data_set_variables(), all)) {
            for (const Sample* sample : group.samples) set_of[sample] = data_sets.size();
            data_sets.push_back(name_of_data_set(*group.samples.front(), with_queries));
            draws.push_back(count_draws(group.samples));
        }
        for (const Group& group : group_by(method_variables(sweep), all)) {
            methods.push_back(group.name.empty() ? "default" : group.name);
            cells.emplace_back(data_sets.size());
            for (const Sample* sample : group.samples) cells.back()[set_of[sample]].push_back(sample);
        }
    }

    Names data_sets;
    Names methods;
    /// For each data set, how many resamples and seeds it has under any method.
    std::vector<std::size_t> draws;
    std::vector<std::vector<Samples>> cells;
};

/// The mean over the draws, or NaN if one is absent or failed.
Score mean_over_draws(const Samples& samples, std::size_t draws, bool of_time) {
    if (count_draws(samples) < draws) return {NAN};
    Score sum{0, 0};
    for (const Sample* sample : samples) {
        if (std::ranges::any_of(sample->rows, [](const Row& row) { return row.has("failure"); })) return {NAN};
        sum.amount += sample->number(of_time ? "seconds" : "errors");
        sum.out_of += of_time ? 1 : sample->number("total");
    }
    const bool is_valid = std::isfinite(sum.value()) && (!of_time || sum.amount > 0);
    return is_valid ? sum : Score{NAN};
}

Summary summary_of(const MeasuredSweep& sweep, const Layout& layout, const char* measure) {
    Summary summary{sweep.experiment, sweep.name, measure, layout.data_sets, layout.methods};
    std::vector<std::vector<Score>> scores;
    for (std::size_t method = 0; method < layout.methods.size(); ++method) {
        std::vector<double>& values = summary.values.emplace_back();
        std::vector<Score> own;
        for (std::size_t set = 0; set < layout.data_sets.size(); ++set) {
            const Score mean = mean_over_draws(layout.cells[method][set], layout.draws[set], summary.is_time());
            values.push_back(mean.value());
            // Times are compared by their ratios, or the largest data sets would decide the tests.
            own.push_back(summary.is_time() ? Score{std::log(mean.value())} : mean);
        }
        if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) continue;
        summary.ranked_methods.push_back(method);
        scores.push_back(std::move(own));
    }
    std::vector<std::vector<Score>> complete(scores.size());
    for (std::size_t set = 0; set < layout.data_sets.size(); ++set) {
        if (std::ranges::any_of(scores, [&](const auto& own) { return std::isnan(own[set].amount); })) continue;
        summary.ranked_sets.push_back(set);
        for (std::size_t method = 0; method < scores.size(); ++method) complete[method].push_back(scores[method][set]);
    }
    if (complete.size() > 1 && summary.ranked_sets.size() > 1) summary.ranking = rank_methods(complete);
    return summary;
}

bool differs_among_methods(const Summary& summary) {
    for (std::size_t set = 0; set < summary.data_sets.size(); ++set) {
        std::set<double> distinct;
        for (const std::vector<double>& values : summary.values) {
            if (!std::isnan(values[set])) distinct.insert(values[set]);
        }
        if (distinct.size() > 1) return true;
    }
    return false;
}

Rows value_rows(const Summary& summary) {
    Rows rows;
    for (std::size_t set = 0; set < summary.data_sets.size(); ++set) {
        for (std::size_t method = 0; method < summary.methods.size(); ++method) {
            const double value = summary.values[method][set];
            const bool is_ranked = !summary.ranking.order.empty() && !std::isnan(value) &&
                                   std::ranges::binary_search(summary.ranked_sets, set);
            rows.push_back({{"dataset", summary.data_sets[set]},
                            {"method", summary.methods[method]},
                            {"value", value},
                            {"ranked", is_ranked ? "true" : "false"}});
        }
    }
    return rows;
}

Rows rank_rows(const Summary& summary) {
    Rows rows;
    for (const std::size_t method : summary.ranking.order) {
        rows.push_back({{"method", summary.name(method)},
                        {"datasets", summary.ranked_sets.size()},
                        {"mean_rank", summary.ranking.mean_ranks[method]},
                        {"mean", summary.mean(method)},
                        {"speed_up", summary.is_time() ? summary.speed_up(method) : NAN}});
    }
    return rows;
}

Rows pair_rows(const Summary& summary) {
    Rows rows;
    for (const PairOfMethods& pair : summary.ranking.pairs) {
        rows.push_back({{"method", summary.name(pair.first)},
                        {"against", summary.name(pair.second)},
                        {"wins", pair.test.wins},
                        {"ties", pair.test.ties},
                        {"losses", pair.test.losses},
                        {"statistic", pair.test.statistic},
                        {"p", pair.test.p},
                        {"holm_p", pair.adjusted_p},
                        {"significant", pair.differs() ? "true" : "false"}});
    }
    return rows;
}

}  // namespace

std::vector<double> Summary::ranked_values(std::size_t method) const {
    std::vector<double> kept;
    kept.reserve(ranked_sets.size());
    for (const std::size_t set : ranked_sets) kept.push_back(values[ranked_methods[method]][set]);
    return kept;
}

double Summary::mean(std::size_t method) const {
    double sum = 0;
    for (const double value : ranked_values(method)) sum += is_time() ? std::log(value) : value;
    sum /= static_cast<double>(ranked_sets.size());
    return is_time() ? std::exp(sum) : sum;
}

std::vector<Summary> summarise(const MeasuredSweep& sweep) {
    if (sweep.kind != "search" || group_by({"dataset", "references"}, addresses(sweep.samples)).size() < 2) return {};
    const Layout layout(sweep);
    if (layout.methods.size() < 2) return {};
    std::vector summaries{summary_of(sweep, layout, "error_rate"), summary_of(sweep, layout, "seconds")};
    if (!differs_among_methods(summaries.front())) summaries.erase(summaries.begin());
    return summaries;
}

void write_summaries(const std::filesystem::path& folder, std::span<const Summary> summaries) {
    if (summaries.empty()) return;
    const auto write = [&](const char* name, Rows (*rows_of)(const Summary&)) {
        Rows all;
        for (const Summary& summary : summaries) {
            for (Row& row : rows_of(summary)) {
                row.merge({{"experiment", summary.experiment}, {"sweep", summary.sweep}, {"measure", summary.measure}});
                all.push_back(std::move(row));
            }
        }
        write_rows(folder / name, all, {"experiment", "sweep", "measure"});
    };
    write("summary-values.csv", value_rows);
    write("summary-ranks.csv", rank_rows);
    write("summary-pairs.csv", pair_rows);
}

}  // namespace sketchwarp::results
