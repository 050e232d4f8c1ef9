#pragma once

#include "sketchwarp/read.hpp"

namespace sketchwarp {

/// Replaces the course's class numbers with their names. Does nothing, and returns false, unless the input has a file
/// in the course format and all its numbered classes are from 0 to 9.
bool name_course_classes(Input& input);

/// Once an input is read: matches the course's numbers with the names in its other files, and notes what is uneven.
void settle_classes(Input& input, const Notes& notes);

}  // namespace sketchwarp
