#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "io/plain_numbers.hpp"
#include "io/table_reader.hpp"
#include "sketchwarp/write.hpp"
#include "tests/io/examples.hpp"
#include "tests/io/same_series.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sketchwarp::testing {
namespace {

TEST_CASE("the course format is read however it is spaced") {
    const std::string expected = "0:1/22 255/0|7/8; 9:-5.5/1000";
    check_reads({
        {"a.txt", "2\n0\n3\n1 22 1\n255 0 0\n7 8 1\n9\n1\n-5.5 1000 1\n", expected},
        {"a.txt",
         "\xef\xbb\xbf"
         "2\r\n0\r\n3\r\n1 22 1\r\n255 0 0\r\n7 8 1\r\n9\r\n1\r\n-5.5 1000 1",
         expected},
        {"a", "2\n\n0\n3 \n1\t22\t0\n 255  0 0 \n\n7 8 1\n9\n1\n-5.5 1e3 1\n\n", expected},
        {"a.txt", "2\n0\n1\n1 2 1\nnot read", "0:1/2", {.limit = 1}},
    });
}

TEST_CASE("a course file whose counts disagree with it is refused") {
    check_refusals({
        {"a.txt", "", "a.txt: the file is empty"},
        {"a.txt", "2\n0\n1\n1 2 1\n", "a.txt:4: the file ends after 1 whole sketches of the 2"},
        {"a.txt", "1\n0\n1\n1 2 1\n3\n1\n1 2 1\n", "a.txt:5: the file goes on after the 1 sketches"},
        {"a.txt", "2\n0\n2\n1 2 1\n3\n1\n1 2 1\n", "a.txt:5: expected 'x y 0' or 'x y 1' for point 1 of the 2"},
        {"a.txt", "2\n0\n1\n1 2 1\n3 4 0\n3\n1\n1 2 1\n", "a.txt:5: expected the class number of sketch 1"},
        {"a.txt", "1\n0\n2\n1 2 1\n3 4", "the file is truncated"},
        {"a.txt", "1\n0\n1\n1 2 2\n", "a.txt:4: expected 'x y 0'"},
        {"a.txt", "2\n0\n1\n1 2 1\n0\n0\n", "a.txt:5: series 1 has no points"},
        {"a.txt", "1\n0\n1000000000000000000\n1 2 1\n", "is over the limit"},
    });
}

TEST_CASE("ndjson is read raw, simplified and as one JSON value") {
    check_reads({
        {"a.ndjson", R"({"word":"sun","drawing":[[[1,20],[255,0]],[[7],[8]]]})", "sun:1/255 20/0|7/8"},
        {"a", R"({"drawing": [[[-1.5, 1e3], [2, 3], [0, 9]], [[], []]], "Word": "\u00e9"})", "é:-1.5/2 1000/3"},
        {"full_raw_cat.jsonl", R"({"drawing":[[[1],[2]]],"other":{"a":[1]}})", "cat:1/2"},
        {"a.json", "[\n{\"word\": 1.0,\n\"drawing\": [[[1], [2]]]},\n{\"word\": null, \"drawing\": [[[3], [4]]]}]",
         "1:1/2; :3/4"},
    });
    check_refusals({
        {"a.ndjson", "{\"drawing\":[[[1],[2]]]}\n{\"drawing\":[[[1],[", "a.ndjson:2: drawing 1 is truncated"},
        {"a.ndjson", R"({"drawing":[[[1,2],[3]]]})", "2 x and 1 y coordinates"},
        {"a.ndjson", R"({"drawing":[[[1],[3],[0,1]]]})", "1 points and 2 times"},
        {"a.ndjson", R"({"drawing":[[["1"],[3]]]})", "not a number"},
        {"a.ndjson", R"({"drawing":[[[NaN,1],[3,4]]]})", "NaN or a missing value at position 0"},
        {"a.ndjson", R"({"drawing":[]})", "has no points"},
        {"a.ndjson", R"({"word":"sun"})", "must have one key \"drawing\""},
        {"a.ndjson", R"({"drawing":[[[1],[2]]]} {"drawing":[[[1],[2]]]})", "more follows"},
    });
}

TEST_CASE("trailing NaN is padding, and other gaps are named or interpolated") {
    check_reads({
        {"a.csv", "a,1,NaN,,NA\n", "a:1"},
        {"a.csv", "a,,1,NaN,inf,4,-inf,NaN\n", "a:1 1 2 3 4 4", interpolate},
        {"a.ts", "@data\n1,?,3,?:4,5,?,?\n", ":1/4 2/5 3/5", interpolate},
    });
    check_refusals({
        {"a.csv", "a,1,2\nb,1,NaN,3\n", "a.csv:2: series 1 has a NaN or a missing value at position 1"},
        {"a.csv", "a,1,2,inf\n", "series 0 has an infinity at position 2"},
        {"a.csv", "a,NaN,NaN\n", "series 0 has no points", interpolate},
        {"a.ts", "@data\n1,2:?,?\n", "no value to interpolate from in dimension 1", interpolate},
    });
}

TEST_CASE(".ts is read and held to its header") {
    check_reads({
        {"a.ts", "# about\n@problemName a\n@classLabel true Up 2\n@data\n1,2:3,4:up\n% more\n5:6:2.0\n",
         "up:1/3 2/4; 2:5/6"},
        {"a", "@TIMESTAMPS True\n@targetlabel true\n@data\n(0:00,1),(0:01,2):(0:00,3),(0:01,4):0.50\n", "0.50:1/3 2/4"},
        {"a.ts", "@classLabel false\n@data\n1,2\n", ":1 2"},
        {"a.ts", "@classLabel true sit down walk\n@data\n1,2:sit down\n3,4:walk\n", "sit down:1 2; walk:3 4"},
        {"a.ts", "@timeStamps true\n@data\n(10,2),(9,1),(11,3):(10,5),(9,4),(11,6)\n", ":1/4 2/5 3/6"},
        {"a.ts", "@timeStamps true\n@data\n(2024-01-02 00:00:00,2),(2024-01-01 23:59:00,1)\n", ":1 2"},
        {"a.ts", "@timeStamps true\n@data\n(0,0),(1,?),(10,100)\n", ":0 10 100", interpolate},
        {"a.ts", "@timeStamps true\n@data\n(1,5),(0,6)\n", ":5 6", with({{"time_column", "none"}})},
    });
    check_refusals({
        {"a.ts", "@classLabel true a\n", "ends before @data"},
        {"a.ts", "@classLabel true a\n@data\n1,2:a\n1,2",
         "a.ts:4: the series has no label after a colon: the file is truncated"},
        {"a.ts", "@classLabel true a\n@data\n1,2:b\n", "'b' is not listed"},
        {"a.ts", "@seriesLength 3\n@data\n1,2\n", "has 2 points, but @seriesLength is 3"},
        {"a.ts", "@dimensions 3\n@data\n1:2\n", "has 2 dimensions, but the header says 3"},
        {"a.ts", "@data\n1,2:3\n", "dimension 1 has 1 values, but dimension 0 has 2"},
        {"a.ts", "@data\n1:2\n3\n", "a.ts:3: series 1 has 1 dimensions, but those before it have 2"},
        {"a.ts", "@timeStamps true\n@data\n(0,1):(5,2)\n", "other times"},
        {"a.ts", "@timeStamps true\n@data\n(0,1),(1,2),(0,3),(1,4)\n", "a.ts:3: the clock seems to start again at '0'"},
        {"a.ts", "@timeStamps true\n@data\n(01/02/2024,1),(02/01/2024,2)\n", "--dates"},
    });
}

TEST_CASE("ARFF is read flat and relational") {
    check_reads({
        {"a.arff",
         "% it's\n@RELATION r\n@attribute 'a b' REAL\n@attribute c numeric\n@attribute k{1,'x y'}\n@data\n"
         "1,2,1\n% it's\n3,?,'x y'\n4,5,?\n",
         "1:1 2; x y:3; :4 5"},
        {"a",
         "@relation r\n@attribute r relational\n@attribute a numeric\n@attribute b numeric\n@end r\n"
         "@attribute k {u}\n@data\n\"1,2\\n3,4\",u\n",
         "u:1/3 2/4"},
        {"a.arff", "@relation r\n@attribute class numeric\n@attribute a numeric\n@data\n7,1\n", "7:1"},
        {"a.arff",
         "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute k {up, 'it\\'s', \"5%\"} % three\n@data\n"
         "1,2,up % first take\n3\t4\t'it\\'s'\n5 , 6 , \"5%\", {2}\n",
         "up:1 2; it's:3 4; 5%:5 6"},
        {"a.arff",
         "@relation r\n@attribute id numeric\n@attribute time_1 real\n@attribute time_2 real\n@attribute k "
         "{u}\n@data\n7,1,2,u\n",
         "u:1 2"},
    });
    check_refusals({
        {"a.arff", "@relation r\n@attribute a numeric\n@attribute b numeric\n@data\n1,2\n", "--label-column"},
        {"a.arff", "@relation r\n@attribute a numeric\n@attribute k {u}\n@data\n1,2,u\n",
         "a.arff:5: the row has 3 values"},
        {"a.arff", "@relation r\n@attribute a numeric\n@attribute k {u}\n@data\n{0 1}\n", "sparse"},
        {"a.arff", "@relation r\n@attribute a numeric\n@attribute k {u}\n@data\n1,v\n",
         "a.arff:5: the label 'v' is not declared"},
        {"a.arff", "@relation r\n@attribute a numeric\n@attribute k {1}\n@data\n1,2\n",
         "the label '2' is not declared"},
    });
}

/// Large enough to cross many buffers of the reader, and to make a Dataset's block grow.
Dataset random_dataset(std::size_t dimensions, Dataset::Kind kind) {
    std::mt19937_64 random(dimensions);
    const bool sketches = kind == Dataset::Kind::sketches;
    Dataset dataset(dimensions, kind);
    for (std::size_t i = 0; i < 600; ++i) {
        const std::size_t length = i == 300 && sketches ? 140'000 : 1 + random() % 90;
        std::vector<double> values(length * dimensions);
        for (double& value : values) {
            value = static_cast<double>(random() % 1100) - 20;
            if (!sketches && i % 2 == 1) value = std::ldexp(value / 7, static_cast<int>(random() % 200) - 100);
        }
        std::vector<std::uint8_t> strokes(sketches ? length : 0);
        for (std::uint8_t& flag : strokes) flag = random() % 5 == 0 ? 1 : 0;
        dataset.add(values, sketches ? std::to_string(i % 12) : fmt::format("=\"c\\{}", i % 3), strokes);
    }
    return dataset;
}

TEST_CASE("what is written reads back the same, whole and in shards") {
    const auto [name, dimensions, kind] = GENERATE(table<std::string, std::size_t, Dataset::Kind>({
        {"a.txt", 2, Dataset::Kind::sketches},
        {"a.ndjson", 2, Dataset::Kind::sketches},
        {"a_TRAIN.tsv", 1, Dataset::Kind::series},
        {"a.ts", 3, Dataset::Kind::series},
        {"a.npy", 3, Dataset::Kind::series},
    }));
    INFO(name);
    const ScratchFolder folder;
    const Dataset dataset = random_dataset(dimensions, kind);
    write_dataset(dataset, folder.path() / name);
    CHECK(same_series(read_dataset(folder.path() / name), dataset));

    const Input shard = read_input(folder.path() / name, {.limit = 9, .shard = {.index = 1, .count = 4}});
    CHECK(same_series(shard.dataset, dataset.select(std::vector<std::size_t>{1, 5})));
    CHECK(shard.series == 9);
}

TEST_CASE("lists of numbers are read as strtod reads them") {
    std::mt19937_64 random(1);
    const auto digits = [&](std::size_t most) { return std::to_string(random()).substr(1, random() % (most + 1)); };
    for (int trial = 0; trial < 3000; ++trial) {
        std::string text;
        std::vector<double> expected;
        for (int i = 0; i < 20; ++i) {
            std::string number = std::to_string(random() % 10) + digits(3);
            if (trial % 4 != 0) number = fmt::format("{}{}.{}", random() % 2 == 0 ? "-" : "", number, digits(14));
            if (random() % 30 == 0) number += "e-3";
            expected.push_back(std::strtod(number.c_str(), nullptr));
            text += number + ',';
        }
        text.pop_back();
        std::vector<double> numbers;
        REQUIRE(append_plain_numbers(text, ',', '.', numbers));
        REQUIRE(numbers == expected);
    }
}

TEST_CASE("a shard is checked like the whole") {
    check_refusals({{"a.csv", "a,1,NaN,2\nb,1\n", "series 0 has a NaN", {.shard = {.index = 1, .count = 2}}}});
}

TEST_CASE("a data set can be copied, and can take one of its own series") {
    Dataset dataset;
    dataset.add(std::vector<double>(20'000, 7));
    for (int i = 0; i < 30; ++i) dataset.add(dataset[0].values);
    const Dataset copy = dataset;
    dataset = Dataset();
    CHECK(std::ranges::count(copy.values(), 7) == 31 * 20'000);
}

struct Pair {
    DatasetPair read(std::string_view references, std::string_view queries, Comparison comparison) const {
        return read_pair(folder.write("references", references), folder.write("query", queries), {}, {}, comparison);
    }

    ScratchFolder folder;
};

constexpr std::string_view course = "2\n0\n1\n1 2 1\n7\n1\n3 4 1\n";

TEST_CASE_METHOD(Pair, "classes get one label in references and queries") {
    const DatasetPair named = read(course, R"({"word":"the_eiffel_tower","drawing":[[[1],[2]]]})", {.labels = true});
    CHECK(spelled(named.references) == "tree:1/2; The Eiffel Tower:3/4");
    CHECK(named.queries.label(0) == "The Eiffel Tower");
    CHECK(read(R"({"word":"tree","drawing":[[[1],[2]]]})", course, {}).queries.label(0) == "tree");
    DatasetPair numbered = read(course, course, {.labels = true});
    CHECK(numbered.references.label(1) == "7");
    name_course_classes(numbered);
    CHECK(spelled(numbered.queries) == "tree:1/2; The Eiffel Tower:3/4");
    CHECK(read(course, R"({"drawing":[[[1],[2]]]})", {.labels = true}).queries.label(0).empty());
}

TEST_CASE_METHOD(Pair, "a meaningless comparison is refused") {
    constexpr std::string_view raw = R"({"word":"tree","drawing":[[[500],[600],[0]]]})";
    CHECK_THROWS_WITH(read(course, raw, {}), ContainsSubstring("--features sketch"));
    CHECK_THROWS_WITH(read(raw, course, {}), ContainsSubstring("references has raw drawings"));
    CHECK(read(course, raw, {.positions = false}).queries.size() == 1);
    CHECK_THROWS_WITH(read(course, "a,1,2\n", {}), ContainsSubstring("the dimensions differ"));
    CHECK_THROWS_WITH(read("label,t1,t2\n0,1,2\n", "tree,1,2\n", {.labels = true}),
                      ContainsSubstring("numbered classes"));
    CHECK(read("label,t1,t2\n0,1,2\n", "tree,1,2\n", {}).references.label(0) == "0");
}

TEST_CASE("a table reader finds the header under a title, and names a bad cell") {
    const ScratchFolder folder;
    TableReader table(folder.write("a.csv", "Scores, final\n\nTrue Label;SCORE\n'=a;0,5\n\"b;c\";high\n"));
    REQUIRE(table.find_header({"score"}));
    CHECK(table.column({"truth", "true_label"}) == 0U);
    CHECK_THROWS_WITH(table.require_column({"predicted"}), ContainsSubstring("a.csv:3: the header has no column"));
    REQUIRE(table.next());
    CHECK(std::string(table.text(0)) == "=a");
    CHECK(table.number(1) == 0.5);
    REQUIRE(table.next());
    CHECK(std::string(table.text(0)) == "b;c");
    CHECK_THROWS_WITH(table.number(1), ContainsSubstring("a.csv:5: 'high' in column 'SCORE'"));
    CHECK_FALSE(table.next());
}

}  // namespace
}  // namespace sketchwarp::testing
