#pragma once

#include "sketchwarp/read.hpp"

namespace sketchwarp {

/// Whether the input has a file in the course format, and all its numbered classes are from 0 to 9.
bool has_course_numbers(const Input& input);

/// Replaces the course's class numbers with their names. Returns false if the input has no such numbers.
bool name_course_classes(Input& input);

/// Whether it has raw drawings, and no others.
inline bool is_all_raw(const Input& input) {
    return input.raw_drawings && !input.simplified_drawings && !input.unscaled_drawings;
}

/// Throws Error for raw against simplified drawings, and notes others whose scales may differ.
void check_positions(const Input& a, const Input& b, const Notes& notes);

/// Once an input is read: matches the course's numbers with the names in its other files, and notes what is uneven.
void settle_classes(Input& input, const Notes& notes);

}  // namespace sketchwarp
