#pragma once

#include <transom/api.hpp>

#include <stdexcept>

namespace transom {

/// The one exception type. Its message says what failed, the value at fault, and what to do.
class TRANSOM_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace transom
