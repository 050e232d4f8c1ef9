// Figures and tables of a sweep, declared by the names of its columns. Each can be adjusted before it is added.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plots/page.hpp"
#include "plots/result_types.hpp"

namespace sketchwarp::plots {

/// Which axes are logarithmic.
enum class Log { none, x, y, both };

/// A measure against a variable: a curve with whiskers for each value of the other variables, and the theory if the
/// measure has one. Many curves are spread over several figures.
std::vector<Figure> curves(const MeasuredSweep& sweep, const std::string& x, const std::string& y, Log log = Log::both);

/// One column of each point's details against another, a curve a point.
std::vector<Figure> detail_curves(const MeasuredSweep& sweep, const std::string& x, const std::string& y,
                                  Log log = Log::none);

/// A curve with no marks yet, named after the varied variables of a sample other than those `along` which it runs.
Curve curve_through(const MeasuredSweep& sweep, const Sample& sample, const Names& along);

/// Spreads a chart's curves over as many figures as it takes to tell them apart, and keeps a data set's together.
std::vector<Figure> spread_curves(Figure figure);

/// For a figure of times against threads: says so in its title and caption if threads had to wait for cores.
void warn_if_busy(const MeasuredSweep& sweep, Figure& figure);

/// A bar for each point.
Figure bars(const MeasuredSweep& sweep, const std::string& measure, Log log = Log::none);

/// One measure against another, with a mark for each point.
std::vector<Figure> trade_off(const MeasuredSweep& sweep, const std::string& x, const std::string& y, Log log = Log::x);

/// A measure over two variables: a figure for each value of the other variables.
std::vector<Figure> heat_maps(const MeasuredSweep& sweep, const std::string& rows, const std::string& columns,
                              const std::string& measure, bool logarithmic = true);

/// A row for each point, with the medians of those of the measures that the sweep has.
TextTable points_table(const MeasuredSweep& sweep, const Names& measures);

/// The fitted exponents and their verdicts.
TextTable fits_table(const MeasuredSweep& sweep);

/// Adds that table, after sentences on what stands out in it. `unit` is what the sweep's work is counted in.
void add_fits(const MeasuredSweep& sweep, std::string_view unit, Page& page);

/// For a kind with no figures of its own: curves for each fitted measure, or else bars of the time, and the tables.
void present_scaling(const MeasuredSweep& sweep, Page& page);

/// A label without its unit, to go within a sentence or a title: "search time" for "Search time (s)".
std::string subject_of(const MeasuredSweep& sweep, const std::string& column);

}  // namespace sketchwarp::plots
