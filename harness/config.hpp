// A config as it was written, before any key is known to mean something. toml++ stays behind this header.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace sketchwarp::harness {

/// The most rows that a run may have, and so the most values in a range.
inline constexpr std::size_t max_rows = 100'000;

struct Setting {
    std::string key;
    /// One or more, with ranges written out.
    std::vector<std::string> values;
    /// Such as "scaling.toml:12".
    std::string place;
    /// Whether the values were written as "all".
    bool is_all = false;
    /// Whether TOML had a float, as 1.0, which `values` spells as 1.
    bool has_floats = false;
};

using Settings = std::vector<Setting>;

/// The top of a file, or one of its [[sweep]] tables.
struct Section {
    Settings settings;
    /// Alternatives, each of settings that go together.
    std::vector<Settings> cases;
    std::string place;
};

struct Config {
    /// The file's name without its extension.
    std::string name;
    /// Empty for a built-in config.
    std::filesystem::path path;
    std::string text;
    Section top{};
    std::vector<Section> sweeps{};
};

/// Reads the files that the arguments name. One that is no file may be the name of a built-in config, or `report` for
/// those of the main report. Throws Error with the file and line.
std::vector<Config> read_configs(const std::vector<std::string>& arguments);

/// Reads "key=value". The value is TOML, or else words with commas between them. Throws UsageError.
Setting parse_override(const std::string& text);

}  // namespace sketchwarp::harness
