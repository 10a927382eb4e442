#pragma once

#include "present/camera/viewports.hpp"
#include "present/layers/listed_layer.hpp"
#include "present/shader/program/reloader.hpp"
#include "present/viewer/change_flag.hpp"

#include <mutex>

namespace transom::present {

/// A viewer's layers, which the program changes and the render loop takes copies of. Thread-safe.
class LayerList {
public:
    /// `parameters_changed` is raised when a user's shader gets a new value or is reloaded.
    LayerList(interop::Subscription& subscription, Viewports& viewports, Reloader& reloader,
              ChangeFlag& parameters_changed, bool has_ui)
        : subscription_(subscription), viewports_(viewports), reloader_(reloader),
          parameters_changed_(parameters_changed), has_ui_(has_ui) {}

    // These two throw, and change nothing, if a chart would be hidden or hide another layer.
    /// Returns the new layer's id.
    std::uint64_t add(const std::shared_ptr<const LayerSpec>& spec);
    /// A null spec removes the layer. Nothing happens if the layer has been removed already.
    void replace(std::uint64_t id, const std::shared_ptr<const LayerSpec>& spec);
    /// Null if the layer has been removed. Drop the result before the viewer is destroyed.
    [[nodiscard]] std::shared_ptr<const LayerInstance> find(std::uint64_t id) const;
    // For a layer that has been removed, these change nothing and give false.
    void set_visible(std::uint64_t id, bool is_visible);
    [[nodiscard]] bool is_visible(std::uint64_t id) const;
    void choose(std::uint64_t id, const Choices& choices);
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] Layers snapshot() const;
    /// How often it has changed.
    [[nodiscard]] std::uint64_t changes() const;
    void clear() noexcept;
    /// Waits up to five seconds for the render loops to drop the layers that were replaced or
    /// removed, and with them their arrays, so that a save does not include those.
    void await_replaced();

    // For the render loop.
    /// In a guest's list: mirrors the original viewer's layers, and copies their newest parameters.
    void mirror(const LayerList& originals);
    [[nodiscard]] bool has_changed() const;
    /// All layers, if any has been added, replaced or removed since the last call.
    std::optional<Layers> take_changes();

private:
    std::shared_ptr<const LayerInstance>
    instantiate(const std::shared_ptr<const LayerSpec>& spec,
                const std::shared_ptr<const LayerInstance>& earlier);
    void notify_changed(std::unique_lock<std::mutex>& lock);

    interop::Subscription& subscription_;
    Viewports& viewports_;
    Reloader& reloader_;
    ChangeFlag& parameters_changed_;
    const bool has_ui_;

    mutable std::mutex mutex_;
    Layers layers_;
    /// In a guest's list, the layers that it mirrors, and the original's `changes_` as of those.
    Layers originals_;
    std::uint64_t mirrored_changes_ = 0;
    std::uint64_t changes_ = 0;
    std::vector<std::weak_ptr<const LayerInstance>> replaced_;
    std::uint64_t last_id_ = 0;
    bool has_changed_ = false;
};

} // namespace transom::present
