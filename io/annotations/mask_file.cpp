#include "sketchwarp/mask_file.hpp"

#include <map>

#include "core/fail.hpp"
#include "io/input_file.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp {

namespace fs = std::filesystem;

namespace {

std::map<fs::path, fs::path> images_by_stem(const fs::path& folder) {
    std::map<fs::path, fs::path> images;
    for (const fs::path& path : list_images(folder)) {
        const auto [entry, is_new] = images.emplace(path.stem(), path);
        if (!is_new) fail("{} and {} have the same name", entry->second.string(), path.string());
    }
    return images;
}

}  // namespace

std::vector<MaskFiles> pair_mask_files(const fs::path& truth, const fs::path& result) {
    std::error_code unreadable;  // Reading it names the cause.
    if (!fs::is_directory(truth, unreadable) || !fs::is_directory(result, unreadable)) return {{truth, result}};
    std::map<fs::path, fs::path> results = images_by_stem(result);
    std::vector<MaskFiles> pairs;
    for (const auto& [stem, path] : images_by_stem(truth)) {
        const auto partner = results.extract(stem);
        if (partner.empty()) fail("{}: has no mask for {}", result.string(), path.string());
        pairs.push_back({path, partner.mapped()});
    }
    if (!results.empty()) fail("{}: has no mask for {}", truth.string(), results.begin()->second.string());
    return pairs;
}

Image read_mask(const fs::path& path, bool of_regions) {
    constexpr std::size_t png_depth_offset = 24;
    const std::string bytes = read_file(path, 8 * max_image_pixels);
    try {
        Image mask = decode_image(bytes);
        if (bytes.starts_with("P1") || bytes.starts_with("P4")) {
            for (std::uint8_t& pixel : mask.pixels) pixel = 255 - pixel;
        }
        if (of_regions && bytes.starts_with("\x89PNG") && bytes[png_depth_offset] == 16)
            fail("regions need 8 bits, not 16");
        return mask;
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

}  // namespace sketchwarp
