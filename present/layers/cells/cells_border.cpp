#include "present/layers/cells/cells_border.hpp"

#include "present/camera/view_matrices.hpp"
#include "present/layers/cells/parameters.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

namespace transom::present {
namespace {

using glsl::cells::PlacedTriangle;

/// Of a face's least extent. Two ranks may well round a node's position differently.
constexpr double face_tolerance = 0.05;
/// Of a position as shaders read it, what floats can be off by.
constexpr double float_resolution = 0x1p-20;

std::size_t triangles_in_face(const glm::uvec4& first_record) noexcept {
    return (first_record.w & glsl::cells::has_diagonal) != 0 ? 2 : 1;
}

/// The corners are in their order round it. Edges below the resolution do not count, since a face
/// at an axis or a pole has one with no length.
Border::Face face_through(std::span<const glm::dvec3> corners, glm::dvec3 cell_centre,
                          double resolution) {
    Border::Face face = {{.cell_centre = cell_centre}};
    glm::dvec3 sum = {};
    double least = INFINITY;
    for (std::size_t at = 0; at < corners.size(); ++at) {
        sum += corners[at] - corners[0];
        const double edge = length_of(corners[at] - corners[(at + 1) % corners.size()]);
        least = edge > resolution ? std::min(least, edge) : least;
        face.digest += std::hash<std::string_view>()(
            {reinterpret_cast<const char*>(&corners[at]), sizeof(glm::dvec3)});
    }
    face.place.centre = corners[0] + sum / static_cast<double>(corners.size());
    const double depth = length_of(cell_centre - face.place.centre);
    face.place.tolerance = std::isfinite(depth + least)
                               ? std::max(face_tolerance * std::min(least, depth), resolution)
                               : 0;
    return face;
}

/// Each face counts by its place in the list.
std::uint64_t sum_of_digests(const Border& border) noexcept {
    std::uint64_t sum = 0;
    for (const Border::Face& face : border.faces) {
        sum = 3 * sum + face.digest;
    }
    return sum;
}

} // namespace

void CellsBorder::reserve(std::uint32_t triangles) {
    host_.reserve(sizeof(PlacedTriangle) * triangles);
    records_.resize(triangles);
}

void CellsBorder::take_triangles(const glm::dmat4& to_world) {
    const auto read = [&](std::size_t triangle) {
        constexpr std::size_t words = sizeof(PlacedTriangle) / 4;
        PlacedTriangle placed = {};
        std::memcpy(&placed, host_.words(triangle * words, words).data(), sizeof placed);
        records_[triangle] = placed.record;
        return placed;
    };
    const auto in_world = [&](glm::vec3 point) {
        return glm::dvec3(to_world * glm::dvec4(point, 1));
    };
    const double unit = float_resolution * std::max({length_of(to_world[0]), length_of(to_world[1]),
                                                     length_of(to_world[2])});
    const std::uint64_t before = sum_of_digests(border);
    border.faces.clear();
    for (std::size_t at = 0; at < records_.size(); at += triangles_in_face(records_[at])) {
        const auto [record, points] = read(at);
        std::array<glm::dvec3, 4> corners = {in_world(points[0]), in_world(points[1]),
                                             in_world(points[2])};
        if (triangles_in_face(record) == 2) {
            corners[3] = in_world(read(at + 1).points[1]);
        }
        const glm::vec3 cell_centre(points[0].w, points[1].w, points[2].w);
        border.faces.push_back(face_through(std::span(corners).first(2 + triangles_in_face(record)),
                                            in_world(cell_centre),
                                            unit * glm::length(cell_centre)));
    }
    border.has_moved = border.has_moved || sum_of_digests(border) != before;
}

void CellsBorder::upload(VkCommandBuffer commands) {
    const std::span<std::uint32_t> staged = host_.words(0, 4 * records_.size());
    std::size_t at = 0;
    unshared_count_ = 0;
    for (const std::int8_t sharing : border.sharing) {
        const std::size_t count = triangles_in_face(records_[at]);
        if (sharing == 0) {
            std::memcpy(&staged[std::size_t{4} * unshared_count_], &records_[at], 16 * count);
            unshared_count_ += static_cast<std::uint32_t>(count);
        }
        at += count;
    }
    const VkBufferCopy all = {.size = 16 * std::max<std::size_t>(unshared_count_, 1)};
    unshared_.reserve(all.size, 4);
    vkCmdCopyBuffer(commands, host_.handle(), unshared_.handle(), 1, &all);
}

} // namespace transom::present
