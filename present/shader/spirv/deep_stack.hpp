#pragma once

#include <functional>

namespace transom::present {

/// Runs `task` on a thread whose stack has room for the compilers, which recurse once for each
/// term of an expression. Waits for it, and passes on what it throws.
void run_on_deep_stack(const std::function<void()>& task);

} // namespace transom::present
