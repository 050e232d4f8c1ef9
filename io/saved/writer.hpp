// Writes a saved index. Until `commit` nobody sees any of it, and a failure or a kill leaves what there was.
#pragma once

#include <optional>
#include <unordered_map>

#include "io/atomic_file.hpp"
#include "io/saved/snapshot.hpp"

namespace sketchwarp::saved {

/// The right to change an index, which one writer has at a time, in any process. Readers do not wait for it.
class WriteLock {
public:
    /// Waits for any other writer.
    explicit WriteLock(std::filesystem::path path);
    WriteLock(const WriteLock&) = delete;
    WriteLock& operator=(const WriteLock&) = delete;
    ~WriteLock();

    /// The latest state, since nobody else can commit.
    const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
    int descriptor() const { return fileno(file_.get()); }
    /// Throws Error if the path now names another file.
    void require_in_place() const;

private:
    bool is_in_place() const;

    std::filesystem::path path_;
    OpenFile file_;
    std::shared_ptr<const Snapshot> snapshot_;
};

/// Makes one change: the first of a new file, or the next of a locked one.
class Writer {
public:
    explicit Writer(const std::filesystem::path& path);
    /// The lock must outlive the writer.
    explicit Writer(const WriteLock& lock);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    /// The caller fills in its description and its segments' facts, and may respell its labels.
    Change& change() { return change_; }

    /// Adds a segment. Its series take the next numbers, unless they bring their own, which then ascend from those.
    void add(const Dataset& series, const Dataset* features, std::span<const std::string> ids,
             std::vector<std::uint64_t> numbers = {});
    /// Throws UsageError for a number that the locked index does not have.
    void remove(std::vector<std::uint64_t> numbers);

    /// Returns once the change is on the disk, with the size of the file.
    std::size_t commit();

private:
    Extent append(std::string_view bytes);
    void write_at(std::size_t offset, std::string_view bytes) const;
    void require(bool succeeded) const;

    std::filesystem::path path_;
    std::optional<AtomicFile> draft_;
    const WriteLock* lock_ = nullptr;
    int descriptor_ = -1;
    std::size_t end_ = 0;
    bool may_be_committed_ = false;
    Change change_;
    std::size_t earlier_labels_ = 0;
    std::unordered_map<std::string, std::uint32_t> label_positions_;
    std::map<std::uint32_t, std::uint64_t> growth_;
};

}  // namespace sketchwarp::saved
