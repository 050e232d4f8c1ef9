// The files of a search: where they are, what they hold, and the sets of the UCR archive.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "harness/kind.hpp"
#include "sketchwarp/read.hpp"

namespace sketchwarp::harness {

/// The data folder holds a collection's files in a subfolder of its name, or directly.
std::filesystem::path collection_folder(const Context& context, const char* collection);

/// The point's files, whole. With no file of queries, that part is empty. Valid until other files are read.
const DatasetPair& read_files(const Point& point, Context& context);

/// All that planning needs to know of a point's files.
struct DataShape {
    /// Why they cannot be read, if they cannot.
    std::string fault{};
    std::size_t references = 0;
    std::size_t queries = 0;
    std::size_t dimensions = 0;
    bool references_have_labels = false;
    bool queries_have_labels = false;
    /// Those with a label that no reference has.
    std::size_t unpredictable_queries = 0;
};

/// The files are read only the first time that they are asked for with these options.
const DataShape& shape_of_files(const Point& point, Context& context);

/// Names the two splits of the point's `dataset` as its files. Throws Error if they are not there.
void find_ucr_files(Point& point, const Context& context);

/// The sets of the archive that can be read with the point's options, in name order. Each other folder there is added
/// to `context.left_out`. Throws Error if no set can be read.
Names readable_ucr_sets(Point point, Context& context);

}  // namespace sketchwarp::harness
