// A saved index against `naive` on the same series in memory, and against files that are cut, torn or damaged.
#include "sketchwarp/store/saved_index.hpp"

#include <atomic>
#include <numeric>
#include <thread>

#include "io/input_file.hpp"
#include "io/saved/catalogue.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/series.hpp"

namespace sketchwarp::testing {
namespace {

using Numbers = std::vector<std::size_t>;

Numbers first_numbers(std::size_t count) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// Short sketches on a small grid, so that distances tie. Every so often one needs a wider type.
Dataset tying_sketches(Random& random, std::size_t count) {
    Dataset sketches(2, Dataset::Kind::sketches);
    for (std::size_t i = 0; i < count; ++i) {
        std::vector<double> values = Walks{"", 0, 6, 3, true}.make(random, 1 + random.below(5), 2);
        if (random.below(20) == 0) values[0] = std::array{-1.0, 0.5, 0.1, 1e30}[random.below(4)];
        std::vector<std::uint8_t> strokes(values.size() / 2);
        for (std::uint8_t& flag : strokes) flag = random.below(2);
        sketches.add(values, std::to_string(random.below(4)), strokes);
    }
    return sketches;
}

bool have_same_bits(const Dataset& a, const Dataset& b) {
    if (a.kind() != b.kind() || a.dimensions() != b.dimensions() || !std::ranges::equal(a.labels(), b.labels()))
        return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (!std::ranges::equal(std::as_bytes(a[i].values), std::as_bytes(b[i].values)) ||
            !std::ranges::equal(a.stroke_starts(i), b.stroke_starts(i)))
            return false;
    }
    return true;
}

/// `all` has every series that was ever added, and `live` the numbers of those that stay.
std::vector<Neighbour> fresh_neighbours(const Dataset& all, const Numbers& live, const IndexSettings& settings,
                                        const Dataset& queries, std::size_t k) {
    const Dataset references = settings.features.apply(all.select(live));
    Options options = settings.options;
    options.kernel = "naive";
    std::vector<Neighbour> found = Index(references, options).search(settings.features.apply(queries), k).neighbours;
    for (Neighbour& neighbour : found) neighbour.index = live[neighbour.index];
    return found;
}

void append_all(Dataset& all, const Dataset& more) {
    for (std::size_t i = 0; i < more.size(); ++i) all.add(more[i].values, more.label(i), more.stroke_starts(i));
}

/// As a new file, since some file systems wait for the disk when one is written over.
std::filesystem::path write_anew(const ScratchFolder& folder, std::string_view name, std::string_view content) {
    std::filesystem::remove(folder.path() / name);
    return folder.write(name, content);
}

std::string content_of(const std::filesystem::path& path) { return read_file(path, SIZE_MAX); }

}  // namespace

TEST_CASE("every value comes back bit for bit, and one wild series widens no other") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Random random(1);
    Dataset series(3);
    for (const Walks& walks : awkward_walks) series.add(walks.make(random, 1 + random.below(9), 3), walks.name);
    for (const double edge : {-0.0, 255.0, 256.0, -128.0, -129.0, 32767.0, 32768.0, -32769.0, 65536.0, 0x1p-149,
                              0x1p-150, 0x1p128, 0x1p32, -0x1.8p52, 16777217.0})
        series.add(std::array{edge, 0.0, 1.0});
    save_index(path, series);
    CHECK(have_same_bits(SavedIndex::open(path).select(first_numbers(series.size())), series));
    CHECK(have_same_bits(read_dataset(path), series));

    for (const double offset : {0, -127}) {
        Dataset bytes;
        for (int i = 0; i < 100; ++i) bytes.add(Walks{"", offset, 254, 30, true}.make(random, 500, 1));
        bytes.add(std::array{0.1, 1e30});
        CHECK(save_index(path, bytes, {}, {}, true).bytes < 60'000);
    }
}

TEST_CASE("after any additions and removals, the neighbours are those of a fresh search") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Random random(2);
    const std::array<IndexSettings, 4> all_settings{{
        {},
        {Features::parse("quantise:3"), {.window = Window::of_radius(1)}},
        {Features::parse("derivative"), {.measure = ElasticMeasure::parse("erp"), .weights = {1, 0.1}}},
        {{}, {.cost = Cost::squared, .steps = Steps::symmetricP1, .independent = true}},
    }};
    for (const IndexSettings& settings : all_settings) {
        // The first spans three segments.
        Dataset all = tying_sketches(random, &settings == all_settings.data() ? 21'000 : 300);
        Numbers live = first_numbers(all.size());
        save_index(path, all, settings, {}, true);
        for (int step = 0; step < 7; ++step) {
            if (step == 5) {
                compact_index(path);
            } else if (step % 2 == 0) {
                const Dataset more = tying_sketches(random, 1 + random.below(60));
                REQUIRE(add_to_index(path, more).first_added == all.size());
                for (const std::size_t number : first_numbers(more.size())) live.push_back(all.size() + number);
                append_all(all, more);
            } else {
                Numbers gone;
                std::erase_if(live, [&](std::size_t number) {
                    return (random.below(4) == 0 || number + 1 == all.size()) && (gone.push_back(number), true);
                });
                REQUIRE(remove_from_index(path, gone).series == live.size());
            }
            const SavedIndex stored = SavedIndex::open(path);
            REQUIRE(stored.numbers() == live);
            IndexSettings used = stored.settings();
            used.options.threads = 1 + step % 3;
            const SavedIndex index = stored.with(used);
            const Dataset queries = tying_sketches(random, step % 2 == 0 ? 1 : 4);
            const std::size_t k = step == 3 ? live.size() : 1 + random.below(40);
            const std::vector<Neighbour> expected = fresh_neighbours(all, live, settings, queries, k);
            // The second search keeps what it decodes, and the third uses that.
            for (int search = 0; search < 3; ++search) REQUIRE(index.search(queries, k).neighbours == expected);
        }
        const SavedIndex index = SavedIndex::open(path);
        CHECK(have_same_bits(index.select(live), all.select(live)));
        const Dataset queries = tying_sketches(random, 2);
        for (const IndexSettings& other : all_settings)
            CHECK(index.with(other).search(queries, 9).neighbours == fresh_neighbours(all, live, other, queries, 9));
    }
}

TEST_CASE("threads share one chunk if a query is long") {
    const ScratchFolder folder;
    Random random(3);
    Dataset references;
    for (int i = 0; i < 60; ++i) references.add(awkward_walks[i % 2 * 5].make(random, 300, 1));
    Dataset query;
    query.add(awkward_walks[0].make(random, 2000, 1));
    save_index(folder.path() / "index", references);
    const SavedIndex index = SavedIndex::open(folder.path() / "index").with({{}, {.threads = 3}});
    CHECK(index.search(query, 45).neighbours == Index(references).search(query, 45).neighbours);
}

TEST_CASE("an emptied index can be filled again, and a failed change leaves no trace") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Random random(4);
    const Dataset sketches = tying_sketches(random, 3);
    save_index(path, sketches, {Features::parse("sketch")});
    const std::string before = content_of(path);
    CHECK_THROWS_WITH(remove_from_index(path, Numbers{0, 3}), ContainsSubstring("has no series 3"));
    Dataset plain;
    plain.add(std::array{1.0});
    CHECK_THROWS_WITH(add_to_index(path, plain), ContainsSubstring("dimensions differ"));
    CHECK(content_of(path) == before);

    remove_from_index(path, Numbers{2, 0, 1, 1});
    compact_index(path);
    CHECK_THROWS_AS(SavedIndex::open(path).search(sketches, 1), UsageError);
    CHECK_THROWS_WITH(SavedIndex::open(path).select(Numbers{1}), ContainsSubstring("it was removed"));
    add_to_index(path, sketches);
    CHECK(SavedIndex::open(path).numbers() == Numbers{3, 4, 5});
}

TEST_CASE("a writer that stops after any byte leaves the old state or the new one") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Random random(5);
    save_index(path, tying_sketches(random, 4));
    const std::string before = content_of(path);
    add_to_index(path, tying_sketches(random, 2));
    const std::string after = content_of(path);
    const auto size_of = [&](const std::string& bytes) {
        return SavedIndex::open(write_anew(folder, "cut", bytes)).size();
    };

    // It appends, then writes the second copy of the commit record, and then the first.
    std::string file = before;
    while (file.size() < after.size()) REQUIRE(size_of(file += after[file.size()]) == 4);
    for (const std::size_t offset : {saved::commit_offsets[1], saved::commit_offsets[0]}) {
        for (std::size_t at = offset; at < offset + saved::commit_bytes; ++at) {
            file[at] = after[at];
            const bool first_is_old =
                file.compare(0, saved::commit_offsets[1], before, 0, saved::commit_offsets[1]) == 0;
            REQUIRE(size_of(file) == (first_is_old ? 4 : 6));
        }
    }
    CHECK(file == after);

    const auto left = folder.write("left", before + std::string(5000, 'x'));
    const IndexChange change = add_to_index(left, tying_sketches(random, 1));
    CHECK(change.bytes == std::filesystem::file_size(left));
    CHECK(SavedIndex::open(left).numbers() == first_numbers(5));
}

TEST_CASE("a file that is cut or damaged anywhere is refused by name, or reads as it did") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Random random(6);
    const Dataset sketches = tying_sketches(random, 3);
    save_index(path, sketches, {Features::parse("quantise")}, {.ids = {"a", "bb", "c"}});
    remove_from_index(path, Numbers{1});
    const std::string whole = content_of(path);
    const Dataset expected = read_dataset(path);
    for (std::size_t at = 0; at < whole.size(); at = at == 48 ? saved::commit_offsets[1] : at + 1) {
        CHECK_THROWS_WITH(SavedIndex::open(write_anew(folder, "cut", whole.substr(0, at))),
                          ContainsSubstring(at < 4 ? "cut: is not a saved index" : "cut: the index is truncated"));
        std::string bytes = whole;
        bytes[at] ^= '\x81';
        const auto damaged = write_anew(folder, "damaged", bytes);
        // A search checks no sums, so only the sanitizers judge it.
        try {
            SavedIndex::open(damaged).search(sketches, 2);
        } catch (const Error&) {
        }
        if (at >= 8 && at < saved::header_bytes) {
            CHECK(have_same_bits(read_dataset(damaged), expected));
        } else {
            CHECK_THROWS_WITH(read_dataset(damaged), ContainsSubstring(damaged.string()));
        }
    }
    std::string later = whole;
    later[4] = 2;
    CHECK_THROWS_WITH(SavedIndex::open(folder.write("later", later)), ContainsSubstring("is an index of format 2"));
}

TEST_CASE("a reader keeps its state when the file is changed or replaced, and notices if it is overwritten") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Random random(7);
    const Dataset sketches = tying_sketches(random, 500);
    const Dataset queries = tying_sketches(random, 3);
    save_index(path, sketches);
    const SavedIndex first = SavedIndex::open(path);
    remove_from_index(path, first_numbers(400));
    compact_index(path);
    save_index(path, queries, {}, {}, true);
    CHECK(first.search(queries, 5).neighbours == fresh_neighbours(sketches, first_numbers(500), {}, queries, 5));

    const SavedIndex second = SavedIndex::open(path);
    folder.write("index", std::string(GENERATE(0, 100'000), 'x'));
    CHECK_THROWS_WITH(second.search(queries, 1), ContainsSubstring("cut short or written over"));
}

TEST_CASE("a change through an open index reaches that index alone, and saving replaces nothing unasked") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Random random(8);
    const Dataset sketches = tying_sketches(random, 3);
    save_index(path, sketches);
    const IndexFile file = SavedIndex::open(path).file();
    compact_index(file);
    CHECK(remove_from_index(file, Numbers{0}).series == 2);
    CHECK_THROWS_WITH(save_index(path, sketches), ContainsSubstring("already exists"));
    CHECK(SavedIndex::open(file).size() == 2);

    save_index(path, sketches, {}, {}, true);
    const std::string before = content_of(path);
    CHECK_THROWS_WITH(remove_from_index(file, Numbers{1}), ContainsSubstring("another index"));
    CHECK_THROWS_WITH(add_to_index(file, sketches), ContainsSubstring("another index"));
    CHECK_THROWS_WITH(compact_index(file), ContainsSubstring("another index"));
    CHECK_THROWS_WITH(SavedIndex::open(file), ContainsSubstring("another index"));
    CHECK(content_of(path) == before);
}

TEST_CASE("writers take turns, and searches go on meanwhile") {
    const ScratchFolder folder;
    const auto path = folder.path() / "index";
    Dataset pair;
    pair.add(std::array{1.0});
    pair.add(std::array{1.0});
    save_index(path, pair);
    constexpr std::size_t additions = 12;
    std::atomic<int> writers = 3;
    const auto write = [&](bool compacts) {
        for (std::size_t i = 0; i < additions; ++i) compacts ? compact_index(path) : add_to_index(path, pair);
        --writers;
    };
    const std::array threads{std::jthread(write, false), std::jthread(write, false), std::jthread(write, true)};
    for (bool is_last = false; !is_last;) {
        is_last = writers == 0;
        const SavedIndex index = SavedIndex::open(path);
        REQUIRE(index.size() % 2 == 0);
        REQUIRE(index.search(pair, index.size()).neighbours.back().index == index.size() - 1);
    }
    CHECK(SavedIndex::open(path).size() == 2 + 4 * additions);
}

}  // namespace sketchwarp::testing
