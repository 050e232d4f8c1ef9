#pragma once

#include <filesystem>
#include <vector>

#include "sketchwarp/image.hpp"

namespace sketchwarp {

/// As `read_image`, but the bits that are 1 in a PBM file, which it shows black, are the object. If the values stand
/// for regions, an image of 16 bits is refused, as 8 would merge them.
Image read_mask(const std::filesystem::path& path, bool of_regions = false);

struct MaskFiles {
    std::filesystem::path truth;
    std::filesystem::path result;
};

/// Two files, or the images of two folders that have the same name apart from the ending. Throws Error if an image has
/// no partner.
std::vector<MaskFiles> pair_mask_files(const std::filesystem::path& truth, const std::filesystem::path& result);

}  // namespace sketchwarp
