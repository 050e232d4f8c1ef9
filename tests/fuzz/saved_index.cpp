// A libFuzzer target for the saved index: it opens, reads and searches any bytes. `run-index` builds and starts it.
#include <zlib.h>

#include <cstdlib>
#include <fstream>

#include "io/series/readers.hpp"
#include "kernels/byte_series.hpp"
#include "store/searcher.hpp"
#include "store/settings.hpp"

// In place of zlib's, so that every checksum holds and the fuzzer reaches what lies behind them.
extern "C" uLong crc32_z(uLong /*start*/, const Bytef* /*bytes*/, z_size_t /*size*/) { return 0; }

namespace sketchwarp {

// The kernels are built without the sanitizers, so `run-index` sends each call to them through this check.
#undef prepare_bytes
std::unique_ptr<KernelIndex> prepare_bytes(const ByteSeries& references, const KernelOptions& options);

std::unique_ptr<KernelIndex> prepare_checked_bytes(const ByteSeries& references, const KernelOptions& options) {
    for (std::size_t i = 0; i < references.starts.size(); ++i) {
        const std::size_t end = std::size_t{references.starts[i]} + references.lengths[i];
        if (references.lengths[i] == 0 || end * references.dimensions > references.bytes.size()) std::abort();
    }
    return prepare_bytes(references, options);
}

namespace {

/// The fuzzer's inputs leave out the padding between the two commit records.
constexpr std::size_t padding_start = saved::commit_offsets[0] + saved::commit_bytes;
constexpr std::size_t padding_bytes = saved::commit_offsets[1] - padding_start;

void write_seeds(const std::filesystem::path& folder) {
    Dataset sketches(2, Dataset::Kind::sketches);
    for (const double x : {1.0, 2.0, -300.0, 0.5, 0.1})
        sketches.add(std::array{x, 2.0, 3.0, 4.0}, x > 1 ? "1" : "sun", std::array<std::uint8_t, 2>{1, 1});
    Dataset series;
    series.add(std::array{-1.0, 5.0, 3.0});
    for (const std::string features : {"raw", "quantise", "derivative"}) {
        const std::filesystem::path path = folder / features;
        if (features == "derivative") {
            save_index(path, series, {Features::parse(features), {.weights = {2}}}, {.channels = {"u"}}, true);
        } else {
            save_index(path, sketches, {Features::parse(features)}, {.ids = {"a", "b", "", "d", "e"}}, true);
            add_to_index(path, sketches, {.has_course_numbers = true});
            remove_from_index(path, std::array<std::size_t, 2>{1, 7});
        }
        const std::string bytes = read_file(path, SIZE_MAX).erase(padding_start, padding_bytes);
        std::ofstream(path, std::ios::binary) << bytes;
    }
}

void attempt(const auto& use) {
    try {
        use();
    } catch (const Error&) {
    }
}

void search(const std::shared_ptr<const saved::Snapshot>& index, IndexSettings settings, Shard shard) {
    settings.options.threads = 1;
    const store::Searcher searcher(index, settings, shard);
    Dataset query = index->outline().dataset;
    query.add(std::vector<double>(query.dimensions(), 1));
    const SearchResult found = searcher.search_sums(settings.features.apply(query), 2, {});
    index->classes(found.neighbours, {});
    for (const Neighbour& neighbour : found.neighbours) {
        index->select({&neighbour.index, 1});
        index->id(neighbour.index);
    }
}

void try_index(std::string bytes) {
    if (bytes.size() > padding_start) bytes.insert(padding_start, padding_bytes, '\0');
    // A block of just this size, so that a read past its end is caught.
    const std::vector<char> file(bytes.begin(), bytes.end());
    const auto index = std::make_shared<const saved::Snapshot>("fuzz", std::string_view(file.data(), file.size()));
    attempt([&] {
        Input input;
        const ReadOptions options;
        Collector collector(input, options, "-", "fuzz");
        read_snapshot(*index, collector);
    });
    attempt([&] { search(index, store::stored_settings(*index), {}); });
    search(index, {}, {1, 2});
}

}  // namespace
}  // namespace sketchwarp

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    if (*count > 1 && std::filesystem::is_directory((*arguments)[1])) sketchwarp::write_seeds((*arguments)[1]);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    sketchwarp::attempt([&] { sketchwarp::try_index({data, size}); });
    return 0;
}
