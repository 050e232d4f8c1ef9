// One reader for each format of boxes. Each throws an Error that names the file and the place.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/name_index.hpp"
#include "io/table_reader.hpp"
#include "sketchwarp/annotations.hpp"

namespace sketchwarp {

struct BoxFile {
    std::string name;
    std::string_view bytes;
    /// Keeps the bytes alive, unless the caller does.
    std::shared_ptr<const void> owner{};

    /// The file's name without its folders and ending, which names the image in formats with a file for each.
    std::string stem() const;
    /// "name:line", for a position in the bytes.
    std::string place(std::size_t offset) const;
};

/// Tells the format from the content, unless one is given. Several files must be VOC XML or text.
Annotations parse_annotations(const std::vector<BoxFile>& files, const AnnotationOptions& options);

/// Whether some row names a column of images and one of boxes.
bool has_box_header(const BoxFile& file);
Annotations parse_box_table(const BoxFile& file);

Annotations parse_coco(const BoxFile& file, std::size_t threads, std::size_t piece_bytes = 1 << 19);

/// In one piece. It can demand that the annotations are the last field.
Annotations parse_coco_whole(const BoxFile& file, bool ends_with_boxes = false);

Annotations parse_voc(const std::vector<BoxFile>& files);

/// YOLO's lines, or `class [score] left top width height`. The names are for YOLO's classes, and may be empty.
Annotations parse_box_lines(const std::vector<BoxFile>& files, std::optional<BoxFormat> format,
                            const std::vector<std::string>& class_names);

inline Box box_between(double left, double top, double right, double bottom) {
    return {left, top, right - left, bottom - top};
}

/// 1, true or yes; 0, false, no or nothing. Throws Error for other text.
bool parse_flag(std::string_view text);

/// Each name, in the given field.
std::vector<Identity> identities(const NameIndex& index, std::string Identity::*field);

}  // namespace sketchwarp
