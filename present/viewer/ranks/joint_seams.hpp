// Where the parts of two ranks meet. Both functions are collective.
#pragma once

#include "present/ranks/picture_channel.hpp"
#include "present/viewer/drawn_layer.hpp"

namespace transom::present {

/// A layer that draws a surface or a line through cells' centres would crack between two parts.
/// Refuses it where it does. `shift` is what its transform moves it by, along its own axes.
void refuse_cracks(PictureChannel& channel, DrawnLayer& layer, const std::optional<LayerPart>& own,
                   glm::dvec3 shift);

/// After a stage of borders: has the layer leave out the faces that it shares with other ranks.
/// A rank whose stage has not finished adds no faces.
void hide_shared_faces(PictureChannel& channel, DrawnLayer& layer, bool has_finished);

} // namespace transom::present
