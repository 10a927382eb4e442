#pragma once

#include "present/camera/clicks.hpp"
#include "present/camera/input.hpp"
#include "present/camera/panel_cameras.hpp"
#include "present/camera/picture_layout.hpp"

#include <transom/controls.hpp>

#include <functional>
#include <mutex>
#include <span>

namespace transom::present {

/// A viewer's panels, each with its camera, and the state of the mouse and the keys. The render
/// loop and the program both use it. Thread-safe, and its lock is held only for arithmetic.
class Viewports {
public:
    /// A panel's camera, and the size of its data's area.
    struct View {
        ViewMatrices matrices = {};
        glm::dvec2 size = {};

        bool operator==(const View&) const = default;
    };
    /// By their codes.
    struct Keys {
        /// How many of each, as the left and right shift keys have one name.
        std::array<int, key_names.size()> down = {};
        /// Those that have not been taken.
        std::array<unsigned, key_names.size()> presses = {};

        bool operator==(const Keys&) const = default;
    };

    explicit Viewports(VkExtent2D extent) : extent_(extent) { update_layout(); }

    /// Says what each panel shows. There is at least one panel, and at most `most_panels`.
    void arrange(std::span<const CameraController::Contents> panels);
    /// Copies another viewer's cameras. Call it before any other thread uses this object.
    void copy_cameras(const Viewports& other);
    /// Takes over another viewer's links and arrangement. True if they differed.
    bool mirror(const Viewports& original);
    void resize(VkExtent2D extent, float scale = 1);
    /// Changes what needs a margin. `change` runs under the lock.
    void furnish(const std::function<void(Furnishing&)>& change);
    /// That of the viewer's own picture.
    [[nodiscard]] PictureLayout layout() const;
    /// That of a picture of any size.
    [[nodiscard]] PictureLayout layout_for(VkExtent2D extent, float scale, bool has_controls,
                                           std::size_t panels) const;
    [[nodiscard]] VkExtent2D extent() const;
    /// The pixels of a picture of that size that make one of the screen's own units.
    [[nodiscard]] float scale_for(VkExtent2D extent) const;
    [[nodiscard]] std::size_t panels() const;

    // For the renderer.
    /// Fits the panel's camera to the data, if it follows it. `rest` is the bounds without the
    /// strays, if there are any, and is what it frames unless the user has asked for all. Call it
    /// for a camera that does not follow too. True if the camera or `leaves_out_strays` has
    /// changed. `up` is of length 1, if the data has one.
    bool frame(std::size_t panel, const Bounds& all,
               const std::optional<Bounds>& rest = std::nullopt,
               std::optional<glm::dvec3> up = std::nullopt,
               const std::optional<ImageOutline>& images = std::nullopt);
    /// For a panel that has no bounds. The panels that are linked to it stop framing its old ones.
    bool frame_nothing(std::size_t panel);
    /// Whether there are strays and the last fitting left them out, even if the user has moved the
    /// camera since. False once the program has placed it.
    [[nodiscard]] bool leaves_out_strays(std::size_t panel) const;
    [[nodiscard]] bool follows_data(std::size_t panel) const;
    [[nodiscard]] ViewMatrices matrices(std::size_t panel, VkExtent2D size) const;
    [[nodiscard]] Pointer pointer() const;
    /// From the corner of the panel's data, in a picture where that has this size.
    [[nodiscard]] glm::dvec2 cursor_in(std::size_t panel, VkExtent2D size) const;
    /// The panel that the cursor is in, or where its drag began.
    [[nodiscard]] std::size_t panel_in_use() const;
    /// Says what is under the cursor. True if a click on that has moved a camera.
    bool set_hovered(Hovered hovered);

    // For input from the user. Each returns true if a camera has moved.
    bool handle_event(const Event& event);
    /// For when no picture is going to be probed: ends a click that waits for that.
    void end_click();
    /// Moves a flying camera by the keys that are held.
    bool fly(double seconds);
    /// Frames the data again, with its strays. A second call goes back to leaving them out.
    void reset_cameras();
    /// Makes the 3D cameras that orbit fly, and those that fly orbit.
    void toggle_flying();
    /// Centres a cell or a point, and comes close to it.
    void look_at(std::size_t panel, const Bounds& place);
    [[nodiscard]] CameraMode mode(std::size_t panel) const;

    // For the program. They throw for a panel or a key that does not exist.
    [[nodiscard]] Camera camera(Convention convention, int panel);
    void set_camera(const CameraOptions& options);
    void set_camera(const Camera& camera, int panel);
    void link(const std::vector<std::vector<int>>& groups);
    [[nodiscard]] Mouse mouse() const;
    std::optional<Mouse> take_click();
    [[nodiscard]] bool key_down(const std::string& name) const;
    bool take_key_press(const std::string& name);

    // For passing on to other ranks.
    [[nodiscard]] std::vector<View> views() const;
    Keys take_keys();

private:
    /// What `camera` last returned. `version` grows when the next result differs from it.
    struct Reported {
        std::optional<ViewMatrices> matrices = std::nullopt;
        glm::dvec2 size = {};
        std::uint64_t version = 0;
    };

    // With the mutex.
    void update_layout();
    bool fit_camera(std::size_t panel, const Framing& framing);
    /// The data's.
    [[nodiscard]] VkRect2D area(std::size_t panel) const;
    [[nodiscard]] glm::dvec2 cursor_in_panel() const;
    [[nodiscard]] bool is_down(std::string_view key) const {
        return keys_.down[key_named(key)] > 0;
    }
    void drag(glm::dvec2 move);
    /// Without what is hovered.
    [[nodiscard]] Mouse bare_mouse() const;
    /// How far a click may stray, in pixels.
    [[nodiscard]] double click_slack() const noexcept { return 4 * scale_; }
    /// True if that has moved a camera.
    bool settle_click(bool is_final);

    mutable std::mutex mutex_;
    VkExtent2D extent_;
    PanelCameras cameras_;
    std::array<Reported, most_panels> reported_ = {};
    std::size_t count_ = 1;
    float scale_ = 1;
    Furnishing furnishing_;
    PictureLayout layout_;

    Pointer pointer_;
    std::size_t in_use_ = 0;
    std::optional<Hovered> hovered_;
    Clicks clicks_;
    Keys keys_;
};

/// These throw for what does not exist. The first returns the key's code.
unsigned checked_key(const std::string& name);
void check_convention(Convention convention);

} // namespace transom::present
