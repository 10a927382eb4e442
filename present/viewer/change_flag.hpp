#pragma once

#include "interop/api/subscription.hpp"

#include <atomic>

namespace transom::present {

/// Tells the render loop of a change. Only the first `raise` after a `lower` wakes the loop, so a
/// simulation that sets a value in every step wakes it once for each picture.
class ChangeFlag {
public:
    explicit ChangeFlag(interop::Subscription& subscription) : subscription_(subscription) {}

    void raise() noexcept {
        if (!is_raised_.exchange(true)) {
            subscription_.wake();
        }
    }
    /// Call it before reading what has changed.
    void lower() noexcept { is_raised_ = false; }
    [[nodiscard]] bool is_raised() const noexcept { return is_raised_; }

private:
    interop::Subscription& subscription_;
    std::atomic<bool> is_raised_ = false;
};

} // namespace transom::present
