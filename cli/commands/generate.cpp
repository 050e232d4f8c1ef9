#include "sketchwarp/generate.hpp"

#include "cli/command.hpp"
#include "core/fail.hpp"
#include "sketchwarp/labels.hpp"
#include "sketchwarp/write.hpp"

namespace sketchwarp::cli {
namespace {

struct GenerateJob {
    std::size_t count = 1000;
    std::uint64_t seed = 1;
    std::filesystem::path path;

    void declare(Arguments& arguments) {
        arguments.value("-n,--count", count, "How many sketches (default: 1000)").shown_as("N");
        arguments.value("--seed", seed, "Give references and tests different seeds (default: 1)").shown_as("N");
        arguments
            .output("-o,--output", path, "A file named *.txt (the course format) or *.ndjson (default: print *.txt)")
            .shown_as("FILE");
    }

    void run() const {
        if (count == 0) fail<UsageError>("the count must be at least 1");
        const DataFormat format = path.empty() ? DataFormat::course : data_format_of(path);
        if (format != DataFormat::course && format != DataFormat::ndjson) {
            fail<UsageError>("{}: only *.txt and *.ndjson hold strokes; convert --lossy makes other formats of them",
                             path.string());
        }
        Dataset sketches = generate_sketches(count, seed);
        if (format == DataFormat::ndjson) {
            for (std::size_t i = 0; i < count; ++i)
                sketches.set_label(i, std::string(course_classes[i % course_classes.size()]));
        }
        write_dataset(sketches, path.empty() ? "/dev/stdout" : path, {.format = format});
    }
};

}  // namespace

Command generate_command() {
    return {"generate", "Make synthetic sketches of ten classes, the same for the same seed", declare_job<GenerateJob>};
}

}  // namespace sketchwarp::cli
