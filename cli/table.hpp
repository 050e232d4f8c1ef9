#pragma once

#include <vector>

#include "cli/command.hpp"
#include "io/csv_writer.hpp"

namespace sketchwarp::cli {

/// A command's result: aligned columns on a terminal, and CSV with --csv or into a pipe or a file.
class Table {
public:
    /// Declares --csv.
    void declare(Arguments& arguments);

    bool is_csv() const;

    /// The first row is the header. CSV is printed at once; aligned rows wait for `finish`.
    void add(std::vector<Cell> row);
    void finish();

private:
    bool csv_ = false;
    std::vector<std::vector<Cell>> rows_;
};

}  // namespace sketchwarp::cli
