#include "io/saved/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <numeric>
#include <tuple>

#include "io/file_roles.hpp"

namespace sketchwarp::saved {
namespace {

/// As far as the file system can: some cannot do it for a folder.
void try_to_sync(const std::filesystem::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

}  // namespace

WriteLock::WriteLock(std::filesystem::path path) : path_(std::move(path)) {
    check_output(path_);
    // The writer that this one waits for may put a compacted file in the place of the one that is locked.
    do {
        file_ = open_index_file(path_, true);
        while (flock(descriptor(), LOCK_EX) != 0) {
            if (errno != EINTR) fail("{}: cannot lock: {}", path_.string(), std::strerror(errno));
        }
    } while (!is_in_place());
    snapshot_ = std::make_shared<Snapshot>(path_.string(), file_);
}

// Closing would not be enough, as the snapshot or a forked process may still have the file.
WriteLock::~WriteLock() { flock(descriptor(), LOCK_UN); }

bool WriteLock::is_in_place() const {
    struct stat locked {};
    struct stat named {};
    return fstat(descriptor(), &locked) == 0 && stat(path_.c_str(), &named) == 0 && locked.st_dev == named.st_dev &&
           locked.st_ino == named.st_ino;
}

void WriteLock::require_in_place() const {
    if (!is_in_place()) fail("{}: was moved or replaced meanwhile, so it is not changed", path_.string());
    snapshot_->require_unchanged();
}

Writer::Writer(const std::filesystem::path& path) : path_(path), draft_(path), descriptor_(draft_->descriptor()) {
    append(empty_header());
}

Writer::Writer(const WriteLock& lock) : path_(lock.snapshot()->name()), lock_(&lock), descriptor_(lock.descriptor()) {
    const Change& state = lock.snapshot()->state();
    change_.previous = state.previous;
    change_.next_number = state.next_number;
    for (const std::string& label : state.labels) label_positions_.emplace(label, earlier_labels_++);
    end_ = state.previous.end();
    // A writer that was killed may have left more.
    require(ftruncate(descriptor_, end_) == 0);
}

Writer::~Writer() {
    if (lock_ == nullptr || may_be_committed_) return;
    try {
        lock_->snapshot()->require_unchanged();
        std::ignore = ftruncate(descriptor_, change_.previous.end());
    } catch (const Error&) {
        // The file now holds what another program put there.
    }
}

void Writer::add(const Dataset& series, const Dataset* features, std::span<const std::string> ids,
                 std::vector<std::uint64_t> numbers) {
    if (numbers.empty()) {
        numbers.resize(series.size());
        std::iota(numbers.begin(), numbers.end(), change_.next_number);
    }
    std::vector<std::uint32_t> labels;
    for (const std::string& label : series.labels()) {
        const auto [entry, is_new] = label_positions_.try_emplace(label, earlier_labels_ + change_.labels.size());
        if (is_new) change_.labels.push_back(label);
        labels.push_back(entry->second);
        ++growth_[entry->second];
    }
    const Extent extent = append(encode_segment({series, features, numbers, labels, ids}));
    change_.segments.push_back({extent, numbers.front(), numbers.size()});
    change_.next_number = numbers.back() + 1;
}

void Writer::remove(std::vector<std::uint64_t> numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    const Snapshot& snapshot = *lock_->snapshot();
    for (const std::uint64_t number : numbers) {
        const Place place = snapshot.find(number);
        --growth_[snapshot.label_position(place.segment, place.position)];
    }
    change_.removed = std::move(numbers);
}

std::size_t Writer::commit() {
    if (lock_ != nullptr) lock_->require_in_place();
    for (const auto& [label, growth] : growth_) change_.tallies.push_back({label, growth});
    const std::string record = encode_commit(append(encode_change(change_)));
    // All that the first copy of the record points to is on the disk before it is, and so is the copy that stands in
    // for it if it tears. Nobody can see a draft, which so needs only the last wait.
    may_be_committed_ = true;
    write_at(commit_offsets[1], record);
    if (!draft_) require(fdatasync(descriptor_) == 0);
    write_at(commit_offsets[0], record);
    require(fdatasync(descriptor_) == 0);
    if (draft_) {
        draft_->commit();
        const std::filesystem::path place = resolved(path_);
        try_to_sync(place);
        try_to_sync(place.parent_path());
    }
    return end_;
}

Extent Writer::append(std::string_view bytes) {
    const Extent extent{end_, bytes.size(), checksum_of(bytes)};
    write_at(end_, bytes);
    end_ = extent.end();
    return extent;
}

void Writer::write_at(std::size_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
        if (written < 0 && errno == EINTR) continue;
        require(written > 0);
        bytes.remove_prefix(written);
        offset += written;
    }
}

void Writer::require(bool succeeded) const {
    if (!succeeded) fail("{}: cannot write: {}", path_.string(), std::strerror(errno));
}

}  // namespace sketchwarp::saved
