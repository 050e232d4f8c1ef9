#include "plots/drawings/lettering.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace sketchwarp::plots {
namespace {

// Each is a character and then its strokes. A point is two digits: x from 0 to 4, and y from 0 (the top) to 8.
// clang-format off
constexpr auto glyphs = std::to_array<std::string_view>({
    "a0803204348 0545", "b0434454738080030414334", "c4130100107183847", "d00304247380800", "e40000848 0434",
    "f400008 0434", "g41301001071838474424", "h0008 4048 0444", "i1030 2028 1838", "j4047381807", "k0008 4005 1448",
    "l000848", "m0800244048", "n08004840", "o103041473818070110", "p08003041433404", "q103041473818070110 2649",
    "r08003041433404 2448", "s413010010314344547381807", "t0040 2028", "u000718384740", "v002840", "w0018243840",
    "x0048 4008", "y002440 2428", "z00400848",
    "0103041473818070110", "1022028 0848", "201103041430848", "30110304143344547381807 2434", "43830050646",
    "54000043445473808", "630100107183847453404", "7004018", "814030110304143341405071838474534",
    "918384741301001031444",
    " ", ".28", ",2719", ":23 27", "-1434", "+0444 2226", "_0848", "=0343 0545", "/0840", "%0840 01 47", "'2022",
    "(30121638", ")10323618", "?01103041432425 28", "#1018 3038 0343 0545",
});
// clang-format on
constexpr std::string_view unknown_glyph = "?0141480801";

}  // namespace

std::vector<Stroke> lettering(std::string_view text, Position centre) {
    constexpr double advance = 7;
    Position corner{std::floor(centre.x - advance * text.size() / 2) + 1.5, std::floor(centre.y) - 4.5};
    std::vector<Stroke> strokes;
    for (const char character : lower_case(text)) {
        const auto* known = std::ranges::find(glyphs, character, [](std::string_view glyph) { return glyph[0]; });
        const std::string_view glyph = known == glyphs.end() ? unknown_glyph : *known;
        for (std::size_t at = 1; at < glyph.size(); at += 2) {
            if (at == 1 || glyph[at] == ' ') strokes.emplace_back();
            if (glyph[at] == ' ') ++at;
            strokes.back().push_back(corner + Position{1.0 * (glyph[at] - '0'), 1.0 * (glyph[at + 1] - '0')});
        }
        corner.x += advance;
    }
    return strokes;
}

}  // namespace sketchwarp::plots
