#include "plots/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "plots/numbers.hpp"
#include "plots/search_figures.hpp"

namespace sketchwarp::plots {
namespace {

/// "a, b and c"
std::string listed(const Names& items) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i)
        text += fmt::format("{}{}", i == 0 ? "" : i + 1 == items.size() ? " and " : ", ", items[i]);
    return text;
}

/// The last of the samples with these values, or null.
const Sample* last_with(const Sweeps& sweeps, const Row& values) {
    const Sample* last = nullptr;
    for (const Sample* sample : samples_of(sweeps)) {
        if (sample->rows.front().includes(values)) last = sample;
    }
    return last;
}

std::string_view in_words(const std::string& verdict) {
    if (verdict == "agrees") return "agrees with theory, to within 0.15";
    if (verdict == "disagrees") return "disagrees with theory";
    return verdict == "too noisy" ? "is too noisy to judge" : "leaves the work below its bound";
}

}  // namespace

Rows fits_of(const Sweeps& sweeps) {
    Rows fits;
    for (const MeasuredSweep* sweep : sweeps) fits.insert(fits.end(), sweep->fits.begin(), sweep->fits.end());
    return fits;
}

std::vector<const Sample*> samples_of(const Sweeps& sweeps) {
    std::vector<const Sample*> samples;
    for (const MeasuredSweep* sweep : sweeps) {
        for (const Sample& sample : sweep->samples) samples.push_back(&sample);
    }
    return samples;
}

std::string sentences(const Names& parts) {
    std::string text;
    for (const std::string& part : parts) text.append(text.empty() || part.empty() ? "" : " ").append(part);
    return text;
}

std::string tally(const Rows& fits, std::string_view subject) {
    if (fits.empty()) return "";
    constexpr std::array<std::array<const char*, 3>, 4> verdicts{
        {{"agrees", "agrees with theory", "agree with theory"},
         {"below the bound", "is below its bound", "are below their bound"},
         {"disagrees", "disagrees", "disagree"},
         {"too noisy", "is too noisy to judge", "are too noisy to judge"}}};
    Names counts;
    for (const auto& [verdict, one, many] : verdicts) {
        const std::size_t count = where(fits, {{"verdict", verdict}}).size();
        if (count > 0) counts.push_back(fmt::format("{} {}", count, count == 1 ? one : many));
    }
    return fmt::format("Of {} exponents of time, cells and memory measured {}, {}.", fits.size(), subject,
                       listed(counts));
}

std::string exceptions(const Rows& fits) {
    Names parts;
    for (const char* verdict : {"disagrees", "too noisy"}) {
        Names items;
        for (const Row& fit : where(fits, {{"verdict", verdict}})) {
            items.push_back(fmt::format("{} in {} for {} ({} against {})", fit.text("measure"), fit.text("variable"),
                                        fit.text(fit.has("setting") ? "setting" : "kernel"),
                                        two_places(fit.number("exponent")), two_places(fit.number("theory"))));
        }
        if (!items.empty()) parts.push_back(fmt::format("The verdict is “{}” on {}.", verdict, listed(items)));
    }
    return sentences(parts);
}

std::string memory_findings(const Sweeps& sweeps) {
    const Sample* matrix = nullptr;
    for (const Sample* sample : samples_of(sweeps)) {
        if (sample->text("kernel") == "naive" &&
            (matrix == nullptr || sample->number("bytes") > matrix->number("bytes")))
            matrix = sample;
    }
    if (matrix == nullptr) return "";
    const Sample* row =
        last_with(sweeps, {{"kernel", "rolling-row"}, {"m", matrix->text("m")}, {"n", matrix->text("n")}});
    if (row == nullptr) return "";
    return fmt::format("At m = {} and n = {}, the full matrix took {} bytes and the rolling row {}.", row->text("m"),
                       row->text("n"), rounded(matrix->number("bytes")), rounded(row->number("bytes")));
}

std::string growth_findings(const Sweeps& lengths, const Sweeps& sizes) {
    Names exponents;
    const auto add = [&](const Sweeps& sweeps, const char* variable, const char* name) {
        const Rows fits =
            where(fits_of(sweeps), {{"kernel", "rolling-row"}, {"measure", "seconds"}, {"variable", variable}});
        if (!fits.empty())
            exponents.push_back(fmt::format("{} in {}", two_places(fits.front().number("exponent")), name));
    };
    add(lengths, "m", "q");
    add(lengths, "n", "l");
    add(sizes, "N", "N");
    if (exponents.empty()) return "";
    return fmt::format("With no pruning (rolling-row), the time's exponent is {}, where theory has 1.",
                       listed(exponents));
}

std::string order_findings(const Sweeps& sweeps) {
    const Sample* best = last_with(sweeps, {{"kernel", "early-abandon"}, {"order", "best"}});
    const Sample* worst = last_with(sweeps, {{"kernel", "early-abandon"}, {"order", "worst"}});
    if (best == nullptr || worst == nullptr) return "";
    const auto share = [](const Sample* sample) {
        return percentage(sample->number("cells") / sample->number("theory_cells"));
    };
    return fmt::format(
        "Early abandoning computed {} of the cells with the nearest references first, in {}, and {} with the farthest "
        "first, in {}.",
        share(best), duration(best->number("seconds")), share(worst), duration(worst->number("seconds")));
}

std::string queue_findings(const Sweeps& sweeps) {
    Names parts;
    for (const MeasuredSweep* sweep : sweeps) {
        if (sweep->kind != "queue" || !sweep->varies("k")) continue;
        for (const Group& group : sweep->groups_across({"k"})) {
            const Sample& least = *group.samples.front();
            const Sample& most = *group.samples.back();
            if (least.text("order") == "random") continue;
            parts.push_back(fmt::format("In the {} order, an offer took {} comparisons at k = {} and {} at k = {}.",
                                        least.text("order"), two_places(least.number("comparisons_an_offer")),
                                        least.text("k"), two_places(most.number("comparisons_an_offer")),
                                        rounded(most.number("k"))));
        }
    }
    if (!parts.empty()) parts.insert(parts.begin(), "The queue was also measured alone.");
    return sentences(parts);
}

std::string model_findings(const Rows& models) {
    const Row* best = nullptr;
    const auto clarity = [](const Row& model) {
        return model.number("b") / (model.number("b_high") - model.number("b"));
    };
    for (const Row& model : models) {
        if (model.has("b") && (best == nullptr || clarity(model) > clarity(*best))) best = &model;
    }
    if (best == nullptr) return "";
    const std::string level = best->number("b_low") > 0
                                  ? fmt::format("each doubling of k adds {} a reference", duration(best->number("b")))
                                  : "the cost of doubling k cannot be told from zero";
    return fmt::format("By the joint model ({}), a cell costs {}, and {}.",
                       best->text(best->has("setting") ? "setting" : "kernel"), duration(best->number("a")), level);
}

std::string error_findings(const Sweeps& sweeps) {
    Names parts;
    std::size_t published = 0;
    std::size_t same = 0;
    for (const Group& group : results::group_by({"N"}, samples_of(sweeps))) {
        Names rates;
        Names ks;
        for (const Group& k : results::group_by({"k"}, group.samples)) {
            const Sample& sample = *k.samples.front();
            rates.push_back(percentage(sample.number("error_rate")));
            ks.push_back(sample.text("k"));
            published += sample.text("published_error_rate").empty() ? 0 : 1;
            same += matches_published(sample) ? 1 : 0;
        }
        parts.push_back(fmt::format("With {} references: {} for k = {}.", rounded(group.samples.front()->number("N")),
                                    listed(rates), listed(ks)));
    }
    if (published > 0) {
        parts.push_back(fmt::format("Of these {} rates, {} equal those published by L. Hogge and T. Weber (2022).",
                                    published, same));
    }
    return sentences(parts);
}

std::string k_findings(const Sweeps& sweeps) {
    Names parts;
    for (const MeasuredSweep* sweep : sweeps) {
        // Of each kernel's curves, the last is that of the most references.
        const std::vector<Group> curves = sweep->groups_across({"k"});
        for (const Group& kernel : results::group_by({"kernel"}, results::addresses(sweep->samples))) {
            const auto curve = std::find_if(curves.rbegin(), curves.rend(), [&](const Group& group) {
                return group.samples.front()->text("kernel") == kernel.samples.front()->text("kernel");
            });
            const Rows fit = where(sweep->fits, {{"setting", curve->name}, {"measure", "seconds"}, {"variable", "k"}});
            if (fit.empty()) continue;
            const Sample& least = *curve->samples.front();
            const Sample& most = *curve->samples.back();
            parts.push_back(
                fmt::format("With {} references, {} takes {} at k = {} and {} at k = {}; its exponent of {} {}.",
                            rounded(least.number("N")), kernel.name, duration(least.number("seconds")), least.text("k"),
                            duration(most.number("seconds")), most.text("k"),
                            two_places(fit.front().number("exponent")), in_words(fit.front().text("verdict"))));
        }
    }
    return sentences(parts);
}

}  // namespace sketchwarp::plots
