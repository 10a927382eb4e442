// Draws one picture together with the other ranks. All run these steps, and so ask for the same
// collectives in the same order:
//
// 1. Rank 0 sends its order, and all check that they have the same frame and layers.
// 2. Each measures its part, and they agree on the whole: extremes, counts, bounds, percentiles.
// 3. Rank 0 lays the picture out, fits the cameras, and sends them.
// 4. Translucent cells find the faces that they share. Densities are added up, and splats gathered,
//    on rank 0.
// 5. Each draws the segments, whose pixels go to rank 0.
// 6. They conclude, and start again from 2 if a layer has turned out to be translucent.
//
// A rank that gets into trouble does no more work of its own, but takes part in the collectives
// with empty hands, up to the next one that tells the others.
#pragma once

#include "present/viewer/ranks/joint_reports.hpp"
#include "present/viewer/ranks/seat.hpp"

namespace transom::present {

class JointDrawer {
public:
    struct Task {
        /// It has been pinned.
        std::uint64_t frame;
        Layers layers;
        /// Empty on the other ranks.
        Commission commission;
    };
    struct Outcome {
        JointAnswer answer = nullptr;
        /// By the layers' ids. They have only what all ranks know: the findings and the error.
        std::map<std::uint64_t, Report> reports = {};
        Seconds cost = {};
        /// Why this rank's viewer cannot go on.
        std::optional<Error> failure = std::nullopt;
        /// Whether the other ranks wait in a collective that this one cannot join.
        bool has_dropped_out = false;
    };

    JointDrawer(PictureChannel& channel, interop::Subscription& subscription,
                const std::atomic<bool>& is_cancelled)
        : channel_(channel), part_(subscription, is_cancelled) {}

    Outcome draw(const Task& task);
    void keep_only(const Layers& layers) { part_.layers().keep_only(layers); }

private:
    /// Does some of this rank's own work, unless it is in trouble.
    void attempt(const std::function<void()>& work);
    /// Nothing if it has to be drawn again.
    std::optional<JointAnswer> draw_once(const Task& task, const Order& order, bool is_last);
    void refuse_unfit(const JointSurvey& survey);
    void find_percentiles();
    /// Nothing if rank 0 is in trouble.
    std::optional<Framed> frame(const Commission& commission, const JointSurvey& survey,
                                PictureFacts& facts);
    void match_borders();
    void contribute(const Framed& framed);
    DrawnSegment draw_segment(const Segment& segment, std::span<const std::uint32_t> depths,
                              bool picks);
    void complete_reports(JointSurvey& survey, std::uint64_t frame);
    /// On rank 0: gives it its facts, and tells the viewports what is hovered.
    void finish_picture(JointPicture& picture, const Task& task, const Framed& framed,
                        const std::optional<Picker::Found>& found);

    PictureChannel& channel_;
    PartRenderer part_;
    PixelPool pool_;
    bool had_errors_ = false;

    // Of the picture that is being drawn.
    Troubles troubles_;
    Outcome outcome_;
};

} // namespace transom::present
