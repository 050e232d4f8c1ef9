#include "sketchwarp/store/saved_index.hpp"

#include "store/searcher.hpp"
#include "store/settings.hpp"

namespace sketchwarp {

SavedIndex SavedIndex::open(const IndexFile& index) {
    const auto snapshot = std::make_shared<const saved::Snapshot>(index.path);
    store::require_identity(*snapshot, index);
    return SavedIndex(std::make_shared<store::Searcher>(snapshot, store::stored_settings(*snapshot)));
}

IndexFile SavedIndex::file() const { return store::file_of(*searcher_->index()); }

const IndexSettings& SavedIndex::settings() const { return searcher_->settings(); }

SavedIndex SavedIndex::with(const IndexSettings& settings) const {
    return SavedIndex(std::make_shared<store::Searcher>(searcher_->index(), settings));
}

std::size_t SavedIndex::size() const { return searcher_->index()->size(); }

const Input& SavedIndex::outline() const { return searcher_->index()->outline(); }

SearchResult SavedIndex::search(const Dataset& queries, std::size_t k, const Progress& progress) const {
    return searcher_->search(queries, k, progress);
}

std::vector<std::size_t> SavedIndex::numbers(std::size_t most) const {
    std::vector<std::size_t> all;
    all.reserve(std::min(size(), most));
    searcher_->index()->for_each_segment(false, [&](const saved::Segment& segment, auto positions) {
        for (const std::uint32_t position : positions.first(std::min(positions.size(), most - all.size())))
            all.push_back(segment.number(position));
        return all.size() < most;
    });
    return all;
}

Dataset SavedIndex::select(std::span<const std::size_t> numbers) const { return searcher_->index()->select(numbers); }

std::vector<std::string> SavedIndex::ids(std::span<const std::size_t> numbers) const {
    const saved::Snapshot& index = *searcher_->index();
    index.require_unchanged();
    std::vector<std::string> found;
    for (std::size_t i = 0; index.has_ids() && i < numbers.size(); ++i) found.emplace_back(index.id(numbers[i]));
    return found;
}

}  // namespace sketchwarp
