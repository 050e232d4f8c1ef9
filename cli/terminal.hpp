// Results go to standard output; notes and progress go to standard error.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "sketchwarp/progress.hpp"

namespace sketchwarp::cli {

/// With control characters replaced, so that users' text cannot steer the terminal or break a line.
std::string printable(std::string_view text);

/// Prints one line on standard error.
void note(std::string_view line);

/// Drops all later notes, in a process that would only repeat another's.
void mute_notes();

/// Prints the cause of a failure on standard error, muted or not.
void complain(std::string_view cause);

/// Whether a person reads standard output.
bool output_is_terminal();

/// Makes `output_is_terminal` false. mpirun gives each rank a terminal, wherever its own output goes.
void disregard_terminal();

/// From now on a failure to print waits for `finish_output`, so that the command still writes its files. A reader
/// that leaves early, as `head` does, is then no failure at all.
void put_files_first();

/// Writes to standard output. Throws Error if that fails.
void print(std::string_view text);

/// Flushes standard output. Throws Error if that fails.
void finish_output();

/// A line with the share done and the time left. It shows only on a terminal, and only once the work proves long.
/// Under a total of 0, as of a pipe, it counts points.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity) : activity_(std::move(activity)) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// Valid while this object lives.
    operator Progress();

private:
    using Clock = std::chrono::steady_clock;

    void show(std::size_t done, std::size_t total);

    std::string activity_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point shown_ = start_;
};

}  // namespace sketchwarp::cli
