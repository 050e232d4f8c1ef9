#include "sketchwarp/mask_file.hpp"

#include <map>

#include "core/fail.hpp"
#include "core/text.hpp"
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

/// The third number of a PGM's or PPM's header, among white space and comments.
std::uint64_t pnm_maximum(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789";
    std::string_view number;
    std::size_t end = 2;
    for (int numbers = 0; numbers < 3;) {
        const std::size_t start = bytes.find_first_of("#0123456789", end);
        const bool is_comment = bytes.at(start) == '#';
        end = is_comment ? bytes.find_first_of("\r\n", start) : bytes.find_first_not_of(digits, start);
        number = bytes.substr(start, end - start);
        if (!is_comment) ++numbers;
    }
    return parse_count(number).value_or(0);
}

bool is_pbm(std::string_view bytes) { return bytes.starts_with("P1") || bytes.starts_with("P4"); }

/// Whether the samples of a file that could be decoded have more than 8 bits.
bool has_deep_samples(std::string_view bytes) {
    constexpr std::size_t png_depth_offset = 24;
    if (bytes.starts_with("\x89PNG")) return bytes[png_depth_offset] == 16;
    return bytes.starts_with('P') && !is_pbm(bytes) && pnm_maximum(bytes) > 255;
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
    const std::string bytes = read_file(path, 8 * max_image_pixels);
    try {
        Image mask = decode_image(bytes);
        if (is_pbm(bytes)) {
            for (std::uint8_t& pixel : mask.pixels) pixel = 255 - pixel;
        }
        if (of_regions && has_deep_samples(bytes)) fail("regions need 8 bits, not 16");
        return mask;
    } catch (const Error& error) {
        fail("{}: {}", path.string(), error.what());
    }
}

}  // namespace sketchwarp
