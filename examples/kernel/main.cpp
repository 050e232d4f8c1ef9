// Runs an experiment with a kernel that is not in the registry.
#include <iostream>

#include "harness/kinds/search.hpp"
#include "harness/run.hpp"

namespace sketchwarp {
const Kernel& wavefront_kernel();
}

int main(int argc, char** argv) try {
    using namespace sketchwarp;
    if (argc != 3) {
        std::cerr << "usage: wavefront CONFIG.toml DIR\n";
        return 2;
    }
    harness::Run run({.configs = {argv[1]}, .kinds = {harness::search_kind_with({&wavefront_kernel()})}});
    run.execute(argv[2], [](std::string_view note) { std::cerr << note << '\n'; });
    for (const results::Row& fit : results::read_rows(std::filesystem::path(argv[2]) / "fits.csv").rows) {
        std::cout << fit.text("kernel") << ": " << fit.text("measure") << " grow as " << fit.text("variable") << '^'
                  << fit.text("exponent") << ", " << fit.text("verdict") << '\n';
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
