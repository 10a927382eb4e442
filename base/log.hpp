#pragma once

#include <transom/log.hpp>

namespace transom::base {

/// All of the library's messages go through this. It runs the program's callback, so hold no
/// lock that a producer needs.
TRANSOM_API void log(LogLevel level, const std::string& message) noexcept;

} // namespace transom::base
