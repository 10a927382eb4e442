#include "present/ui/axes_box.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

glm::dvec4 clip_of(const ViewMatrices& matrices, glm::dvec3 world) {
    return matrices.projection * glm::dvec4(glm::dmat3(matrices.view) * (world - matrices.eye), 1);
}

glm::vec2 pixel_of(const Area& area, glm::dvec4 clip) {
    return glm::dvec2(area.left, area.top) +
           (glm::dvec2(clip) / clip.w + 1.0) * glm::dvec2(area.width(), area.height()) / 2.0;
}

/// Its alpha fades out over a pixel on either side.
void add_line(UiMesh& mesh, glm::vec2 from, glm::vec2 to, float width, ImU32 color) {
    if (from == to) {
        return;
    }
    const glm::vec2 along = glm::normalize(to - from);
    const float core = std::max(width - 1, 0.0F) / 2;
    const std::array<float, 4> across = {-core - 1, -core, core, core + 1};
    for (std::size_t strip = 0; strip < 3; ++strip) {
        for (const unsigned corner : {0U, 1U, 2U, 2U, 1U, 3U}) {
            const std::size_t row = strip + corner / 2;
            const glm::vec2 at =
                (corner % 2 == 0 ? from : to) + across[row] * glm::vec2(-along.y, along.x);
            mesh.vertices.push_back(
                {at.x, at.y, 0, 0, row % 3 == 0 ? color & ~IM_COL32_A_MASK : color});
        }
    }
}

} // namespace

std::vector<BoxEdge> edges_of(const PanelView& view) {
    std::vector<BoxEdge> edges;
    if (!view.box || view.matrices.is_face_on()) {
        return edges;
    }
    const Bounds& box = *view.box;
    const glm::dvec3 back = inverse_of(view.matrices.view)[2];
    const auto is_in_front = [&](int axis, bool is_high) {
        const double outside = view.matrices.is_flat
                                   ? back[axis]
                                   : view.matrices.eye[axis] - (is_high ? box.high : box.low)[axis];
        return is_high ? outside > 0 : outside < 0;
    };
    for (int axis = 0; axis < 3; ++axis) {
        for (int corner = 0; corner < 4; ++corner) {
            BoxEdge edge = {axis, box.low, box.low, 0};
            for (const int turn : {1, 2}) {
                const int other = (axis + turn) % 3;
                const bool is_high = (corner & turn) != 0;
                edge.from[other] = edge.to[other] = (is_high ? box.high : box.low)[other];
                edge.faces_in_front += is_in_front(other, is_high) ? 1 : 0;
            }
            edge.to[axis] = box.high[axis];
            edges.push_back(edge);
        }
    }
    return edges;
}

std::optional<glm::vec2> on_screen(const PanelView& view, glm::dvec3 world) {
    const glm::dvec4 clip = clip_of(view.matrices, world);
    return clip.w > 0 && std::max(std::abs(clip.x), std::abs(clip.y)) < 1e4 * clip.w
               ? std::optional(pixel_of(view.area, clip))
               : std::nullopt;
}

std::optional<glm::dvec2> visible_part(const PanelView& view, const BoxEdge& edge) {
    const glm::dvec4 from = clip_of(view.matrices, edge.from);
    const glm::dvec4 to = clip_of(view.matrices, edge.to);
    glm::dvec2 part(0, 1);
    for (const glm::dvec4& side :
         {glm::dvec4(1, 0, 0, 1), {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}}) {
        const double first = glm::dot(side, from);
        const double last = glm::dot(side, to);
        if (!(first >= 0 || last >= 0)) {
            return std::nullopt;
        }
        part = {first < 0 ? std::max(part.x, first / (first - last)) : part.x,
                last < 0 ? std::min(part.y, first / (first - last)) : part.y};
    }
    const bool is_ahead =
        std::lerp(from.w, to.w, part.x) > 0 && std::lerp(from.w, to.w, part.y) > 0;
    return part.x < part.y && is_ahead ? std::optional(part) : std::nullopt;
}

UiMesh edges_behind(const PictureFacts& picture, const Theme& theme) {
    if (!picture.layout.has_axes) {
        return {};
    }
    UiMesh mesh = {.atlas = std::make_shared<UiMesh::Atlas>(UiMesh::Atlas{1, 1, {255, 0, 0, 0}})};
    for (const PanelView& view : picture.panels) {
        const std::size_t before = mesh.vertices.size();
        for (const BoxEdge& edge : edges_of(view)) {
            const auto pixel_at = [&](double share) {
                return pixel_of(view.area, clip_of(view.matrices, edge.at(share)));
            };
            if (const auto part = visible_part(view, edge); part && edge.faces_in_front < 2) {
                add_line(mesh, pixel_at(part->x), pixel_at(part->y), picture.layout.scale,
                         edge.faces_in_front == 1 ? theme.dim_text : theme.faint);
            }
        }
        const auto [left, top, right, bottom] = view.area;
        mesh.batches.push_back({{left, top, right, bottom},
                                static_cast<std::uint32_t>(mesh.vertices.size() - before)});
    }
    return mesh;
}

} // namespace transom::present
