#include "cli/command.hpp"
#include "cli/plugin_option.hpp"
#include "cli/table.hpp"
#include "sketchwarp/kernel.hpp"

namespace sketchwarp::cli {
namespace {

struct ListKernels {
    std::vector<const Kernel*> listed{kernels().begin(), kernels().end()};
    harness::Plugins plugins;
    Table table;

    void declare(Arguments& arguments) {
        declare_plugins(arguments, "List this plug-in too",
                        [this](const auto& plugin) { listed.push_back(&plugins.emplace_back(plugin)->kernel()); });
        table.declare(arguments);
    }

    void run() {
        table.add({"name", "isa", "time", "space", "summary"});
        for (const Kernel* kernel : listed) {
            for (const Isa isa : supported_isas()) {
                const bool is_vector = isa != Isa::scalar;
                if (is_vector != kernel->vectorised && (is_vector || supported_isas().size() > 1)) continue;
                table.add({kernel->name, name_of(isa), kernel->time.text, kernel->space.text, kernel->summary});
            }
        }
        table.finish();
    }
};

}  // namespace

Command kernels_command() {
    return {"kernels", "List the DTW kernels and the instruction sets that they run on here", declare_job<ListKernels>};
}

}  // namespace sketchwarp::cli
