// References kept in a file that is mapped, not parsed. docs/saved-index.md gives the rules and the format.
//
// Each series has a number, from 0 in the order of adding, which never changes and is never used again. Each function
// that writes does all of its work or none, even if it is killed, and waits for any other writer of that file.
// Failures throw an Error that names the file.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sketchwarp/error.hpp"
#include "sketchwarp/features.hpp"
#include "sketchwarp/read.hpp"
#include "sketchwarp/search.hpp"

namespace sketchwarp {

/// What an index compares, and how. Of the options, a file keeps those that define the distance.
struct IndexSettings {
    Features features{};
    Options options{};
};

/// What a Dataset does not say of its series. Any of it may be left empty.
struct SeriesNames {
    /// One for each series. The labels take the place of the Dataset's.
    std::vector<std::string> labels{};
    std::vector<std::string> ids{};
    /// As in `Input`. Only a new index takes them.
    std::vector<std::string> channels{};
    std::vector<std::string> columns{};
    /// Whether the labels are the course's class numbers.
    bool has_course_numbers = false;
    /// Whether the sketches were read with times, and so lie at their place on the screen.
    bool are_raw_drawings = false;
};

/// A path, which stands for whatever index is there, or `SavedIndex::file`, which stands for that index alone.
struct IndexFile {
    template <std::convertible_to<std::filesystem::path> Path>
    IndexFile(const Path& place, std::optional<std::uint64_t> expected = {}) : path(place), identity(expected) {}

    std::filesystem::path path;
    /// Changes and compacting keep it, and each `save_index` makes another. A file with another one is refused.
    std::optional<std::uint64_t> identity;
};

/// What a write did.
struct IndexChange {
    /// The added series have the numbers from `first_added` on.
    std::size_t first_added = 0;
    std::size_t added = 0;
    std::size_t removed = 0;
    /// What the file then has.
    std::size_t series = 0;
    std::size_t bytes = 0;
};

/// Makes an index. Only with `overwrite` does it replace a file that holds anything. The series are the plain points,
/// not their features.
IndexChange save_index(const std::filesystem::path& index, const Dataset& series, const IndexSettings& settings = {},
                       const SeriesNames& names = {}, bool overwrite = false);
/// The same from what `read_input` reads, which it streams.
IndexChange save_index(const std::filesystem::path& index, const std::filesystem::path& data,
                       const IndexSettings& settings = {}, const ReadOptions& options = {}, bool overwrite = false);

/// Appends to the file. The series must be fit to be queries of it, and their classes are matched with its own.
/// Among sketches, a plain series in memory is one stroke.
IndexChange add_to_index(const IndexFile& index, const Dataset& series, const SeriesNames& names = {},
                         const Notes& notes = {});
IndexChange add_to_index(const IndexFile& index, const std::filesystem::path& data, const ReadOptions& options = {});

/// Throws UsageError, and removes none, if one of them is not there. They keep their space until `compact_index`.
IndexChange remove_from_index(const IndexFile& index, std::span<const std::size_t> numbers);

/// Writes the file anew, without what was removed. The numbers stay.
IndexChange compact_index(const IndexFile& index, const Progress& progress = {});

namespace store {
class Searcher;
}

/// An index as it was when it was opened: open it again to see later changes. Threads and copies share it.
class SavedIndex {
public:
    static SavedIndex open(const IndexFile& index);

    /// Make changes through this, so that none reaches another index that has taken its path, with other numbers.
    IndexFile file() const;

    /// At first those that it was saved with.
    const IndexSettings& settings() const;
    /// The same series under other settings. Other features are computed from the points, which is much slower.
    SavedIndex with(const IndexSettings& settings) const;

    std::size_t size() const;
    /// Its dimensions, kind, channels and classes, with none of its series. `reconcile` takes a copy as references.
    const Input& outline() const;

    /// Takes the plain points of the queries, and gives each neighbour's number as its index. Otherwise it is
    /// `Index::search` on the features of the series that are there, bit for bit.
    SearchResult search(const Dataset& queries, std::size_t k, const Progress& progress = {}) const;

    /// Of the series that it has, in order, or of the first few.
    std::vector<std::size_t> numbers(std::size_t most = SIZE_MAX) const;
    /// The points, strokes and labels of these series. Throws UsageError for a number that it does not have.
    Dataset select(std::span<const std::size_t> numbers) const;
    /// One for each number, or none if no series has an id.
    std::vector<std::string> ids(std::span<const std::size_t> numbers) const;

private:
    explicit SavedIndex(std::shared_ptr<const store::Searcher> searcher) : searcher_(std::move(searcher)) {}

    std::shared_ptr<const store::Searcher> searcher_;
};

}  // namespace sketchwarp
