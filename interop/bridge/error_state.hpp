#pragma once

#include "interop/bridge/bridge_lock.hpp"

#include <transom/error.hpp>

#include <atomic>
#include <optional>

namespace transom::interop {

/// Whether it is a lost Vulkan device.
bool is_lost_device(const Error& error) noexcept;
/// Whether it is that, or a kernel fault. No work can follow either.
bool is_fatal(const Error& error) noexcept;

/// A bridge's fatal errors: once one is set, every later call throws it again. The bridge's own
/// ends everything, and closing sets it too. The consumers' ends only them, and producers go on.
///
/// The first error of each kind stays and never changes, so reading needs no lock. Setting does,
/// so that a thread which is about to wait cannot miss it.
class ErrorState {
public:
    void fail(const BridgeLock& lock, const Error& error) noexcept;
    void fail_consumers(const BridgeLock& lock, const Error& error) noexcept;
    void close(const BridgeLock& lock) noexcept;

    /// Throws the bridge's error, if there is one.
    void check() const { bridge_.check(); }
    /// Throws either error.
    void check_consumers() const {
        bridge_.check();
        consumers_.check();
    }

    [[nodiscard]] bool has_failed() const noexcept { return bridge_.is_set(); }
    /// Whether either error is set.
    [[nodiscard]] bool have_consumers_failed() const noexcept {
        return bridge_.is_set() || consumers_.is_set();
    }
    /// Whether the bridge's error is only that it was closed.
    [[nodiscard]] bool was_closed() const noexcept { return was_closed_; }
    /// Whether the Vulkan device has been lost, even if another error came first.
    [[nodiscard]] bool is_device_lost() const noexcept { return is_device_lost_; }

private:
    class FirstError {
    public:
        void set(const Error& error) noexcept;
        [[nodiscard]] bool is_set() const noexcept { return is_set_; }
        void check() const {
            if (is_set_) {
                throw Error(*error_);
            }
        }

    private:
        std::optional<Error> error_;
        std::atomic<bool> is_set_ = false;
    };

    FirstError bridge_;
    FirstError consumers_;
    std::atomic<bool> was_closed_ = false;
    std::atomic<bool> is_device_lost_ = false;
};

} // namespace transom::interop
