// A driver that hangs cannot be interrupted, and one that crashes takes its process along. So
// `selftest` and `bench` call drivers only in child processes, which send their results back.
#pragma once

#include "cli/json.hpp"

#include <chrono>
#include <functional>
#include <string>

namespace cli {

using MessageHandler = std::function<void(const Json&)>;

/// Runs `work` in a fork, and gives `receive` each message as the child sends it. A child that
/// neither sends nor ends for `timeout` is killed. Returns what went wrong with the child, or
/// nothing. The caller must have one thread, and must not have used a driver itself.
std::string run_in_child(std::chrono::seconds timeout,
                         const std::function<void(const MessageHandler& send)>& work,
                         const MessageHandler& receive);

} // namespace cli
