#include <fmt/compile.h>

#include "cli/data_options.hpp"
#include "cli/dtw_options.hpp"
#include "cli/feature_options.hpp"
#include "cli/table.hpp"
#include "cli/terminal.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "io/series/npy_writer.hpp"
#include "sketchwarp/dtw.hpp"

namespace sketchwarp::cli {
namespace {

/// Passes each row on as a line of CSV.
RowSink csv_sink(std::size_t columns, const std::function<void(std::string_view)>& write) {
    return [columns, write](std::span<const double> rows) {
        fmt::memory_buffer line;
        for (std::size_t first = 0; first < rows.size(); first += columns) {
            line.clear();
            for (const double distance : rows.subspan(first, columns))
                fmt::format_to(fmt::appender(line), FMT_COMPILE("{},"), distance);
            line[line.size() - 1] = '\n';
            write({line.data(), line.size()});
        }
    };
}

struct Matrix {
    std::filesystem::path rows_path;
    std::optional<std::filesystem::path> columns_path;
    std::filesystem::path output;
    Options options;
    DataOptions data;
    FeatureOptions features;
    Table table;

    void declare(Arguments& arguments) {
        arguments.value("A", rows_path, "A series for each row").required();
        arguments.value("B", columns_path, "A series for each column (default: those of A)");
        arguments.output("-o,--output", output, "Write to a .npy or .csv file").shown_as("FILE");
        declare_dtw_options(arguments, options);
        features.declare(arguments);
        data.declare(arguments);
        table.declare(arguments);
    }

    void run() {
        if (!output.empty() && ending() != ".npy" && ending() != ".csv")
            fail<UsageError>("{}: the output must end in .npy or .csv", output.string());
        if (columns_path) {
            const DatasetPair pair = data.read(rows_path, *columns_path, features);
            write(features.prepare(pair.references, pair.queries, options));
        } else {
            const Dataset all = data.read(rows_path, features).dataset;
            write(features.prepare(all, all, options));
        }
    }

    std::string ending() const { return lower_case(output.extension().string()); }

    void write(const Operands& operands) {
        const std::size_t rows = operands.references.size();
        const std::size_t columns = operands.queries.size();
        if (ending() == ".npy") {
            NpyWriter file(output, {rows, columns});
            compute(operands, [&](std::span<const double> distances) { file.write(distances); });
            file.commit();
        } else if (!output.empty()) {
            AtomicFile file(output);
            compute(operands, csv_sink(columns, [&](std::string_view line) { file.write(line); }));
            file.commit();
        } else if (constexpr std::size_t most_aligned = 100; table.is_csv() || std::max(rows, columns) > most_aligned) {
            compute(operands, csv_sink(columns, print));
        } else {
            compute(operands, [&](std::span<const double> distances) {
                for (auto row = distances.begin(); row != distances.end(); row += columns)
                    table.add({row, row + columns});
            });
            table.finish();
        }
        note(fmt::format("{} by {} distances: {}", rows, columns, describe(operands.options)));
    }

    void compute(const Operands& operands, const RowSink& sink) const {
        ProgressLine progress("matrix");
        if (columns_path) {
            distance_matrix(operands.references, operands.queries, operands.options, sink, progress);
        } else {
            distance_matrix(operands.references, operands.options, sink, progress);
        }
    }
};

}  // namespace

Command matrix_command() { return {"matrix", "Give the distances of all pairs, as CSV or .npy", declare_job<Matrix>}; }

}  // namespace sketchwarp::cli
