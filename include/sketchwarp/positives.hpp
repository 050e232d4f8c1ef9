#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sketchwarp/cascade.hpp"
#include "sketchwarp/image.hpp"

namespace sketchwarp {

struct PositiveOptions {
    /// The shape of a strip's patches, at any scale. By default they are square.
    Size patch_shape{};
    /// The folder of the images that boxes refer to. By default they are looked for around the boxes' file.
    std::filesystem::path images{};
    /// The class of boxes to take. Needed only if there are several.
    std::string label{};
};

/// Grey images of the object to train on, from
/// - a folder with an image of each,
/// - one image that is a strip of equal patches, downward or across, or
/// - boxes in images, in any format of `read_annotations`. Difficult, crowd and empty boxes are left out.
/// Throws an Error that names the file.
std::vector<Image> read_positives(const std::filesystem::path& path, const PositiveOptions& options = {});

/// The images that `list_images` finds, in grey.
std::vector<Image> read_grey_images(const std::filesystem::path& path);

}  // namespace sketchwarp
