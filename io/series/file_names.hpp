// What the name of a data file says about it. A final .gz is always ignored.
#pragma once

#include <filesystem>
#include <string>

namespace sketchwarp {

/// In lower case, with its dot.
std::string data_extension(const std::filesystem::path& path);

/// Whether it is named *_TRAIN or *_TEST. The capitals matter: by custom, X_train.csv has no labels.
bool has_ucr_name(const std::filesystem::path& path);

/// The class of a file of drawings: "cat" for cat.ndjson and for full_binary_cat.bin. Empty for a stream.
std::string label_from_name(const std::filesystem::path& path);

/// Where the labels of an array are: data.labels.txt for data.npy.
std::filesystem::path labels_file_of(const std::filesystem::path& array);

enum class Split { neither, training, test };

Split split_of(const std::filesystem::path& path);

/// Whether a file that lies in a data folder is named like data.
bool has_data_name(const std::filesystem::path& path);

}  // namespace sketchwarp
