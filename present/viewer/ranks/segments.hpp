// Cuts a joint picture into segments: runs of layers whose parts are put together in one way. Each
// rank draws each segment by itself, and rank 0 lays the results over each other. It is plain
// logic, and depends only on what the ranks have agreed on.
#pragma once

#include "present/viewer/drawn_layer.hpp"
#include "present/viewer/ranks/order.hpp"

#include <span>

namespace transom::present {

struct Segment {
    enum class Rule {
        /// The pixel with the greatest key hides the others.
        nearest,
        /// All are blended in the order of their keys.
        ordered,
        /// Each pixel's alpha is the share of it that its part covers.
        abutting,
        /// Rank 0 draws it alone, from the ranks' contributions.
        root
    };
    /// An id's depth lies inside the translucent block that it is of, or tells a projection's
    /// value.
    enum class Key { rank, depth, id };

    std::size_t panel;
    std::vector<std::size_t> layers;
    Rule rule;
    Key key;
    /// Whether it has the layers' marks, which no other segment has, and nothing else.
    bool is_marks = false;
    /// Whether it starts with the depths of all ranks' earlier segments, and whether it adds to
    /// those.
    bool needs_depths = false;
    bool gives_depths = false;
    /// One, or as many as the picture.
    std::size_t samples = 1;
};

/// From back to front within each panel. `has_marks` is for each layer.
std::vector<Segment> plan_segments(std::span<const DrawnLayer> layers,
                                   std::span<const PanelSetting> panels,
                                   const std::vector<bool>& has_marks, std::size_t samples);

} // namespace transom::present
