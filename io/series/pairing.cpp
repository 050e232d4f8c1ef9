#include "io/series/pairing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {
namespace {

/// Those that vary, or all if none does.
Positions varying(std::span<const Channel> channels) {
    const bool any = std::ranges::any_of(channels, &Channel::varies);
    Positions positions;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        if (channels[i].varies || !any) positions.push_back(i);
    }
    return positions;
}

std::string listed_channels(std::span<const Channel> channels) {
    std::vector<std::string> names;
    for (const std::size_t i : varying(channels)) names.push_back(channels[i].name);
    return listed(names);
}

Dataset with_dimensions(const Dataset& all, std::span<const std::size_t> kept) {
    Dataset narrowed(kept.size(), kept.size() == 2 ? all.kind() : Dataset::Kind::series);
    narrowed.reserve(all.size(), all.points());
    std::vector<double> values;
    for (std::size_t index = 0; index < all.size(); ++index) {
        values.clear();
        const Series series = all[index];
        for (std::size_t point = 0; point < series.length(); ++point) {
            for (const std::size_t channel : kept) values.push_back(series.point(point)[channel]);
        }
        narrowed.add(values, all.label(index), all.stroke_starts(index));
    }
    return narrowed;
}

}  // namespace

std::string quoted_name(std::string_view name) { return excerpt(name, 120); }

std::string listed(std::span<const std::string> names) {
    std::string text;
    for (const std::string& name : names) text += (text.empty() ? "" : ", ") + quoted_name(name);
    return text;
}

Positions pair_channels(Input& input, std::span<const Channel> others, std::string_view others_name,
                        const Notes& notes) {
    const std::vector<Channel>& own = input.channels;
    Positions kept;
    Positions partners;
    std::multimap<std::string, std::size_t> unpaired;
    for (std::size_t i = 0; i < others.size(); ++i) unpaired.emplace(name_key(others[i].name), i);
    bool is_whole = true;
    for (std::size_t i = 0; i < own.size(); ++i) {
        const std::string key = name_key(own[i].name);
        const auto found = unpaired.lower_bound(key);
        if (found == unpaired.end() || found->first != key) {
            is_whole &= !own[i].varies;
            continue;
        }
        kept.push_back(i);
        partners.push_back(unpaired.extract(found).mapped());
    }
    for (const auto& [key, i] : unpaired) is_whole &= !others[i].varies;

    if (!is_whole || kept.empty()) {
        kept = varying(own);
        partners = varying(others);
        if (kept.size() > 1 || partners.size() > 1) {
            fail("{} has the channels {}, and {} has {}; name those to compare with --channels, once or for each input",
                 input.name, listed_channels(own), others_name, listed_channels(others));
        }
        if (notes)
            notes(fmt::format("{}: {} is compared with {} of {}", others_name, listed_channels(others),
                              listed_channels(own), input.name));
    }
    keep_channels(input, kept);
    for (std::size_t i = 0; i < partners.size(); ++i) input.channels[i].varies |= others[partners[i]].varies;
    return partners;
}

void keep_channels(Input& input, std::span<const std::size_t> kept) {
    if (kept.size() == input.channels.size() && std::ranges::is_sorted(kept)) return;
    input.dataset = with_dimensions(input.dataset, kept);

    std::vector<Channel> channels;
    for (const std::size_t channel : kept) channels.push_back(input.channels[channel]);
    const std::set stay(kept.begin(), kept.end());
    for (std::size_t channel = 0; channel < input.channels.size(); ++channel) {
        if (!stay.contains(channel))
            input.other_columns[std::string(constant_column)].insert(quoted_name(input.channels[channel].name));
    }
    input.channels = std::move(channels);
}

void choose_numbered_channels(Input& input, std::span<const std::string> numbers, bool is_shared) {
    if (numbers.empty()) return;
    Positions kept;
    for (const std::string& number : numbers) kept.push_back(parse_count(number).value_or(0) - 1);
    const bool is_foreign = std::ranges::max(kept) >= input.dataset.dimensions();
    const bool has_so_many = kept.size() == input.dataset.dimensions();
    if (is_shared && (input.are_centres ? is_foreign || has_so_many : is_foreign && has_so_many)) return;
    if (is_foreign) {
        fail("{}: its channels have no names, so --channels takes numbers from 1 to {}", input.name,
             input.dataset.dimensions());
    }
    input.dataset = with_dimensions(input.dataset, kept);
}

void drop_constant_channels(Input& input) { keep_channels(input, varying(input.channels)); }

void pair_channels(Input& references, Input& queries, const Notes& notes) {
    if (!references.channels.empty() && !queries.channels.empty()) {
        keep_channels(queries, pair_channels(references, queries.channels, queries.name, notes));
        for (std::size_t i = 0; i < queries.channels.size(); ++i)
            queries.channels[i].varies = references.channels[i].varies;
    } else if (references.dataset.dimensions() == queries.dataset.dimensions()) {
        // What is constant in a table may well vary in the input that has no names.
        const Input& named = references.channels.empty() ? queries : references;
        if (notes && named.channels.size() > 1 && named.formats.contains("table"))
            notes(fmt::format("{}: the other input has no names of channels, so they are paired by position",
                              named.name));
        return;
    }
    drop_constant_channels(references);
    drop_constant_channels(queries);
}

}  // namespace sketchwarp
