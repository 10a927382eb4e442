#pragma once

#include "interop/bridge/cost_accounts.hpp"

#include <functional>
#include <optional>

namespace transom::interop {

/// Called as each step begins, on the step's thread and with no lock held, for a viewer that spans
/// ranks. Their answers must all be the same, so it takes the place of the pause gate, and says
/// what the step's frame is wanted for, if anything. It may wait, and throw.
using StepHook = std::function<std::optional<Purpose>()>;

} // namespace transom::interop
