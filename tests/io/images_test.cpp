#include <numeric>

#include "sketches/raster.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/image_file.hpp"
#include "sketchwarp/positives.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

using namespace sketchwarp;
using namespace std::string_view_literals;
using Pixels = std::vector<std::uint8_t>;

namespace {

Image counting(int width, int height, int channels = 1) {
    Image image = Image::filled(width, height, channels);
    std::iota(image.pixels.begin(), image.pixels.end(), 0);
    return image;
}

}  // namespace

TEST_CASE("each kind of PNM is decoded") {
    CHECK(decode_image("P1 # a comment\n3 1\n10 1").pixels == Pixels{0, 255, 0});
    CHECK(decode_image("P2\r\n2 2\r\n15\r\n0 15\r\n5 1\r\n").pixels == Pixels{0, 255, 85, 17});
    CHECK(decode_image("P3 1 1 255 1 2 3").pixels == Pixels{1, 2, 3});
    CHECK(decode_image("P4 2 2\n\x80\x7f").pixels == Pixels{0, 255, 255, 0});
    CHECK(decode_image("P5 2 1 255\n\n#").pixels == Pixels{'\n', '#'});
    CHECK(decode_image("P6 1 1 65535\n\0\0\0\1\x80\x80"sv).pixels == Pixels{0, 1, 128});
}

TEST_CASE("a bad image is refused with its cause") {
    CHECK_THROWS_WITH(decode_image(""), ContainsSubstring("not a PNG, JPEG or PNM"));
    CHECK_THROWS_WITH(decode_image("P5 9000 9000 255\nabc"), ContainsSubstring("ends before its last pixel"));
    CHECK_THROWS_WITH(decode_image("P5 4000000000 4000000000 255\n"), ContainsSubstring("more than the limit"));
    CHECK_THROWS_WITH(decode_image("P5 0 1 255\n"), ContainsSubstring("no pixels"));
    CHECK_THROWS_WITH(decode_image("P2 1 1 0 0"), ContainsSubstring("maximum 0"));
    CHECK_THROWS_WITH(decode_image("P2 1 1 7 8"), ContainsSubstring("above the maximum"));
    CHECK_THROWS_WITH(decode_image("\xff\xd8\xff\xd9"), ContainsSubstring("cannot decode the JPEG"));
    const std::string png = encode_png(counting(20, 20));
    CHECK_THROWS_WITH(decode_image(png.substr(0, png.size() / 2)), ContainsSubstring("the PNG file is damaged"));
}

TEST_CASE("written images read back as they were") {
    const testing::ScratchFolder folder;
    const auto [name, channels] =
        GENERATE(table<std::string, int>({{"a.png", 1}, {"a.PNG", 3}, {"a.pgm", 1}, {"a.ppm", 3}}));
    write_image(folder.path() / name, counting(5, 3, channels));
    const Image image = read_image(folder.path() / name);
    CHECK(image.width == 5);
    CHECK(image.pixels == counting(5, 3, channels).pixels);
    CHECK_THROWS_AS(write_image(folder.path() / "a.gif", image), UsageError);
}

TEST_CASE("lines and rectangles cover their pixels, and stop at the edge") {
    Image image = Image::filled(4, 3);
    draw_line(image, -1e9, 1.5, 1e9, 1.5, 1, {9, 9, 9});
    CHECK(image.pixels == Pixels{0, 0, 0, 0, 9, 9, 9, 9, 0, 0, 0, 0});
    draw_rectangle(image, {1, 0, 30, 3}, 1, {1, 1, 1});
    CHECK(image.pixels == Pixels{0, 1, 1, 1, 9, 1, 9, 9, 0, 1, 1, 1});

    Image page = Image::filled(60, 60);
    draw_line(page, 10, 50, 40, 10, 4, {255, 255, 255});
    CHECK(std::accumulate(page.pixels.begin(), page.pixels.end(), 0.0) / 255 == Approx(50 * 4 + 12.57).epsilon(0.01));
}

TEST_CASE("positives come from a strip, a folder, or boxes in images") {
    const testing::ScratchFolder folder;
    const std::filesystem::path scene = folder.path() / "images/scene.png";
    write_image(scene, counting(6, 2));
    CHECK(read_positives(scene).at(2).pixels == Pixels{4, 5, 10, 11});
    CHECK(read_positives(scene, {.patch_shape = {24, 4}}).at(1).pixels == Pixels{6, 7, 8, 9, 10, 11});
    CHECK_THROWS_WITH(read_positives(scene, {.patch_shape = {2, 1}}), ContainsSubstring("not a strip"));
    CHECK(read_positives(scene.parent_path()).at(0).width == 6);

    const auto boxes =
        folder.write("boxes.csv", "image,class,x,y,width,height\nscene.png,a,4,1,9,9\nscene.png,b,0,0,1,1\n");
    CHECK(read_positives(boxes, {.label = "a"}).at(0).pixels == Pixels{10, 11});
    CHECK_THROWS_WITH(read_positives(boxes), ContainsSubstring("several classes"));
    CHECK_THROWS_WITH(read_positives(boxes, {.images = folder.path(), .label = "a"}),
                      ContainsSubstring("'scene.png' is not in"));

    folder.write("images/scene.txt", "0 0.25 0.5 0.5 1\n");
    CHECK(read_positives(scene.parent_path()).at(0).pixels == Pixels{0, 1, 2, 6, 7, 8});
}
