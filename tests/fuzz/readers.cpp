// A libFuzzer target for each reader of series, chosen by $SKETCHWARP_FUZZ_TARGET. `run` builds and starts them.
#include "io/series/readers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>

#include "core/text.hpp"
#include "io/series/reconcile.hpp"

namespace sketchwarp {
namespace {

using Target = void (*)(InputFile&, const ReadOptions&, Input&);

template <void (*read)(InputFile&, Collector&)>
void binary_target(InputFile& file, const ReadOptions& options, Input& input) {
    Collector collector(input, options, "-", file.name());
    read(file, collector);
}

template <void (*read)(LineReader&, Collector&)>
void text_target(InputFile& file, const ReadOptions& options, Input& input) {
    Collector collector(input, options, "-", file.name());
    LineReader lines(file);
    read(lines, collector);
}

/// Any text is a table unless it looks like something else, so this also covers gzip and the choice of a reader.
void table_target(InputFile& file, const ReadOptions& options, Input& input) {
    read_series_file(file, "-", options, input);
    settle_classes(input, options.notes);
}

Target chosen_target() {
    constexpr std::array<std::string_view, 7> names{"course", "ndjson", "ts", "arff", "bin", "npy", "table"};
    constexpr std::array<Target, 7> targets{
        text_target<read_course>, text_target<read_ndjson>, text_target<read_ts>, text_target<read_arff>,
        binary_target<read_bin>,  binary_target<read_npy>,  table_target};
    const char* const name = std::getenv("SKETCHWARP_FUZZ_TARGET");
    return targets[find_name("target", name == nullptr ? "" : name, names)];
}

ReadOptions options_from(unsigned bits) {
    ReadOptions options;
    if ((bits & 3) != 3) options.label_column = static_cast<LabelColumn>(bits & 3);
    if ((bits & 4) != 0) options.dimensions = 2;
    if ((bits & 8) != 0) options.missing = Missing::interpolate;
    if ((bits & 16) != 0) options.limit = 2;
    if ((bits & 64) != 0) options.channels = {"2"};
    if ((bits & 32) != 0) options.shard = {1, 2};
    return options;
}

/// The first byte chooses the options, and whether a blank line puts the end of the reader's buffer within the text.
void try_input(std::string_view bytes) {
    static const Target target = chosen_target();
    constexpr std::size_t nearly_a_buffer = 65'500;
    const auto bits = static_cast<unsigned char>(bytes[0]);
    std::string content = bits >= 0xf0 ? std::string(nearly_a_buffer, ' ') + '\n' : "";
    content += bytes.substr(1);
    Input input;
    try {
        InputFile file("fuzz", content);
        target(file, options_from(bits), input);
    } catch (const Error& error) {
        if (!std::string_view(error.what()).starts_with("fuzz:")) std::abort();
    }
    if (!std::ranges::all_of(input.dataset.values(), [](double value) { return std::isfinite(value); })) std::abort();
}

}  // namespace
}  // namespace sketchwarp

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    if (size > 0) sketchwarp::try_input({data, size});
    return 0;
}
