#include "present/viewer/ranks/joint_seams.hpp"

#include "present/ranks/neighbours.hpp"
#include "present/ranks/shared_faces.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

namespace transom::present {

void refuse_cracks(PictureChannel& channel, DrawnLayer& layer, const std::optional<Bounds>& box,
                   glm::dvec3 cell) {
    const double reach = 0.01 * std::max({cell.x, cell.y, cell.z});
    const std::map<int, Bounds> neighbours = find_neighbours(channel, box, reach);
    if (!box) {
        return;
    }
    for (const auto& [rank, other] : neighbours) {
        const glm::dvec3 apart =
            glm::max(glm::abs(other.low - box->low), glm::abs(other.high - box->high));
        for (int axis = 0; axis < 3; ++axis) {
            if (cell[axis] > 0 && apart[axis] > 0.01 * cell[axis]) {
                layer.fault.refuse(layer.spec->error(
                    "its values are in cells, so it would have a crack where the ranks' parts "
                    "meet; keep one ghost layer towards the next rank, and give the cells' centres "
                    "as `coordinates`"));
                return;
            }
        }
    }
}

void hide_shared_faces(PictureChannel& channel, DrawnLayer& layer, bool has_finished) {
    Border none;
    Border* const own = has_finished && layer.is_drawn() ? layer.renderer->border() : nullptr;
    if (!find_shared_faces(channel, own != nullptr ? *own : none)) {
        layer.fault.refuse(layer.spec->error(fmt::format(
            "it is translucent, and a rank has over {} outer faces among other ranks' cells; give "
            "each rank a compact block, or make it opaque",
            most_exchanged_faces)));
    }
    layer.whole->stage = WholeLayer::Stage::drawing;
    layer.whole->hides_shared_faces = own != nullptr;
}

} // namespace transom::present
