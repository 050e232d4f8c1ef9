#pragma once

namespace sketchwarp {

/// The element beside OpenCV's own that holds a TrainingRecord, and the version of its contents.
inline constexpr const char* training_element = "sketchwarpTraining";
inline constexpr int training_version = 1;

}  // namespace sketchwarp
