// Users' text, made to stay text in each language that we write. Control characters become spaces, and bytes that
// are not UTF-8 are spelled out.
#pragma once

#include <string>
#include <string_view>

namespace sketchwarp::plots {

/// For HTML and SVG, between tags or in a quoted attribute.
std::string escape_xml(std::string_view text);

std::string escape_markdown(std::string_view text);

/// For any engine, with no package. Under pdflatex, a character that it cannot set is shown as [U+6F22].
std::string escape_latex(std::string_view text);

/// A gnuplot string, with its quotes, in which no command or macro is expanded.
std::string gnuplot_string(std::string_view text);

/// At most 100 ASCII letters, digits and single hyphens: fit for a file name or an anchor.
std::string slug(std::string_view text);

}  // namespace sketchwarp::plots
