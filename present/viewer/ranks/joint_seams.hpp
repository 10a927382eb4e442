// Where the parts of two ranks meet. Both functions are collective.
#pragma once

#include "present/ranks/picture_channel.hpp"
#include "present/viewer/drawn_layer.hpp"

namespace transom::present {

/// A layer that draws a surface or a line through cells' centres would crack between two parts.
/// Refuses it where it does. The box is this rank's among the others', and `cell` is its part's
/// `cell_sides`.
void refuse_cracks(PictureChannel& channel, DrawnLayer& layer, const std::optional<Bounds>& box,
                   glm::dvec3 cell);

/// After a stage of borders: has the layer leave out the faces that it shares with other ranks.
/// A rank whose stage has not finished adds no faces.
void hide_shared_faces(PictureChannel& channel, DrawnLayer& layer, bool has_finished);

} // namespace transom::present
