// The outer faces of one rank's cells, on the host. Those that another rank has too lie inside the
// whole, and would show as walls in it. present/ranks/shared_faces.hpp finds them.
#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <vector>

namespace transom::present {

/// In the world.
struct FacePlace {
    glm::dvec3 centre = {};
    glm::dvec3 cell_centre = {};
    /// How far off another rank's copy may be. Zero if the face has no size or no place.
    double tolerance = 0;
};

struct Border {
    struct Face {
        FacePlace place;
        /// Of its corners, in any order.
        std::uint64_t digest = 0;
    };

    // The layer keeps these up to date.
    std::vector<Face> faces;
    /// Whether they are other faces than were last matched, or those in other places.
    bool is_new = true;
    bool has_moved = false;

    // Matching gives these.
    /// For each face: 1 if a higher rank shares it, -1 if a lower one does, and otherwise 0.
    std::vector<std::int8_t> sharing;
    /// The sum of each digest times that.
    std::uint64_t checksum = 0;
    /// The most that have been shared since the faces were new.
    std::size_t most_shared = 0;
    /// Whether more may turn out to be shared once they have moved.
    bool is_unsure = false;
    std::uint64_t matchings = 0;
};

} // namespace transom::present
