#pragma once

#include "present/targets/window/window_system.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace transom::present {

/// A connection of its own to a display, on which to ask whether that still answers. No picture
/// goes down it, so a slow link is not taken for a dead one. Once it is made, it never blocks.
class Heartbeat {
public:
    using XWindows = std::vector<std::uint32_t>;

    /// Null if the display refuses. It blocks for as long as an X server likes.
    static std::unique_ptr<Heartbeat> connect(WindowSystem system, const std::string& display);

    Heartbeat() = default;
    Heartbeat(const Heartbeat&) = delete;
    Heartbeat& operator=(const Heartbeat&) = delete;
    virtual ~Heartbeat() = default;

    /// Call it first, and then after each answer.
    virtual void ask(const XWindows& windows) = 0;
    /// Nothing until the answer has come. Then those of the windows that no longer exist.
    virtual std::optional<XWindows> take_answer() = 0;
    /// Whether the display has closed this connection, so that its answers mean nothing.
    [[nodiscard]] virtual bool is_broken() const { return false; }
};

} // namespace transom::present
