#pragma once

#include <chrono>

namespace transom {

using Seconds = std::chrono::duration<double>;

} // namespace transom
