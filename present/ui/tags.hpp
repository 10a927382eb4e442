// The words of the tags that say what measuring has found in a layer. Legends draws them.
#pragma once

#include "present/layers/findings.hpp"

#include <string>

namespace transom::present {

struct Tag {
    /// From the gravest down.
    enum class Kind { nan, infinity, outside, scale };

    Kind kind;
    /// From the fullest to the shortest. There is at least one.
    std::vector<std::string> wordings;
    /// Where a click takes the camera.
    std::optional<Bounds> place = std::nullopt;
};

/// A tag for each kind of element that the layer has, and one if it uses little of its scale.
std::vector<Tag> tags_of(const std::string& layer, const Findings& findings, bool is_logarithmic);

} // namespace transom::present
