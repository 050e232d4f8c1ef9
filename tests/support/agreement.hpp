#pragma once

#include "sketchwarp/search.hpp"
#include "tests/support/catch.hpp"

namespace sketchwarp::testing {

/// Calls `use` with the options of each kernel that has their measure, on each instruction set that matters to it.
void for_each_kernel(Options options, auto use) {
    for (const Kernel* kernel : kernels()) {
        const Distance distance = Distance::of(options);
        if (!kernel->any_measure && !distance.is_plain_dtw()) continue;
        if (!kernel->any_region && distance.window.slope() > 0) continue;
        if (!kernel->any_steps && has_long_steps(distance.steps)) continue;
        for (const Isa isa : supported_isas()) {
            if (!kernel->vectorised && isa != Isa::scalar) continue;
            options.kernel = kernel->name;
            options.isa = isa;
            INFO(options.kernel << " on " << name_of(isa));
            use(options);
        }
    }
}

/// Every kernel must give naive's neighbours, bit for bit, and account for each candidate once.
inline void check_kernels_agree(const Dataset& references, const Dataset& queries, std::size_t k, Options options,
                                bool only_vectors = false) {
    options.kernel = "naive";
    const SearchResult expected = Index(references, options).search_sums(queries, k);
    for_each_kernel(options, [&](const Options& chosen) {
        if (only_vectors && (chosen.isa == Isa::scalar || chosen.kernel == "simd-pair")) return;
        const SearchResult found = Index(references, chosen).search_sums(queries, k);
        REQUIRE((found.neighbours == expected.neighbours));
        const Work& work = found.work;
        REQUIRE(work.dropped_by_kim + work.dropped_by_keogh + work.dropped_by_filter + work.abandoned +
                    work.completed ==
                references.size() * queries.size());
    });
}

}  // namespace sketchwarp::testing
