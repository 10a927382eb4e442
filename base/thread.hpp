#pragma once

#include <transom/api.hpp>

#include <cstdint>
#include <functional>
#include <thread>

namespace transom::base {

/// Starts a thread that takes none of the process's signals, in the default floating-point
/// environment. `name` has at most 15 characters.
TRANSOM_API std::thread start_thread(const char* name, std::function<void()> body);

/// Names the calling thread. Unlike a std::thread::id it is never used again, and never zero.
std::uint64_t thread_serial() noexcept;

} // namespace transom::base
