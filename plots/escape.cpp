#include "plots/escape.hpp"

#include <fmt/core.h>

#include <cctype>

#include "io/json_string.hpp"

namespace sketchwarp::plots {
namespace {

template <class Spelling>
std::string respell(std::string_view text, Spelling spell) {
    std::string result;
    for (const char letter : well_formed(text))
        result += spell(std::iscntrl(static_cast<unsigned char>(letter)) ? ' ' : letter);
    return result;
}

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

}  // namespace

std::string escape_xml(std::string_view text) {
    return respell(text, [](char letter) -> std::string {
        switch (letter) {
            case '&': return "&amp;";
            case '<': return "&lt;";
            case '>': return "&gt;";
            case '"': return "&quot;";
            case '\'': return "&#39;";
            default: return {letter};
        }
    });
}

std::string escape_markdown(std::string_view text) {
    return respell(text, [](char letter) -> std::string {
        if (is_one_of(letter, "&<>")) return escape_xml({&letter, 1});
        if (is_one_of(letter, "\\`*_[]|~$#")) return {'\\', letter};
        return {letter};
    });
}

std::string escape_latex(std::string_view text) {
    return respell(text, [](char letter) -> std::string {
        if (is_one_of(letter, "#$%&_{}")) return {'\\', letter};
        // Bare, these would be read as part of the \\ that ends the row before.
        if (is_one_of(letter, "[]*")) return {'{', letter, '}'};
        switch (letter) {
            case '\\': return "\\textbackslash{}";
            case '^': return "\\textasciicircum{}";
            case '~': return "\\textasciitilde{}";
            case '`': return "\\textasciigrave{}";
            case '<': return "\\textless{}";
            case '>': return "\\textgreater{}";
            case '|': return "\\textbar{}";
            default: return {letter};
        }
    });
}

std::string gnuplot_string(std::string_view text) {
    // gnuplot reads octal escapes after it has expanded backticks and macros. A bare digit would extend an escape.
    const auto spell = [](char letter) -> std::string {
        const auto byte = static_cast<unsigned char>(letter);
        return std::isalpha(byte) || letter == ' ' ? std::string{letter} : fmt::format("\\{:03o}", byte);
    };
    return '"' + respell(text, spell) + '"';
}

std::string slug(std::string_view text) {
    std::string result;
    for (const char letter : text.substr(0, 100)) {
        if (std::isalnum(static_cast<unsigned char>(letter))) {
            result += letter;
        } else if (!result.empty() && !result.ends_with('-')) {
            result += '-';
        }
    }
    if (result.ends_with('-')) result.pop_back();
    return result.empty() ? "untitled" : result;
}

}  // namespace sketchwarp::plots
