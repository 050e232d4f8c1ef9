// Figures as plain data, drawn by gnuplot. All text is shown as given: none of it is markup.
#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sketchwarp::plots {

/// A value that is absent. Whatever is not finite, or not positive on a logarithmic axis, is left out of a figure.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// The number of colours. Later places in the palette have the same colours with other markers.
inline constexpr std::size_t palette_size = 10;

struct Axis {
    /// With its unit, such as "Search time (s)".
    std::string label{};
    bool logarithmic = false;
    /// By default the range fits the data.
    std::optional<double> min{};
    std::optional<double> max{};
};

struct Mark {
    double x = 0;
    double y = 0;
    /// The ends of a whisker.
    double low = missing;
    double high = missing;
    /// Written beside the mark.
    std::string note{};
};

struct Curve {
    enum class Style { line_and_marks, line, marks, dashed };

    /// For the legend; empty for no entry.
    std::string name{};
    std::vector<Mark> marks{};
    Style style = Style::line_and_marks;
    /// A place in the palette, for its colour and marker. By default a dashed curve is grey; another has that of its
    /// kernel or name on a page, and that of its position in a figure alone.
    std::optional<std::size_t> colour{};
    /// Set where curves are told apart by their kernels. Those of one kernel then differ in the pattern of the line.
    std::string kernel{};
    /// The rest of its name, beside the kernel.
    std::string setting{};
    /// The curves of one data set stay in one figure.
    std::string dataset{};
};

struct LineChart {
    Axis x{};
    Axis y{};
    std::vector<Curve> curves{};
    bool square = false;
};

/// One value for each category.
struct Bars {
    std::string name{};
    std::vector<double> values{};
    /// As for a curve.
    std::optional<std::size_t> colour{};
};

/// Horizontal bars, the first category on top. Bars that are not stacked show their values.
struct BarChart {
    std::vector<std::string> categories{};
    Axis axis{};
    std::vector<Bars> series{};
    bool stacked = false;
    /// Where the bars start, such as 1 for ratios. By default 0, or the end of a logarithmic axis.
    std::optional<double> origin{};
};

/// Cells show their values while there is room.
struct HeatMap {
    std::string column_label{};
    std::string row_label{};
    std::vector<std::string> columns{};
    /// From the top down.
    std::vector<std::string> rows{};
    /// Row after row.
    std::vector<double> values{};
    Axis scale{};
};

/// Black lines and text, without axes. Lengths are in points, from the top left.
struct Diagram {
    enum class Align { left, centre, right };

    struct Line {
        double x1 = 0;
        double y1 = 0;
        double x2 = 0;
        double y2 = 0;
        double thickness = 1;
    };

    struct Text {
        std::string text{};
        double x = 0;
        double y = 0;
        Align align = Align::left;
    };

    double width = 0;
    double height = 0;
    std::vector<Line> lines{};
    std::vector<Text> texts{};
};

struct Figure {
    /// Its files are named after the `slug` of this.
    std::string name{};
    std::string title{};
    std::variant<LineChart, BarChart, HeatMap, Diagram> chart{};
    /// Shown below the figure in a report.
    std::string caption{};
};

enum class FigureFormat { svg, png, pdf };

/// The bytes of the file. Throws Error if gnuplot is missing or fails.
std::string render(const Figure& figure, FigureFormat format);

/// Writes the figure into the folder as SVG, PNG and PDF, and returns the SVG.
std::string write_figure(const Figure& figure, const std::filesystem::path& folder);

}  // namespace sketchwarp::plots
