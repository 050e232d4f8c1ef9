#pragma once

#include <stdexcept>

namespace sketchwarp {

/// Bad data or a failed run. The message is one line that names the place and the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A request that makes no sense, such as k = 0 or an unknown name.
class UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace sketchwarp
