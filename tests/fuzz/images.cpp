// libFuzzer targets for the parsers of detection, chosen by $SKETCHWARP_FUZZ_TARGET. `run-images` builds and starts
// them.
#include <array>
#include <cstdlib>
#include <string>

#include "core/text.hpp"
#include "io/images/codecs.hpp"
#include "sketchwarp/cascade_file.hpp"
#include "sketchwarp/error.hpp"
#include "sketchwarp/image_file.hpp"

namespace sketchwarp {
namespace {

using Target = void (*)(std::string_view);

void pnm_target(std::string_view bytes) {
    if (!bytes.starts_with('P')) return;
    const Image image = decode_image(bytes);
    if (decode_image(encode_pnm(image)).pixels != image.pixels) std::abort();
}

void exif_target(std::string_view bytes) {
    if (turn_upright(Image::filled(3, 2, 3, 7), bytes).pixels != Image::filled(3, 2, 3, 7).pixels) std::abort();
}

void cascade_target(std::string_view bytes) { parse_cascade(bytes); }

Target chosen_target() {
    constexpr std::array<std::string_view, 3> names{"pnm", "exif", "cascade"};
    constexpr std::array<Target, 3> targets{pnm_target, exif_target, cascade_target};
    const char* const name = std::getenv("SKETCHWARP_FUZZ_TARGET");
    return targets[find_name("target", name == nullptr ? "" : name, names)];
}

}  // namespace
}  // namespace sketchwarp

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const sketchwarp::Target target = sketchwarp::chosen_target();
    try {
        target({data, size});
    } catch (const sketchwarp::Error&) {
        return 0;  // A refusal is a right answer.
    }
    return 0;
}
