#pragma once

#include "present/layers/placed.hpp"
#include "present/ui/input.hpp"
#include "present/view/rig.hpp"

#include <mutex>

namespace transom::present {

/// A viewer's panels and their cameras, and the state of the mouse and the keys. Thread-safe, and
/// its lock is never held for more than arithmetic.
class Stage {
public:
    explicit Stage(VkExtent2D extent) : extent_(extent) {}

    void arrange(const Layers& layers);
    void resize(VkExtent2D extent);
    [[nodiscard]] VkExtent2D extent() const;
    [[nodiscard]] std::size_t panels() const;

    // For the renderer.
    /// True if the camera has moved.
    bool frame(std::size_t panel, const Bounds& bounds);
    [[nodiscard]] bool follows_data(std::size_t panel) const;
    [[nodiscard]] Sight sight(std::size_t panel, VkExtent2D size) const;
    [[nodiscard]] Pointer pointer() const;
    /// The panel that the cursor is in, or where its drag began.
    [[nodiscard]] std::size_t panel_in_use() const;
    /// With where it lies in the world, if the picture tells.
    void set_hovered(std::optional<Picked> picked, std::optional<glm::dvec3> place);

    // For the user's hands. Each is true if a camera has moved.
    bool follow(const Event& event);
    /// Moves a flying camera by the keys that are held.
    bool fly(double seconds);
    void reset_cameras();
    [[nodiscard]] CameraMode mode(std::size_t panel) const;

    // For the program. They throw for a panel or a key that there cannot be.
    [[nodiscard]] Camera camera(Convention convention, int panel);
    void set_camera(const CameraOptions& options);
    void set_camera(const Camera& camera, int panel);
    [[nodiscard]] Mouse mouse() const;
    [[nodiscard]] bool key_down(const std::string& name) const;
    bool take_key_press(const std::string& name);

private:
    struct Panel {
        Rig rig;
        /// What the last snapshot showed.
        std::optional<Sight> told = std::nullopt;
        glm::dvec2 told_size = {};
        std::uint64_t version = 0;
    };

    // With the mutex.
    [[nodiscard]] VkRect2D area(std::size_t panel) const;
    [[nodiscard]] glm::dvec2 cursor_in_panel() const;
    [[nodiscard]] bool is_down(std::string_view key) const { return down_[key_named(key)] > 0; }
    void drag(glm::dvec2 move);

    mutable std::mutex mutex_;
    VkExtent2D extent_;
    std::array<Panel, most_panels> panels_ = {};
    std::size_t count_ = 1;

    Pointer pointer_;
    std::size_t in_use_ = 0;
    std::optional<Picked> hovered_;
    std::optional<glm::dvec3> hovered_place_;
    /// Both shift keys are one.
    std::array<int, key_names.size()> down_ = {};
    std::array<unsigned, key_names.size()> presses_ = {};
};

} // namespace transom::present
