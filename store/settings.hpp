// The features and the distance of a saved index, to and from the text in which it keeps them.
#pragma once

#include "io/saved/snapshot.hpp"
#include "sketchwarp/store/saved_index.hpp"

namespace sketchwarp::store {

/// The features, measure, cost, window, steps, "normalised", "independent", and then each weight. What is not set is
/// empty, so a cost that was left open still follows the measure of a later search.
std::vector<std::string> texts_of(const IndexSettings& settings);

IndexSettings stored_settings(const saved::Snapshot& index);

/// Whether the file holds these features. A sample is computed again, so that a release or a machine that rounds or
/// defines them otherwise never compares its own with those in the file.
bool holds_features(const saved::Snapshot& index, const Features& features);

IndexFile file_of(const saved::Snapshot& index);
/// Throws Error if the file stands for another index.
void require_identity(const saved::Snapshot& index, const IndexFile& file);

/// Whether these, as `ReadOptions::channels`, leave its channels as they are.
bool keeps_channels(const saved::Snapshot& index, std::span<const std::string> chosen);
/// Its channels as `--channels` takes them: their names, or else their numbers from 1.
std::vector<std::string> channels_of(const saved::Snapshot& index);

}  // namespace sketchwarp::store
