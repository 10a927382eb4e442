#pragma once

#include "interop/subscription.hpp"
#include "present/layers/layer.hpp"
#include "present/program/program.hpp"

#include <atomic>

namespace transom::present {

/// A layer in a viewer. Leases cover its arrays for as long as it exists.
class Placed {
public:
    /// Compiles the user's shaders, if it has any. `changed` is their Program's.
    Placed(interop::Subscription& subscription, std::shared_ptr<const Recipe> recipe,
           std::function<void()> changed);
    Placed(const Placed&) = delete;
    Placed& operator=(const Placed&) = delete;
    ~Placed();

    [[nodiscard]] const Recipe& recipe() const noexcept { return *recipe_; }
    [[nodiscard]] const std::shared_ptr<Program>& program() const noexcept { return program_; }

    /// The panel's checkbox.
    mutable std::atomic<bool> is_visible = true;

private:
    void unwatch(std::size_t count) noexcept;

    interop::Subscription& subscription_;
    std::shared_ptr<const Recipe> recipe_;
    std::shared_ptr<Program> program_;
};

/// From back to front.
using Layers = std::vector<std::shared_ptr<const Placed>>;

Needs needs_of(const Layers& layers);

} // namespace transom::present
