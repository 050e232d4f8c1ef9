// Boxes in images, true or detected, and the files that hold them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

/// A true box that is not `normal` need not be found, and finding it is no fault.
enum class Role : std::uint8_t { normal, difficult, crowd };

struct LabelledBox {
    Box box;
    /// Positions in `Annotations::images` and `Annotations::classes`.
    std::uint32_t image = 0;
    std::uint32_t label = 0;
    double score = 1;
    /// The object's own area, for COCO's size bands; NaN if none is stated.
    double area = std::numeric_limits<double>::quiet_NaN();
    Role role = Role::normal;
};

/// A file may give an image or a class a name, an id, or both.
struct Identity {
    std::string name{};
    std::string id{};

    const std::string& text() const { return name.empty() ? id : name; }
};

struct AnnotatedImage {
    Identity identity{};
    /// 0 if unknown.
    double width = 0;
    double height = 0;
};

struct Annotations {
    /// Those without a box too, if the file lists them.
    std::vector<AnnotatedImage> images{};
    /// A reader orders them by id, or else by name. Empty if the file names no class; every label is then 0.
    std::vector<Identity> classes{};
    std::vector<LabelledBox> boxes{};
    bool has_scores = false;
    /// Whether boxes are in shares of their image's size, as YOLO's are, and not in pixels.
    bool in_shares = false;
};

enum class BoxFormat { csv, coco, voc, yolo, yolo_score_first, text, text_corners };

/// One of csv, coco, voc, yolo, yolo-score-first, text and text-corners. Throws UsageError for another name.
BoxFormat parse_box_format(std::string_view name);

struct AnnotationOptions {
    /// By default it follows from the content.
    std::optional<BoxFormat> format{};
    /// A file with the name of each of YOLO's classes on a line. By default one found with the boxes.
    std::filesystem::path class_names{};
    /// A folder of the images, which gives their sizes to boxes in shares.
    std::filesystem::path images{};
    /// 0 means every core.
    std::size_t threads = 0;
};

/// Reads a file, or a folder with a file for each image. Throws an Error that names the file, the place and the cause.
Annotations read_annotations(const std::filesystem::path& path, const AnnotationOptions& options = {});

}  // namespace sketchwarp
