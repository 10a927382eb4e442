#include "present/layers/cells/cells_spec.hpp"

#include "base/wording.hpp"
#include "interop/api/view_wording.hpp"
#include "present/layers/common/color_location.hpp"
#include "present/layers/common/poses.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

/// A face's number has three bits besides its cell's, and caps are counted in 32 bits too.
constexpr std::size_t most_cells = 150'000'000;

std::string limit_cells(const std::vector<std::size_t>& shape) {
    return ColorSite{.shape = shape}.count() <= most_cells
               ? ""
               : fmt::format("that is past the limit of {} cells; split it among several layers",
                             most_cells);
}

} // namespace

CellsLayerSpec::CellsLayerSpec(const Cells& cells)
    : BuiltinSpec(base::worded("Cells", "cells"), cells, cells.positions), options(cells) {
    add_positions(cells.positions);
    if (space != Space::solid) {
        throw attributes[position_attribute].mismatch(
            "its cells need positions in 3D. Draw triangles and quads as a mesh");
    }
    add_cells(cells.indices);
    const std::vector<ColorSite> sites = {
        {Location::nodes, "nodes", attributes[position_attribute].shape()},
        {Location::cells, "cells", attributes[index_attribute].shape()}};
    const ColorSite& site = locate_colors(*this, cells.color.view, cells.color_on, sites);
    color_on = site.location;
    add_colors(cells.color, site.count(), "color", site.name);
    has_faces = fills_cut = inquires = has_border = true;
}

void CellsLayerSpec::add_cells(const View& indices) {
    const std::size_t each = indices ? count_indices(indices) : 4;
    if (indices && indices.element().scalar != Scalar::none &&
        ((each != 4 && each != 8) || is_floating(indices.element().scalar) ||
         indices.is_magnitude())) {
        throw error(fmt::format(
            "`indices` is {}; it must be integers, as {} for tetrahedra or {} for "
            "hexahedra{}",
            interop::worded(indices, indices.array().shape()), base::worded_axes("n, 4"),
            base::worded_axes("n, 8"), each == 1 ? ". Give a flat list that shape" : ""));
    }
    const bool has_axis = indices && indices.element().components == 1;
    const auto axis = has_axis ? Attribute::Axis::last : Attribute::Axis::none;
    add(index_attribute, "indices", each == 8 ? numbers_from(indices, 0, 4) : indices, axis);
    if (each == 8) {
        add(extra_attribute, "indices", numbers_from(indices, 4, 4), axis);
    }
    if (each == 8 && has_axis) {
        attributes[index_attribute].take_from(indices, 1);
    }
    attributes[index_attribute].require(limit_cells);
}

} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec> transom::detail::make_spec(const Cells& cells) {
    return base::make_owned<present::CellsLayerSpec>(cells);
}
