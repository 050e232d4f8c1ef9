#include <numeric>

#include "elastic/point_cost.hpp"
#include "kernels/byte_series.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/generate.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/series.hpp"

namespace sketchwarp {
namespace {

using namespace testing;

/// New walks, mixed with copies of the series in `models`: exact, with one value an ulp away, with a point repeated or
/// dropped, or shifted by a hair. Those make the ties and near-ties on which a filter's margin would fail.
void add_series(Dataset& data, const Dataset& models, std::size_t count, const Walks& walks, Random& random,
                std::size_t shortest, std::size_t longest) {
    const std::size_t dimensions = data.dimensions();
    for (std::size_t i = 0; i < count; ++i) {
        if (models.empty() || random.chance(0.5)) {
            data.add(walks.make(random, shortest + random.below(longest - shortest + 1), dimensions));
            continue;
        }
        const Series model = models[random.below(models.size())];
        std::vector<double> values(model.values.begin(), model.values.end());
        const std::size_t point = random.below(model.length());
        const std::size_t change = random.below(4);
        if (change == 1) {
            double& value = values[random.below(values.size())];
            value = walks.whole ? value + 1 : std::nextafter(value, infinity);
        } else if (change == 2 && shortest < longest) {
            values.insert(values.begin() + point * dimensions, model.point(point), model.point(point + 1));
        } else if (change == 3) {
            const double shift = walks.whole ? random.below(5) : walks.range * std::exp2(-random.uniform(4, 20));
            for (double& value : values) value += shift;
        }
        data.add(values);
    }
}

struct Shape {
    std::size_t most_references;
    std::size_t most_points;
    int trials;
};

void check_random_jobs(const Walks& walks, Shape shape, std::uint64_t seed, bool any_measure) {
    Random random(seed);
    for (int trial = 0; trial < shape.trials * trials() * (any_measure ? 3 : 1); ++trial) {
        const std::size_t dimensions = std::array{1, 1, 2, 2, 3, 7}[random.below(6)];
        const std::size_t longest = 1 + random.below(shape.most_points);
        const std::size_t shortest = random.chance(0.4) ? longest : 1 + random.below(longest);
        Dataset references(dimensions);
        add_series(references, references, 1 + random.below(shape.most_references), walks, random, shortest, longest);
        Dataset queries(dimensions);
        add_series(queries, references, 2, walks, random, shortest, longest);
        // A query may come from another world than the references.
        const Walks& other = random.chance(0.3) ? awkward_walks[random.below(awkward_walks.size())] : walks;
        queries.add(other.make(random, 1 + random.below(shape.most_points), dimensions));

        const std::size_t k =
            std::min(std::array<std::size_t, 6>{1, 1, 2, 7, 40, SIZE_MAX}[random.below(6)], references.size());
        Options options{.cost = random_cost(random), .window = random_window(random)};
        if (any_measure) options = random_options(random, walks);
        options.threads = 1;
        INFO(walks.name << ", trial " << trial << ", N " << references.size() << ", lengths " << shortest << " to "
                        << longest << ", dimensions " << dimensions << ", k " << k << ", "
                        << Distance::of(options).text() << ", window " << options.window.text());
        check_kernels_agree(references, queries, k, options);
    }
}

/// Under mean-abs, which has the most ways of being computed.
void check_vector_kernels_agree(const Dataset& references, const Dataset& queries, std::size_t k) {
    check_kernels_agree(references, queries, k, {.cost = Cost::mean_abs, .threads = 1}, true);
}

}  // namespace

TEST_CASE("every kernel gives naive's neighbours") {
    // DTW has the filters, so it gets a round of its own.
    const bool any_measure = GENERATE(false, true);
    for (std::uint64_t seed = any_measure ? 1000 : 0; const Walks& walks : awkward_walks) {
        check_random_jobs(walks, {.most_references = 70, .most_points = 6, .trials = 12}, ++seed, any_measure);
        check_random_jobs(walks, {.most_references = 140, .most_points = 40, .trials = 5}, ++seed, any_measure);
        check_random_jobs(walks, {.most_references = 12, .most_points = 170, .trials = 3}, ++seed, any_measure);
        check_random_jobs(walks, {.most_references = 2500, .most_points = 8, .trials = 1}, ++seed, any_measure);
    }
}

TEST_CASE("many sketches at once get naive's neighbours") {
    Random random(6);
    for (int trial = 0; trial < 3 * trials(); ++trial) {
        for (const Walks& walks : awkward_walks) {
            const std::size_t longest = 10 + random.below(trial % 3 == 0 ? 90 : 20);
            const std::size_t shortest = random.chance(0.5) ? 1 : longest - random.below(3);
            Dataset references(2);
            add_series(references, references, 1 + random.below(trial % 3 == 0 ? 70 : 300), walks, random, shortest,
                       longest);
            Dataset queries(2);
            add_series(queries, references, 32 + random.below(trial % 3 == 1 ? 110 : 10), walks, random, shortest,
                       longest);
            queries.add(awkward_walks[random.below(awkward_walks.size())].make(random, 1 + random.below(150), 2));
            INFO(walks.name << ", trial " << trial);
            check_vector_kernels_agree(references, queries, std::min(1 + random.below(5), references.size()));
        }
    }
}

TEST_CASE("the grids keep a neighbour whose bound is its distance") {
    // A still pen in a corner of its square loses nothing to the grids, and the references differ by one or by a hair.
    Random random(7);
    for (int trial = 0; trial < 12 * trials(); ++trial) {
        const double hair = trial % 2 == 0 ? 1 : std::exp2(-random.uniform(0, 10));
        const auto still = [&](double x, double y) {
            std::vector<double> values;
            for (std::size_t i = 0, length = 10 + random.below(3); i < length; ++i) values.insert(values.end(), {x, y});
            return values;
        };
        Dataset references(2);
        for (int i = 0; i < 20; ++i) references.add(still(i % 2 * 255, i % 2 * 255));
        const double x = 20 + random.below(200);
        for (int i = 0; i < 300; ++i) references.add(still(x + hair * random.below(3), x + hair * random.below(3)));
        Dataset queries(2);
        for (int i = 0; i < 40; ++i) queries.add(still(random.below(256), random.below(255) + hair));
        check_vector_kernels_agree(references, queries, 1 + random.below(40));
    }
}

TEST_CASE("a few wild or long series change no neighbour") {
    Random random(8);
    const std::size_t dimensions = GENERATE(1, 2, 5, 24);
    const auto make = [&](std::size_t count) {
        Dataset data(dimensions);
        for (std::size_t i = 0; i < count; ++i) {
            std::vector<double> values = awkward_walks[0].make(random, i == 7 ? 600 : 6 + random.below(9), dimensions);
            if (i % 50 == 3)
                values[random.below(values.size())] = std::array{-9999.0, 1e30, 0.5, 256.0, -1.0}[random.below(5)];
            data.add(values);
        }
        return data;
    };
    Dataset references = make(330);
    Dataset queries = make(36);
    // The nearest reference is then a wild one.
    for (std::size_t i = 3; i < references.size(); i += 50) {
        std::vector<double> tame(references[i].values.begin(), references[i].values.end());
        queries.add(tame);
        for (double& value : tame) value = std::round(std::clamp(value, 0.0, 255.0));
        queries.add(tame);
    }
    check_vector_kernels_agree(references, queries, 1);
    check_vector_kernels_agree(references, queries, 4);
}

TEST_CASE("references held as bytes give what their values do") {
    Random random(9);
    const std::size_t dimensions = GENERATE(1, 2, 11);
    const std::size_t count = GENERATE(20, 700);
    std::vector<std::uint8_t> bytes;
    std::vector<std::uint32_t> starts;
    std::vector<std::uint32_t> lengths;
    Dataset references(dimensions);
    while (references.size() < count) {
        bytes.resize(bytes.size() + random.below(2) * dimensions);
        starts.push_back(bytes.size() / dimensions);
        lengths.push_back(1 + random.below(20));
        std::vector<double> values(lengths.back() * dimensions);
        for (double& value : values) value = bytes.emplace_back(random.below(256)) - 127;
        references.add(values);
    }
    Dataset queries(dimensions);
    add_series(queries, references, 40, awkward_walks[0], random, 1, 20);
    queries.add(std::vector(3 * dimensions, 0.5));
    for (const Cost cost : {Cost::mean_abs, Cost::squared}) {
        const SearchResult expected = Index(references, {.cost = cost, .kernel = "naive"}).search_sums(queries, 3);
        for (const Isa isa : supported_isas()) {
            const auto index = prepare_bytes({bytes, starts, lengths, dimensions, -127}, {.cost = cost, .isa = isa});
            REQUIRE((index == nullptr) == (isa == Isa::scalar));
            if (!index) continue;
            std::vector<NeighbourQueue> queues(queries.size(), NeighbourQueue(3));
            Work work;
            index->search(views_of(queries), queues, {}, work);
            for (std::size_t q = 0; q < queries.size(); ++q)
                CHECK(std::ranges::equal(std::move(queues[q]).sorted(), expected.of(q)));
        }
    }
}

TEST_CASE("auto stops filtering when every reference ties") {
    if (supported_isas().size() == 1) return;
    const Dataset references = generate_sketches(1, 1).select(std::vector<std::size_t>(640, 0));
    const Dataset queries = generate_sketches(100, 2);
    const auto cells = [&](const char* kernel) {
        return static_cast<double>(Index(references, {.kernel = kernel, .threads = 1}).search(queries, 1).work.cells);
    };
    CHECK(cells("auto") < 1.05 * cells("simd"));
    CHECK(cells("simd-pruned") > 1.1 * cells("simd"));
}

TEST_CASE("a search that is cut into rounds keeps the neighbours of each, and tells its progress") {
    /// Its distance is the gap between the first points, so long series cost it nothing.
    struct FirstPoints final : KernelIndex {
        const Dataset& references;

        explicit FirstPoints(const Dataset& given) : references(given) {}
        void search(std::span<const Series> queries, std::span<NeighbourQueue> queues, Share share,
                    Work&) const override {
            for (std::size_t r = share.index; r < references.size(); r += share.count) {
                for (std::size_t q = 0; q < queries.size(); ++q)
                    queues[q].offer({std::abs(queries[q].values[0] - references[r].values[0]), r});
            }
        }
        std::size_t best_tile() const override { return 512; }
        std::size_t bytes() const override { return 0; }
    };
    Kernel kernel = find_kernel("naive");
    kernel.prepare = [](const Dataset& references, const KernelOptions&) -> std::unique_ptr<KernelIndex> {
        return std::make_unique<FirstPoints>(references);
    };
    Dataset series;
    for (int i = 0; i < 64; ++i) series.add(std::vector<double>(20'000, i));
    std::size_t calls = 0;
    const SearchResult found =
        Index(series, {.threads = 1}, kernel).search(series, 3, [&](std::size_t, std::size_t) { ++calls; });
    CHECK(calls > 10);
    for (std::size_t q = 1; q + 1 < series.size(); ++q)
        CHECK(std::ranges::equal(found.of(q), std::vector<Neighbour>{{0, q}, {1, q - 1}, {1, q + 1}}));
}

TEST_CASE("threads that take whole chunks of the references find the same") {
    Random random(10);
    Dataset references(2);
    add_series(references, references, 85'000, awkward_walks[0], random, 2, 5);
    const Dataset queries = generate_sketches(1, 2);
    const SearchResult expected = Index(references, {.kernel = "naive"}).search(queries, 5);
    CHECK((Index(references, {.threads = 2}).search(queries, 5).neighbours == expected.neighbours));
}

TEST_CASE("a filter keeps a neighbour whose bound is its distance") {
    // Between constant series boxes lose nothing, so only the margins stand between a filter and a wrong answer.
    Random random(5);
    for (int trial = 0; trial < 160 * trials(); ++trial) {
        const std::size_t dimensions = 1 + random.below(3);
        const std::size_t length = 20 + random.below(50);
        const double centre = random.uniform(-100, 100);
        const double distance = std::exp2(random.uniform(-12, 6));
        Dataset references(dimensions);
        for (const double end : {-200.1, 200.1}) references.add(std::vector(length * dimensions, end));
        for (int i = 0; i < 40; ++i) {
            const double side = random.chance(0.5) ? 1 : -1;
            references.add(std::vector(length * dimensions, centre + side * distance * (1 + 1e-13 * random.below(9))));
        }
        Dataset queries(dimensions);
        queries.add(std::vector(length * dimensions, centre));
        Options options{.cost = random_cost(random), .threads = 1};
        // An epsilon then lies among the references' costs.
        const double near =
            AnyPointCost{*options.cost, dimensions}.of([&](std::size_t) { return distance * (1 + 4e-13); });
        const std::string_view name =
            std::array{"dtw", "dtw", "dtw", "wdtw", "adtw", "erp", "lcss", "edr", "msm", "twe", "frechet"}[trial % 11];
        options.measure = ElasticMeasure::parse(
            name == "lcss" || name == "edr" ? fmt::format("{}:{}", name, near / divisor(*options.cost, dimensions))
                                            : std::string(name));
        INFO(trial << ": " << Distance::of(options).text());
        check_kernels_agree(references, queries, 1 + random.below(3), options);
    }
}

TEST_CASE("threads change nothing, whether they split the queries or the references") {
    const std::size_t query_count = GENERATE(1, 5);
    const Dataset references = generate_sketches(query_count == 1 ? 3000 : 300, 1);
    const Dataset queries = generate_sketches(query_count, 2);
    const SearchResult expected = Index(references, {.kernel = "naive", .threads = 1}).search(queries, 7);
    for_each_kernel({.threads = 2}, [&](const Options& options) {
        CHECK((Index(references, options).search(queries, 7).neighbours == expected.neighbours));
    });
}

TEST_CASE("more threads than references") {
    Random random(3);
    Dataset references;
    for (int i = 0; i < 3; ++i) references.add(awkward_walks[5].make(random, 1200, 1));
    const Dataset queries = references.select(std::vector<std::size_t>{1});
    check_kernels_agree(references, queries, 3, {.window = Window::of_radius(20), .threads = 4});
}

TEST_CASE("references in several chunks") {
    Random random(4);
    Dataset references(2);
    add_series(references, references, 26000, awkward_walks[0], random, 2, 5);
    Dataset queries(2);
    add_series(queries, references, 2, awkward_walks[0], random, 2, 5);
    check_kernels_agree(references, queries, 5, {.cost = Cost::mean_abs, .threads = 1});
}

TEST_CASE("the grids drop most sketches, with a sentinel among them or not") {
    if (supported_isas().size() == 1) return;
    const Dataset sketches = generate_sketches(2000, 1);
    const std::size_t step = GENERATE(10, 2000);
    Dataset references(2, Dataset::Kind::sketches);
    for (std::size_t i = 0; i < sketches.size(); ++i) {
        std::vector<double> values(sketches[i].values.begin(), sketches[i].values.end());
        if (i % step == 0) values[2] = -9999;
        references.add(values);
    }
    const Work work = Index(references, {.threads = 1}).search(generate_sketches(64, 2), 1).work;
    CHECK(work.dropped_by_filter > work.candidates * 3 / 4);
}

TEST_CASE("the pruned search drops most sketches unseen") {
    if (supported_isas().size() == 1) return;
    const Dataset references = generate_sketches(4000, 1);
    const Work work = Index(references, {.kernel = "simd-pruned"}).search(generate_sketches(10, 2), 1).work;
    CHECK(work.dropped_by_filter > work.candidates / 2);
}

TEST_CASE("auto builds only the index that the expected k needs, and counts any that it builds later") {
    if (supported_isas().size() == 1) return;
    const Dataset references = generate_sketches(1000, 1);
    const Dataset queries = generate_sketches(2, 2);
    const std::size_t filtered = Index(references, {.kernel = "simd-pruned"}).bytes();
    const std::size_t plain = Index(references, {.kernel = "simd"}).bytes();

    const Index for_many(references, {.expected_k = 100});
    CHECK(for_many.bytes() == plain);
    const SearchResult expected = for_many.search(queries, 100);
    CHECK(for_many.bytes() == plain);

    const Index for_few(references);
    for_few.search(queries, 1);
    CHECK(for_few.bytes() == filtered);
    CHECK((for_few.search(queries, 100).neighbours == expected.neighbours));
    CHECK(for_few.bytes() == filtered + plain);
}

TEST_CASE("a search refuses what makes no sense") {
    const Dataset references = generate_sketches(3, 1);
    const Dataset empty;
    const Index index(references);
    CHECK_THROWS_WITH(index.search(references, 0), ContainsSubstring("at least 1"));
    CHECK_THROWS_WITH(index.search(references, 4), ContainsSubstring("more than the 3 references"));
    CHECK_THROWS_WITH(index.search(Dataset(3), 1), ContainsSubstring("mismatched dimensions"));
    CHECK_THROWS_AS(Index(references, {.kernel = "fast"}), UsageError);
    CHECK_THROWS_AS(Index(empty), Error);
}

TEST_CASE("an exception from the progress callback stops a search") {
    const Dataset references = generate_sketches(200, 1);
    const auto interrupt = [](std::size_t, std::size_t) { throw std::range_error("stop"); };
    CHECK_THROWS_AS(Index(references, {.threads = 1}).search(references, 1, interrupt), std::range_error);
}

}  // namespace sketchwarp
