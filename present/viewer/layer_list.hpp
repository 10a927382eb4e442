#pragma once

#include "present/program/reloader.hpp"
#include "present/view/stage.hpp"
#include "present/viewer/change_flag.hpp"

#include <mutex>

namespace transom::present {

/// A viewer's layers, which the program changes and the render loop takes copies of. Thread-safe.
class LayerList {
public:
    /// `restyled` is raised when a layer's own shaders would draw something else.
    LayerList(interop::Subscription& subscription, Stage& stage, Reloader& reloader,
              ChangeFlag& restyled)
        : subscription_(subscription), stage_(stage), reloader_(reloader), restyled_(restyled) {}

    /// Returns the new layer's id.
    std::uint64_t add(const std::shared_ptr<const Recipe>& recipe);
    /// A null recipe removes the layer. Nothing happens if it is gone.
    void replace(std::uint64_t id, const std::shared_ptr<const Recipe>& recipe);
    /// Null if it is gone. Let go of it before the viewer.
    [[nodiscard]] std::shared_ptr<const Placed> find(std::uint64_t id) const;
    void clear() noexcept;

    // For the render loop.
    [[nodiscard]] bool has_changed() const;
    /// All of them, if they have changed since the last call.
    std::optional<Layers> take_changes();

private:
    std::shared_ptr<const Placed> place(const std::shared_ptr<const Recipe>& recipe);
    void announce(std::unique_lock<std::mutex>& lock);

    interop::Subscription& subscription_;
    Stage& stage_;
    Reloader& reloader_;
    ChangeFlag& restyled_;

    mutable std::mutex mutex_;
    std::vector<std::uint64_t> ids_;
    Layers layers_;
    std::uint64_t last_id_ = 0;
    bool has_changed_ = false;
};

} // namespace transom::present
