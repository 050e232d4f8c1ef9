// A picture as plain shapes, which can be written as SVG or as pixels. It needs no gnuplot, so thousands are quick.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sketches/raster.hpp"
#include "sketches/strokes.hpp"

namespace sketchwarp::plots {

/// In pixels, on white. Patches lie under lines, and lines under captions.
struct Scene {
    struct Patch {
        Box box;
        Rgb colour;
    };
    /// With one point it is a dot.
    struct Line {
        Stroke points;
        double thickness = 1;
        Rgb colour;
    };
    /// One line of text, centred in the box and cut short to fit it.
    struct Caption {
        Box box;
        std::string text;
        Rgb colour;
    };

    double width = 0;
    double height = 0;
    std::vector<Patch> patches{};
    std::vector<Line> lines{};
    std::vector<Caption> captions{};
};

enum class SceneFormat { svg, png, ppm };

std::string_view name_of(SceneFormat format);

/// These two throw UsageError for an unknown name or ending.
SceneFormat parse_scene_format(std::string_view name);
SceneFormat scene_format_of(const std::filesystem::path& path);

/// Writes atomically, in the format that the name ends with.
void write_scene(const std::filesystem::path& path, const Scene& scene);

}  // namespace sketchwarp::plots
