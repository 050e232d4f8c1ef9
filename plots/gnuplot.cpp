#include "plots/gnuplot.hpp"

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/process.hpp"

namespace sketchwarp::plots {

std::string run_gnuplot(std::string_view script) {
    FinishedProcess gnuplot = run_process({"gnuplot", "--default-settings"}, "draws the figures", script);
    if (!gnuplot.succeeded) fail("gnuplot failed: {}", last_line(gnuplot.errors));
    return std::move(gnuplot.output);
}

}  // namespace sketchwarp::plots
