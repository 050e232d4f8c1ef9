#include "sketchwarp/subsequences/recordings.hpp"

#include <cmath>

#include "io/series/tables/further_rows.hpp"
#include "tests/io/examples.hpp"

namespace sketchwarp::testing {
namespace {

/// All that the reader says of a file.
struct Heard {
    Heard(const std::filesystem::path& path, std::string_view pattern, ReadOptions options) {
        const ScratchFolder folder;
        Input patterns = read_patterns(folder.write("pattern.csv", pattern));
        options.notes = [&](std::string_view note) { (notes += note) += '\n'; };
        const auto keep = [&](const Piece& piece) {
            dimensions = patterns.dataset.dimensions();
            values.resize(piece.series + 1);
            times.resize(piece.series + 1);
            REQUIRE(piece.start * dimensions == values.back().size());
            values.back().insert(values.back().end(), piece.values.begin(), piece.values.end());
            times.back().insert(times.back().end(), piece.times.begin(), piece.times.end());
            if (piece.follows_jump) jumps.push_back(piece.start);
            longest_piece = std::max(longest_piece, piece.values.size() / dimensions);
        };
        recordings = read_recordings(path, patterns, keep, options);
    }

    /// Each recording as "id:values", with a slash within a point, and then its last time.
    std::string text() const {
        std::string all;
        for (std::size_t i = 0; i < values.size(); ++i) {
            all += fmt::format("{}{}:", i == 0 ? "" : "; ", recordings[i].id);
            for (std::size_t at = 0; at < values[i].size(); ++at)
                all += fmt::format("{}{}", at == 0 ? "" : at % dimensions == 0 ? " " : "/", values[i][at]);
            if (!times[i].empty()) all += " until " + time_text(times[i].back(), recordings[i].times);
        }
        return all;
    }

    std::size_t dimensions = 1;
    std::vector<Recording> recordings;
    std::vector<std::vector<double>> values;
    std::vector<std::vector<double>> times;
    std::vector<std::uint64_t> jumps;
    std::size_t longest_piece = 0;
    std::string notes;
};

Heard hear(std::string_view content, std::string_view pattern = "1\n2\n", const ReadOptions& options = {}) {
    const ScratchFolder folder;
    return {folder.write("a.csv", content), pattern, options};
}

TEST_CASE("a recording keeps its gaps, and their places") {
    CHECK(hear("\n1\n\n3\nNA\n\"\"\n# note\n6\n\n\n").text() == ":nan 1 nan 3 nan nan 6");
    CHECK(hear("1,2\n,\n5,\n7,8\n", "1,2\n3,4\n").text() == ":1/2 nan/nan 5/nan 7/8");
    CHECK(hear("a,b\n,\n1,2\n3,4\n", "1,2\n3,4\n").text() == ":nan/nan 1/2 3/4");
    CHECK(hear("time,v\n1,5\n\n2,\n3,7\n").text() == ":5 nan 7 until 3");
    CHECK(hear("id,v\na,1\na,2\n\nb,3\nb,4\n").text() == "a:1 2; b:3 4");
    CHECK(hear("1\n\n3\n", "1\n2\n", interpolate).text() == ":1 2 3");
    CHECK(hear("@data\n1,?,3\n4,5\n").text() == ":1 nan 3; :4 5");
}

TEST_CASE("the channels of a recording are paired with the pattern's") {
    CHECK(hear("a,b\n1,2\n3,4\n", "B,A\n1,2\n3,4\n").text() == ":2/1 4/3");
    CHECK(hear("a,age\n1,30\n3,30\n", "a,age\n1,70\n2,70\n").text() == ":1 3");
    CHECK(hear("a,b\n1,2\n3,4\n", "a,b\n1,0\n2,0\n").text() == ":1/2 3/4");
    CHECK(hear("a,b\n1,2\n3,4\n", "1\n2\n", with({{"channels", "b"}})).text() == ":2 4");
    CHECK_THROWS_WITH(hear("a,b\n1,2\n3,4\n", "a,c\n1,2\n3,4\n"), ContainsSubstring("--channels"));
    CHECK_THROWS_WITH(hear("1,2\n3,4\n"), ContainsSubstring("the dimensions differ"));

    const Heard labelled = hear("v,label,remark\n1,sit,ok\n2,walk,ok\n");
    CHECK(labelled.text() == ":1 2");
    CHECK_THAT(labelled.notes, ContainsSubstring("left out: 'label'") && ContainsSubstring("as text: 'remark'"));
}

TEST_CASE("times are shown as they were written") {
    CHECK(hear("t,v\n10:00:00,1\n10:00:00.25,2\n").text() == ":1 2 until 10:00:00.25");
    CHECK(hear("date,time,v\n31.01.2024,23:00,1\n01.02.2024,00:00,2\n").text() == ":1 2 until 2024-02-01 00:00:00");
    CHECK(hear("year,month,day,v\n2024,2,28,1\n2024,2,29,2\n").text() == ":1 2 until 2024-02-29 00:00:00");
    CHECK(hear("@timestamps true\n@data\n(2,5),(1,4)\n").text() == ":4 5 until 2");
    CHECK_THROWS_WITH(hear("date,v\n01/02/2024,1\n01/03/2024,2\n"), ContainsSubstring("--dates"));
}

TEST_CASE("only a long step of the clock is a gap, and summer time is none") {
    const Heard jumping = hear("time,v\n0,1\n1,2\n2,3\n12,4\n13,5\n24,6\n25,7\n");
    CHECK(jumping.jumps == std::vector<std::uint64_t>{5});
    CHECK_THAT(jumping.notes, ContainsSubstring("from 2 to 12; matches may") && ContainsSubstring("from 13 to 24"));

    const Heard autumn = hear("time,v\n2024-10-27 02:30,1\n2024-10-27 02:45,2\n2024-10-27 02:00,3\n");
    CHECK(autumn.values[0] == std::vector<double>{1, 2, 3});
    CHECK_THAT(autumn.notes, ContainsSubstring("goes back at line 4"));
}

TEST_CASE("a long table goes on as its first rows began") {
    constexpr std::size_t rows = rows_held_whole + 9000;
    constexpr std::size_t second = rows_held_whole + 100;
    std::string table = "id,time,v,mode\n";
    for (std::size_t row = 0; row < rows; ++row) {
        const char* id = row == 0 ? "a" : row == second ? "b" : "";
        table += fmt::format("{},{},{},1\n", id, row < second ? row : row - second, row % 7);
    }
    const Heard heard = hear(table + ",99999,,1\n");
    REQUIRE(heard.recordings.size() == 2);
    CHECK(heard.recordings[1].id == "b");
    CHECK(heard.longest_piece == rows_held_whole);
    CHECK(heard.jumps == std::vector<std::uint64_t>{rows - second});
    std::size_t right = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t series = row < second ? 0 : 1;
        const std::size_t point = row - series * second;
        if (heard.values[series].at(point) == row % 7 && heard.times[series].at(point) == point) ++right;
    }
    CHECK(right == rows);
    CHECK(std::isnan(heard.values[1].back()));

    const std::string last_line = fmt::format("a.csv:{}: ", rows + 2);
    CHECK_THROWS_WITH(hear(table + ",5,1,1\n"), ContainsSubstring(last_line + "the row is out of order"));
    CHECK_THROWS_WITH(hear(table + "a,999999,1,1\n"), ContainsSubstring(last_line + "the row is out of order"));
    CHECK_THROWS_WITH(hear(table + ",8900,x,1\n"), ContainsSubstring(last_line + "'x' in column 'v'"));
    CHECK_THROWS_WITH(hear(table + ",8900,1,2\n"), ContainsSubstring("'mode' was left out as constant, but changes"));
}

TEST_CASE("plain rows are read alike on the fast way, and leave any other to the slow one") {
    std::string plain;
    for (int row = 0; row < 40; ++row) plain += "12;-34\r\n";
    const auto last_of = [&](const std::string& rest) {
        const std::string text = hear(plain + rest, "1,2\n3,4\n").text();
        return text.substr(1 + 40 * std::string_view("12/-34 ").size());
    };
    CHECK(last_of("5;6\n7;8") == "5/6 7/8");
    CHECK(last_of("5;\n;\n7;0,5\n") == "5/nan nan/nan 7/0.5");
    CHECK_THROWS_WITH(last_of("5;6\n7\n8;9\n"), ContainsSubstring("a.csv:42: the row stops before"));
    CHECK_THROWS_WITH(last_of("5;6;7\n"), ContainsSubstring("a.csv:41: the row has 3 cells"));
    CHECK_THROWS_WITH(last_of("5;1.234\n"), ContainsSubstring("a.csv:41: '1.234' may be a decimal or thousands"));
}

TEST_CASE("stretches of a recording become patterns") {
    const ScratchFolder folder;
    const auto path = folder.write("a.csv", "id,v\na,1\na,2\nb,3\nb,4\nb,5\nb,NaN\n");
    const auto cut = [&](std::size_t series, std::vector<Stretch> stretches) {
        return spelled(read_stretches(path, series, stretches).dataset);
    };
    CHECK(cut(1, {{1, 3}, {0, 2}}) == ":4 5; :3 4");
    CHECK_THROWS_WITH(cut(1, {{2, 4}}), ContainsSubstring("2:4 holds a gap: there is no value of 'v' at point 3"));
    CHECK_THROWS_WITH(cut(0, {{1, 3}}), ContainsSubstring("has 2 points"));
    CHECK_THROWS_WITH(cut(2, {{0, 1}}), ContainsSubstring("has no series 2"));
    CHECK_THROWS_WITH(cut(0, {{1, 1}}), ContainsSubstring("has no points"));
}

TEST_CASE("a stretch goes by positions or times, and spans no jump") {
    const ScratchFolder folder;
    const auto cut = [&](std::string_view content, const Stretch& stretch) {
        return spelled(read_stretches(folder.write("a.csv", content), 0, {&stretch, 1}).dataset);
    };
    const auto times = [](const char* from, const char* to) { return Stretch{.from = from, .to = to}; };
    const std::string_view jumping = "time,v\n0,1\n1,2\n2,3\n50,4\n51,5\n";
    CHECK(cut(jumping, {1, 3}) == ":2 3");
    CHECK(cut(jumping, {3, 5}) == ":4 5");
    CHECK(cut(jumping, times("0.5", "50")) == ":2 3");
    CHECK(cut(jumping, times("20", "99")) == ":4 5");
    CHECK_THROWS_WITH(cut(jumping, {2, 4}), ContainsSubstring("before point 3 the clock jumps from 2 to 50"));
    CHECK_THROWS_WITH(cut(jumping, times("2", "51")), ContainsSubstring("2..51 holds a gap"));
    for (const Stretch& empty : {times("5", "9"), times("2", "1"), times("60", "70"), times("-9", "0")})
        CHECK_THROWS_WITH(cut(jumping, empty), ContainsSubstring("has no points in the stretch"));

    const std::string_view days = "date,v\n2024-02-01,1\n2024-02-02,2\n2024-02-03,3\n";
    CHECK(cut(days, times("2024-02-01", "2024-02-02T00:01")) == ":1 2");
    for (const char* unclear : {"10:00", "01/02/2024", "5", "soon"})
        CHECK_THROWS_WITH(cut(days, times(unclear, "2024-02-03")), ContainsSubstring("write it as 2024-01-31"));
    CHECK(cut("t,v\n09:00,1\n10:00,2\n11:00,3\n", times("10:00", "12:00")) == ":2 3");
    CHECK_THROWS_WITH(cut("1\n2\n", times("0", "1")), ContainsSubstring("has no clock"));
    CHECK_THROWS_WITH(cut("a,b,c\n1,2,3\n4,,6\n7,8,9\n", {0, 2}),
                      ContainsSubstring("of 'b' at point 1; name the other channels with --channels"));
}

TEST_CASE("a recording may start with missing values") {
    CHECK(hear(",pm\n0,\n1,129.0\n2,148.0\n").text() == ":nan 129 148");
    CHECK(hear("\"\",\"pm\"\n\"1\",NA\n\"2\",5\n\"3\",6\n").text() == ":nan 5 6");
    CHECK(hear("0,\n1,5\n2,6\n", "1,2\n3,4\n").text() == ":0/nan 1/5 2/6");
    std::string late = "time,v\n";
    for (int row = 0; row < 300; ++row)
        late += fmt::format("{},{}\n", time_text(row, Times::dates), row < 299 ? "" : "7");
    const Heard heard = hear(late);
    CHECK(heard.values[0].size() == 300);
    CHECK(heard.values[0].back() == 7);
}

}  // namespace
}  // namespace sketchwarp::testing
