// A saved index as one more format: the points of the series that it still has, in the order of their numbers.
#include <algorithm>

#include "io/saved/snapshot.hpp"
#include "io/series/pairing.hpp"
#include "io/series/readers.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp {
namespace {

/// The stored dimensions to read, in order.
Positions chosen_channels(const Input& outline, Collector& collector) {
    Positions stored;
    std::vector<Channel> channels;
    const std::vector<std::string>& wanted = collector.options().channels;
    for (std::size_t i = 0; i < (wanted.empty() ? outline.channels.size() : wanted.size()); ++i) {
        const auto is_wanted = [&](const Channel& channel) { return name_key(channel.name) == name_key(wanted[i]); };
        stored.push_back(wanted.empty() ? i
                                        : std::ranges::find_if(outline.channels, is_wanted) - outline.channels.begin());
        if (stored.back() == outline.channels.size())
            fail("{}: has no channel {}", outline.name, quoted_name(wanted[i]));
        channels.push_back(outline.channels[stored.back()]);
    }
    Positions order = collector.name_channels(channels);
    for (std::size_t& position : order) position = stored[position];
    return order;
}

}  // namespace

void read_snapshot(const saved::Snapshot& index, Collector& collector) {
    const Input& outline = index.outline();
    const std::size_t dimensions = outline.dataset.dimensions();
    const Positions channels = outline.channels.empty() ? Positions() : chosen_channels(outline, collector);
    collector.inherit(outline);
    collector.expect(index.size());
    if (index.size() < index.state().next_number)
        collector.note("some series were removed, so those after them are numbered anew here");

    Record record{.dimensions = channels.empty() ? dimensions : channels.size(), .has_times = outline.raw_drawings};
    if (record.dimensions == dimensions) record.kind = outline.dataset.kind();
    std::vector<double> stored;
    index.for_each_segment(true, [&](const saved::Segment& segment, std::span<const std::uint32_t> positions) {
        for (const std::uint32_t position : positions) {
            segment.points().decode(position, channels.empty() ? record.values : stored);
            if (!channels.empty()) record.values.clear();
            for (std::size_t point = 0; point < stored.size(); point += dimensions) {
                for (const std::size_t channel : channels) record.values.push_back(stored[point + channel]);
            }
            if (record.kind == Dataset::Kind::sketches) segment.stroke_starts(position, record.stroke_starts);
            record.label = index.label(segment, position);
            record.id = segment.id(position);
            collector.add(record);
            if (collector.full()) return false;
        }
        return true;
    });
}

void read_saved(InputFile& file, Collector& collector) {
    if (!saved::is_saved_index(collector.path()))
        fail("{}: is a saved index, which is mapped, so it must be a plain file: not piped, nor gzipped", file.name());
    read_snapshot(saved::Snapshot(collector.path()), collector);
}

}  // namespace sketchwarp
