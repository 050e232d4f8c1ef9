#include "results/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/input_file.hpp"

namespace sketchwarp::results {
namespace {

namespace fs = std::filesystem;

/// All that a run writes. run.csv comes last, so that a folder which is half moved is still known as a run's.
constexpr std::array outputs{"results.csv", "details.csv", "fits.csv", "models.csv", "report.html",
                             "figures",     "tables",      "configs",  "run.csv"};

Names repetition_key(const Row& row) { return row.texts({"experiment", "sweep", "point", "repetition"}); }

[[noreturn]] void refuse_folder(const fs::path& folder, std::string_view content) {
    fail("{} holds {}; choose another folder, as nothing there is overwritten", folder.string(), content);
}

/// What differs in the conditions of one experiment; empty if nothing does.
std::string_view change_between(const Row& before, const Row& now) {
    if (before.text("data") != now.text("data")) return "other data";
    if (before.text("cpu") != now.text("cpu")) return "another CPU";
    return before.text("program") != now.text("program") ? "another build" : "";
}

bool is_same_experiment(const Row& before, const Row& now) {
    // A built-in config may change with the program, through nothing that the user did.
    const Names command{"config", "overrides"};
    return before.text("request") == now.text("request") ||
           (now.text("config") == "built-in" && before.texts(command) == now.texts(command));
}

fs::path unused_earlier_folder(const fs::path& folder) {
    fs::path place;
    for (int number = 1; place.empty() || fs::exists(place); ++number)
        place = folder / "earlier" / std::to_string(number);
    return place;
}

fs::path set_aside(const fs::path& folder) {
    fs::path place = unused_earlier_folder(folder);
    fs::create_directories(place);
    for (const char* name : outputs) {
        if (fs::exists(folder / name)) fs::rename(folder / name, place / name);
    }
    return place;
}

/// Without a last line that a kill or a crash may have cut short. Text with a byte-order mark or other line ends
/// than ours was saved by another program, which may well leave out the last line end.
std::string_view whole_lines(std::string_view text) {
    const bool saved_elsewhere = text.find('\r') < text.find('\n') || without_byte_order_mark(text) != text;
    return saved_elsewhere ? text : text.substr(0, text.rfind('\n') + 1);
}

/// results.csv or details.csv as an earlier run left it.
struct StoredLog {
    explicit StoredLog(const fs::path& file) : path(file), text(fs::exists(file) ? read_file(file, SIZE_MAX) : "") {
        if (!whole_lines(text).empty()) kept = parse_rows(path.string(), whole_lines(text));
    }

    /// Does nothing if the rows that are kept say all that the file does.
    void copy_if_changed(const fs::path& folder, const Notes& notes) const {
        if (text.empty() || text == csv_text(kept.columns, kept.rows)) return;
        AtomicFile copy(folder / path.filename());
        copy.write(text);
        copy.commit_as_copy_of(path);
        notes(fmt::format("{} was cut short or saved by another program; a copy is in {}", path.filename().string(),
                          folder.string()));
    }

    fs::path path;
    std::string text;
    RowFile kept;
};

}  // namespace

FolderLock::FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail("{}: cannot open the folder: {}", folder.string(), std::strerror(errno));
    // Some network file systems cannot lock at all, which is no reason to refuse them.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    close(descriptor_);
    fail("{}: another run is writing to this folder", folder.string());
}

FolderLock::~FolderLock() { close(descriptor_); }

void claim_folder(const fs::path& folder, Rows run, const Notes& notes) {
    const ReadingOwnOutput resuming;
    const Rows stored = read_rows(folder / "run.csv").rows;
    for (const char* name : outputs) {
        if (stored.empty() && fs::exists(folder / name)) refuse_folder(folder, fmt::format("{} but no run.csv", name));
    }
    std::string_view change;
    Rows resumed = run;
    for (const Row& before : stored) {
        if (!fs::exists(folder / "results.csv")) break;
        const std::string& name = before.text("experiment");
        const auto now = std::ranges::find(resumed, name, [](const Row& row) { return row.text("experiment"); });
        if (now == resumed.end()) refuse_folder(folder, fmt::format("a different experiment, '{}'", name));
        if (!is_same_experiment(before, *now))
            refuse_folder(folder, fmt::format("a different experiment, '{}' with other settings", name));
        if (change.empty()) change = change_between(before, *now);
        now->set("started", before.text("started"));
    }
    if (change.empty()) {
        run = std::move(resumed);
    } else {
        notes(fmt::format("The results from {} have moved to {}", change, set_aside(folder).string()));
    }
    write_rows(folder / "run.csv", run);
}

ResultLog::ResultLog(const fs::path& folder, const Names& variables, const Notes& notes)
    : results_{folder / "results.csv", {"format", "experiment", "kind", "sweep", "point"}},
      details_{folder / "details.csv", {"experiment", "sweep", "point"}} {
    results_.columns.insert(results_.columns.end(), variables.begin(), variables.end());
    results_.columns.emplace_back("repetition");

    const ReadingOwnOutput resuming;
    const StoredLog rows(results_.path);
    for (const Row& row : rows.kept.rows) done_.insert(repetition_key(row));
    StoredLog details(details_.path);
    // Details are written before their row, so a kill may have left some without one.
    std::erase_if(details.kept.rows, [&](Row detail) {
        detail.set("repetition", 0);
        return !has(detail);
    });
    const fs::path copies = unused_earlier_folder(folder);
    const auto restart = [&](File& file, const StoredLog& stored) {
        stored.copy_if_changed(copies, notes);
        extend_columns(file.columns, stored.kept.rows);
        if (fs::exists(file.path)) write_rows(file.path, stored.kept.rows, file.columns);
    };
    restart(results_, rows);
    restart(details_, details);
}

bool ResultLog::has(const Row& identity) const { return done_.contains(repetition_key(identity)); }

void ResultLog::add(const Row& identity, const Row& values, Rows details) {
    if (identity.number("repetition") == 0 && !details.empty()) {
        for (Row& detail : details) {
            for (const char* column : {"experiment", "sweep", "point"}) detail.set(column, identity.text(column));
        }
        details_.append(details);
    }
    Row row = identity;
    row.set("format", format_version);
    row.merge(values);
    results_.append({row});
}

void ResultLog::File::append(const Rows& rows) {
    const std::size_t known = columns.size();
    extend_columns(columns, rows);
    if (columns.size() > known || !fs::exists(path)) {
        const ReadingOwnOutput widening;
        Rows all = read_rows(path).rows;
        all.insert(all.end(), rows.begin(), rows.end());
        return write_rows(path, all, columns);
    }
    append_to_file(path, csv_lines(columns, rows));
}

std::vector<MeasuredSweep> load_sweeps(const fs::path& folder) {
    const fs::path path = folder / "results.csv";
    RowFile results = read_rows(path);
    if (results.rows.empty()) fail("{}: there are no results", path.string());
    for (const Row& row : results.rows) {
        for (const char* column : {"format", "kind", "point", "repetition"}) {
            if (!row.has(column)) fail("{}: a row has no '{}'", path.string(), column);
        }
        if (row.number("format") != format_version)
            fail("{}: this release reads format {}, not '{}'", path.string(), format_version, row.text("format"));
    }
    return arrange_sweeps(std::move(results), read_rows(folder / "details.csv").rows);
}

}  // namespace sketchwarp::results
