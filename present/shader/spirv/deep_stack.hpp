#pragma once

#include <functional>

namespace transom::present {

/// Runs `task` on a thread with a very large stack, waits for it, and rethrows what it throws.
/// glslang and SPIRV-Tools recurse once for each term of an expression, so a long expression in a
/// user's shader would overflow an ordinary stack.
void run_on_deep_stack(const std::function<void()>& task);

} // namespace transom::present
