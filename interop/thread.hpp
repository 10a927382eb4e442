#pragma once

#include <transom/api.hpp>

#include <functional>
#include <thread>

namespace transom::interop {

/// Starts a thread that takes none of the process's signals. `name` has at most 15 characters.
TRANSOM_API std::thread start_thread(const char* name, std::function<void()> body);

} // namespace transom::interop
