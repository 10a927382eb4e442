// The checks of `transom selftest`. They see what a user sees: pictures that a Viewer has drawn.
#pragma once

#include "probe/queue.hpp"

#include <transom/transom.hpp>

#include <optional>
#include <span>
#include <string>

namespace cli {

enum class Status { pass, fail, skip, inconclusive };

struct Verdict {
    Status status;
    std::string reason;
};

/// One bridge that the checks use in turn. The last of them destroys it.
struct CheckContext {
    std::unique_ptr<probe::Queue> queue;
    std::optional<transom::Bridge> bridge;
};

struct Check {
    const char* name;
    /// An exception is a failure.
    Verdict (*run)(CheckContext&);
};

std::span<const Check> checks();

} // namespace cli
