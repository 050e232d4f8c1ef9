#include "harness/config.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "harness/embedded.hpp"
#include "io/input_file.hpp"
#include "plots/questions.hpp"
#include "results/rows.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_config_bytes = std::size_t{1} << 20;
/// toml++ limits how deeply values nest, but not dotted keys, which it then walks by recursion.
constexpr std::ptrdiff_t max_dots_on_a_line = 2000;

/// As it will read back from a CSV file.
std::string one_line(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return std::string(trim(text));
}

std::string text_of(double number) { return fmt::format("{:.15g}", number); }

std::string text_of(const toml::node& node) {
    if (const auto* text = node.as_string()) return one_line(text->get());
    if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
    if (const auto* number = node.as_floating_point()) return text_of(number->get());
    if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
    fail("expected a number, text, a list of them or a range");
}

/// { from, to, factor } or { from, to, step }. With whole ends and no fractional step, the values are rounded.
/// The ends and the step may all be percentages, as "5%", which are kept to the six decimals that a window takes.
std::vector<std::string> expand_range(const toml::table& table) {
    constexpr std::array<std::string_view, 4> names{"from", "to", "factor", "step"};
    std::array<double, 4> parts{NAN, NAN, NAN, NAN};
    const bool in_percent = std::ranges::any_of(names, [&](std::string_view name) {
        return name != "factor" && table[name].value_or(std::string_view()).ends_with('%');
    });
    for (const auto& [key, node] : table) {
        const std::size_t part = find_name("part of a range", key.str(), names);
        const bool is_share = in_percent && names[part] != "factor";
        parts[part] =
            is_share ? results::parse_percentage(node.value_or(std::string_view())) : node.value_or<double>(NAN);
        if (!std::isfinite(parts[part]))
            fail("'{}' of a range must be {}", key.str(), is_share ? "a percentage too, as \"5%\"" : "a number");
    }
    const auto [from, to, given_factor, step] = parts;
    const bool geometric = std::isnan(step);
    const double factor = std::isnan(given_factor) ? 2 : given_factor;
    if (!(from <= to)) fail("a range needs 'from' and 'to', in rising order");
    if (!geometric && !std::isnan(given_factor)) fail("a range takes a factor or a step, not both");
    if (geometric && (from <= 0 || factor <= 1)) fail("a geometric range needs 'from' above 0 and a factor above 1");
    if (!geometric && step <= 0) fail("a range needs a step above 0");
    const double steps = 1e-6 + (geometric ? std::log(to / from) / std::log(factor) : (to - from) / step);
    if (steps > max_rows) fail("the range has more than {} values", max_rows);

    const bool whole = geometric && from == std::round(from) && to == std::round(to);
    std::vector<std::string> values;
    for (int i = 0; i <= steps; ++i) {
        const double value = geometric ? from * std::pow(factor, i) : from + i * step;
        const double kept = whole ? std::round(value) : value;
        values.push_back(in_percent ? text_of(std::round(kept * 1e6) / 1e6) + '%' : text_of(kept));
    }
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
}

std::vector<std::string> values_of(const toml::node& node) {
    if (const toml::table* range = node.as_table()) return expand_range(*range);
    const toml::array* list = node.as_array();
    if (list == nullptr) return {text_of(node)};
    if (list->empty()) fail("the list is empty");
    std::vector<std::string> values;
    for (const toml::node& item : *list) values.push_back(text_of(item));
    return values;
}

bool has_floats(const toml::node& node) {
    if (const toml::array* list = node.as_array()) return std::any_of(list->begin(), list->end(), has_floats);
    const toml::table* range = node.as_table();
    return range == nullptr ? node.is_floating_point()
                            : (*range)["from"].is_floating_point() || (*range)["to"].is_floating_point();
}

std::string place_of(const toml::node& node) {
    return fmt::format("{}:{}", *node.source().path, node.source().begin.line);
}

/// The tables of [[name]], of [name], or of a list of inline tables.
std::vector<const toml::table*> tables_of(const toml::node& node, std::string_view name) {
    if (node.is_table()) return {node.as_table()};
    if (!node.is_array_of_tables()) fail("{}: {}: expected a list of tables", place_of(node), name);
    std::vector<const toml::table*> tables;
    for (const toml::node& item : *node.as_array()) tables.push_back(item.as_table());
    return tables;
}

Setting read_setting(std::string_view key, const toml::node& node) {
    try {
        return {.key = std::string(key),
                .values = values_of(node),
                .place = place_of(node),
                .has_floats = has_floats(node)};
    } catch (const Error& error) {
        constexpr std::array<std::string_view, 2> tables{"sweep", "cases"};
        const bool is_header = node.is_array_of_tables() || (node.is_table() && !node.as_table()->is_inline());
        if (is_header) fail("{}: {}", place_of(node), unknown_name_message("table", key, tables));
        fail("{}: {}: {}", place_of(node), key, error.what());
    }
}

/// `sweeps` is null within a sweep, which holds no others.
Section read_section(const toml::table& table, std::vector<Section>* sweeps) {
    Section section{{}, {}, place_of(table)};
    for (const auto& [key, node] : table) {
        const std::string name = lower_case(key.str());
        if (name == "sweep" && sweeps != nullptr) {
            for (const toml::table* sweep : tables_of(node, name)) sweeps->push_back(read_section(*sweep, nullptr));
        } else if (name == "cases") {
            for (const toml::table* alternative : tables_of(node, name)) {
                Settings& settings = section.cases.emplace_back();
                for (const auto& [inner, value] : *alternative) settings.push_back(read_setting(inner.str(), value));
            }
        } else {
            section.settings.push_back(read_setting(key.str(), node));
        }
    }
    return section;
}

void refuse_deep_keys(std::string_view text, const std::string& file) {
    std::size_t line = 1;
    std::ptrdiff_t dots = 0;
    for (const char letter : text) {
        line += letter == '\n' ? 1 : 0;
        dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
        if (dots > max_dots_on_a_line) fail("{}:{}: more than {} dots on a line", file, line, max_dots_on_a_line);
    }
}

Config parse_config(Config config) {
    const std::string file = config.path.empty() ? config.name + ".toml" : config.path.string();
    refuse_deep_keys(config.text, file);
    try {
        config.top = read_section(toml::parse(config.text, file), &config.sweeps);
    } catch (const toml::parse_error& error) {
        fail("{}:{}: {}", file, error.source().begin.line, error.description());
    }
    if (config.top.settings.empty() && config.top.cases.empty() && config.sweeps.empty())
        fail("{}: the config is empty", file);
    config.top.place = file;
    return config;
}

Config read_config(const fs::path& path) {
    return parse_config({one_line(path.stem().string()), path, read_file(path, max_config_bytes)});
}

Config read_built_in(std::string_view name) {
    const std::span<const EmbeddedFile> configs = built_in_configs();
    std::vector<std::string_view> names;
    names.reserve(configs.size() + 1);
    for (const EmbeddedFile& config : configs) names.push_back(config.name);
    names.emplace_back("report");  // Only to be suggested: the caller has expanded it.
    const EmbeddedFile& config = configs[find_name("experiment", name, names)];
    return parse_config({std::string(config.name), {}, std::string(config.text)});
}

}  // namespace

std::vector<Config> read_configs(const std::vector<std::string>& arguments) {
    std::vector<Config> configs;
    for (const std::string& argument : arguments) {
        if (argument.find_first_of("./") != std::string::npos || fs::is_regular_file(argument)) {
            configs.push_back(read_config(argument));
        } else if (lower_case(argument) == "report") {
            for (const std::string_view name : plots::report_experiments) configs.push_back(read_built_in(name));
        } else {
            configs.push_back(read_built_in(argument));
        }
    }
    return configs;
}

Setting parse_override(const std::string& text) {
    const std::size_t equals = text.find('=');
    const std::string_view value = equals == std::string::npos ? "" : trim(std::string_view(text).substr(equals + 1));
    if (value.empty()) fail<UsageError>("--set: expected key=value, not '{}'", text);
    Setting setting{std::string(trim(text.substr(0, equals))), {}, "--set"};
    if (value.find_first_of("[{\"'") != 0) {
        for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
            end = value.find(',', start);
            setting.values.emplace_back(one_line(std::string(value.substr(start, end - start))));
        }
        return setting;
    }
    try {
        refuse_deep_keys(value, "value");
        const toml::table parsed = toml::parse(fmt::format("value = {}", value));
        setting.values = values_of(*parsed.get("value"));
        setting.has_floats = has_floats(*parsed.get("value"));
    } catch (const std::runtime_error& error) {
        fail<UsageError>("--set: {}: {}", setting.key, error.what());
    }
    return setting;
}

}  // namespace sketchwarp::harness
