#include "plots/drawings/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/json_string.hpp"
#include "plots/drawings/lettering.hpp"
#include "plots/escape.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp::plots {
namespace {

constexpr std::array<std::string_view, 3> format_names{"svg", "png", "ppm"};
constexpr double character_width = 7.2;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

std::string fitted_text(const Scene::Caption& caption) {
    const auto room = static_cast<std::size_t>(caption.box.width / character_width);
    const std::string text = well_formed(caption.text);
    std::vector<std::size_t> starts;
    for (std::size_t at = 0; at < text.size() && starts.size() <= room; ++at) {
        if (!continues_character(text[at])) starts.push_back(at);
    }
    return starts.size() <= room ? text : text.substr(0, starts[room - 2]) + "..";
}

Position centre_of(const Box& box) { return {box.x + box.width / 2, box.y + box.height / 2}; }

std::string css(Rgb colour) { return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue); }

std::string to_svg(const Scene& scene) {
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">
<rect width="{0}" height="{1}" fill="white"/>
<g shape-rendering="crispEdges">
)",
        scene.width, scene.height);
    const auto out = std::back_inserter(svg);
    for (const auto& [box, colour] : scene.patches) {
        fmt::format_to(out, "<rect x=\"{:g}\" y=\"{:g}\" width=\"{:g}\" height=\"{:g}\" fill=\"{}\"/>\n", box.x, box.y,
                       box.width, box.height, css(colour));
    }
    svg += "</g>\n<g fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n";
    for (const Scene::Line& line : scene.lines) {
        fmt::format_to(out, R"(<path stroke="{}" stroke-width="{}" d="M)", css(line.colour), line.thickness);
        for (const Position point : line.points) fmt::format_to(out, " {:.1f},{:.1f}", point.x, point.y);
        svg += line.points.size() == 1 ? " h0\"/>\n" : "\"/>\n";
    }
    svg += "</g>\n<g font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\">\n";
    for (const Scene::Caption& caption : scene.captions) {
        const Position centre = centre_of(caption.box);
        fmt::format_to(out, "<text x=\"{:g}\" y=\"{:g}\" fill=\"{}\">{}</text>\n", centre.x, centre.y + 4,
                       css(caption.colour), escape_xml(fitted_text(caption)));
    }
    return svg + "</g>\n</svg>\n";
}

void draw_stroke(Image& image, const Stroke& stroke, double thickness, Rgb colour) {
    for (std::size_t i = stroke.size() == 1 ? 0 : 1; i < stroke.size(); ++i) {
        const Position from = stroke[i > 0 ? i - 1 : 0];
        draw_line(image, from.x, from.y, stroke[i].x, stroke[i].y, thickness, colour);
    }
}

Image to_image(const Scene& scene) {
    Image image = Image::filled(static_cast<int>(scene.width), static_cast<int>(scene.height), 3, 255);
    for (const auto& [box, colour] : scene.patches) fill_rectangle(image, box, colour);
    for (const Scene::Line& line : scene.lines) draw_stroke(image, line.points, line.thickness, line.colour);
    for (const Scene::Caption& caption : scene.captions) {
        std::string text = fitted_text(caption);
        std::erase_if(text, continues_character);
        for (const Stroke& stroke : lettering(text, centre_of(caption.box)))
            draw_stroke(image, stroke, 1, caption.colour);
    }
    return image;
}

}  // namespace

std::string_view name_of(SceneFormat format) { return format_names[static_cast<std::size_t>(format)]; }

SceneFormat parse_scene_format(std::string_view name) {
    return static_cast<SceneFormat>(find_name("picture format", name, format_names));
}

SceneFormat scene_format_of(const std::filesystem::path& path) {
    const std::string ending = path.extension().string();
    if (ending.empty()) fail<UsageError>("'{}' must end in .svg, .png or .ppm", path.string());
    return parse_scene_format(ending.substr(1));
}

void write_scene(const std::filesystem::path& path, const Scene& scene) {
    if (scene_format_of(path) == SceneFormat::svg) {
        write_file(path, to_svg(scene));
    } else {
        write_image(path, to_image(scene));
    }
}

}  // namespace sketchwarp::plots
