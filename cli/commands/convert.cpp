#include "cli/data_options.hpp"
#include "cli/terminal.hpp"
#include "sketchwarp/write.hpp"

namespace sketchwarp::cli {
namespace {

struct ConvertJob {
    std::filesystem::path from;
    std::filesystem::path to;
    DataOptions data;
    WriteOptions options{.notes = note};

    void declare(Arguments& arguments) {
        arguments.value("IN", from, "A file, a folder, or - for standard input").required();
        arguments.output("OUT", to, "A file named *.txt (the course format), *.ndjson, *.tsv, *.csv, *.ts or *.npy")
            .required();
        arguments.flag(
            "--lossy", options.lossy,
            "Allow dropping strokes, times, ids or the name of features, rounding coordinates and respelling labels");
        data.declare(arguments);
    }

    void run() const { convert(from, to, data.for_one_input(), options); }
};

}  // namespace

Command convert_command() {
    return {"convert", "Write sketches or series in another format, unless that would lose data",
            declare_job<ConvertJob>};
}

}  // namespace sketchwarp::cli
