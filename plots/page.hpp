// One self-contained HTML page, with its figures and tables also written as files.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "plots/figure.hpp"
#include "plots/result_types.hpp"

namespace sketchwarp::plots {

struct TextTable {
    /// Its files are named after the `slug` of this.
    std::string name{};
    std::string caption{};
    Names header{};
    std::vector<Names> rows{};
    /// Shown only when the reader opens it.
    bool folded = false;
};

std::string to_markdown(const TextTable& table);
/// A `tabular` that needs no package.
std::string to_latex(const TextTable& table);

/// All that is added is text, and is escaped, unless it is added as `markup`.
class Page {
public:
    explicit Page(std::string title) : title_(std::move(title)) {}

    /// Its anchor is the `slug` of its text.
    void heading(int level, std::string_view text);
    void paragraph(std::string_view text);
    /// A paragraph in small print.
    void aside(std::string_view text);
    /// A paragraph that stands out.
    void notice(std::string_view text);
    /// HTML that holds nothing of a user's.
    void markup(std::string_view html);

    /// What would show nothing is left out, be it a curve or the whole figure. A name has one colour on the page.
    void add(Figure figure);
    void add(std::vector<Figure> figures);
    /// A table with no rows is left out.
    void add(TextTable table);

    /// Writes figures/, tables/ and report.html.
    void write(const std::filesystem::path& folder) const;

private:
    std::string unique_name(std::string_view name);

    std::string title_;
    /// Figure i goes between fragments i and i + 1.
    std::vector<std::string> fragments_{""};
    std::vector<Figure> figures_;
    std::vector<TextTable> tables_;
    std::set<std::string> names_;
};

}  // namespace sketchwarp::plots
