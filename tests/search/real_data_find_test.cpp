#include <zlib.h>

#include <memory>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tests/support/subsequences.hpp"

namespace sketchwarp {
namespace {

using namespace testing;

/// The first number of each line.
Values first_column(const std::string& name) {
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(real_data("recordings/" + name).c_str(), "r"),
                                                          gzclose);
    Values values;
    for (char line[256]; gzgets(file.get(), line, sizeof(line)) != nullptr;) values.push_back(std::atof(line));
    return values;
}

Dataset part_of(const Values& values, std::size_t start, std::size_t length) {
    Dataset data;
    data.add(std::span(values).subspan(start, length));
    return data;
}

}  // namespace

TEST_CASE("find gives brute force's matches in real recordings", "[.][data]") {
    const Values values =
        first_column(GENERATE("ecg_mitdb100.tsv.gz", "power_pjme.txt.gz", "accel_daphnet_s02.tsv.gz"));
    const Dataset recording = part_of(values, 50'000, 9000);
    const Dataset pattern = part_of(values, 100'000, 128);
    FindOptions options{.k = 20, .length = GENERATE(MatchLength::fixed, MatchLength::free)};
    const auto candidates = every_candidate({cut_out(recording[0], false)}, pattern[0], options);
    for (const Isa isa : supported_isas()) {
        options.distance.isa = isa;
        CHECK(found_in(find(recording, pattern, options).matches[0]) == defined_matches(candidates, options, 1));
    }
}

TEST_CASE("each match of a heartbeat holds one labelled beat", "[.][data]") {
    const Values ecg = first_column("ecg_mitdb100.tsv.gz");
    const Values beats = first_column("ecg_mitdb100_beats.tsv");
    const Dataset pattern = part_of(ecg, static_cast<std::size_t>(beats[10]) - 90, 240);
    const FindResult result = find(part_of(ecg, 0, ecg.size()), pattern, {.k = 200});
    REQUIRE(result.matches[0].size() == 200);
    CHECK(result.matches[0][0].distance == 0);
    for (const Occurrence& match : result.matches[0])
        CHECK(std::ranges::count_if(beats, [&](double at) { return match.start <= at && at < match.end; }) == 1);
}

}  // namespace sketchwarp
