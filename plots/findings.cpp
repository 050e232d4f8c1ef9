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

const std::string& curve_name(const Row& fit) { return fit.text(fit.has("setting") ? "setting" : "kernel"); }

/// Such as " for auto". The only curve of a kind without kernels has no name.
std::string for_curve(const Row& fit) { return curve_name(fit).empty() ? "" : " for " + curve_name(fit); }

/// The cells that were computed, as a share of all.
double share_computed(const Sample& sample) { return sample.number("cells") / sample.number("theory_cells"); }

/// What a verdict on time in k means, from the least k to the greatest.
std::string account_of_k(const Sample& least, const Sample& most, const std::string& verdict) {
    if (verdict == "disagrees") return "That disagrees with theory.";
    if (verdict == "too noisy") return "That is too noisy to judge.";
    const bool same_cells = std::abs(most.number("cells") / least.number("cells") - 1) < 1e-3;
    if (verdict == "agrees")
        return same_cells ? "It computes as many cells for any k, as theory says." : "That agrees with theory.";
    if (same_cells) return "It computes as many cells for any k, and stays within its worst case.";
    if (!(share_computed(most) > share_computed(least) && share_computed(most) <= 1))
        return "Its exponent is within what its worst case allows, as a larger k weakens the cutoff.";
    return fmt::format(
        "It stays under the worst case, but a larger k weakens the cutoff: it computes {} of all cells, then {}.",
        percentage(share_computed(least)), percentage(share_computed(most)));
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
         {"below the bound", "stays under its worst case", "stay under their worst case"},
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
            items.push_back(fmt::format("{} in {}{} ({} against {})", fit.text("measure"), fit.text("variable"),
                                        for_curve(fit), two_places(fit.number("exponent")),
                                        two_places(fit.number("theory"))));
        }
        if (!items.empty()) parts.push_back(fmt::format("The verdict is “{}” on {}.", verdict, listed(items)));
    }
    return sentences(parts);
}

std::string jumps(const Rows& fits) {
    Names parts;
    for (const Row& fit : fits) {
        if (!fit.has("jump_at")) continue;
        parts.push_back(fmt::format("The {}{} keep to their theory but for one jump, of {} at {} = {}.",
                                    fit.text("measure"), for_curve(fit), change(fit.number("jump_ratio")),
                                    fit.text("variable"), fit.text("jump_at")));
    }
    return sentences(parts);
}

std::string unit_time_findings(const MeasuredSweep& sweep, std::string_view unit) {
    Names parts;
    for (const std::string& variable : sweep.varied_numbers()) {
        Names items;
        for (const Row& fit : where(sweep.fits, {{"measure", "seconds"}, {"variable", variable}})) {
            const double ratio = fit.number("unit_time_ratio");
            if (ratio >= 1.25 || ratio <= 0.75) items.push_back(change(ratio) + for_curve(fit));
        }
        if (items.empty()) continue;
        parts.push_back(fmt::format("From the least {} to the greatest, the time of {} changes by {}.", variable, unit,
                                    listed(items)));
    }
    if (parts.empty()) return "";
    parts.emplace_back(
        "That time rises with misses of a cache or of a branch, or with work that is not counted. It falls as fixed "
        "costs are spread over more work, or with savings that are not counted.");
    return sentences(parts);
}

std::string memory_findings(const Sweeps& sweeps) {
    const Sample* matrix = nullptr;
    for (const Sample* sample : samples_of(sweeps)) {
        if (sample->text("kernel") == "naive" && sample->number("bytes") > 0 &&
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
    if (best == nullptr || worst == nullptr || std::isnan(share_computed(*best) + share_computed(*worst))) return "";
    return fmt::format(
        "Early abandoning computed {} of the cells with the nearest references first, in {}, and {} with the farthest "
        "first, in {}.",
        percentage(share_computed(*best)), duration(best->number("seconds")), percentage(share_computed(*worst)),
        duration(worst->number("seconds")));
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
    return fmt::format("By the joint model ({}), a cell costs {}, and {}.", curve_name(*best),
                       duration(best->number("a")), level);
}

std::string error_findings(const Sweeps& sweeps) {
    Names parts;
    std::size_t published = 0;
    std::size_t same = 0;
    std::vector<const Sample*> samples = samples_of(sweeps);
    std::erase_if(samples, [](const Sample* sample) { return sample->text("error_rate").empty(); });
    for (const Group& group : results::group_by({"N"}, samples)) {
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
    // Each kernel is told of once, by its curve with the most references.
    struct Account {
        std::string kernel;
        double references;
        std::string text;
    };
    std::vector<Account> accounts;
    for (const MeasuredSweep* sweep : sweeps) {
        for (Group curve : sweep->groups_across({"k"})) {
            const Rows fit = where(sweep->fits, {{"setting", curve.name}, {"measure", "seconds"}, {"variable", "k"}});
            if (fit.empty()) continue;
            std::erase_if(curve.samples, [](const Sample* sample) { return sample->text("seconds").empty(); });
            const Sample& least = *curve.samples.front();
            const Sample& most = *curve.samples.back();
            Account account{least.text("kernel"), least.number("N"), ""};
            account.text = fmt::format("With {} references, {} takes {} at k = {} and {} at k = {} ({}). {}",
                                       rounded(account.references), account.kernel, duration(least.number("seconds")),
                                       least.text("k"), duration(most.number("seconds")), most.text("k"),
                                       change(most.number("seconds") / least.number("seconds")),
                                       account_of_k(least, most, fit.front().text("verdict")));
            const auto earlier = std::ranges::find(accounts, account.kernel, &Account::kernel);
            if (earlier == accounts.end()) {
                accounts.push_back(std::move(account));
            } else if (account.references > earlier->references) {
                *earlier = std::move(account);
            }
        }
    }
    Names parts;
    for (const Account& account : accounts) parts.push_back(account.text);
    return sentences(parts);
}

}  // namespace sketchwarp::plots
