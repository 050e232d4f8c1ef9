// Cascades in OpenCV's XML format.
#pragma once

#include <filesystem>
#include <string_view>

#include "sketchwarp/cascade.hpp"

namespace sketchwarp {

/// The model that detects when none is named.
inline constexpr std::string_view default_cascade = "frontalface_default";

/// The file of that name if there is one, or else an installed OpenCV model: "eye" finds haarcascade_eye.xml.
/// Looks in $SKETCHWARP_CASCADES, then below the running program's prefix, $CONDA_PREFIX and the system's prefixes.
/// Throws an Error that lists the installed models, or says how to install them.
std::filesystem::path find_cascade(std::string_view name = default_cascade);

/// Reads a Haar cascade in OpenCV's present or old format, and validates it. Throws an Error that names the file.
Cascade read_cascade(const std::filesystem::path& path);

/// The same for the bytes of a file.
Cascade parse_cascade(std::string_view xml);

/// Writes atomically, in the format that cv::CascadeClassifier loads. Every number reads back exactly.
void write_cascade(const std::filesystem::path& path, const Cascade& cascade);

}  // namespace sketchwarp
