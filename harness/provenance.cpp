#include "harness/provenance.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <zlib.h>

#include <array>
#include <ctime>
#include <fstream>
#include <set>
#include <thread>

#include "core/text.hpp"
#include "harness/embedded.hpp"
#include "io/input_file.hpp"
#include "io/series/file_names.hpp"
#include "results/folder.hpp"
#include "sketchwarp/isa.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

class Checksum {
public:
    Checksum& add(std::string_view bytes) {
        sum_ = crc32_z(sum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
        return *this;
    }

    /// A file counts with the labels that may lie beside it, and a folder by the names and the content of its own
    /// files.
    Checksum& add_content(const fs::path& path) {
        if (!fs::is_directory(path)) return add_file(path).add_file(labels_file_of(path));
        for (const fs::path& file : list_folder(path, has_data_name)) add(file.filename().string()).add_file(file);
        return *this;
    }

    /// The letters keep a spreadsheet from taking it for a number.
    std::string text() const { return fmt::format("crc{:08x}", sum_); }

private:
    Checksum& add_file(const fs::path& path) {
        if (!fs::is_regular_file(path)) return *this;
        note_input(path);
        std::ifstream file(path, std::ios::binary);
        std::string block(std::size_t{1} << 16, '\0');
        while (file.read(block.data(), std::ssize(block)).gcount() > 0)
            add({block.data(), static_cast<std::size_t>(file.gcount())});
        return *this;
    }

    uLong sum_ = 0;
};

std::string data_checksum(const Experiment& experiment) {
    Checksum sum;
    std::set<fs::path> seen;
    for (const PlannedSweep& sweep : experiment.sweeps) {
        for (const Point& point : sweep.points) {
            for (const auto& [key, path] : point.files) {
                if (seen.insert(path).second) sum.add_content(path);
            }
        }
    }
    return seen.empty() ? "generated" : sum.text();
}

std::string cpu_name() {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
    }
    return "unknown";
}

std::string system_name() {
    utsname system{};
    uname(&system);
    return fmt::format("{} {} {}", +system.sysname, +system.release, +system.machine);
}

std::string time_now() {
    const std::time_t now = std::time(nullptr);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now))};
}

}  // namespace

Rows describe_run(std::span<const Experiment> experiments, const Names& overrides) {
    const Build build = this_build();
    const Row machine{{"program", Checksum().add(build.commit).add_content("/proc/self/exe").text()},
                      {"version", build.version},
                      {"commit", build.commit.empty() ? "unknown" : build.commit},
                      {"compiler", build.compiler},
                      {"cpu", fmt::format("{} ({})", cpu_name(), name_of(supported_isas().back()))},
                      {"cores", std::thread::hardware_concurrency()},
                      {"system", system_name()},
                      {"started", time_now()}};
    std::string options;
    for (const std::string& text : overrides) options.append(options.empty() ? "" : " ").append(text);
    Rows rows;
    for (const Experiment& experiment : experiments) {
        const fs::path& path = experiment.config.path;
        rows.push_back({{"format", results::format_version},
                        {"experiment", experiment.config.name},
                        {"title", experiment.title},
                        {"description", experiment.description},
                        {"config", path.empty() ? "built-in" : path.filename().string()},
                        {"overrides", trim(options)},
                        {"request", Checksum().add(experiment.request).text()},
                        {"data", data_checksum(experiment)}});
        rows.back().merge(machine);
    }
    return rows;
}

}  // namespace sketchwarp::harness
