// What a command needs from the option parser. CLI11 stays behind it, in one source, as it is slow to compile.
#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace sketchwarp::cli {

struct Command;

/// Throw UsageError unless the text is such a number.
std::uint64_t count_argument(const std::string& text, std::uint64_t most);
double number_argument(const std::string& text);

/// One declared argument, to be refined in a chain of calls.
class Argument {
public:
    explicit Argument(CLI::Option* option) : option_(option) {}

    Argument required() const;
    /// Takes "1,3,7" as three values.
    Argument comma_separated() const;
    /// The word that stands for the value in the help, such as FILE.
    Argument shown_as(const std::string& placeholder) const;

private:
    CLI::Option* option_;
};

/// Declares a command's arguments. `names` is "-k,--neighbours" for an option and "QUERIES" for a positional argument.
/// A target keeps its value unless the argument is given, and must outlive the parse. A path is an input, which no
/// output may replace, unless it is declared with `output`.
class Arguments {
public:
    using Reader = std::function<void(const std::string&)>;

    explicit Arguments(CLI::App& app) : app_(&app) {}

    /// The reader may throw UsageError.
    Argument add(const std::string& names, const Reader& read, const std::string& help);
    /// Calls the reader for each value: all that remain for a positional argument, one at each mention for an option.
    Argument add_many(const std::string& names, const Reader& read, const std::string& help);
    /// A file or a folder that the command writes. The command then outlives a reader that closes its standard output.
    Argument output(const std::string& names, std::filesystem::path& target, const std::string& help);
    void flag(const std::string& names, bool& target, const std::string& help);
    /// Declares a command within this one, which then needs one of them.
    void subcommand(const Command& command);

    template <class T>
    Argument value(const std::string& names, T& target, const std::string& help) {
        return add(
            names, [&target](const std::string& text) { read_into(target, text); }, help);
    }

    template <class T>
    Argument value(const std::string& names, std::vector<T>& target, const std::string& help) {
        return add_many(
            names, [&target](const std::string& text) { read_into(target.emplace_back(), text); }, help);
    }

    /// What `value` does with the path of an input.
    static void read_into(std::filesystem::path& target, const std::string& text);

private:
    static void read_into(std::string& target, const std::string& text) { target = text; }
    static void read_into(double& target, const std::string& text) { target = number_argument(text); }

    template <std::integral T>
    static void read_into(T& target, const std::string& text) {
        target = static_cast<T>(count_argument(text, std::numeric_limits<T>::max()));
    }

    template <class T>
    static void read_into(std::optional<T>& target, const std::string& text) {
        read_into(target.emplace(), text);
    }

    CLI::App* app_;
};

/// Does the command's work once the arguments are read. It fails by throwing.
using Action = std::function<void()>;

struct Command {
    std::string_view name;
    std::string_view summary;
    /// The action is empty for a command that only holds subcommands.
    Action (*declare)(Arguments& arguments);
};

/// For `Command::declare`: a job is a struct that holds its arguments, with `declare(Arguments&)` and `run()`.
template <class Job>
Action declare_job(Arguments& arguments) {
    const auto job = std::make_shared<Job>();
    job->declare(arguments);
    return [job] { job->run(); };
}

/// Reads the command line and runs the command that it names. Returns the exit status.
int run_program(int argc, char** argv, std::span<const Command> commands);

}  // namespace sketchwarp::cli
