#pragma once

#include "interop/bridge/onlooker.hpp"
#include "interop/vulkan/device.hpp"

#include <transom/bridge.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace transom::interop {

class BridgeState;

/// What a viewer can ask about its bridge: the devices, the counters and the errors. It keeps the
/// bridge's devices alive, even once the `Bridge` handle has gone. Thread-safe.
class TRANSOM_API BridgeRef {
public:
    /// Whether viewing is off. There is then no `gpu`, and no lease.
    [[nodiscard]] bool is_off() const noexcept;
    /// Whether this is a child of fork(), which has none of the bridge's threads. There, whatever
    /// belongs to the bridge must be neither used nor destroyed. Takes no lock.
    [[nodiscard]] bool is_inherited() const noexcept;
    [[nodiscard]] VulkanDevice& gpu() const noexcept;
    [[nodiscard]] Pacing pacing() const noexcept;
    [[nodiscard]] Transport transport() const noexcept;
    [[nodiscard]] const std::string& transport_reason() const noexcept;
    [[nodiscard]] bool computes_on_cpu() const noexcept;
    /// Whether drawing takes its time from the device that computes.
    [[nodiscard]] bool shares_device() const noexcept;
    /// See `set_onlooker`.
    [[nodiscard]] Onlooker onlooker() const noexcept;

    [[nodiscard]] std::uint64_t last_published() const;
    /// The number that this thread's open frame will get, or with none the last that was published.
    [[nodiscard]] std::uint64_t current_frame() const;
    [[nodiscard]] Stats stats() const;

    /// Calls the bridge's `while_waiting`, if it has one.
    void keep_waiting() const;

    /// Throws the bridge's fatal error, or the one that has ended its consumers alone. Under
    /// `lockstep` a lease can be ahead of its stream, so call this after the draw has finished and
    /// before showing it.
    void check() const;
    /// Whether `check` would throw. Takes no lock.
    [[nodiscard]] bool has_ended() const noexcept;
    /// Whether the fatal error is only that `Bridge::close` was called.
    [[nodiscard]] bool bridge_closed() const noexcept;
    /// If the error is that the device is lost, makes it the bridge's fatal error.
    void report(const Error& error) noexcept;

protected:
    explicit BridgeRef(std::shared_ptr<BridgeState> bridge) noexcept;

private:
    std::shared_ptr<BridgeState> bridge_;
};

} // namespace transom::interop
