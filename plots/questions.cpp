#include "plots/questions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "plots/escape.hpp"
#include "plots/findings.hpp"
#include "plots/numbers.hpp"

namespace sketchwarp::plots {
namespace {

constexpr std::array<std::string_view, 5> questions{
    "1. What cost does DTW minimise, and by what recurrence?",
    "2. Is it bottom-up or top-down, and what are its time and space?",
    "3. What does a search cost at best and at worst?", "4. What are the error rates?",
    "5. How does the time grow with k, and does that agree with theory?"};

constexpr std::string_view recurrence = R"(
<p>A sketch is the series of its pen's positions, stroke after stroke. To compare <i>X</i> = (<i>x</i><sub>1</sub>, …,
<i>x<sub>m</sub></i>) with <i>Y</i> = (<i>y</i><sub>1</sub>, …, <i>y<sub>n</sub></i>), DTW pairs their points along a
path from (1, 1) to (<i>m</i>, <i>n</i>). Each step advances in <i>X</i>, in <i>Y</i> or in both. Of all such paths it
takes the one whose pairs cost least [1]:</p>
<p class="formula">DTW(<i>X</i>, <i>Y</i>) = min<sub>paths <i>P</i></sub> ∑<sub>(<i>i</i>, <i>j</i>) ∈ <i>P</i></sub>
<i>d</i>(<i>x<sub>i</sub></i>, <i>y<sub>j</sub></i>)</p>
<p>For sketches, <i>d</i> is the mean absolute difference of the coordinates, (|Δ<i>x</i>| + |Δ<i>y</i>|) / 2. Let
<i>D</i>(<i>i</i>, <i>j</i>) be the least cost of a path from (1, 1) to (<i>i</i>, <i>j</i>); it depends only on the
two prefix lengths. Such a path arrives from one of three cells, and its part up to that cell must itself be a cheapest
one, or a cheaper part could replace it. Hence [2]:</p>
<p class="formula"><i>D</i>(0, 0) = 0, &emsp; <i>D</i>(<i>i</i>, 0) = <i>D</i>(0, <i>j</i>) = ∞ for <i>i</i>, <i>j</i> ≥ 1<br>
<i>D</i>(<i>i</i>, <i>j</i>) = <i>d</i>(<i>x<sub>i</sub></i>, <i>y<sub>j</sub></i>) + min { <i>D</i>(<i>i</i> − 1,
<i>j</i>), <i>D</i>(<i>i</i>, <i>j</i> − 1), <i>D</i>(<i>i</i> − 1, <i>j</i> − 1) }<br>
DTW(<i>X</i>, <i>Y</i>) = <i>D</i>(<i>m</i>, <i>n</i>)</p>
<p class="aside">[1] <cite>Projet 3 : Résolution de problèmes</cite>, course INFO0902, University of Liège, section 1.2.<br>
[2] <cite>Dynamic Time Warping</cite>, in the user guide of tslearn, “Algorithmic solution”. It credits the method to
H. Sakoe and S. Chiba, “Dynamic programming algorithm optimization for spoken word recognition”, IEEE Transactions on
Acoustics, Speech and Signal Processing 26(1), 43–49, 1978.</p>)";

constexpr std::string_view bottom_up = R"(
<p>Bottom-up. <i>D</i>(<i>m</i>, <i>n</i>) depends on every other cell, so recursion with a memo would skip none of
them, and would add a call for each and a stack <i>m</i> + <i>n</i> deep. Each cell takes constant time, which makes
Θ(<i>mn</i>) in all. The full matrix also takes Θ(<i>mn</i>) space. But a row needs only the row before it, so one row
along the shorter series is enough: Θ(min(<i>m</i>, <i>n</i>)). Going row by row also lets a kernel stop once a whole
row is too dear, and work on many references in step.</p>)";

constexpr std::string_view search_cost = R"(
<p>A query of length <i>q</i> is compared with each of <i>N</i> references of length <i>l</i>, at Θ(<i>ql</i>) each.
Each distance is offered to a heap that holds the <i>k</i> least. A refusal takes one comparison, and an entry takes
O(log <i>k</i>). At best the nearest references come first, and only they enter. At worst each is nearer than all before
it, and every one enters.</p>
<p class="formula">best: Θ(<i>Nql</i> + <i>k</i> log <i>k</i>) &emsp;&emsp; worst: Θ(<i>Nql</i> + <i>N</i> log <i>k</i>)</p>
<p>Early abandoning leaves the worst case as it is. At best it stops every reference after the first <i>k</i> at its
first row, which leaves Θ(<i>kql</i> + <i>N</i> min(<i>q</i>, <i>l</i>) + <i>k</i> log <i>k</i>). In the figures,
<i>q</i> is called <i>m</i> and <i>l</i> is called <i>n</i>.</p>)";

constexpr std::string_view growth_in_k = R"(
<p>In theory <i>k</i> enters only through the queue's <i>N</i> log <i>k</i>, which is tiny beside the <i>Nql</i> cells.
So a kernel that computes every cell should take the same time for any <i>k</i>. A kernel that prunes should slow down,
as the <i>k</i>-th distance is a looser cutoff, but should stay under that worst case. So a flat
grey line in a figure is the slope of the worst case, which a kernel that prunes may approach from below. Each
<i>k</i> is timed by a search of its own.</p>)";

/// The error rates and times that the questions ask for are those of labelled data as k varies.
bool classifies(const MeasuredSweep* sweep) { return sweep->has("errors") && sweep->varies("k"); }

std::vector<const MeasuredSweep*> classifying(std::vector<const MeasuredSweep*> sweeps) {
    std::erase_if(sweeps, std::not_fn(classifies));
    return sweeps;
}

/// A row for each curve across k, and a column for each k.
TextTable table_by_k(const MeasuredSweep& sweep, std::string_view subject, std::string caption,
                     std::string (*show)(const Sample&)) {
    TextTable table{sweep.file_name(subject), std::move(caption), {"Setting", "N"}};
    for (const Group& k : results::group_by({"k"}, results::addresses(sweep.samples))) table.header.push_back(k.name);
    for (const Group& group : sweep.groups_across({"k"})) {
        const Sample& first = *group.samples.front();
        Names& row = table.rows.emplace_back(
            Names{group.name.empty() ? first.text("kernel") : group.name, rounded(first.number("N"))});
        row.resize(table.header.size());
        for (const Sample* sample : group.samples)
            row[std::ranges::find(table.header, describe(sample->rows.front(), {"k"})) - table.header.begin()] =
                show(*sample);
    }
    return table;
}

std::string time_caption(const Sample& sample) {
    return fmt::format(
        "The time to search for {} test sketches, {}. In brackets are the cells computed, as a share of "
        "the worst case; they include those of filters and idle lanes.",
        sample.text("query_count"),
        sample.rows.size() == 1 ? "measured once" : fmt::format("as the median of {}", sample.rows.size()));
}

std::string time_and_share(const Sample& sample) {
    const std::string share = percentage(sample.number("cells") / sample.number("theory_cells"));
    return duration(sample.number("seconds")) + (share.empty() ? "" : fmt::format(" ({})", share));
}

TextTable complexity_table(const std::vector<const MeasuredSweep*>& sweeps) {
    TextTable table{"time and space",
                    "Each kernel's theory, and its measured exponents in the query's length m, the reference's length "
                    "n, and both together. In brackets is the theory's slope over the same lengths, which for m + n is "
                    "still short of its limit of 1. A star marks a worst case. The exponent of a time includes any "
                    "change in the time of a cell, which each sweep below reports.",
                    {"Kernel", "Time", "in m", "in n", "in both", "Space", "in m", "in n", "in both"}};
    const Rows fits = fits_of(sweeps);
    for (const Group& kernel : results::group_by({"kernel"}, samples_of(sweeps))) {
        const Sample& sample = *kernel.samples.front();
        Names& row = table.rows.emplace_back(Names{kernel.name});
        for (const std::string measure : {"seconds", "bytes"}) {
            row.push_back(sample.text(measure == "seconds" ? "time_complexity" : "space_complexity"));
            if (!row.back().empty() && sample.is_bounded(measure)) row.back() += " *";
            for (const char* variable : {"m", "n", "length"}) {
                const Rows found = where(fits, {{"kernel", kernel.name}, {"measure", measure}, {"variable", variable}});
                row.push_back(found.empty() ? ""
                                            : fmt::format("{} ({:.2g})", two_places(found[0].number("exponent")),
                                                          found[0].number("theory")));
            }
        }
    }
    return table;
}

void add_sweeps(const Results& results, const std::vector<const MeasuredSweep*>& sweeps, Page& page) {
    for (const MeasuredSweep* sweep : sweeps) add_sweep(results, *sweep, page);
}

class Answers {
public:
    explicit Answers(const Results& results)
        : results_(results),
          lengths_(results.sweeps_of("length-scaling")),
          sizes_(results.sweeps_of("dataset-scaling")),
          queues_(results.sweeps_of("k-scaling")),
          errors_(results.sweeps_of("error-rates")),
          times_(classifying(queues_)) {
        std::erase_if(queues_, classifies);
    }

    void summarise(Page& page) const {
        const Names answers{
            sentences({"The least sum of point distances along a warping path.",
                       "D(i, j) = d(i, j) + the least of the three cells before it."}),
            sentences({"Bottom-up, in Θ(mn) time and, with one row, Θ(min(m, n)) space.",
                       tally(fits_of(lengths_), "in m and n")}),
            sentences({"Θ(Nql + k log k) at best, and Θ(Nql + N log k) at worst.", tally(fits_of(sizes_), "in N")}),
            error_findings(classifying(errors_)), k_findings(times_)};
        page.markup("<ul class=\"answers\">");
        for (std::size_t i = 0; i < questions.size(); ++i) {
            page.markup(fmt::format("<li><a href=\"#{}\">{}</a><br>{}</li>", slug(questions[i]), questions[i],
                                    escape_xml(answers[i])));
        }
        page.markup("</ul>");
    }

    void time_and_space(Page& page) const {
        page.markup(bottom_up);
        page.paragraph(sentences(
            {tally(fits_of(lengths_), "in m and n"), exceptions(fits_of(lengths_)), memory_findings(lengths_)}));
        page.add(complexity_table(lengths_));
        add_sweeps(results_, lengths_, page);
    }

    void cost_of_search(Page& page) const {
        page.markup(search_cost);
        page.paragraph(sentences({growth_findings(lengths_, sizes_), tally(fits_of(sizes_), "in N"),
                                  exceptions(fits_of(sizes_)), order_findings(sizes_)}));
        page.paragraph(sentences(
            {queue_findings(queues_), model_findings(where(results_.models, {{"experiment", "k-scaling"}}))}));
        page.add(models_table(results_, "k-scaling"));
        add_sweeps(results_, sizes_, page);
        add_sweeps(results_, queues_, page);
    }

    void error_rates(Page& page) const {
        page.paragraph(
            sentences({"Each test sketch gets the class that most of its k nearest references have, and a "
                       "tie goes to the lowest class.",
                       error_findings(classifying(errors_))}));
        for (const MeasuredSweep* sweep : classifying(errors_)) {
            page.add(table_by_k(*sweep, "errors", "Errors among the test sketches.", [](const Sample& sample) {
                if (sample.text("errors").empty()) return std::string();
                return fmt::format("{} of {} ({})", sample.text("errors"), sample.text("total"),
                                   percentage(sample.number("error_rate")));
            }));
        }
        add_sweeps(results_, errors_, page);
    }

    void time_and_k(Page& page) const {
        page.markup(growth_in_k);
        page.paragraph(sentences({k_findings(times_), exceptions(where(fits_of(times_), {{"measure", "seconds"}}))}));
        for (const MeasuredSweep* sweep : times_) {
            page.add(table_by_k(*sweep, "times", time_caption(sweep->samples.front()), time_and_share));
        }
        add_sweeps(results_, times_, page);
    }

private:
    const Results& results_;
    std::vector<const MeasuredSweep*> lengths_;
    std::vector<const MeasuredSweep*> sizes_;
    std::vector<const MeasuredSweep*> queues_;
    std::vector<const MeasuredSweep*> errors_;
    std::vector<const MeasuredSweep*> times_;
};

}  // namespace

void answer_questions(const Results& results, Page& page) {
    const Answers answers(results);
    answers.summarise(page);
    page.heading(2, questions[0]);
    page.markup(recurrence);
    page.heading(2, questions[1]);
    answers.time_and_space(page);
    page.heading(2, questions[2]);
    answers.cost_of_search(page);
    page.heading(2, questions[3]);
    answers.error_rates(page);
    page.heading(2, questions[4]);
    answers.time_and_k(page);
}

}  // namespace sketchwarp::plots
