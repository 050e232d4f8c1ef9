#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/file_roles.hpp"
#include "io/series/file_names.hpp"

namespace sketchwarp::cli {
namespace {

constexpr int failed_status = 1;
constexpr int usage_status = 2;

CLI::Option* add_option(CLI::App& app, const std::string& names, const Arguments::Reader& read,
                        const std::string& help) {
    const auto read_each = [read, name = names.substr(names.rfind(',') + 1)](const CLI::results_t& texts) {
        try {
            for (const std::string& text : texts) read(text);
        } catch (const UsageError& error) {
            fail<UsageError>("{}: {}", name, error.what());
        }
        return true;
    };
    return app.add_option(names, read_each, help)->type_name(names.starts_with('-') ? "VALUE" : "");
}

int parse_and_run(int argc, char** argv, std::span<const Command> commands) {
    CLI::App app("Exact DTW search, Viola-Jones detection, and the experiments and scores that judge them.",
                 "sketchwarp");
    app.set_version_flag("--version", "sketchwarp " SKETCHWARP_VERSION);
    if (argc > 1 && argv[1][0] != '-') {
        // Declaring every command would add a quarter to the start of the program.
        std::vector<std::string_view> names(commands.size());
        std::ranges::transform(commands, names.begin(), &Command::name);
        Arguments(app).subcommand(commands[find_name("command", argv[1], names)]);
    } else {
        for (const Command& command : commands) Arguments(app).subcommand(command);
    }
    if (argc < 2) {
        std::fputs(app.help().c_str(), stderr);
        return usage_status;
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        fail<UsageError>("{} (see --help)", error.what());
    }
    finish_output();
    return 0;
}

int report(int status, std::string_view cause) {
    complain(cause);
    return status;
}

}  // namespace

std::uint64_t count_argument(const std::string& text, std::uint64_t most) {
    const auto count = parse_count(text);
    if (!count) fail<UsageError>("'{}' is not a whole number of 0 or more", text);
    if (*count > most) fail<UsageError>("{} is more than the limit of {}", text, most);
    return *count;
}

double number_argument(const std::string& text) {
    const double number = parse_double(text).value_or(NAN);
    if (std::isnan(number)) fail<UsageError>("'{}' is not a number", text);
    return number;
}

Argument Argument::required() const { return Argument(option_->required()); }

Argument Argument::comma_separated() const { return Argument(option_->delimiter(',')); }

Argument Argument::shown_as(const std::string& placeholder) const { return Argument(option_->type_name(placeholder)); }

Argument Arguments::add(const std::string& names, const Reader& read, const std::string& help) {
    return Argument(add_option(*app_, names, read, help));
}

Argument Arguments::add_many(const std::string& names, const Reader& read, const std::string& help) {
    CLI::Option* option = add_option(*app_, names, read, help)->take_all();
    if (!names.starts_with('-')) option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
    return Argument(option);
}

Argument Arguments::output(const std::string& names, std::filesystem::path& target, const std::string& help) {
    const auto read = [&target](const std::string& text) {
        target = text;
        // Until new/ is made, new/../file would hide an existing file from a command that looks before it writes.
        if (std::ranges::count(target, "..") > 0 && !std::filesystem::exists(target)) target = resolved(target);
        note_output(target);
        put_files_first();
    };
    return add(names, read, help);
}

void Arguments::read_into(std::filesystem::path& target, const std::string& text) {
    target = text;
    std::error_code absent;  // Its reader says so.
    if (!std::filesystem::exists(target, absent)) return;
    note_input(target);
    if (data_extension(target) == ".npy") note_input(labels_file_of(target));
}

void Arguments::flag(const std::string& names, bool& target, const std::string& help) {
    app_->add_flag(names, target, help);
}

void Arguments::subcommand(const Command& command) {
    CLI::App* nested =
        app_->require_subcommand(1)->add_subcommand(std::string(command.name), std::string(command.summary));
    Arguments arguments(*nested);
    nested->callback(command.declare(arguments));
}

int run_program(int argc, char** argv, std::span<const Command> commands) {
    try {
        guard_inputs();
        note_output("/dev/stdout");
        return parse_and_run(argc, argv, commands);
    } catch (const UsageError& error) {
        return report(usage_status, error.what());
    } catch (const std::bad_alloc&) {
        return report(failed_status, "out of memory");
    } catch (const std::exception& error) {
        return report(failed_status, error.what());
    }
}

}  // namespace sketchwarp::cli
