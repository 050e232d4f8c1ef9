// Numbers as a reader takes them in. The CSV files keep every digit.
#pragma once

#include <string>

namespace sketchwarp::plots {

/// Three significant digits, or a whole number with commas: 0.0123, 45.6, 12,345. A missing value is empty.
std::string rounded(double value);

/// With two decimal places, as for an exponent.
std::string two_places(double value);

/// A share of 1, such as 17.4%.
std::string percentage(double share);

/// A ratio as the change that it makes: +53% for 1.53, and -20% for 0.8.
std::string change(double ratio);

/// With the unit that suits it: 12.3 ns, 4.5 ms, 2.1 s.
std::string duration(double seconds);

/// A positive number as up to four digits and a power of ten, such as 2.5×10⁻⁵.
std::string power_of_ten(double value);

}  // namespace sketchwarp::plots
