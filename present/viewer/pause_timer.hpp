#pragma once

#include "present/viewer/budget.hpp"

namespace transom::present {

/// Decides when a user's pause has been forgotten: a minute after the last window or page has gone.
/// It is plain logic, with no clock of its own.
class PauseTimer {
public:
    static constexpr std::chrono::seconds patience{60};

    /// Call it whenever either flag may have changed. Returns when the pause is to end, if ever.
    Time update(Time now, bool is_paused_by_user, bool has_user) noexcept {
        return due_ = !is_paused_by_user || has_user ? Time::max() : std::min(due_, now + patience);
    }

private:
    Time due_ = Time::max();
};

} // namespace transom::present
