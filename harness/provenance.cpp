#include "harness/provenance.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <fstream>
#include <set>
#include <thread>

#include "core/text.hpp"
#include "harness/checksum.hpp"
#include "harness/embedded.hpp"
#include "sketchwarp/isa.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

/// FNV-1a. Its 64 bits tell all the points of a run apart, as the 32 of a CRC would not.
std::string digest(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
    return fmt::format("fnv{:016x}", hash);
}

/// Each file is read once, however many points have it.
std::string checksum_of_files(const Point& point, Context& context) {
    std::string text;
    for (const auto& file : point.files) {
        text += context.remember_each("checksum", {file.second.string()},
                                      [&] { return Checksum().add_content(file.second).text(); });
    }
    return text;
}

std::string data_checksum(const Experiment& experiment, Context& context) {
    std::set<std::string> distinct;
    for (const PlannedSweep& sweep : experiment.sweeps) {
        for (const Point& point : sweep.points) {
            if (!point.files.empty()) distinct.insert(checksum_of_files(point, context));
        }
    }
    Checksum sum;
    for (const std::string& text : distinct) sum.add(text);
    return distinct.empty() ? "generated" : sum.text();
}

template <class Texts>
std::string with_spaces_between(const Texts& texts) {
    std::string line;
    for (const std::string& text : texts) line.append(line.empty() ? "" : " ").append(text);
    return std::string(trim(line));
}

/// Python's module, or else the program, whose own entry among the loaded files has no name.
fs::path file_of_this_code() {
    Dl_info symbol{};
    link_map* loaded = nullptr;
    dladdr1(reinterpret_cast<void*>(&file_of_this_code), &symbol, reinterpret_cast<void**>(&loaded), RTLD_DL_LINKMAP);
    return *loaded->l_name == '\0' ? "/proc/self/exe" : loaded->l_name;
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

std::vector<results::PlannedPoint> describe_points(std::span<const Experiment> experiments, Context& context) {
    std::vector<results::PlannedPoint> described;
    for (const Experiment& experiment : experiments) {
        for (const PlannedSweep& sweep : experiment.sweeps) {
            const std::vector<Key> keys = keys_of(*sweep.kind);
            for (std::size_t position = 0; position < sweep.points.size(); ++position) {
                const Point& point = sweep.points[position];
                const std::string conditions = fmt::format("{} {} {} {}", checksum_of_files(point, context),
                                                           sweep.min_seconds, sweep.exponents, point.code);
                Row place{{"experiment", experiment.config.name},
                          {"kind", sweep.kind->name},
                          {"sweep", sweep.name},
                          {"point_id", digest(sweep.kind->name + '\n' + identity_of(point, keys))},
                          {"point_checksum", digest(conditions)},
                          {"point", position}};
                described.push_back({std::move(place), &point, sweep.repetitions});
            }
        }
    }
    return described;
}

Rows describe_run(std::span<const Experiment> experiments, const Names& overrides, Context& context) {
    const Build build = this_build();
    const Row machine{{"program", Checksum().add(build.commit).add_content(file_of_this_code()).text()},
                      {"version", build.version},
                      {"commit", build.commit.empty() ? "unknown" : build.commit},
                      {"compiler", build.compiler},
                      {"cpu", fmt::format("{} ({})", cpu_name(), name_of(supported_isas().back()))},
                      {"cores", std::thread::hardware_concurrency()},
                      {"system", system_name()},
                      {"started", time_now()}};
    Rows rows;
    for (const Experiment& experiment : experiments) {
        const fs::path& path = experiment.config.path;
        rows.push_back({{"format", results::format_version},
                        {"experiment", experiment.config.name},
                        {"title", experiment.title},
                        {"description", experiment.description},
                        {"config", path.empty() ? "built-in" : path.filename().string()},
                        {"overrides", with_spaces_between(overrides)},
                        {"request", Checksum().add(experiment.request).text()},
                        {"data", data_checksum(experiment, context)},
                        {"left_out", with_spaces_between(experiment.left_out)}});
        rows.back().merge(machine);
    }
    return rows;
}

}  // namespace sketchwarp::harness
