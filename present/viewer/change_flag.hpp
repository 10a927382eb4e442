#pragma once

#include "interop/subscription.hpp"

#include <atomic>

namespace transom::present {

/// Tells the render loop of a change. It stays raised until a picture takes the change up, so a
/// simulation that sets a value in every step wakes the loop only once for each picture.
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
