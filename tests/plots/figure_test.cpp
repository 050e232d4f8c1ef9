#include "plots/figure.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "plots/axes.hpp"
#include "plots/charts.hpp"
#include "plots/escape.hpp"
#include "plots/numbers.hpp"
#include "plots/page.hpp"
#include "plots/tidy.hpp"
#include "results/sweep.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp::plots {

TEST_CASE("text stays text in every place of every kind of figure") {
    const std::string text = R"(=a"b'c `echo no` @d <script> &#x1 5%s \n e_f)";
    const std::string in_svg = R"(=a"b'c `echo no` @d &lt;script&gt; &amp;#x1 5%s \n e_f)";
    const auto count_in = [&](const Figure& figure) {
        const std::string svg = render(figure, FigureFormat::svg);
        CHECK_THAT(svg, !ContainsSubstring("<script>"));
        std::size_t count = 0;
        for (std::size_t at = svg.find(in_svg); at != std::string::npos; at = svg.find(in_svg, at + 1)) ++count;
        return count;
    };
    CHECK(count_in({"", text, LineChart{{text}, {text}, {{text, {{1, 2, missing, missing, text}}}}}}) >= 5);
    CHECK(count_in({"", "", BarChart{{text}, {text}, {{text, {1}}}}}) >= 3);
    CHECK(count_in({"", "", HeatMap{text, text, {text}, {text}, {1}, {text}}}) >= 5);
}

TEST_CASE("a figure with nothing that can be shown is still drawn") {
    const Axis logarithmic{"x", true};
    const Figure figure =
        GENERATE_COPY(Figure{"", "", LineChart{}},
                      Figure{"", "", LineChart{logarithmic, logarithmic, {{"a", {{0, -1}, {1, missing}}}}}},
                      Figure{"", "", BarChart{}}, Figure{"", "", BarChart{{"a"}, {}, {{"", {0}}}}},
                      Figure{"", "", HeatMap{}}, Figure{"", "", HeatMap{"", "", {"a"}, {"b"}, {0}}});
    CHECK_THAT(render(figure, FigureFormat::svg), ContainsSubstring("</svg>"));
}

TEST_CASE("what would show nothing is dropped") {
    const Axis logarithmic{"x", true};
    const Curve empty{"empty", {{0, 1}, {1, missing}}};
    const Curve guide{"guide", {{1, 1}}, Curve::Style::dashed};
    for (Figure figure : {Figure{"", "", LineChart{logarithmic, logarithmic, {empty, guide}}},
                          Figure{"", "", BarChart{{"a"}, {}, {{"", {missing}}}}},
                          Figure{"", "", HeatMap{"", "", {"a"}, {"b"}, {missing}}}})
        CHECK_FALSE(drop_empty_parts(figure));

    Figure lines{"", "", LineChart{logarithmic, logarithmic, {empty, {"kept", {{1, 1}}}}}};
    CHECK(drop_empty_parts(lines));
    CHECK(std::get<LineChart>(lines.chart).curves.at(0).name == "kept");
    Figure stack{"", "", BarChart{{"a", "b"}, {}, {{"none", {missing, 0}}, {"kept", {missing, 5}}}, true}};
    CHECK(drop_empty_parts(stack));
    CHECK(std::get<BarChart>(stack.chart).categories == Names{"b"});
    CHECK(std::get<BarChart>(stack.chart).series.at(0).values == std::vector{5.0});
}

TEST_CASE("a kernel keeps its colour and marker, and a data set stays in one figure") {
    const Names all{"mine", "naive", "peer", "auto", "third", "simd", "fourth", "fifth", "sixth", "seventh", "eighth"};
    const auto figures_of = [](const Names& kernels, const Names& datasets) {
        results::RowFile file{{"experiment", "point", "kernel", "dataset", "k", "repetition", "seconds"}, {}};
        for (const std::string& kernel : kernels) {
            for (const std::string& dataset : datasets) {
                for (const int k : {1, 2})
                    file.rows.push_back({{"point", file.rows.size()},
                                         {"kernel", kernel},
                                         {"dataset", dataset},
                                         {"k", k},
                                         {"seconds", k}});
            }
        }
        return curves(results::arrange_sweeps(file, {}).at(0), "k", "seconds");
    };
    const std::size_t count = GENERATE(2, 3, 4, 11);
    std::vector<Figure> figures = figures_of({all.begin(), all.begin() + count}, {"A", "B", "C", "D", "E"});
    std::map<std::string, std::set<const Figure*>> figures_with;
    for (const Figure& figure : figures) {
        for (const Curve& curve : std::get<LineChart>(figure.chart).curves)
            figures_with[curve.name.substr(curve.name.find(','))].insert(&figure);
    }
    CHECK(figures.size() > 1);
    CHECK(figures_with.size() == 5);
    for (const auto& [dataset, places] : figures_with) CHECK(places.size() == 1);

    figures.push_back(figures_of({"naive", "mine"}, {"A"}).at(0));
    assign_colours(figures);
    std::map<std::string, std::set<std::size_t>> places_of;
    for (const Figure& figure : figures) {
        for (const Curve& curve : std::get<LineChart>(figure.chart).curves)
            places_of[curve.name.substr(0, curve.name.find(','))].insert(curve.colour.value_or(99));
    }
    std::set<std::size_t> colours;
    for (const auto& [kernel, places] : places_of) {
        CHECK(places.size() == 1);
        colours.insert(*places.begin() % palette_size);
    }
    CHECK(colours.size() == std::min(count, palette_size));
}

TEST_CASE("a figure is written in three formats under a safe name") {
    const testing::ScratchFolder folder;
    write_figure({"../a b", "Title", LineChart{{}, {}, {{"", {{1, 1}, {2, 4}}}}}}, folder.path());
    for (const char* name : {"a-b.svg", "a-b.png", "a-b.pdf"}) CHECK(file_size(folder.path() / name) > 1000);
}

TEST_CASE("a scale holds its values and has ticks within it") {
    const bool logarithmic = GENERATE(false, true);
    const double low = GENERATE(1e-9, 0.3, 1.0, 7e5);
    const double high = low * GENERATE(1.0, 1.01, 9.0, 150.0, 1e12);
    const Scale scale = fit_scale({"", logarithmic}, std::array{low, high, missing});
    CHECK(scale.min < low);
    CHECK(scale.max > high);
    REQUIRE(scale.ticks.size() >= 2);
    CHECK(scale.share(scale.ticks.front().position) >= -1e-6);
    CHECK(scale.share(scale.ticks.back().position) <= 1 + 1e-6);
    CHECK(std::ranges::adjacent_find(scale.ticks, {}, &Tick::label) == scale.ticks.end());
}

TEST_CASE("numbers are rounded for reading") {
    CHECK(rounded(0.012345) == "0.0123");
    CHECK(rounded(999.7) == "1,000");
    CHECK(rounded(-1234567) == "-1,234,567");
    CHECK(duration(0.99999) == "1 s");
    CHECK(duration(2.5e-5) == "25 µs");
    CHECK(change(1.526) == "+53%");
    CHECK(change(0.999) == "+0%");
    CHECK(two_places(-0.001) == "0.00");
    CHECK(power_of_ten(2.05e-5) == "2.05×10⁻⁵");
    CHECK(power_of_ten(1e12) == "10¹²");
}

TEST_CASE("a table's text stays text in Markdown and LaTeX") {
    const TextTable table{"", "", {"a|b", "n"}, {{"[x] <b> `c` \\input 5% $", "12"}}};
    CHECK(to_markdown(table) == "| a\\|b | n |\n| --- | ---: |\n| \\[x\\] &lt;b&gt; \\`c\\` \\\\input 5% \\$ | 12 |\n");
    CHECK_THAT(to_latex(table), ContainsSubstring("{lr}") &&
                                    ContainsSubstring(R"({[}x{]} \textless{}b\textgreater{} \textasciigrave{}c)") &&
                                    ContainsSubstring(R"(\textbackslash{}input 5\% \$ & 12 \\)"));
}

TEST_CASE("records read back as they were written") {
    const testing::ScratchFolder folder;
    const Rows records{{{"experiment", "=1+1"}, {"a", "x;y;z, \"q\""}}, {{"experiment", "'b"}, {"b", 0.1 + 0.2}}};
    results::write_rows(folder.path() / "r.csv", records);
    const results::RowFile file = results::read_rows(folder.path() / "r.csv");
    REQUIRE(file.rows.size() == 2);
    CHECK(file.rows[0].fields() == records[0].fields());
    CHECK(file.rows[1].number("b") == 0.1 + 0.2);
    CHECK(file.rows[1].text("experiment") == "'b");
}

TEST_CASE("the legend of a trade-off names each bound once") {
    MeasuredSweep sweep{.variables = {"bound", "window"}, .varied = {"bound", "window"}};
    for (const char* bound : {"lb-kim", "boxes"}) {
        for (const char* window : {"10%", "none"})
            sweep.samples.push_back({{Row{{"bound", bound}, {"window", window}, {"x", 1}, {"y", 1}}}});
    }
    const Figure figure = trade_off(sweep, "x", "y").at(0);
    Names names;
    for (const Curve& curve : std::get<LineChart>(figure.chart).curves) {
        names.push_back(curve.name);
        CHECK_FALSE(curve.marks.at(0).note.empty());
    }
    CHECK(names == Names{"lb-kim", "boxes", "", ""});
}

TEST_CASE("a variable that follows from others does not split a sweep's curves") {
    results::RowFile file{{"experiment", "point", "kernel", "isa", "length", "m", "repetition", "seconds"}, {}};
    for (int row = 0; row < 12; ++row) {
        const int point = row % 4;
        file.rows.push_back({{"experiment", "e"},
                             {"point", point},
                             {"kernel", point % 2 == 0 ? "naive" : "simd"},
                             {"isa", point % 2 == 0 ? "scalar" : "avx2"},
                             {"length", point < 2 ? 100 : 20},
                             {"m", point < 2 ? 100 : 20},
                             {"seconds", row * row}});
    }
    const MeasuredSweep sweep = results::arrange_sweeps(file, {}).at(0);
    CHECK(sweep.varied == Names{"kernel", "length"});
    const std::vector<Group> curves = sweep.groups_across({"length"});
    REQUIRE(curves.size() == 2);
    CHECK(curves[1].name == "simd");
    const Spread shortest = curves[1].samples.front()->spread("seconds");
    CHECK(std::array{shortest.low, shortest.median, shortest.high} == std::array{9.0, 49.0, 121.0});
}

}  // namespace sketchwarp::plots
