#pragma once

#include "sketchwarp/read.hpp"

namespace sketchwarp {

/// Whether the input has a file in the course format, and all its numbered classes are from 0 to 9.
bool has_course_numbers(const Input& input);

/// Replaces the course's class numbers with their names. Returns false if the input has no such numbers.
bool name_course_classes(Input& input);

/// Once an input is read: matches the course's numbers with the names in its other files, and notes what is uneven.
void settle_classes(Input& input, const Notes& notes);

}  // namespace sketchwarp
