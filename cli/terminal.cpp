#include "cli/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "core/fail.hpp"

namespace sketchwarp::cli {
namespace {

constexpr std::string_view clear_line = "\r\033[K";

bool shows_progress() { return isatty(STDERR_FILENO) != 0; }

bool notes_are_muted = false;
bool terminal_is_disregarded = false;
bool files_come_first = false;
/// The errno of the first failure to print.
int print_error = 0;

/// Never fails, as there would be nowhere left to say so.
void print_on_error_stream(std::string_view line) {
    std::fputs((std::string(shows_progress() ? clear_line : "") + printable(line) + '\n').c_str(), stderr);
}

}  // namespace

std::string printable(std::string_view text) {
    std::string safe(text);
    std::ranges::replace_if(
        safe, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
    return safe;
}

void note(std::string_view line) {
    if (!notes_are_muted) print_on_error_stream(line);
}

void mute_notes() { notes_are_muted = true; }

void complain(std::string_view cause) { print_on_error_stream("sketchwarp: " + std::string(cause)); }

bool output_is_terminal() {
    static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
    return is_terminal && !terminal_is_disregarded;
}

void disregard_terminal() { terminal_is_disregarded = true; }

void put_files_first() {
    files_come_first = true;
    std::signal(SIGPIPE, SIG_IGN);
}

void print(std::string_view text) {
    if (print_error != 0 || text.empty() || std::fwrite(text.data(), text.size(), 1, stdout) == 1) return;
    print_error = errno;
    if (!files_come_first) finish_output();
}

void finish_output() {
    if (print_error == 0 && std::fflush(stdout) != 0) print_error = errno;
    if (print_error != 0 && !(files_come_first && print_error == EPIPE))
        fail("cannot write to standard output: {}", std::strerror(print_error));
}

ProgressLine::~ProgressLine() {
    if (shown_ != start_) std::fputs(clear_line.data(), stderr);
}

ProgressLine::operator Progress() {
    if (!shows_progress()) return {};
    return [this](std::size_t done, std::size_t total) { show(done, total); };
}

void ProgressLine::show(std::size_t done, std::size_t total) {
    const Clock::time_point now = Clock::now();
    if (done == 0 || now - shown_ < std::chrono::milliseconds(250)) return;
    shown_ = now;
    if (total == 0) return fmt::print(stderr, "{}{}: {} points", clear_line, printable(activity_), done);
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const auto left = static_cast<long>(std::chrono::duration<double>(now - start_).count() * (1 - share) / share);
    fmt::print(stderr, "{}{}: {:.0f}%, {}:{:02} left", clear_line, printable(activity_), 100 * share, left / 60,
               left % 60);
}

}  // namespace sketchwarp::cli
