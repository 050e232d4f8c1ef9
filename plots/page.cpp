#include "plots/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "plots/escape.hpp"
#include "plots/tidy.hpp"

namespace sketchwarp::plots {
namespace {

constexpr std::string_view style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: white; max-width: 58rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #ccc; }
a { color: #0061a0; }
.answers { list-style: none; padding: 0; }
.answers li { margin: .8rem 0; }
.notice { background: #fff4dc; border-left: 4px solid #e69f00; padding: .6rem 1rem; }
.formula { font: 1.1rem/1.7 Georgia, serif; margin-left: 2rem; }
figure { margin: 1.5rem 0; overflow-x: auto; break-inside: avoid; }
svg { max-width: 100%; height: auto; }
figcaption, summary, .aside { font-size: .875rem; color: #555; }
summary { cursor: pointer; }
table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums; margin-bottom: .4rem;
        border-block: 2px solid #444; }
th, td { padding: .2rem .6rem; text-align: left; }
th { border-bottom: 1px solid #444; vertical-align: bottom; }
tbody tr:nth-child(even) { background: #f4f4f4; }
.number { text-align: right; }
td.number { white-space: nowrap; }
)";

bool holds_numbers(const TextTable& table, std::size_t column) {
    return std::ranges::all_of(table.rows, [&](const Names& row) {
        const std::string_view cell = row[column];
        return cell.empty() || std::isdigit(static_cast<unsigned char>(
                                   cell[cell.size() > 1 && (cell[0] == '-' || cell[0] == '+') ? 1 : 0])) != 0;
    });
}

/// The alignment of each column, spelled as given.
Names alignments(const TextTable& table, const char* text, const char* number) {
    Names columns;
    for (std::size_t i = 0; i < table.header.size(); ++i) columns.emplace_back(holds_numbers(table, i) ? number : text);
    return columns;
}

std::string joined(const Names& cells, std::string_view separator, std::string (*escape)(std::string_view)) {
    std::string line;
    for (const std::string& cell : cells) {
        if (&cell != cells.data()) line += separator;
        line += escape(cell);
    }
    return line;
}

std::string to_html(const TextTable& table) {
    const Names classes = alignments(table, "", " class=\"number\"");
    const auto row_of = [&](const Names& cells, std::string_view tag) {
        std::string html = "<tr>";
        for (std::size_t i = 0; i < cells.size(); ++i)
            html += fmt::format("<{0}{1}>{2}</{0}>", tag, classes[i], escape_xml(cells[i]));
        return html + "</tr>\n";
    };
    std::string html = fmt::format("<table><thead>{}</thead><tbody>\n", row_of(table.header, "th"));
    for (const Names& row : table.rows) html += row_of(row, "td");
    return html + "</tbody></table>";
}

}  // namespace

std::string to_markdown(const TextTable& table) {
    const auto line = [](const Names& cells) { return fmt::format("| {} |\n", joined(cells, " | ", escape_markdown)); };
    std::string text = line(table.header) + line(alignments(table, "---", "---:"));
    for (const Names& row : table.rows) text += line(row);
    return text;
}

std::string to_latex(const TextTable& table) {
    const auto line = [](const Names& cells) { return joined(cells, " & ", escape_latex) + " \\\\\n"; };
    std::string text = fmt::format("\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n",
                                   joined(alignments(table, "l", "r"), "", escape_latex), line(table.header));
    for (const Names& row : table.rows) text += line(row);
    return text + "\\hline\n\\end{tabular}\n";
}

void Page::heading(int level, std::string_view text) {
    markup(fmt::format("<h{0} id=\"{1}\">{2}</h{0}>", level, unique_name(text), escape_xml(text)));
}

void Page::paragraph(std::string_view text) {
    if (!text.empty()) markup(fmt::format("<p>{}</p>", escape_xml(text)));
}

void Page::aside(std::string_view text) { markup(fmt::format("<p class=\"aside\">{}</p>", escape_xml(text))); }

void Page::notice(std::string_view text) { markup(fmt::format("<p class=\"notice\">{}</p>", escape_xml(text))); }

void Page::markup(std::string_view html) { fragments_.back().append(html).push_back('\n'); }

void Page::add(Figure figure) {
    if (!drop_empty_parts(figure)) return;
    figure.name = unique_name(figure.name);
    markup("<figure>");
    fragments_.emplace_back();
    markup(fmt::format(R"(<figcaption>{0} <a href="figures/{1}.svg">SVG</a> <a href="figures/{1}.png">PNG</a> )"
                       R"(<a href="figures/{1}.pdf">PDF</a></figcaption></figure>)",
                       escape_xml(figure.caption), figure.name));
    figures_.push_back(std::move(figure));
}

void Page::add(std::vector<Figure> figures) {
    for (Figure& figure : figures) add(std::move(figure));
}

void Page::add(TextTable table) {
    if (table.rows.empty()) return;
    for (Names& row : table.rows) row.resize(table.header.size());
    table.name = unique_name(table.name);
    const std::string caption = escape_xml(table.caption);
    const std::string html = fmt::format(R"(<figure>{0}<figcaption>{1} <a href="tables/{2}.md">Markdown</a> )"
                                         R"(<a href="tables/{2}.tex">LaTeX</a></figcaption></figure>)",
                                         to_html(table), table.folded ? "" : caption, table.name);
    markup(table.folded ? fmt::format("<details><summary>{}</summary>{}</details>", caption, html) : html);
    tables_.push_back(std::move(table));
}

std::string Page::unique_name(std::string_view name) {
    const std::string wanted = slug(name);
    std::string unique = wanted;
    // Some file systems would take a figure of n and one of N for the same file.
    for (int copy = 2; !names_.insert(lower_case(unique)).second; ++copy)
        unique = fmt::format("{:.90}-{}", wanted, copy);
    return unique;
}

void Page::write(const std::filesystem::path& folder) const {
    for (const TextTable& table : tables_) {
        write_file(folder / "tables" / (table.name + ".md"), to_markdown(table));
        write_file(folder / "tables" / (table.name + ".tex"), to_latex(table));
    }
    std::vector<Figure> figures = figures_;
    assign_colours(figures);
    std::vector<std::string> drawings(figures.size());
    parallel_for(figures.size(), 0,
                 [&](std::size_t i, std::size_t) { drawings[i] = write_figure(figures[i], folder / "figures"); });

    AtomicFile file(folder / "report.html");
    file.write(fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head><body>
<h1>{0}</h1>
)",
                           escape_xml(title_), style));
    for (std::size_t i = 0; i < drawings.size(); ++i) {
        file.write(fragments_[i]);
        file.write(std::string_view(drawings[i]).substr(drawings[i].find("<svg")));
    }
    file.write(fragments_.back() + "</body></html>\n");
    file.commit();
}

}  // namespace sketchwarp::plots
