#pragma once

#include <transom/api.hpp>

#include <functional>
#include <string>

namespace transom {

enum class LogLevel {
    /// What a user wants to know, such as a page's address.
    info,
    /// Something was left out or went wrong, and the viewer goes on.
    warning,
    /// A viewer or a recording has ended, and no call was there to throw.
    error,
};

/// The message is one or more lines, with no prefix and no final newline.
using LogCallback = std::function<void(LogLevel level, const std::string& message)>;

/// Sends all of the library's messages to `callback`. Null: to standard error, as at the start.
///
/// It is called on any thread, for one message at a time, and not again once it has been replaced.
/// It should return soon, and must not call the library. What it throws is ignored.
TRANSOM_API void set_log_callback(LogCallback callback);

} // namespace transom
