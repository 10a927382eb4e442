#include "present/layers/mesh/mesh_spec.hpp"

#include "base/wording.hpp"
#include "interop/api/view_wording.hpp"
#include "present/layers/common/color_location.hpp"
#include "present/layers/common/curvilinear.hpp"
#include "present/layers/common/poses.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

std::string require_triangles(const std::vector<std::size_t>& positions) {
    return positions.size() == 1 || positions.back() == 3
               ? ""
               : base::worded("without indices it must have three positions for each triangle, as "
                              "{3 * n} or {n, 3} of vectors, or be a sheet of {rows, columns} from "
                              "the start",
                              "without indices it must have three positions for each triangle, as "
                              "(3 * n, 3) or (n, 3, 3), or be a sheet of (rows, columns, 3) from "
                              "the start");
}

std::string require_sheet(const std::vector<std::size_t>& positions) {
    return positions.size() == 2 && positions[0] > 1 && positions[1] > 1
               ? ""
               : "a grid of positions must have two axes, with at least two along each";
}

std::string require_picture(const std::vector<std::size_t>& texels) {
    return texels.size() == 2 && std::max(texels[0], texels[1]) <= 1U << 20U
               ? ""
               : "it must have a height and a width, of at most 1048576, and any channels last";
}

} // namespace

MeshLayerSpec::MeshLayerSpec(const Mesh& mesh, bool as_field)
    : BuiltinSpec(as_field ? base::worded("Image", "image") : base::worded("Mesh", "mesh"), mesh,
                  as_field ? mesh.color.view : mesh.positions),
      options(mesh), is_field(as_field), crease_cosine(check_crease_angle(mesh.crease_angle)) {
    check_choice("wireframe", mesh.wireframe, Wireframe::only);
    add_positions(mesh.positions);
    std::vector<ColorSite> sites = {{Location::vertices, is_field ? "nodes" : "vertices",
                                     attributes[position_attribute].shape()},
                                    {Location::faces, is_field ? "cells" : "faces", add_faces()}};
    add_instances();
    if (const Attribute& poses = attributes[pose_attribute]) {
        sites.push_back({Location::instances, "instances", poses.shape()});
    }
    const char* option = is_field ? "pixels" : "color";
    const ColorSite& site = locate_colors(*this, mesh.color.view, mesh.color_on, sites, option,
                                          is_field ? "values_on" : "color_on");
    color_on = site.location;
    add_colors(mesh.color, site.count(), option, site.name);
    if (is_sheet && mesh.color.view) {
        check_sheet(sites[0].shape, attributes[color_attribute].shape());
    }
    if (mesh.normals) {
        add_for_each_vertex(auxiliary_attribute, "normals", mesh.normals, 3);
    }
    add_texture();
    check_contours();
    has_faces = true;
    bytes_are_grey = is_field || mesh.texture;
}

std::vector<std::size_t> MeshLayerSpec::add_faces() {
    Attribute& positions = attributes[position_attribute];
    const std::vector<std::size_t> shape = positions.shape();
    if (options.indices) {
        add_indices(options.indices, count_indices(options.indices) == 4 ? 4 : 3,
                    ", or 4 for quads");
        const Attribute& indices = attributes[index_attribute];
        return indices.components() == 1 ? std::vector{indices.items() / 3} : indices.shape();
    }
    is_sheet = is_field || (shape.size() == 2 && shape[1] != 3);
    positions.require(is_sheet ? require_sheet : require_triangles);
    if (is_sheet) {
        return {shape[0] - 1, shape[1] - 1};
    }
    if (positions.items() % 3 != 0) {
        throw positions.mismatch("without indices it must have three positions for each triangle");
    }
    return {positions.items() / 3};
}

void MeshLayerSpec::check_sheet(const std::vector<std::size_t>& positions,
                                const std::vector<std::size_t>& colors) const {
    const std::size_t less = color_on == Location::faces ? 1 : 0;
    const std::vector<std::size_t> wanted = {positions[0] - less, positions[1] - less};
    if (color_on != Location::instances && colors != wanted &&
        colors != std::vector{wanted[0] * wanted[1]}) {
        throw attributes[color_attribute].mismatch(
            fmt::format("it must have the {} rows and {} columns of the grid's {}", wanted[0],
                        wanted[1], less > 0 ? "cells" : "nodes"));
    }
}

void MeshLayerSpec::add_instances() {
    const auto& [given, quaternions, order] = options.instances;
    check_choice("quaternions' order", order, QuaternionOrder::wxyz);
    if (!given) {
        if (quaternions) {
            throw error("its instances have quaternions and no positions; give both");
        }
        return;
    }
    // A lone 3 x 4 or 4 x 4 is a matrix, unless it comes with quaternions.
    const std::optional<PoseViews> poses = quaternions ? std::nullopt : poses_in(given);
    if (poses) {
        // Where there is only one, its numbers lie along the only axis.
        const auto axis_of = [&](const View& part) {
            if (poses->has_axis && part.shape().rank() == 1) {
                throw error(
                    fmt::format("`instances` is {}; it needs an axis for the instances first",
                                interop::worded(given, given.array().shape())));
            }
            return poses->has_axis ? Attribute::Axis::last : Attribute::Axis::none;
        };
        const View& first = poses->rows.empty() ? poses->positions : poses->rows.front();
        const View& last = poses->rows.empty() ? poses->quaternions : poses->rows.back();
        pose_rows = static_cast<std::uint32_t>(poses->rows.size());
        add(pose_attribute, "instances", first, axis_of(first));
        add(rotation_attribute, "instances", last, axis_of(last));
        if (poses->has_axis) {
            attributes[pose_attribute].take_from(given, last_extent(given) == 4 ? 2 : 1);
        }
        return;
    }
    const bool has_vectors = given.component_axis() || given.element().components > 1 ||
                             Attribute::ends_in_vectors(given);
    const Attribute* positions =
        has_vectors && given.element().components <= 4
            ? &add(pose_attribute, "instances", given, axis_of_vectors(given))
            : nullptr;
    // Matrices of another size would pass for several positions each.
    if (positions == nullptr || positions->channels() < 2 ||
        (positions->shape().size() > 1 && positions->shape().back() <= 4 && !quaternions)) {
        throw error(fmt::format(
            "`instances` is {}; it must be matrices, as {} or {}, positions and "
            "quaternions, as {}, or positions, as {}",
            interop::worded(given, given.array().shape()), base::worded_axes("n, 4, 4"),
            base::worded_axes("n, 3, 4"), base::worded_axes("n, 7"), base::worded_axes("n, 3")));
    }
    if (quaternions) {
        const Attribute& turns =
            add(rotation_attribute, "quaternions", quaternions, axis_of_vectors(quaternions));
        if (turns.channels() != 4 || turns.items() != positions->items()) {
            throw turns.mismatch(fmt::format(
                "it must have four numbers for each of the {} instances", positions->items()));
        }
    }
}

void MeshLayerSpec::add_for_each_vertex(AttributeIndex which, const char* option, const View& view,
                                        std::size_t least_components) {
    const Attribute& attribute = add(which, option, view, axis_of_vectors(view));
    const std::size_t vertices = attributes[position_attribute].items();
    if (attribute.channels() < least_components || attribute.items() != vertices) {
        throw attribute.mismatch(fmt::format(
            "it must have a vector of {} for each of the {} vertices", least_components, vertices));
    }
    attributes[which].follow(attributes[position_attribute]);
}

void MeshLayerSpec::add_texture() {
    if (static_cast<bool>(options.texture) != static_cast<bool>(options.uvs)) {
        throw error("it has only one of `texture` and `uvs`; give both, or neither");
    }
    if (!options.texture) {
        return;
    }
    if (options.color.view || options.color.rgb) {
        throw error("it has both a color and a texture; leave one out");
    }
    add_for_each_vertex(extra_attribute, "uvs", options.uvs, 2);
    const bool has_axis =
        Attribute::ends_in_vectors(options.texture) && options.texture.shape().rank() == 3;
    const Attribute& texels = add(color_attribute, "texture", options.texture,
                                  has_axis ? Attribute::Axis::last : Attribute::Axis::none, true);
    attributes[color_attribute].require(require_picture);
    if (texels.channels() == 2) {
        throw texels.mismatch("it must have 1, 3 or 4 channels");
    }
    color_on.reset();
    alpha = texels.channels() == 4 && alpha == Alpha::none ? Alpha::possible : alpha;
}

std::shared_ptr<const LayerSpec> make_curvilinear_spec(const Image& image, const View& pixels) {
    return base::make_owned<MeshLayerSpec>(Mesh{.positions = image.positions,
                                                .color = pixels,
                                                .colormap = image.colormap,
                                                .range = image.range,
                                                .name = image.name,
                                                .panel = image.panel,
                                                .label = image.label,
                                                .range_group = image.range_group,
                                                .color_on = image.values_on,
                                                .contours = image.contours,
                                                .transform = image.transform},
                                           true);
}

} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec> transom::detail::make_spec(const Mesh& mesh) {
    return base::make_owned<present::MeshLayerSpec>(mesh);
}
