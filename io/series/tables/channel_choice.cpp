#include "io/series/tables/channel_choice.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "io/series/pairing.hpp"

namespace sketchwarp {
namespace {

bool is_gap(double value) { return std::isnan(value); }

std::vector<std::string> names_of(const std::vector<Column>& channels) {
    std::vector<std::string> names(channels.size());
    std::ranges::transform(channels, names.begin(), &Column::name);
    return names;
}

/// Moves the channels of these names to the front, in that order, and returns how many. If one is missing, none moves.
std::size_t put_first(std::vector<Column>& channels, const std::vector<std::string>& given) {
    Positions order = find_names(given, names_of(channels));
    const std::set first(order.begin(), order.end());
    if (first.contains(channels.size()) || first.size() < order.size()) return 0;
    for (std::size_t position = 0; position < channels.size(); ++position) {
        if (!first.contains(position)) order.push_back(position);
    }
    std::vector<Column> ordered;
    for (const std::size_t position : order) ordered.push_back(std::move(channels[position]));
    channels = std::move(ordered);
    return first.size();
}

}  // namespace

Positions ChannelChoice::wanted_columns() const {
    if (asked_.empty() && !table_.may_be_sketch) return {};
    const std::size_t none = table_.columns.size();
    const auto find = [&](const char* key) -> std::size_t {
        return std::ranges::find(table_.columns, key, name_key) - table_.columns.begin();
    };
    const Positions wanted = !asked_.empty() ? find_names(asked_, table_.columns) : Positions{find("x"), find("y")};
    return std::ranges::count(wanted, none) > 0 || (asked_.empty() && find("z") != none) ? Positions() : wanted;
}

std::vector<Column> ChannelChoice::take_values(std::vector<Column>& columns) {
    const Positions wanted = wanted_columns();
    is_fixed_ = !wanted.empty();
    std::vector<Column> channels;
    for (std::size_t position = 0; position < columns.size(); ++position) {
        Column& column = columns[position];
        if (column.role != ColumnRole::value) continue;
        if (is_fixed_ && std::ranges::count(wanted, position) == 0) {
            collector_.account_for(column.title, "left out");
        } else if (!is_fixed_ && column.holds == Column::Holds::text) {
            collector_.account_for(column.title, "left out, as text");
        } else if (!column.fault.empty()) {
            fail("{}{}", column.fault,
                 is_fixed_ || columns.size() == 1 ? "" : "; --channels names the columns to read");
        } else if (!is_fixed_ && has_all_rows_ && std::ranges::all_of(column.values, is_gap)) {
            collector_.account_for(column.title, "left out, as empty");
        } else {
            channels.push_back(std::move(column));
        }
    }
    if (channels.empty()) fail("{}: no column holds values; name them with --channels", table_.name);
    if (is_fixed_) put_first(channels, asked_);
    return channels;
}

void ChannelChoice::drop_constants(std::vector<Column>& channels, bool only_with_gaps) {
    const auto goes = [&](const Column& column) {
        return !series_.vary(column.values) && (!only_with_gaps || std::ranges::any_of(column.values, is_gap));
    };
    if (is_fixed_ || !has_all_rows_ || std::ranges::all_of(channels, goes)) return;
    std::erase_if(channels, [&](const Column& column) {
        const bool is_dropped = goes(column);
        if (is_dropped) collector_.account_for(column.title, constant_column);
        return is_dropped;
    });
}

void ChannelChoice::settle(std::vector<Column>& channels) {
    if (asked_.empty()) {
        if (table_.may_be_sketch && put_first(channels, {"x", "y", "z"}) == 0) put_first(channels, {"x", "y"});
    } else if (!is_fixed_) {
        const std::size_t count = put_first(channels, asked_);
        if (count == 0)
            fail("{}: --channels names a channel that is not among {}", table_.name, listed(names_of(channels)));
        for (; channels.size() > count; channels.pop_back()) collector_.account_for(channels.back().title, "left out");
    }
    const std::optional<std::size_t> dimensions = collector_.options().dimensions;
    is_sketch_ = table_.may_be_sketch && channels.size() == 2 && name_key(channels[0].name) == "x" &&
                 name_key(channels[1].name) == "y";
    is_fixed_ |= !asked_.empty() || is_sketch_ || dimensions == channels.size();
    // A constant without gaps waits for the other files, in which it may vary.
    drop_constants(channels, !dimensions);
}

}  // namespace sketchwarp
