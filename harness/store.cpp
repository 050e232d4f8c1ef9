#include "harness/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/fail.hpp"
#include "harness/provenance.hpp"
#include "io/input_file.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

/// All that a run writes. run.csv comes last, so that a folder which is half moved is still known as a run's.
constexpr std::array outputs{"results.csv", "details.csv", "fits.csv", "models.csv", "report.html",
                             "figures",     "tables",      "configs",  "run.csv"};

Names trial_key(const Record& row) { return row.texts({"experiment", "sweep", "point", "repetition"}); }

[[noreturn]] void refuse_folder(const fs::path& folder, std::string_view content) {
    fail("{} holds {}; choose another folder, as nothing there is overwritten", folder.string(), content);
}

/// What differs in the conditions of one experiment; empty if nothing does.
std::string_view change_between(const Record& before, const Record& now) {
    if (before.text("data") != now.text("data")) return "other data";
    if (before.text("cpu") != now.text("cpu")) return "another CPU";
    return before.text("program") != now.text("program") ? "another build" : "";
}

bool is_same_experiment(const Record& before, const Record& now) {
    // A built-in config may change with the program, through nothing that the user did.
    const Names command{"config", "overrides"};
    return before.text("request") == now.text("request") ||
           (now.text("config") == "built-in" && before.texts(command) == now.texts(command));
}

fs::path set_aside(const fs::path& folder) {
    fs::path place;
    for (int number = 1; place.empty() || fs::exists(place); ++number)
        place = folder / "earlier" / std::to_string(number);
    fs::create_directories(place);
    for (const char* name : outputs) {
        if (fs::exists(folder / name)) fs::rename(folder / name, place / name);
    }
    return place;
}

plots::RecordFile read_whole_lines(const fs::path& path) {
    if (fs::exists(path)) fs::resize_file(path, read_file(path, fs::file_size(path)).rfind('\n') + 1);
    return fs::exists(path) && !fs::is_empty(path) ? plots::read_records(path) : plots::RecordFile{};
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

void claim_folder(const fs::path& folder, Records run, const Notes& notes) {
    const Records stored = plots::read_records(folder / "run.csv").records;
    for (const char* name : outputs) {
        if (stored.empty() && fs::exists(folder / name)) refuse_folder(folder, fmt::format("{} but no run.csv", name));
    }
    std::string_view change;
    Records resumed = run;
    for (const Record& before : stored) {
        if (!fs::exists(folder / "results.csv")) break;
        const std::string& name = before.text("experiment");
        const auto now = std::ranges::find(resumed, name, [](const Record& row) { return row.text("experiment"); });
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
    plots::write_records(folder / "run.csv", run);
}

ResultLog::ResultLog(const fs::path& folder, const Names& variables)
    : results_{folder / "results.csv", {"format", "experiment", "kind", "sweep", "point"}},
      details_{folder / "details.csv", {"experiment", "sweep", "point"}} {
    results_.columns.insert(results_.columns.end(), variables.begin(), variables.end());
    results_.columns.emplace_back("repetition");

    const Records rows = read_whole_lines(results_.path).records;
    for (const Record& row : rows) done_.insert(trial_key(row));
    Records details = read_whole_lines(details_.path).records;
    // Details are written before their row, so a kill may have left some without one.
    std::erase_if(details, [&](Record detail) {
        detail.set("repetition", 0);
        return !has(detail);
    });
    const auto restart = [](File& file, const Records& kept) {
        plots::extend_columns(file.columns, kept);
        if (fs::exists(file.path)) plots::write_records(file.path, kept, file.columns);
    };
    restart(results_, rows);
    restart(details_, details);
}

bool ResultLog::has(const Record& trial) const { return done_.contains(trial_key(trial)); }

void ResultLog::add(const Record& trial, const Point& point, const Trial& outcome) {
    if (outcome.repetition == 0 && !outcome.details.empty()) {
        Records details = outcome.details;
        for (Record& detail : details) {
            for (const char* column : {"experiment", "sweep", "point"}) detail.set(column, trial.text(column));
        }
        details_.append(details);
    }
    Record row = trial;
    row.set("format", results_format);
    row.merge(point);
    row.merge(outcome.measures);
    results_.append({row});
}

void ResultLog::File::append(const Records& rows) {
    const std::size_t known = columns.size();
    plots::extend_columns(columns, rows);
    if (columns.size() > known || !fs::exists(path)) {
        Records all = plots::read_records(path).records;
        all.insert(all.end(), rows.begin(), rows.end());
        return plots::write_records(path, all, columns);
    }
    std::ofstream file(path, std::ios::app | std::ios::binary);
    file << plots::csv_lines(columns, rows) << std::flush;
    if (!file) fail("{}: cannot write: {}", path.string(), std::strerror(errno));
}

std::vector<plots::Sweep> load_sweeps(const fs::path& folder) {
    const fs::path path = folder / "results.csv";
    plots::RecordFile results = plots::read_records(path);
    if (results.records.empty()) fail("{}: there are no results", path.string());
    for (const Record& row : results.records) {
        for (const char* column : {"format", "kind", "point", "repetition"}) {
            if (!row.has(column)) fail("{}: a row has no '{}'", path.string(), column);
        }
        if (row.number("format") != results_format)
            fail("{}: this release reads format {}, not '{}'", path.string(), results_format, row.text("format"));
    }
    return plots::arrange_sweeps(std::move(results), plots::read_records(folder / "details.csv").records);
}

}  // namespace sketchwarp::harness
