#include "present/layers/common/drawing.hpp"

#include <spirv/arrows_frag.hpp>
#include <spirv/arrows_vert.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

class ArrowsRecipe final : public Builtin {
public:
    explicit ArrowsRecipe(const Arrows& arrows)
        : Builtin("Arrows", arrows, arrows.vectors), options(arrows) {
        check_number("scale", arrows.scale.value_or(1), 0, true);
        check_number("spacing", arrows.spacing, 0, false);
        const Channel& vectors = add(
            extras, "vectors", arrows.vectors,
            Channel::ends_in_vectors(arrows.vectors) ? Channel::Axis::last : Channel::Axis::none);
        if (vectors.channels() < 2) {
            throw vectors.mismatch("it must be vectors of 2, 3 or 4, scalars with such a last "
                                   "axis, or components(u, v)");
        }
        if (arrows.positions) {
            add_positions(arrows.positions);
            if (channels[places].items() != vectors.items()) {
                throw channels[places].mismatch("it must have one position for each of the " +
                                                std::to_string(vectors.items()) + " vectors");
            }
            space = vectors.components() > 2 ? Space::solid : space;
        } else {
            std::ignore = cells(arrows.vectors.array().shape());
            rows_run_down = vectors.shape().size() == 2;
            space = rows_run_down ? Space::flat : Space::solid;
            check_box(arrows.box, rows_run_down ? 2 : 3);
        }
        add_paint(arrows.color, vectors.items());
        if (!arrows.color.view && !arrows.color.rgb) {
            add(tints, "vectors", first_three(arrows.vectors).magnitude(),
                Channel::ends_in_vectors(arrows.vectors) ? Channel::Axis::last
                                                         : Channel::Axis::none);
        }
        needs_longest = true;
    }

    /// A grid's columns, rows and slabs.
    [[nodiscard]] glm::dvec3 cells(const Shape& whole) const {
        const std::vector<std::size_t> shape = channels[extras].shape(whole);
        if (shape.size() != 2 && shape.size() != 3) {
            throw channels[extras].mismatch(whole, "without positions it must be {rows, columns} "
                                                   "or {slabs, rows, columns} of vectors");
        }
        return {shape.back(), shape[shape.size() - 2], shape.size() == 3 ? shape[0] : 1};
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override;

    Arrows options;

private:
    /// A float4's last component is no part of its length.
    static View first_three(const View& vectors) {
        const Element element = vectors.element();
        return element.components == 4 && vectors.parts().empty()
                   ? View(vectors.array(), vectors.offset(), {element.size, element.scalar, 3})
                   : vectors;
    }
};

class ArrowsPainter final : public Drawing {
public:
    ArrowsPainter(const Gpu& on, const ArrowsRecipe& recipe)
        : Drawing(on, recipe), recipe_(recipe) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        const Arrows& options = recipe_.options;
        if (options.positions) {
            std::optional<Bounds> box = Drawing::bounds(lease);
            const double longest = findings().longest == 0 ? 0 : value_of(findings().longest);
            const double reach = !box            ? 0
                                 : options.scale ? *options.scale * longest
                                                 : 0.05 * glm::length(box->high - box->low);
            return box ? std::optional(Bounds{box->low - reach, box->high + reach}) : box;
        }
        if (lease != nullptr) {
            cells_ = recipe_.cells(lease->get(options.vectors.array()).shape);
        }
        return options.box             ? bounds_of(*options.box)
               : recipe_.rows_run_down ? Bounds{{0, 0, 0}, {cells_.x, cells_.y, 0}}
                                       : centred_box(cells_);
    }

    void draw(const Scene& scene) override {
        bind(scene, spirv::arrows_vert, spirv::arrows_frag, {.topology = Topology::triangles});
        vkCmdDraw(scene.commands, vertices(arrows_, 9), 1, 0, 0);
    }

private:
    /// Which cells have an arrow, and how long the longest is.
    struct Thinning {
        glm::dvec3 first;
        glm::dvec3 counts;
        double step;
        double reach;
    };

    [[nodiscard]] double spacing(const Scene& scene) const {
        return recipe_.options.spacing * scene.pixel_scale;
    }

    /// The pixels that a unit covers at the camera's target.
    [[nodiscard]] double zoom(const Scene& scene) const {
        return block.focal / (scene.sight.is_flat ? 1 : scene.sight.distance);
    }

    Thinning thin_grid(const Scene& scene) {
        const Bounds box = *bounds(&scene.lease);
        const glm::dvec3 cell = (box.high - box.low) / cells_;
        const double side = std::min({cell.x, cell.y, cells_.z > 1 ? cell.z : cell.x});
        // Arrows behind each other crowd a 3D field, and only in 2D is the unseen part left out.
        const double wanted = spacing(scene) * (cells_.z > 1 ? 1.5 : 1) / (zoom(scene) * side);
        const double fewest =
            scene.sight.is_flat || spacing(scene) == 0
                ? 1
                : std::pow(cells_.x * cells_.y * cells_.z / 50000, cells_.z > 1 ? 1.0 / 3 : 0.5);
        const double step = std::clamp(std::ceil(std::max(wanted, fewest)), 1.0,
                                       std::max({cells_.x, cells_.y, cells_.z}));
        // The arrows are centred in the grid.
        Thinning thinning = {glm::floor(glm::mod(cells_ - 1.0, step) / 2.0),
                             glm::floor((cells_ - 1.0) / step) + 1.0, step, 0.9 * step * side};
        const glm::dvec2 panel(scene.area.extent.width, scene.area.extent.height);
        for (int axis = 0; axis < 2 && scene.sight.is_flat && !recipe_.options.scale; ++axis) {
            const double start = scene.sight.to_pixels(box.low, panel)[axis];
            const double per_cell =
                (scene.sight.to_pixels(box.high, panel)[axis] - start) / cells_[axis];
            const auto arrow_at = [&](double pixel) {
                return ((pixel - start) / per_cell - thinning.first[axis]) / step;
            };
            const auto [low, high] = std::minmax({arrow_at(0), arrow_at(panel[axis])});
            const double skipped = std::clamp(std::floor(low) - 1, 0.0, thinning.counts[axis]);
            thinning.counts[axis] =
                std::clamp(std::ceil(high) + 1, skipped, thinning.counts[axis]) - skipped;
            thinning.first[axis] += skipped * step;
        }
        block.grid = {cells_, 0};
        block.own[0] = {box.low, 0};
        block.own[1] = {cell, 0};
        return thinning;
    }

    Thinning thin_scattered(const Scene& scene, double count) {
        // Zooming in spreads the data over more than the panel, which makes room for more arrows.
        const Bounds box = Drawing::bounds(nullptr).value_or(Bounds{});
        const glm::dvec3 sides = (box.high - box.low) * zoom(scene);
        const double panel =
            static_cast<double>(scene.area.extent.width) * scene.area.extent.height;
        const double area = std::clamp(
            std::max({sides.x * sides.y, sides.y * sides.z, sides.z * sides.x}), panel, 64 * panel);
        const double step = std::clamp(std::ceil(count * spacing(scene) * spacing(scene) / area),
                                       1.0, std::max(count, 1.0));
        const double shown = std::ceil(count / step);
        const double pixels =
            std::min(0.6 * std::sqrt(area / std::max(shown, 1.0)), 80.0 * scene.pixel_scale);
        return {{0, 0, 0}, {shown, 1, 1}, step, pixels / zoom(scene)};
    }

    bool arrange(const Scene& scene) override {
        const std::uint32_t count = live_items();
        const Thinning thinning =
            recipe_.options.positions ? thin_scattered(scene, count) : thin_grid(scene);
        const auto bits = [](double number) { return as_bits(static_cast<std::size_t>(number)); };
        arrows_ =
            static_cast<std::size_t>(thinning.counts.x * thinning.counts.y * thinning.counts.z);
        block.own[0].w = recipe_.options.scale.value_or(static_cast<float>(-thinning.reach));
        block.own[1].w = (scene.picking ? 6.0F : 2.0F) * scene.pixel_scale;
        block.own[2] = {bits(thinning.first.x), bits(thinning.first.y), bits(thinning.first.z),
                        bits(thinning.step)};
        block.own[3] = {bits(thinning.counts.x), bits(thinning.counts.y), 0, 0};
        return false;
    }

    const ArrowsRecipe& recipe_;
    glm::dvec3 cells_ = {1, 1, 1};
    std::size_t arrows_ = 0;
};

std::unique_ptr<Painter> ArrowsRecipe::make_painter(const Gpu& gpu, Program*) const {
    return std::make_unique<ArrowsPainter>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Arrows& arrows) {
    return std::make_shared<present::ArrowsRecipe>(arrows);
}
