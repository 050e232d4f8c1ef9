#include "harness/plugins/library.hpp"

#include <dlfcn.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "harness/checksum.hpp"
#include "harness/embedded.hpp"
#include "io/atomic_file.hpp"
#include "io/input_file.hpp"
#include "io/process.hpp"

namespace sketchwarp::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_plugin_bytes = std::size_t{1} << 30;

/// Our own kernels use all that the CPU has, so a plug-in does too. Calls within it are as direct as in a program.
constexpr const char* usual_flags = "-O3 -march=native -fPIC -fno-semantic-interposition";

struct Language {
    const char* compiler_variable;
    const char* compiler;
    const char* flags_variable;
    const char* flags;
};

/// In C, a call to a function that was not declared would go on to give a wrong value.
constexpr Language c_language{"CC", "cc", "CFLAGS", "-Werror=implicit-function-declaration"};
constexpr Language cpp_language{"CXX", "c++", "CXXFLAGS", "-std=c++20"};

class BuildFolder {
public:
    BuildFolder() : path_((fs::temp_directory_path() / "sketchwarp-XXXXXX").string()) {
        if (mkdtemp(path_.data()) == nullptr) fail("cannot make {}: {}", path_, std::strerror(errno));
        for (const auto& [name, text] : plugin_sources()) write_file(*this / name, text);
    }
    BuildFolder(const BuildFolder&) = delete;
    BuildFolder& operator=(const BuildFolder&) = delete;
    ~BuildFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    std::string operator/(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

private:
    std::string path_;
};

std::string variable_or(const char* name, const char* usual) {
    const char* value = std::getenv(name);
    return value == nullptr || trim(value).empty() ? usual : value;
}

/// Never taken for an option by the compiler, nor looked for among the system's libraries by the loader.
std::string as_operand(const fs::path& file) { return (file.has_parent_path() ? file : "." / file).string(); }

void* open_library(const std::string& object, const fs::path& file) {
    void* const handle = dlopen(object.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) fail("{}: cannot load it: {}", file.string(), dlerror());
    return handle;
}

bool is_of_course(std::string_view source) {
    const auto mentions = [&](std::string_view word) { return source.find(word) != std::string_view::npos; };
    return (mentions("DynamicTimeWarping.h") || mentions("Sketch.h")) && !mentions("sketchwarp_distance");
}

Library compile(const fs::path& file, const std::string& source, const Language& language, const Notes& notes) {
    constexpr std::string_view purpose = "compiles plug-ins";
    const std::string compiler = variable_or(language.compiler_variable, language.compiler);
    const std::string flags(
        trim(fmt::format("{} {} {}", usual_flags, language.flags, variable_or(language.flags_variable, ""))));
    const BuildFolder folder;
    const std::string object = folder / "plugin.so";

    // The flags follow the sources, so that a library among them is linked. Our headers are the last to be searched.
    std::vector<std::string> command = split(compiler, " \t");
    command.push_back(as_operand(file));
    if (is_of_course(source)) {
        command.insert(command.end(), {folder / "course_adapter.c", "-idirafter", fs::absolute(file).parent_path(),
                                       "-idirafter", folder / ""});
    }
    for (std::string& flag : split(flags, " \t")) command.push_back(std::move(flag));
    command.insert(command.end(), {"-include", folder / "prelude.h", "-shared", "-Wl,-Bsymbolic", "-lm", "-o", object});
    const FinishedProcess compiled = run_process(command, purpose);
    for (const std::string& line : split(compiled.output + compiled.errors, "\n")) notes(line);
    if (!compiled.succeeded) fail("{} does not compile", file.string());

    const std::string version = run_process(split(compiler + " --version", " \t"), purpose).output;
    return {open_library(object, file), Checksum().add(source).text(),
            Checksum().add(read_file(object, max_plugin_bytes)).text(), version.substr(0, version.find('\n')), flags};
}

}  // namespace

Library load_library(const fs::path& file, const Notes& notes) {
    constexpr std::array<std::string_view, 5> endings{".c", ".so", ".cpp", ".cc", ".cxx"};
    const std::size_t ending = std::ranges::find(endings, file.extension().string()) - endings.begin();
    if (ending == endings.size())
        fail<UsageError>("{}: a plug-in's name ends in .c, .cpp, .cc, .cxx or .so", file.string());
    const std::string content = read_file(file, max_plugin_bytes);
    if (endings[ending] != ".so") return compile(file, content, ending == 0 ? c_language : cpp_language, notes);
    const std::string checksum = Checksum().add(content).text();
    return {open_library(as_operand(file), file), checksum, checksum};
}

}  // namespace sketchwarp::harness
