#include "plots/averages.hpp"

#include "plots/charts.hpp"

namespace sketchwarp::plots {

void present_averages(const MeasuredSweep& sweep, Page& page) {
    for (const results::Group& setting : sweep.groups_across({"per_class", "method"})) {
        LineChart chart{{sweep.label("seconds"), true}, {.label = sweep.label("error_rate"), .min = 0}};
        for (const results::Group& method : results::group_by({"method"}, setting.samples)) {
            Curve& curve = chart.curves.emplace_back();
            const bool is_whole = method.samples.front()->text("method") == "whole";
            curve.name = is_whole ? "whole set" : method.samples.front()->text("method");
            if (is_whole) curve.style = Curve::Style::marks;
            for (const Sample* sample : method.samples) {
                curve.marks.push_back({.x = sample->number("seconds"),
                                       .y = sample->number("error_rate"),
                                       .note = sample->text("per_class")});
            }
        }
        const std::string where = setting.name.empty() ? "" : ": " + setting.name;
        page.add(Figure{sweep.file_name("error against time" + where), "Error rate against search time" + where,
                        std::move(chart), "Each mark shows how many references each class has."});
    }
    page.add(points_table(sweep, {"kept", "error_rate", "seconds", "prepare_seconds"}));
}

}  // namespace sketchwarp::plots
