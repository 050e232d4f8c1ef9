// Making, growing, shrinking and compacting a saved index.
#include <numeric>
#include <random>

#include "io/saved/writer.hpp"
#include "io/series/collector.hpp"
#include "io/series/reconcile.hpp"
#include "io/series/source.hpp"
#include "sketchwarp/write.hpp"
#include "store/searcher.hpp"
#include "store/settings.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;
using Ids = std::span<const std::string>;

/// Reads series, of which the options' `take_batch` may get all but the last.
using SeriesFeed = std::function<Input(const ReadOptions& options)>;

/// By the rules for the series of a file.
Input collect(const Dataset& series, Dataset::Kind kind, const SeriesNames& names, const ReadOptions& options) {
    for (const std::size_t count : {names.labels.size(), names.ids.size()}) {
        if (count != 0 && count != series.size())
            fail<UsageError>("there are {} series, but {} labels or ids", series.size(), count);
    }
    if (!names.channels.empty() && names.channels.size() != series.dimensions())
        fail<UsageError>("there are {} dimensions, but {} channels", series.dimensions(), names.channels.size());
    Input input;
    input.name = "the data set";
    Collector collector(input, options, "-", input.name);
    Record record{.dimensions = series.dimensions(), .kind = kind, .has_times = names.are_raw_drawings};
    for (std::size_t i = 0; i < series.size(); ++i) {
        record.values.assign(series[i].values.begin(), series[i].values.end());
        record.stroke_starts.assign(series.stroke_starts(i).begin(), series.stroke_starts(i).end());
        record.label = names.labels.empty() ? series.label(i) : names.labels[i];
        if (!names.ids.empty()) record.id = names.ids[i];
        collector.add(record);
    }
    collector.finish(names.has_course_numbers ? "course" : "memory");
    return input;
}

/// Writes one segment, with its features.
void write_segment(saved::Writer& writer, const Features& features, const Dataset& series, Ids ids,
                   std::vector<std::uint64_t> numbers = {}) {
    if (features.is_raw()) return writer.add(series, nullptr, ids, std::move(numbers));
    const Dataset made = features.apply(series);
    writer.add(series, &made, ids, std::move(numbers));
}

/// Writes the series that were not handed over in batches, which may be all of a table.
void write_rest(saved::Writer& writer, const Features& features, const Input& input) {
    const Dataset& series = input.dataset;
    std::vector<std::size_t> batch;
    for (std::size_t i = 0, values = 0; i < series.size(); ++i) {
        batch.push_back(i);
        values += series[i].values.size();
        if (!fill_a_batch(batch.size(), values) && i + 1 < series.size()) continue;
        const Ids ids = input.ids.empty() ? Ids() : Ids(input.ids).last(series.size() - batch[0]);
        write_segment(writer, features, series.select(batch), ids);
        batch.clear();
        values = 0;
    }
    for (saved::SegmentEntry& segment : writer.change().segments) segment.facts = saved::facts_of(input);
}

/// Also refuses settings that do not suit the series.
std::size_t feature_dimensions(const IndexSettings& settings, const Dataset& series) {
    const Dataset model = settings.features.apply(Dataset(series.dimensions(), series.kind()));
    store::require_fit(settings.options, model);
    return settings.features.is_raw() ? 0 : model.dimensions();
}

void refuse_to_overwrite(const fs::path& index) {
    std::error_code absent;
    if (!fs::is_regular_file(index, absent) || fs::is_empty(index, absent)) return;
    fail(
        "{}: already exists; choose another output, or give --overwrite to replace it, or use --add to add to an index "
        "(in Python and C++: overwrite, add)",
        index.string());
}

std::uint64_t new_identity() {
    std::random_device entropy;
    return std::uniform_int_distribution<std::uint64_t>()(entropy);
}

IndexChange save_from(const fs::path& index, const SeriesFeed& feed, const IndexSettings& settings, ReadOptions options,
                      const std::vector<std::string>& chosen_channels, bool overwrite) {
    if (!overwrite) refuse_to_overwrite(index);
    saved::Writer writer(index);
    options.take_batch = [&](const Dataset& series, Ids ids) {
        feature_dimensions(settings, series);
        write_segment(writer, settings.features, series, ids);
    };
    const Input input = feed(options);
    require_comparable(input, {.positions = !settings.features.normalises()});
    saved::Description& description = writer.change().description;
    description = {.identity = new_identity(),
                   .dimensions = input.dataset.dimensions(),
                   .are_sketches = input.dataset.kind() == Dataset::Kind::sketches,
                   .columns = input.columns,
                   .settings = store::texts_of(settings),
                   .feature_dimensions = feature_dimensions(settings, input.dataset)};
    for (const Channel& channel : input.channels) description.channels.push_back(channel.name);
    if (!input.channels.empty()) description.chosen_channels = chosen_channels;
    write_rest(writer, settings.features, input);
    // A file may have come during a long build.
    if (!overwrite) refuse_to_overwrite(index);
    const std::size_t added = writer.change().next_number;
    return {.added = added, .series = added, .bytes = writer.commit()};
}

/// Batches are written before their classes can be matched with the index's. This does to their labels what
/// `reconcile` has since done to the two inputs.
void match_batch_labels(std::vector<std::string>& labels, const Input& added, const Input& references) {
    const Renaming names = course_names({labels.begin(), labels.end()});
    LabelSet named;
    for (std::string& label : labels) {
        if (!added.classes.contains(label)) label = renamed(label, names);
        if (!label.empty()) named.labels.insert(label);
    }
    const Renaming spellings = match_labels({references.classes}, named).second;
    for (std::string& label : labels) label = renamed(label, spellings);
}

/// `read(options, references, comparison)` reads the series and reconciles them with the index's.
IndexChange add_from(const IndexFile& file, const std::function<Input(const ReadOptions&, Input&, Comparison)>& read,
                     ReadOptions options) {
    const saved::WriteLock lock(file.path);
    const saved::Snapshot& index = *lock.snapshot();
    store::require_identity(index, file);
    const Features features = store::stored_settings(index).features;
    if (!store::holds_features(index, features))
        fail("{}: its features are not what this release computes; compact it first", index.name());
    const auto require_like_index = [&](const Dataset& series) {
        const Dataset& model = index.outline().dataset;
        const auto describe = [](const Dataset& data) {
            return fmt::format("{} of {} dimension{}", data.kind() == Dataset::Kind::sketches ? "sketches" : "series",
                               data.dimensions(), data.dimensions() == 1 ? "" : "s");
        };
        if (series.dimensions() != model.dimensions() || series.kind() != model.kind())
            fail("{}: holds {}, so it cannot take {}", index.name(), describe(model), describe(series));
    };

    saved::Writer writer(lock);
    options.take_batch = [&](const Dataset& series, Ids ids) {
        require_like_index(series);
        write_segment(writer, features, series, ids);
    };
    if (options.channels.empty()) options.channels = index.description().chosen_channels;
    const Comparison comparison{.positions = !features.normalises()};
    Input references = index.outline();
    const Input input = read(options, references, comparison);
    require_comparable(input, comparison);
    require_like_index(input.dataset);
    write_rest(writer, features, input);
    match_batch_labels(writer.change().labels, input, references);

    const std::size_t first = index.state().next_number;
    const std::size_t count = writer.change().next_number - first;
    return {.first_added = first, .added = count, .series = index.size() + count, .bytes = writer.commit()};
}

}  // namespace

IndexChange save_index(const fs::path& index, const Dataset& series, const IndexSettings& settings,
                       const SeriesNames& names, bool overwrite) {
    const auto feed = [&](const ReadOptions& options) {
        Input input = collect(series, series.kind(), names, options);
        for (const std::string& channel : names.channels) input.channels.push_back({channel});
        input.columns = names.columns;
        return input;
    };
    return save_from(index, feed, settings, {}, {}, overwrite);
}

IndexChange save_index(const fs::path& index, const fs::path& data, const IndexSettings& settings,
                       const ReadOptions& options, bool overwrite) {
    refuse_to_replace_input(data, index);
    const bool inherits_channels = options.channels.empty() && saved::is_saved_index(data);
    const auto chosen = inherits_channels ? saved::Snapshot(data).description().chosen_channels : options.channels;
    const auto feed = [&](const ReadOptions& streaming) { return read_input(data, streaming); };
    return save_from(index, feed, settings, options, chosen, overwrite);
}

IndexChange add_to_index(const IndexFile& index, const Dataset& series, const SeriesNames& names, const Notes& notes) {
    const auto read = [&](const ReadOptions& options, Input& references, Comparison comparison) {
        const Dataset::Kind kind = series.kind() == Dataset::Kind::sketches ? series.kind() : references.dataset.kind();
        Input input = collect(series, kind, names, options);
        input.columns = references.columns;
        reconcile(references, input, comparison, notes);
        return input;
    };
    return add_from(index, read, {});
}

IndexChange add_to_index(const IndexFile& index, const fs::path& data, const ReadOptions& options) {
    const auto read = [&](const ReadOptions& streaming, Input& references, Comparison comparison) {
        return read_reconciled(data, streaming, references, comparison);
    };
    return add_from(index, read, options);
}

IndexChange remove_from_index(const IndexFile& index, std::span<const std::size_t> numbers) {
    const saved::WriteLock lock(index.path);
    store::require_identity(*lock.snapshot(), index);
    saved::Writer writer(lock);
    writer.remove({numbers.begin(), numbers.end()});
    const std::size_t removed = writer.change().removed.size();
    return {.first_added = writer.change().next_number,
            .removed = removed,
            .series = lock.snapshot()->size() - removed,
            .bytes = writer.commit()};
}

IndexChange compact_index(const IndexFile& index, const Progress& progress) {
    const saved::WriteLock lock(index.path);
    store::require_identity(*lock.snapshot(), index);
    const saved::Snapshot& old = *lock.snapshot();
    const IndexSettings settings = store::stored_settings(old);
    saved::Writer writer(index.path);
    Dataset batch = old.outline().dataset;
    std::vector<std::uint64_t> numbers;
    std::vector<std::string> ids;
    std::uint64_t facts = 0;
    const auto write_batch = [&] {
        if (batch.empty()) return;
        write_segment(writer, settings.features, batch, ids, std::exchange(numbers, {}));
        writer.change().segments.back().facts = facts;
        batch = old.outline().dataset;
        ids.clear();
    };
    std::size_t done = 0;
    auto entry = old.state().segments.begin();
    old.for_each_segment(true, [&](const saved::Segment& segment, std::span<const std::uint32_t> positions) {
        for (const std::uint32_t& position : positions) {
            if (entry->facts != facts) write_batch();
            facts = entry->facts;
            old.append(segment, {&position, 1}, batch);
            // The course's numbers stay numbers, though other classes may have them shown as names for now.
            batch.set_label(batch.size() - 1, old.state().labels[old.label_position(segment, position)]);
            numbers.push_back(segment.number(position));
            if (old.has_ids()) ids.emplace_back(segment.id(position));
            if (fill_a_batch(batch.size(), batch.values().size())) write_batch();
        }
        ++entry;
        if (progress) progress(done += segment.size(), old.stored());
        return true;
    });
    write_batch();

    saved::Change& change = writer.change();
    change.description = old.description();
    change.description.feature_dimensions = feature_dimensions(settings, batch);
    change.next_number = old.state().next_number;
    lock.require_in_place();
    return {.first_added = change.next_number, .series = old.size(), .bytes = writer.commit()};
}

}  // namespace sketchwarp
