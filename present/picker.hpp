#pragma once

#include "present/canvas.hpp"
#include "present/view/stage.hpp"

namespace transom::present {

/// Finds the element under the cursor. Each layer draws that pixel once more, into a pixel of its
/// own, as an index, and a small shader then reads that element's numbers.
///
/// That is a second pass over all geometry, so while the cursor and the camera rest, each new frame
/// only has the same element read again. An image is always picked anew, as that is one fragment.
class Picker {
public:
    struct Candidate {
        const Recipe* recipe;
        Painter* painter;
    };

    explicit Picker(const Gpu& gpu) : canvas_(gpu) {}

    /// With `follows`, the layers have just been painted, and the cursor has not moved. True if the
    /// pick may change.
    bool record(Scene scene, std::vector<Candidate> candidates, bool follows);
    void commit() noexcept { canvas_.commit(); }
    /// Once that has finished: tells the stage what is hovered.
    void read(Stage& stage);
    /// Call when a painter goes, or a submission is abandoned.
    void forget() noexcept;

    [[nodiscard]] const std::optional<Pick>& pick() const noexcept { return pick_; }
    [[nodiscard]] bool is_following() const noexcept { return is_following_; }

private:
    /// The layers that were asked, and what they saw.
    struct Query {
        std::vector<Candidate> layers;
        Sight sight;
        glm::dvec2 pixel;
        glm::dvec2 size;
    };

    void draw_indices(Scene scene, const std::vector<Painter*>& painters);

    Canvas canvas_;
    std::optional<Query> query_;
    bool is_unread_ = false;
    bool is_following_ = false;
    std::optional<Pick> pick_;
};

} // namespace transom::present
