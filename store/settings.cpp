#include "store/settings.hpp"

#include <cmath>

#include "core/text.hpp"
#include "io/table_reader.hpp"

namespace sketchwarp::store {

std::vector<std::string> texts_of(const IndexSettings& settings) {
    const Options& options = settings.options;
    std::vector<std::string> texts{settings.features.text(),
                                   options.measure.text(),
                                   std::string(options.cost ? name_of(*options.cost) : ""),
                                   options.window.text(),
                                   std::string(name_of(options.steps)),
                                   options.normalised ? "normalised" : "",
                                   options.independent ? "independent" : ""};
    for (const double weight : options.weights) texts.push_back(fmt::format("{}", weight));
    return texts;
}

IndexSettings stored_settings(const saved::Snapshot& index) {
    constexpr std::size_t first_weight = 7;
    const std::vector<std::string>& texts = index.description().settings;
    if (texts.size() < first_weight) saved::fail_as_damaged(index.name(), "its settings");
    try {
        Options options{.cost = texts[2].empty() ? std::nullopt : std::optional(parse_cost(texts[2])),
                        .window = Window::parse(texts[3]),
                        .measure = ElasticMeasure::parse(texts[1]),
                        .steps = parse_steps(texts[4]),
                        .normalised = !texts[5].empty(),
                        .independent = !texts[6].empty()};
        for (const std::string& text : std::span(texts).subspan(first_weight))
            options.weights.push_back(parse_double(text).value_or(NAN));
        return {Features::parse(texts[0]), std::move(options)};
    } catch (const UsageError& error) {
        fail("{}: has settings that this release does not know: {}", index.name(), error.what());
    }
}

bool holds_features(const saved::Snapshot& index, const Features& features) {
    const saved::Description& description = index.description();
    if (features.is_raw()) return description.feature_dimensions == 0;
    if (features.text() != stored_settings(index).features.text()) return false;
    Dataset sample = index.outline().dataset;
    if (features.apply(sample).dimensions() != description.feature_dimensions) return false;
    if (index.stored() == 0) return true;

    index.require_unchanged();
    const saved::Segment segment = index.segment(0);
    std::vector<double> stored;
    segment.features().decode(0, stored);
    index.append(segment, std::array{0U}, sample);
    return std::ranges::equal(features.apply(sample).values(), stored);
}

IndexFile file_of(const saved::Snapshot& index) { return {index.name(), index.description().identity}; }

void require_identity(const saved::Snapshot& index, const IndexFile& file) {
    if (file.identity && *file.identity != index.description().identity)
        fail("{}: now holds another index than the one that was opened, with its own numbers; open it again",
             index.name());
}

bool keeps_channels(const saved::Snapshot& index, std::span<const std::string> chosen) {
    const auto is_chosen = [&](const std::vector<std::string>& names) {
        return std::ranges::equal(chosen, names, {}, name_key, name_key);
    };
    return chosen.empty() || is_chosen(index.description().chosen_channels) || is_chosen(channels_of(index));
}

std::vector<std::string> channels_of(const saved::Snapshot& index) {
    std::vector<std::string> names = index.description().channels;
    while (names.size() < index.description().dimensions) names.push_back(std::to_string(names.size() + 1));
    return names;
}

}  // namespace sketchwarp::store
