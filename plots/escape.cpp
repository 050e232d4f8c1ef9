#include "plots/escape.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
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

/// Signs that pdflatex knows only as mathematics, or only in fonts that a small installation lacks.
constexpr std::array<std::pair<std::string_view, std::string_view>, 47> latex_signs{
    {{"µ", "mu"},     {"±", "pm"},    {"×", "times"},  {"·", "cdot"},       {"÷", "div"},        {"≤", "leq"},
     {"≥", "geq"},    {"≠", "neq"},   {"≈", "approx"}, {"∞", "infty"},      {"→", "rightarrow"}, {"←", "leftarrow"},
     {"√", "surd"},   {"Γ", "Gamma"}, {"Δ", "Delta"},  {"Θ", "Theta"},      {"Λ", "Lambda"},     {"Ξ", "Xi"},
     {"Π", "Pi"},     {"Σ", "Sigma"}, {"Φ", "Phi"},    {"Ψ", "Psi"},        {"Ω", "Omega"},      {"α", "alpha"},
     {"β", "beta"},   {"γ", "gamma"}, {"δ", "delta"},  {"ε", "varepsilon"}, {"ζ", "zeta"},       {"η", "eta"},
     {"θ", "theta"},  {"ι", "iota"},  {"κ", "kappa"},  {"λ", "lambda"},     {"μ", "mu"},         {"ν", "nu"},
     {"ξ", "xi"},     {"π", "pi"},    {"ρ", "rho"},    {"σ", "sigma"},      {"τ", "tau"},        {"υ", "upsilon"},
     {"φ", "varphi"}, {"χ", "chi"},   {"ψ", "psi"},    {"ω", "omega"},      {"−", "mathord-"}}};

/// What pdflatex sets with no package.
constexpr std::string_view latex_letters =
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĂăĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž–—‘’“”…°²³";

/// One character beyond ASCII. Any other than the above would stop pdflatex, which gets its code point instead.
std::string latex_character(std::string_view character) {
    const auto* sign = std::ranges::find(latex_signs, character, [](const auto& entry) { return entry.first; });
    if (sign != latex_signs.end()) return fmt::format("$\\{}$", sign->second);
    if (latex_letters.find(character) != std::string_view::npos) return std::string(character);
    unsigned code = static_cast<unsigned char>(character.front()) & (0x7FU >> character.size());
    for (const char byte : character.substr(1)) code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
    // Only the engines that read Unicode, XeTeX and LuaTeX, have this command.
    return fmt::format(R"({{\ifdefined\Umathcode {}\else[U+{:04X}]\fi}})", character, code);
}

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
    const std::string escaped = respell(text, [](char letter) -> std::string {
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
    std::string result;
    for (std::string_view rest = escaped; !rest.empty();) {
        const std::string_view character =
            rest.substr(0, std::max(1, std::countl_one(static_cast<unsigned char>(rest[0]))));
        result += character.size() == 1 ? std::string(character) : latex_character(character);
        rest.remove_prefix(character.size());
    }
    return result;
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
