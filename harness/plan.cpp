#include "harness/plan.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

/// The settings in force, by the exact name of their key.
using Chosen = std::map<std::string, Setting>;

/// A fault on the command line is bad usage; one in a file is bad data.
[[noreturn]] void refuse(const Setting& setting, std::string_view cause) {
    if (setting.place == "--set") fail<UsageError>("--set: {}", cause);
    fail("{}: {}", setting.place, cause);
}

std::vector<std::string_view> views_of(const Names& names) { return {names.begin(), names.end()}; }

/// The keys that take one value and are no variables. The first three belong at the top of a file.
std::vector<Key> control_keys(std::span<const Kind> kinds) {
    Names kind_names;
    for (const Kind& kind : kinds) kind_names.push_back(kind.name);
    const auto known_format = [](const std::string& value) {
        if (value != "1") fail("this release reads format 1, not '{}'", value);
        return value;
    };
    return {{"format", "", "1", known_format},
            {"title", ""},
            {"description", ""},
            {"name", ""},
            {"kind", "", "search", {}, kind_names},
            {"repetitions", "", "5", whole_number(1, 10'000)},
            {"min_seconds", "", "0.01", number_between(0, 3600)},
            {"exponents", "", "true", {}, {"true", "false"}}};
}

/// Letter case matters only between keys that differ in nothing else, as n and N do.
const Key* find_key(std::span<const Key> keys, const std::string& name) {
    auto found = std::ranges::find(keys, name, &Key::name);
    if (found == keys.end())
        found = std::ranges::find(keys, lower_case(name), [](const Key& key) { return lower_case(key.name); });
    return found == keys.end() ? nullptr : &*found;
}

void require_known(const Settings& settings, std::span<const Key> keys) {
    std::vector<std::string_view> names;
    for (const Key& key : keys) {
        if (std::ranges::find(names, key.name) == names.end()) names.push_back(key.name);
    }
    std::set<const Key*> seen;
    for (const Setting& setting : settings) {
        const Key* key = find_key(keys, setting.key);
        if (lower_case(setting.key).starts_with("plugin"))
            refuse(setting, "code is never loaded because a config names it; give --plugin FILE on the command line");
        if (key == nullptr) refuse(setting, unknown_name_message("key", setting.key, names));
        if (!seen.insert(key).second) refuse(setting, fmt::format("{} is set twice", key->name));
    }
}

Setting checked(Setting setting, const Key& key) {
    const bool knows_all = !key.choices.empty() || key.find_all;
    if (knows_all && setting.values.size() == 1 && lower_case(setting.values.front()) == "all")
        return {setting.key, key.find_all ? setting.values : key.choices, setting.place, true};
    if (setting.has_floats && !key.refusal_of_floats.empty())
        refuse(setting, fmt::format("{}: {}", key.name, key.refusal_of_floats));
    for (; key.takes_names && setting.values.size() > 1; setting.values.pop_back())
        setting.values.end()[-2] += ',' + setting.values.back();
    try {
        for (std::string& value : setting.values) {
            if (key.check) {
                value = key.check(value);
            } else if (!key.choices.empty()) {
                value = key.choices[find_name("value", value, views_of(key.choices))];
            }
        }
    } catch (const Error& error) {
        refuse(setting, fmt::format("{}: {}", key.name, error.what()));
    }
    return setting;
}

/// Later layers win. Settings of other keys than these are passed over.
Chosen choose(std::initializer_list<const Settings*> layers, std::span<const Key> keys) {
    Chosen chosen;
    for (const Key& key : keys) {
        if (!key.fallback.empty())
            chosen[key.name] = {key.name, key.fallback == "all" ? key.choices : Names{key.fallback}, "",
                                key.fallback == "all"};
    }
    for (const Settings* layer : layers) {
        for (const Setting& setting : *layer) {
            if (const Key* key = find_key(keys, setting.key)) chosen[key->name] = checked(setting, *key);
        }
    }
    return chosen;
}

Point single_values(const Chosen& chosen) {
    Point values;
    for (const auto& [name, setting] : chosen) {
        if (setting.values.size() > 1) refuse(setting, fmt::format("{} takes one value, not a list", name));
        values.set(name, setting.values.front());
    }
    return values;
}

/// Without defaults, and with "all" left as it is, since both may change with the program or the machine.
std::string spelled_out(const Chosen& chosen) {
    std::string text;
    for (const auto& [name, setting] : chosen) {
        if (setting.place.empty()) continue;
        for (const std::string& value : setting.is_all ? Names{"all"} : setting.values)
            text += fmt::format("{}={}\n", name, value);
    }
    return text;
}

class Planner {
public:
    Planner(const Settings& overrides, std::span<const Kind> kinds, Context& context)
        : overrides_(overrides), kinds_(kinds), context_(context), controls_(control_keys(kinds)) {}

    Experiment plan(Config config) {
        Experiment experiment{std::move(config)};
        const Section& top = experiment.config.top;
        const Point heading = single_values(choose({&top.settings, &overrides_}, controls_));
        experiment.title = heading.has("title") ? heading.text("title") : experiment.config.name;
        experiment.description = heading.text("description");

        std::vector<Section> sections = experiment.config.sweeps;
        if (sections.empty()) sections.push_back({{}, {}, top.place});
        std::vector<Key> known = controls_;
        for (const Section& section : sections) {
            experiment.sweeps.push_back(start_sweep(experiment, section));
            for (Key& key : keys_of(*experiment.sweeps.back().kind)) {
                if (std::ranges::find(known, key.name, &Key::name) == known.end()) known.push_back(std::move(key));
            }
        }
        require_known(top.settings, known);
        met_.insert(met_.end(), known.begin(), known.end());
        for (std::size_t i = 0; i < sections.size(); ++i) add_points(experiment, sections[i], experiment.sweeps[i]);
        const auto is_empty = [](const PlannedSweep& sweep) { return sweep.points.empty(); };
        if (!experiment.left_out.empty() && std::ranges::all_of(experiment.sweeps, is_empty))
            fail("{}: no point can be measured. {}", top.place, *experiment.left_out.begin());
        return experiment;
    }

    /// The keys that had a meaning in some config.
    const std::vector<Key>& keys_met() const { return met_; }

private:
    PlannedSweep start_sweep(const Experiment& experiment, const Section& section) const {
        const Point control =
            single_values(choose({&experiment.config.top.settings, &section.settings, &overrides_}, controls_));
        PlannedSweep sweep{control.has("name") || experiment.config.sweeps.size() < 2
                               ? control.text("name")
                               : fmt::format("sweep {}", experiment.sweeps.size() + 1),
                           &*std::ranges::find(kinds_, control.text("kind"), &Kind::name), control.count("repetitions"),
                           control.number("min_seconds"), control.text("exponents") == "true"};
        if (std::ranges::find(experiment.sweeps, sweep.name, &PlannedSweep::name) != experiment.sweeps.end())
            fail("{}: another sweep is named '{}'", section.place, sweep.name);
        std::vector<Key> known = keys_of(*sweep.kind);
        known.insert(known.end(), controls_.begin() + 3, controls_.end());
        require_known(section.settings, known);
        return sweep;
    }

    void add_points(Experiment& experiment, const Section& section, PlannedSweep& sweep) {
        const Section& top = experiment.config.top;
        const std::vector<Key> keys = keys_of(*sweep.kind);
        std::vector<Settings> cases = section.cases.empty() ? top.cases : section.cases;
        if (cases.empty()) cases.emplace_back();
        experiment.request += fmt::format("[{}] {} {} {} {}\n", sweep.name, sweep.kind->name, sweep.repetitions,
                                          sweep.min_seconds, sweep.exponents);
        std::set<std::string> seen;
        for (const Settings& alternative : cases) {
            require_known(alternative, keys);
            Chosen chosen = choose({&top.settings, &section.settings, &alternative, &overrides_}, keys);
            experiment.request += spelled_out(chosen);
            for (const Key& key : keys) {
                for (const std::string& guest : key.guests) {
                    if (!asks_for(experiment.config, key, guest)) chosen[key.name].values.push_back(guest);
                }
            }
            const Names found = find_all(chosen, keys, experiment);
            const std::size_t size = count_points(chosen, sweep, section);
            for (std::size_t index = 0; index < size; ++index) {
                Point point = point_at(index, chosen, keys, experiment.config.path.parent_path());
                try {
                    if (sweep.kind->settle) sweep.kind->settle(point, context_);
                } catch (const Error& error) {
                    const auto compared = chosen.find(keys.front().name);
                    if (dynamic_cast<const Unserved*>(&error) != nullptr && compared != chosen.end() &&
                        compared->second.is_all) {
                        experiment.left_out.insert(fmt::format("Points are left out, as {}.", error.what()));
                        continue;
                    }
                    fail("{}: {}{}{}", alternative.empty() ? section.place : alternative.front().place,
                         results::describe(point, found), found.empty() ? "" : ": ", error.what());
                }
                if (seen.insert(identity_of(point, keys)).second) sweep.points.push_back(std::move(point));
            }
        }
    }

    /// By name or as one of "all", anywhere in the config unless an override replaces the key.
    bool asks_for(const Config& config, const Key& key, const std::string& value) const {
        const auto has_key = [&](const Setting& setting) { return find_key({&key, 1}, setting.key) != nullptr; };
        const auto asks = [&](const Settings& settings) {
            return std::ranges::any_of(settings, [&](const Setting& setting) {
                return has_key(setting) && std::ranges::count(checked(setting, key).values, value) > 0;
            });
        };
        const auto section_asks = [&](const Section& section) {
            return asks(section.settings) || std::ranges::any_of(section.cases, asks);
        };
        if (std::ranges::any_of(overrides_, has_key)) return asks(overrides_);
        return section_asks(config.top) || std::ranges::any_of(config.sweeps, section_asks);
    }

    /// Writes out each "all" that depends on the data, and returns the names of those keys.
    Names find_all(Chosen& chosen, const std::vector<Key>& keys, Experiment& experiment) {
        Names names;
        for (const Key& key : keys) {
            if (!key.find_all || !chosen.contains(key.name) || !chosen[key.name].is_all) continue;
            const Point first = point_at(0, chosen, keys, experiment.config.path.parent_path());
            Setting& setting = chosen[key.name];
            try {
                setting.values = key.find_all(first, context_);
            } catch (const Error& error) {
                fail("{}: {}: {}", setting.place, key.name, error.what());
            }
            names.push_back(key.name);
        }
        experiment.left_out.merge(std::exchange(context_.left_out, {}));
        return names;
    }

    std::size_t count_points(const Chosen& chosen, const PlannedSweep& sweep, const Section& section) {
        std::size_t size = 1;
        for (const auto& entry : chosen) size = std::min(size * entry.second.values.size(), max_rows + 1);
        rows_ += size * sweep.repetitions;
        if (rows_ > max_rows)
            fail("{}: the points times their repetitions pass the limit of {} rows a run", section.place, max_rows);
        return size;
    }

    Point point_at(std::size_t index, const Chosen& chosen, const std::vector<Key>& keys,
                   const fs::path& config_folder) const {
        Point point;
        for (const Key& key : keys) point.set(key.name, "");
        for (std::size_t turn = 0; turn < keys.size(); ++turn) {
            const Key& key = keys[(keys.size() - turn) % keys.size()];
            const auto found = chosen.find(key.name);
            if (found == chosen.end()) continue;
            const Setting& setting = found->second;
            const std::string& value = setting.values[index % setting.values.size()];
            index /= setting.values.size();
            point.set(key.name, value);
            if (key.is_path) point.files[key.name] = find_file(setting, value, config_folder);
        }
        return point;
    }

    fs::path find_file(const Setting& setting, const std::string& name, const fs::path& config_folder) const {
        const fs::path near = setting.place == "--set" ? fs::path(name) : config_folder / name;
        for (const fs::path& path : {near, context_.data_folder() / name}) {
            if (fs::exists(path)) return path;
        }
        fail("{}: {}: there is no {}, nor is it in the data folder {}", setting.place, setting.key, near.string(),
             context_.data_folder().string());
    }

    const Settings& overrides_;
    std::span<const Kind> kinds_;
    Context& context_;
    std::vector<Key> controls_;
    std::vector<Key> met_;
    std::size_t rows_ = 0;
};

}  // namespace

std::vector<Key> keys_of(const Kind& kind) {
    std::vector<Key> keys = kind.keys;
    keys.push_back({.name = "seed",
                    .label = "Seed",
                    .fallback = "1",
                    .check = whole_number(0, UINT32_MAX),
                    .fit = Key::Fit::none});
    return keys;
}

std::string identity_of(const Point& point, std::span<const Key> keys) {
    std::string text;
    for (const Key& key : keys) {
        const std::string& value = point.text(key.name);
        if (!value.empty() && value != key.same_as_unset) text += fmt::format("{}={}\n", key.name, value);
    }
    return text;
}

std::vector<Experiment> plan_experiments(std::vector<Config> configs, const Settings& overrides,
                                         std::span<const Kind> kinds, Context& context) {
    Planner planner(overrides, kinds, context);
    std::vector<Experiment> experiments;
    std::set<std::string> names;
    for (Config& config : configs) {
        if (!names.insert(config.name).second) fail<UsageError>("two configs are named '{}'", config.name);
        experiments.push_back(planner.plan(std::move(config)));
    }
    require_known(overrides, planner.keys_met());
    return experiments;
}

Names variables_of(std::span<const Experiment> experiments) {
    Names all;
    std::set<std::string> used;
    for (const Experiment& experiment : experiments) {
        for (const PlannedSweep& sweep : experiment.sweeps) {
            for (const Point& point : sweep.points) {
                results::extend_columns(all, {static_cast<const Row*>(&point), 1});
                for (const auto& [name, value] : point.fields()) {
                    if (!value.empty()) used.insert(name);
                }
            }
        }
    }
    std::erase_if(all, [&](const std::string& name) { return !used.contains(name); });
    return all;
}

}  // namespace sketchwarp::harness
