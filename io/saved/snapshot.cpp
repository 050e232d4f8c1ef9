#include "io/saved/snapshot.hpp"

#include <numeric>
#include <utility>

#include "io/file_roles.hpp"
#include "io/series/reconcile.hpp"

namespace sketchwarp::saved {
namespace {

constexpr std::array<std::pair<Fact, bool Input::*>, 6> input_facts{{
    {id_column, &Input::had_id_column},
    {with_times, &Input::had_times},
    {raw_drawings, &Input::raw_drawings},
    {simplified_drawings, &Input::simplified_drawings},
    {unscaled_drawings, &Input::unscaled_drawings},
    {labelled_by_file_name, &Input::labelled_by_file_name},
}};

/// The first of 0 to `count` at which `is_before` no longer holds.
std::size_t bisect(std::size_t count, const auto& is_before) {
    std::size_t low = 0;
    for (std::size_t high = count; low < high;) {
        const std::size_t middle = std::midpoint(low, high);
        is_before(middle) ? low = middle + 1 : high = middle;
    }
    return low;
}

}  // namespace

std::uint64_t facts_of(const Input& input) {
    std::uint64_t facts = 0;
    if (input.formats.contains("course")) facts |= course_format;
    if (!input.ids.empty()) facts |= with_ids;
    for (const auto& [fact, member] : input_facts) {
        if (input.*member) facts |= fact;
    }
    return facts;
}

Snapshot::Snapshot(const std::filesystem::path& path, std::optional<std::size_t> limit)
    : name_(path.string()), file_(open_index_file(path, false)) {
    note_input(path);
    map_file();
    if (limit && *limit < size()) keep_first(*limit);
    make_outline();
}

Snapshot::Snapshot(std::string name, OpenFile file) : name_(std::move(name)), file_(std::move(file)) {
    map_file();
    make_outline();
}

Snapshot::Snapshot(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {
    read_catalogue(bytes);
    make_outline();
}

void Snapshot::map_file() {
    // The size is taken after the header is read, so that it covers any commit that the header has.
    const std::string header = read_at(file_.get(), 0, header_bytes);
    mapping_ = map_whole(file_.get(), name_);
    bytes_ = *mapping_;
    read_catalogue(header);
}

void Snapshot::read_catalogue(std::string_view header) {
    constexpr std::size_t signature_bytes = 4096;
    const Extent latest = decode_header(header, name_);
    require(latest.size > 0 && latest.end() > latest.offset);
    if (latest.end() > bytes_.size())
        fail("{}: the index is truncated: it has {} of its {} bytes", name_, bytes_.size(), latest.end());
    signature_ = bytes_.substr(latest.offset, std::min(latest.size, signature_bytes));

    // Each change lies before the next, so the walk ends.
    std::vector<std::pair<Change, Extent>> changes;
    for (Extent extent = latest; extent.size > 0; extent = changes.back().first.previous) {
        const std::size_t bound = changes.empty() ? latest.end() : changes.back().second.offset;
        require(extent.offset <= bound && extent.size <= bound - extent.offset);
        const std::string_view record = bytes_.substr(extent.offset, extent.size);
        require(checksum_of(record) == extent.checksum);
        changes.emplace_back(decode_change(record, name_), extent);
    }
    state_.description = std::move(changes.back().first.description);
    for (; !changes.empty(); changes.pop_back()) apply(std::move(changes.back().first), changes.back().second);

    std::vector<std::uint64_t>& removed = state_.removed;
    if (!std::ranges::is_sorted(removed)) std::ranges::sort(removed);
    const Description& fixed = description();
    // Even an index without series cannot claim points so wide that one of them would exhaust the memory.
    const std::size_t widest = std::max<std::size_t>(latest.end(), 1 << 16);
    require(removed.size() <= stored_ && fixed.dimensions > 0 && fixed.dimensions <= widest &&
            (fixed.channels.empty() || fixed.channels.size() == fixed.dimensions));
}

void Snapshot::apply(Change change, const Extent& extent) {
    std::size_t used = state_.previous.end();
    for (const SegmentEntry& entry : change.segments) {
        const auto [offset, size, checksum] = entry.extent;
        require(offset >= used && offset <= extent.offset && size <= extent.offset - offset && entry.count > 0 &&
                entry.count <= std::min<std::uint64_t>(size, UINT32_MAX));
        used = entry.extent.end();
        stored_ += entry.count;
        state_.segments.push_back(entry);
    }
    state_.previous = extent;
    state_.next_number = change.next_number;
    state_.removed.insert(state_.removed.end(), change.removed.begin(), change.removed.end());
    for (std::string& label : change.labels) {
        state_.tallies.push_back({state_.labels.size(), 0});
        state_.labels.push_back(std::move(label));
    }
    for (const auto [label, growth] : change.tallies) {
        require(label < state_.labels.size());
        state_.tallies[label].growth += growth;
    }
}

void Snapshot::keep_first(std::size_t limit) {
    for (Tally& tally : state_.tallies) tally.growth = 0;
    std::size_t segments = 0;
    std::vector<std::uint64_t> removed;
    stored_ = 0;
    for_each_segment(false, [&](const Segment& segment, std::span<const std::uint32_t> positions) {
        positions = positions.first(std::min(positions.size(), limit));
        limit -= positions.size();
        for (std::size_t position = 0, next = 0; position < segment.size(); ++position) {
            if (next < positions.size() && positions[next] == position) {
                ++state_.tallies[label_position(segment, positions[next++])].growth;
            } else {
                removed.push_back(segment.number(position));
            }
        }
        stored_ += segment.size();
        ++segments;
        return limit > 0;
    });
    state_.segments.resize(segments);
    state_.removed = std::move(removed);
}

void Snapshot::gather_facts() {
    auto end = state_.removed.end();
    for (std::size_t left = state_.segments.size(); left > 0; --left) {
        const SegmentEntry& entry = state_.segments[left - 1];
        const auto first = std::lower_bound(state_.removed.begin(), end, entry.first_number);
        if (std::cmp_less(end - first, entry.count)) facts_ |= entry.facts;
        end = first;
    }
}

void Snapshot::make_outline() {
    gather_facts();
    const Description& fixed = description();
    outline_.dataset = Dataset(fixed.dimensions, fixed.are_sketches ? Dataset::Kind::sketches : Dataset::Kind::series);
    outline_.name = name_;
    outline_.formats = {"index"};
    if ((facts_ & course_format) != 0) outline_.formats.insert("course");
    outline_.files = 1;
    outline_.series = size();
    for (const std::string& channel : fixed.channels) outline_.channels.push_back({channel});
    outline_.columns = fixed.columns;
    for (const auto& [fact, member] : input_facts) outline_.*member = (facts_ & fact) != 0;

    for (const auto [label, count] : state_.tallies) {
        if (count > 0 && !state_.labels[label].empty()) outline_.classes.insert(state_.labels[label]);
    }
    const std::set<std::string> as_stored = outline_.classes;
    settle_classes(outline_, {});
    const Renaming renaming = outline_.classes == as_stored ? Renaming() : course_names(as_stored);
    for (const auto [label, count] : state_.tallies) {
        labels_.push_back(renamed(state_.labels[label], renaming));
        if (count > 0) class_sizes_[labels_.back()] += count;
        if (labels_.back().empty()) outline_.unlabelled += count;
    }
}

Segment Snapshot::segment(std::size_t index) const {
    const SegmentEntry& entry = state_.segments[index];
    return {bytes_.substr(entry.extent.offset, entry.extent.size), entry.count, description().dimensions,
            description().feature_dimensions, name_};
}

std::vector<std::uint32_t> Snapshot::live(const Segment& segment, std::size_t first, std::size_t end) const {
    std::vector<std::uint32_t> positions(end - first);
    std::iota(positions.begin(), positions.end(), first);
    if (positions.empty() || state_.removed.empty()) return positions;
    auto removed = std::ranges::lower_bound(state_.removed, segment.number(first));
    const auto last = std::upper_bound(removed, state_.removed.end(), segment.number(end - 1));
    if (removed == last) return positions;
    std::size_t kept = 0;
    for (std::size_t position = first; position < end; ++position) {
        if (removed != last && *removed == segment.number(position)) {
            ++removed;
        } else {
            positions[kept++] = position;
        }
    }
    positions.resize(kept);
    return positions;
}

void Snapshot::for_each_segment(
    bool verify, const std::function<bool(const Segment&, std::span<const std::uint32_t>)>& visit) const {
    for (std::size_t index = 0; index < state_.segments.size(); ++index) {
        require_unchanged();
        const Extent& extent = state_.segments[index].extent;
        if (verify && checksum_of(bytes_.substr(extent.offset, extent.size)) != extent.checksum)
            fail_as_damaged(name_, fmt::format("bytes {} to {}", extent.offset, extent.end() - 1));
        const Segment viewed = segment(index);
        if (!visit(viewed, live(viewed, 0, viewed.size()))) return;
    }
}

std::optional<Place> Snapshot::try_to_find(std::uint64_t number) const {
    const std::vector<SegmentEntry>& entries = state_.segments;
    const std::size_t after = bisect(entries.size(), [&](std::size_t i) { return entries[i].first_number <= number; });
    if (after > 0 && !std::ranges::binary_search(state_.removed, number)) {
        const Segment found = segment(after - 1);
        const std::uint32_t position = bisect(found.size(), [&](std::size_t i) { return found.number(i) < number; });
        if (position < found.size() && found.number(position) == number) return Place{found, position};
    }
    return std::nullopt;
}

Place Snapshot::find(std::uint64_t number) const {
    if (const std::optional<Place> place = try_to_find(number)) return *place;
    fail<UsageError>("{}: has no series {}{}", name_, number, number < state_.next_number ? ": it was removed" : "");
}

std::uint32_t Snapshot::label_position(const Segment& segment, std::size_t position) const {
    const std::uint32_t label = segment.label(position);
    if (label >= state_.labels.size()) fail_as_damaged(name_, "the label of a series");
    return label;
}

void Snapshot::append(const Segment& segment, std::span<const std::uint32_t> positions, Dataset& series) const {
    std::vector<double> values;
    std::vector<std::uint8_t> flags;
    for (const std::uint32_t position : positions) {
        segment.points().decode(position, values);
        if (description().are_sketches) segment.stroke_starts(position, flags);
        series.add(values, label(segment, position), flags);
    }
}

Dataset Snapshot::select(std::span<const std::size_t> numbers) const {
    require_unchanged();
    Dataset series = outline_.dataset;
    for (const std::size_t number : numbers) {
        const Place place = find(number);
        append(place.segment, {&place.position, 1}, series);
    }
    return series;
}

std::string_view Snapshot::id(std::size_t number) const {
    const Place place = find(number);
    return place.segment.id(place.position);
}

Classes Snapshot::classes(std::span<const Neighbour> neighbours, const Renaming& renaming) const {
    std::vector<std::string> labels;
    for (const Neighbour& neighbour : neighbours) {
        const Place place = find(neighbour.index);
        labels.push_back(renamed(label(place.segment, place.position), renaming));
    }
    for (const auto& [name, count] : class_sizes_) labels.push_back(renamed(name, renaming));
    Classes found = find_classes(labels);
    found.of.resize(neighbours.size());
    return found;
}

void Snapshot::require_unchanged() const {
    if (!file_) return;
    const Extent& latest = state_.previous;
    if (read_at(file_.get(), latest.offset, signature_.size()) != signature_ ||
        read_at(file_.get(), latest.end() - 1, 1).empty())
        fail("{}: was cut short or written over while it was open; open it again", name_);
}

void Snapshot::require(bool holds) const {
    if (!holds) fail_as_damaged(name_, "its catalogue");
}

}  // namespace sketchwarp::saved
