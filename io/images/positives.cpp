#include "sketchwarp/positives.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.hpp"
#include "core/pixels.hpp"
#include "core/text.hpp"
#include "io/images/codecs.hpp"
#include "io/input_file.hpp"
#include "sketchwarp/annotations.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp {
namespace {

namespace fs = std::filesystem;

std::vector<Image> cut_strip(const fs::path& path, Size shape) {
    const Image strip = to_grey(read_image(path));
    if (shape == Size{}) shape = {1, 1};
    const std::int64_t down = std::int64_t{strip.height} * shape.width;
    const std::int64_t across = std::int64_t{strip.width} * shape.height;
    const std::int64_t count = std::max(down, across) / std::min(down, across);
    if (std::max(down, across) % std::min(down, across) != 0 ||
        (down >= across ? strip.height : strip.width) % count != 0) {
        fail("{}: {} x {} pixels are not a strip of whole patches shaped {} x {}; give the window's size",
             path.string(), strip.width, strip.height, shape.width, shape.height);
    }
    std::vector<Image> patches;
    Box box{0, 0, static_cast<double>(strip.width), static_cast<double>(strip.height)};
    double& length = down >= across ? box.height : box.width;
    length /= static_cast<double>(count);
    for (; std::ssize(patches) < count; (down >= across ? box.y : box.x) += length)
        patches.push_back(cropped(strip, box));
    return patches;
}

/// The image files that boxes may refer to, by name and by stem.
class ImageFinder {
public:
    ImageFinder(const fs::path& boxes, const fs::path& images) : boxes_(boxes) {
        const fs::path home = fs::is_directory(boxes) ? boxes : fs::absolute(boxes).parent_path();
        folders_ = images.empty() ? std::vector{home, home / "images", home / "../images", home / "../JPEGImages"}
                                  : std::vector{images};
        for (const fs::path& folder : folders_) {
            if (!fs::is_directory(folder)) continue;
            for (const fs::path& file : list_folder(folder, is_image_name)) {
                if (is_image_name(file)) by_stem_.emplace(file.stem().string(), file);
            }
        }
    }

    fs::path find(const std::string& name) const {
        for (const fs::path& folder : folders_) {
            if (fs::is_regular_file(folder / name)) return folder / name;
        }
        const auto found = by_stem_.find(name);
        if (found == by_stem_.end())
            fail("{}: the image '{}' is not in {}; give its folder", boxes_.string(), name, folders_[0].string());
        return found->second;
    }

private:
    fs::path boxes_;
    std::vector<fs::path> folders_;
    std::map<std::string, fs::path> by_stem_;
};

std::size_t choose_class(const fs::path& path, const Annotations& annotations, const std::string& label) {
    std::vector<std::string_view> names;
    for (const Identity& identity : annotations.classes) names.push_back(identity.text());
    if (!label.empty() && !names.empty()) return find_name("class", label, names);
    const std::vector<LabelledBox>& boxes = annotations.boxes;
    const auto other = std::ranges::find_if(boxes, [&](const LabelledBox& box) { return box.label != boxes[0].label; });
    if (other != boxes.end()) {
        fail("{}: has several classes, such as '{}' and '{}'; choose one", path.string(), names[boxes[0].label],
             names[other->label]);
    }
    return boxes.empty() ? 0 : boxes[0].label;
}

std::vector<Image> cut_boxes(const fs::path& path, const PositiveOptions& options) {
    const Annotations annotations = read_annotations(path);
    const std::size_t label = choose_class(path, annotations, options.label);
    std::map<std::uint32_t, std::vector<Box>> boxes_by_image;
    for (const LabelledBox& box : annotations.boxes) {
        if (box.label == label && box.role == Role::normal) boxes_by_image[box.image].push_back(box.box);
    }

    const ImageFinder finder(path, options.images);
    std::vector<Image> patches;
    for (const auto& [index, boxes] : boxes_by_image) {
        const Image image = to_grey(read_image(finder.find(annotations.images[index].identity.text())));
        for (Box box : boxes) {
            if (annotations.in_shares)
                box = {box.x * image.width, box.y * image.height, box.width * image.width, box.height * image.height};
            if (box.x >= image.width || box.y >= image.height) {
                fail("{}: the box at ({}, {}) is outside '{}', of {} x {} pixels", path.string(), box.x, box.y,
                     annotations.images[index].identity.text(), image.width, image.height);
            }
            if (Image patch = cropped(image, box); !patch.pixels.empty()) patches.push_back(std::move(patch));
        }
    }
    if (patches.empty()) fail("{}: holds no box to train on", path.string());
    return patches;
}

/// Files of boxes lie on their own or, as labelling tools save them, each beside its image and under its name.
bool holds_boxes(const fs::path& folder) {
    std::set<fs::path> image_stems;
    std::vector<fs::path> box_stems;
    for (const fs::path& file : list_folder(folder, is_image_name)) {
        const std::string ending = lower_case(file.extension().string());
        if (is_image_name(file)) image_stems.insert(file.stem());
        if (ending == ".xml" || ending == ".txt") box_stems.push_back(file.stem());
    }
    return std::ranges::any_of(box_stems,
                               [&](const fs::path& stem) { return image_stems.empty() || image_stems.contains(stem); });
}

}  // namespace

std::vector<Image> read_grey_images(const fs::path& path) {
    std::vector<Image> images;
    for (const fs::path& file : list_images(path)) images.push_back(to_grey(read_image(file)));
    return images;
}

std::vector<Image> read_positives(const fs::path& path, const PositiveOptions& options) {
    std::error_code unreadable;  // Reading it names the cause.
    if (!fs::is_directory(path, unreadable))
        return is_image_name(path) ? cut_strip(path, options.patch_shape) : cut_boxes(path, options);
    return !options.images.empty() || holds_boxes(path) ? cut_boxes(path, options) : read_grey_images(path);
}

}  // namespace sketchwarp
