#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "io/saved/catalogue.hpp"
#include "io/saved/index_file.hpp"
#include "io/saved/segment.hpp"
#include "sketchwarp/labels.hpp"
#include "sketchwarp/neighbour_queue.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::saved {

/// The bits of `Fact` that hold of an input.
std::uint64_t facts_of(const Input& input);

/// One series of a segment.
struct Place {
    Segment segment;
    std::uint32_t position = 0;
};

/// A saved index as it was when it was opened, whatever is added or removed later. The series are mapped, and none is
/// touched before it is asked for. Threads may share it. Every failure throws an Error that names the file.
class Snapshot {
public:
    /// With a limit, it has only that many series from the start.
    explicit Snapshot(const std::filesystem::path& path, std::optional<std::size_t> limit = {});
    Snapshot(std::string name, OpenFile file);
    /// Of bytes in memory, which must outlive it.
    Snapshot(std::string name, std::string_view bytes);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;

    const std::string& name() const { return name_; }
    /// All the changes as one, with `previous` at the last of them, `removed` in order, and a tally for each label.
    const Change& state() const { return state_; }
    const Description& description() const { return state_.description; }
    /// The series in the segments, and those of them that are not removed.
    std::size_t stored() const { return stored_; }
    std::size_t size() const { return stored_ - state_.removed.size(); }
    /// What reading its series would give, but for the series themselves and their ids.
    const Input& outline() const { return outline_; }
    /// How many series have each label, the empty one included.
    const std::map<std::string, std::size_t>& class_sizes() const { return class_sizes_; }

    Segment segment(std::size_t index) const;
    /// The positions from `first` up to `end` whose series are not removed.
    std::vector<std::uint32_t> live(const Segment& segment, std::size_t first, std::size_t end) const;
    /// Visits the segments in order, each with its live positions, while `visit` returns true. With `verify`, each is
    /// first held to its checksum.
    void for_each_segment(bool verify,
                          const std::function<bool(const Segment&, std::span<const std::uint32_t>)>& visit) const;
    /// Nothing if no series has that number, or has it no longer.
    std::optional<Place> try_to_find(std::uint64_t number) const;
    /// Throws UsageError in that case.
    Place find(std::uint64_t number) const;

    /// A position in `state().labels`.
    std::uint32_t label_position(const Segment& segment, std::size_t position) const;
    const std::string& label(const Segment& segment, std::size_t position) const {
        return labels_[label_position(segment, position)];
    }
    /// Appends these series to a data set like that of the outline, with their strokes and labels.
    void append(const Segment& segment, std::span<const std::uint32_t> positions, Dataset& series) const;

    // These take series by their numbers, and throw as `find` does.
    Dataset select(std::span<const std::size_t> numbers) const;
    bool has_ids() const { return (facts_ & with_ids) != 0; }
    std::string_view id(std::size_t number) const;
    /// The classes of all its series, renamed, with the class of each of these neighbours as `of`.
    Classes classes(std::span<const Neighbour> neighbours, const Renaming& renaming) const;

    /// Throws if another program has cut the file short or written over it, which would make the mapping unsafe.
    void require_unchanged() const;

private:
    void map_file();
    void read_catalogue(std::string_view header);
    void apply(Change change, const Extent& extent);
    void keep_first(std::size_t limit);
    void gather_facts();
    void make_outline();
    void require(bool holds) const;

    std::string name_;
    OpenFile file_;
    std::shared_ptr<const std::string_view> mapping_;
    std::string_view bytes_;
    /// The start of the latest change as it was, by which the file is known again.
    std::string signature_;
    Change state_;
    std::size_t stored_ = 0;
    /// Of the segments that still have a series.
    std::uint64_t facts_ = 0;
    /// Those of the state, with the course's numbers named if other classes have names.
    std::vector<std::string> labels_;
    std::map<std::string, std::size_t> class_sizes_;
    Input outline_;
};

}  // namespace sketchwarp::saved
