#pragma once

#include "present/camera/viewports.hpp"
#include "present/layers/layer.hpp"
#include "present/render/render_target.hpp"

namespace transom::present {

/// Finds the element under the cursor, from the ids that the picture's own passes have written. It
/// copies the few round the cursor, and each layer's probe looks for its own among them, and reads
/// that element's numbers. No geometry is drawn again.
class Picker {
public:
    struct Candidate {
        const LayerSpec* spec;
        LayerRenderer* renderer;
        DrawContext context;
    };

    /// In pixels from the cursor, along each axis.
    static constexpr int longest_reach = 12;

    struct Found {
        Pick pick = {};
        /// In the world, if it has a depth.
        std::optional<glm::dvec3> position = std::nullopt;
        /// What is small and can be seen near the cursor comes before what lies behind it.
        int distance = 0;
        bool has_id = false;

        /// For one that was drawn later. A layer without ids is drawn over all that came before it.
        [[nodiscard]] bool beats(const Found& earlier) const noexcept {
            return !has_id || !earlier.has_id || distance <= earlier.distance;
        }
    };

    explicit Picker(const VulkanDevice& gpu) : gpu_(gpu) {}

    /// The candidates are of one panel. `are_prepared` is `LayerRenderer::probe`'s. True if the
    /// pick may change.
    bool record(const RenderTarget& target, std::vector<Candidate> candidates, bool are_prepared);
    /// Call once those commands have finished. Tells the viewports what is under the cursor.
    /// True if a click on what was found has moved a camera.
    bool read(Viewports& viewports);
    /// In place of `read`, for one rank's part.
    std::optional<Found> take_found();
    static Hovered hovered(glm::dvec2 cursor, const std::optional<Found>& found);
    /// For a joint picture.
    void set_pick(std::optional<Pick> pick) { pick_ = std::move(pick); }
    /// Call when a layer renderer is destroyed, or a submission is abandoned.
    void forget() noexcept;

    [[nodiscard]] const std::optional<Pick>& pick() const noexcept { return pick_; }

private:
    IdWindow copy_ids(const RenderTarget& target, const DrawContext& context);

    const VulkanDevice& gpu_;
    interop::Buffer ids_;
    /// The layers that were probed, if their answers have not been read.
    std::optional<std::vector<Candidate>> probed_;
    /// Where those were probed, in the picture.
    std::optional<glm::dvec2> cursor_;
    std::optional<Pick> pick_;
};

} // namespace transom::present
