#include "cli/serve/http.hpp"

#include <dlfcn.h>

#include <cstring>
#include <filesystem>

#include "core/fail.hpp"

namespace sketchwarp::cli {
namespace {

/// It lies beside the program where that was built, and among the libraries once installed.
std::filesystem::path find_module() {
    constexpr const char* name = "sketchwarp-http.so";
    const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    return std::filesystem::exists(folder / name) ? folder / name : folder / SKETCHWARP_MODULE_FOLDER / name;
}

}  // namespace

void serve_http(const HttpService& service) {
    void* const library = dlopen(find_module().c_str(), RTLD_NOW);
    void* const entry = library == nullptr ? nullptr : dlsym(library, "sketchwarp_listen");
    if (entry == nullptr) fail("cannot load the web server: {}", dlerror());
    const int cause = reinterpret_cast<decltype(&sketchwarp_listen)>(entry)(service);
    fail("cannot listen on port {}: {}; --port 0 takes any free one", service.port, std::strerror(cause));
}

}  // namespace sketchwarp::cli
