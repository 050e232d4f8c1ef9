#include "results/folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/input_file.hpp"

namespace sketchwarp::results {
namespace {

namespace fs = std::filesystem;

/// What is made anew from the rows and the configs.
constexpr std::array derived_outputs{
    "fits.csv", "models.csv", "summary-values.csv", "summary-ranks.csv", "summary-pairs.csv", "report.html", "figures",
    "tables",   "configs"};
/// run.csv comes last, so that a folder which is half moved is still known as a run's.
constexpr std::array records{"results.csv", "details.csv", "run.csv"};

Names point_key(const Row& row) { return row.texts({"experiment", "sweep", "point_id"}); }

Names repetition_key(const Row& row, std::string repetition) {
    Names key = point_key(row);
    key.push_back(std::move(repetition));
    return key;
}

Names result_columns(const Names& variables) {
    Names columns{"format", "experiment", "kind", "sweep", "point_id", "point_checksum", "point"};
    columns.insert(columns.end(), variables.begin(), variables.end());
    columns.emplace_back("repetition");
    return columns;
}

Names detail_columns() { return {"experiment", "sweep", "point_id", "point"}; }

[[noreturn]] void refuse_folder(const fs::path& folder, std::string_view content) {
    fail("{} holds {}; choose another folder, as nothing there is overwritten", folder.string(), content);
}

/// What differs in the conditions of one experiment; empty if nothing does.
std::string_view change_between(const Row& before, const Row& now) {
    if (before.text("cpu") != now.text("cpu")) return "another CPU";
    return before.text("program") != now.text("program") ? "another build" : "";
}

bool is_same_request(const Row& before, const Row& now) {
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

void move_outputs(std::span<const char* const> names, const fs::path& folder, const fs::path& place) {
    fs::create_directories(place);
    for (const char* name : names) {
        if (fs::exists(folder / name)) fs::rename(folder / name, place / name);
    }
}

void copy_record(const fs::path& file, const fs::path& place) {
    if (!fs::exists(file)) return;
    AtomicFile copy(place / file.filename());
    copy.write(read_file(file, SIZE_MAX));
    copy.commit_as_copy_of(file);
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
        copy_record(path, folder);
        notes(fmt::format("{} was cut short or saved by another program; a copy is in {}", path.filename().string(),
                          folder.string()));
    }

    fs::path path;
    std::string text;
    RowFile kept;
};

using PointsByKey = std::map<Names, const PlannedPoint*>;

/// A config with other settings is the same experiment while it asks for some point that is stored.
bool has_only_other_points(const std::string& experiment, const Rows& rows, const PointsByKey& planned) {
    const auto is_its = [&](const Row& row) { return row.text("experiment") == experiment; };
    return std::ranges::any_of(rows, is_its) &&
           std::ranges::none_of(rows, [&](const Row& row) { return is_its(row) && planned.contains(point_key(row)); });
}

/// A stored row, with the place and the variables that its point has now.
Row brought_up_to_date(Row row, const PlannedPoint& point) {
    row.merge(point.place);
    for (const auto& [name, value] : point.variables->fields()) row.set(name, value);
    Row filled;
    filled.merge(row);
    return filled;
}

/// Without the details that lack their row. They are written before it, so a kill may leave some.
void drop_orphans(Rows& details, const Rows& rows) {
    std::set<Names> first_rows;
    for (const Row& row : rows) {
        if (row.number("repetition") == 0) first_rows.insert(point_key(row));
    }
    std::erase_if(details, [&](const Row& detail) { return !first_rows.contains(point_key(detail)); });
}

void keep_current_rows(const fs::path& folder, const StoredLog& results, const PointsByKey& planned,
                       const Names& variables, const Notes& notes) {
    StoredLog details(folder / "details.csv");
    drop_orphans(details.kept.rows, results.kept.rows);
    const fs::path copies = unused_earlier_folder(folder);
    results.copy_if_changed(copies, notes);
    details.copy_if_changed(copies, notes);

    Rows current;
    std::map<std::string_view, std::size_t> leaving;
    for (const Row& row : results.kept.rows) {
        const auto found = planned.find(point_key(row));
        if (found == planned.end() || row.number("repetition") >= static_cast<double>(found->second->repetitions)) {
            ++leaving["that the config no longer asks for"];
        } else if (row.text("point_checksum") != found->second->place.text("point_checksum")) {
            ++leaving["from other data, code or timing settings"];
        } else if (row.has("failure")) {
            ++leaving["that failed, to be tried again"];
        } else {
            current.push_back(brought_up_to_date(row, *found->second));
        }
    }
    if (!leaving.empty()) {
        for (const char* name : records) copy_record(folder / name, copies);
        move_outputs(derived_outputs, folder, copies);
    }
    for (const auto& [cause, count] : leaving)
        notes(fmt::format("Set aside {} row{} {}; the results as they were are in {}", count, count == 1 ? "" : "s",
                          cause, copies.string()));

    drop_orphans(details.kept.rows, current);
    for (Row& detail : details.kept.rows) detail.set("point", planned.at(point_key(detail))->place.text("point"));
    if (fs::exists(results.path)) write_rows(results.path, current, result_columns(variables));
    if (fs::exists(details.path)) write_rows(details.path, details.kept.rows, detail_columns());
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail("{}: cannot open the folder: {}", folder.string(), std::strerror(errno));
    // Some network file systems cannot lock at all, which is no reason to refuse them.
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
    close(descriptor_);
    fail("{}: another run is writing to this folder", folder.string());
}

FolderLock::~FolderLock() { close(descriptor_); }

void claim_folder(const fs::path& folder, const PlannedRun& run, const Notes& notes) {
    const ReadingOwnOutput resuming;
    const Rows stored = read_rows(folder / "run.csv").rows;
    const auto refuse_strangers = [&](std::span<const char* const> names) {
        for (const char* name : names) {
            if (stored.empty() && fs::exists(folder / name))
                refuse_folder(folder, fmt::format("{} but no run.csv", name));
        }
    };
    refuse_strangers(records);
    refuse_strangers(derived_outputs);

    const StoredLog results(folder / "results.csv");
    PointsByKey planned;
    for (const PlannedPoint& point : run.points) planned.emplace(point_key(point.place), &point);
    std::string_view change;
    Rows resumed = run.experiments;
    for (const Row& before : stored) {
        if (!fs::exists(results.path)) break;
        const std::string& name = before.text("experiment");
        const auto now = std::ranges::find(resumed, name, [](const Row& row) { return row.text("experiment"); });
        if (now == resumed.end()) refuse_folder(folder, fmt::format("a different experiment, '{}'", name));
        if (!is_same_request(before, *now) && has_only_other_points(name, results.kept.rows, planned))
            refuse_folder(folder, fmt::format("a different experiment, '{}' with other settings", name));
        if (change.empty()) change = change_between(before, *now);
        now->set("started", before.text("started"));
    }
    if (change.empty()) {
        keep_current_rows(folder, results, planned, run.variables, notes);
    } else {
        const fs::path place = unused_earlier_folder(folder);
        move_outputs(derived_outputs, folder, place);
        move_outputs(records, folder, place);
        notes(fmt::format("The results from {} have moved to {}", change, place.string()));
    }
    write_rows(folder / "run.csv", change.empty() ? resumed : run.experiments);
}

ResultLog::ResultLog(const fs::path& folder, const Names& variables)
    : results_{folder / "results.csv", result_columns(variables)}, details_{folder / "details.csv", detail_columns()} {
    const ReadingOwnOutput resuming;
    RowFile stored = read_rows(results_.path);
    for (const Row& row : stored.rows) done_.insert(repetition_key(row, row.text("repetition")));
    if (fs::exists(results_.path)) results_.columns = std::move(stored.columns);
    if (fs::exists(details_.path)) details_.columns = read_rows(details_.path).columns;
}

bool ResultLog::has(const PlannedPoint& point, std::size_t repetition) const {
    return done_.contains(repetition_key(point.place, std::to_string(repetition)));
}

void ResultLog::add(const PlannedPoint& point, std::size_t repetition, const Row& measures, Rows details) {
    if (repetition == 0 && !details.empty()) {
        for (Row& detail : details) {
            for (const std::string& column : detail_columns()) detail.set(column, point.place.text(column));
        }
        details_.append(details);
    }
    Row row = point.place;
    row.merge({{"format", format_version}, {"repetition", repetition}});
    row.merge(*point.variables);
    row.merge(measures);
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
