#include "sketches/doodles.hpp"

#include <array>

#include "cli/command.hpp"
#include "core/fail.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "io/atomic_file.hpp"
#include "io/csv_writer.hpp"
#include "sketchwarp/image_file.hpp"
#include "sketchwarp/labels.hpp"

namespace sketchwarp::cli {
namespace {

struct DoodlesJob {
    std::filesystem::path folder;
    std::size_t count = 10;
    std::uint64_t seed = 1;
    std::optional<std::size_t> without;

    void declare(Arguments& arguments) {
        arguments.output("-o,--output", folder, "A new folder for the pages and boxes.csv").required().shown_as("DIR");
        arguments.value("-n,--count", count, "How many pages, of 70 sketches each (default: 10)").shown_as("N");
        arguments.value("--seed", seed, "Give training and test pages different seeds (default: 1)").shown_as("N");
        arguments
            .add(
                "--without", [this](const std::string& name) { without = find_name("class", name, course_classes); },
                "Leave out a class, such as sun, to make backgrounds")
            .shown_as("CLASS");
    }

    void run() const {
        if (count == 0) fail<UsageError>("the count must be at least 1");
        // Pages left from another call would be taken for these, and might hold the class that is to be left out.
        if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder))
            fail("{}: is not empty", folder.string());

        std::string boxes = "image,class,x,y,width,height\n";
        Random seeds(seed);
        for (std::size_t number = 1; number <= count; ++number) {
            const DoodlePage page = draw_doodle_page(640, 480, seeds.below(SIZE_MAX), without);
            const std::string name = fmt::format("page-{:03}.png", number);
            write_image(folder / name, page.image);
            for (const auto& [box, label] : page.doodles) {
                append_csv_row(boxes,
                               std::array<Cell, 6>{name, course_classes[label], box.x, box.y, box.width, box.height});
            }
        }
        write_file(folder / "boxes.csv", boxes);
    }
};

}  // namespace

Command doodles_command() {
    return {"doodles", "Draw pages of synthetic sketches, with their boxes, to try train and detect on",
            declare_job<DoodlesJob>};
}

}  // namespace sketchwarp::cli
