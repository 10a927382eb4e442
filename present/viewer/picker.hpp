#pragma once

#include "present/camera/viewports.hpp"
#include "present/layers/layer.hpp"
#include "present/render/render_target.hpp"

namespace transom::present {

/// Finds the element under the cursor. Each layer draws that one pixel again, into a pixel of its
/// own, with each element's index as its colour. A small compute shader then reads the numbers of
/// the element that won.
///
/// That is a second pass over all geometry. So while the cursor and the camera rest, a new frame
/// only has the same element's numbers read again. An image is always picked anew, as that costs
/// one fragment.
class Picker {
public:
    struct Candidate {
        const LayerSpec* spec;
        LayerRenderer* renderer;
    };

    explicit Picker(const VulkanDevice& gpu) : target_(gpu) {}

    /// `follows` says that the layers have just been drawn and the cursor has not moved, so the
    /// last element may be read again. True if the pick may change.
    bool record(DrawContext context, std::vector<Candidate> candidates, bool follows);
    void commit() noexcept { target_.commit(); }
    /// Call once those commands have finished. Tells the viewports what is under the cursor.
    void read(Viewports& viewports);
    /// Call when a layer renderer is destroyed, or a submission is abandoned.
    void forget() noexcept;

    [[nodiscard]] const std::optional<Pick>& pick() const noexcept { return pick_; }
    [[nodiscard]] bool is_following() const noexcept { return is_following_; }

private:
    /// The layers that were picked, and the view that they were picked in.
    struct Query {
        std::vector<Candidate> layers;
        ViewMatrices matrices;
        glm::dvec2 pixel;
        glm::dvec2 size;
    };

    void draw_indices(DrawContext context, const std::vector<LayerRenderer*>& renderers);

    RenderTarget target_;
    std::optional<Query> query_;
    bool is_unread_ = false;
    bool is_following_ = false;
    std::optional<Pick> pick_;
};

} // namespace transom::present
