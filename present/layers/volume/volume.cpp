#include "present/layers/common/drawing.hpp"

#include <spirv/volume_comp.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

class VolumeRecipe final : public Builtin {
public:
    explicit VolumeRecipe(const Volume& volume)
        : Builtin("Volume", volume, volume.values), options(volume) {
        check_choice("mode", volume.mode, VolumeMode::slices);
        check_number("density", volume.density, 0, true);
        check_number("level", volume.level.value_or(0), -FLT_MAX, false);
        check_box(volume.box, 3);
        const auto is_fraction = [](float number) { return number >= 0 && number <= 1; };
        if (volume.opacity.empty() || !std::ranges::all_of(volume.opacity, is_fraction)) {
            throw error("its opacity must be one or more numbers from 0 to 1");
        }
        if (!std::ranges::all_of(volume.slices,
                                 [&](auto at) { return is_fraction(at.value_or(0)); })) {
            throw error("each of its slices must lie from 0 to 1, or be unset");
        }
        add_field("values", volume.values, 3, expected);
        space = Space::solid;
        is_late = true;
    }

    /// Columns, rows and slabs.
    [[nodiscard]] glm::dvec3 cells(const Shape& whole) const {
        const std::vector<std::size_t> shape = channels[tints].shape(whole);
        if (shape.size() != 3) {
            throw channels[tints].mismatch(whole, expected);
        }
        return {shape[2], shape[1], shape[0]};
    }

    [[nodiscard]] Palette make_palette() const override {
        Palette colours = Builtin::make_palette();
        const std::vector<float>& opacity = options.opacity;
        for (std::size_t entry = 0; entry < colours.size(); ++entry) {
            const double at = static_cast<double>(entry * (opacity.size() - 1)) / 255;
            const auto below = static_cast<std::size_t>(at);
            const double alpha = std::lerp(double{opacity[below]},
                                           double{opacity[std::min(below + 1, opacity.size() - 1)]},
                                           at - std::floor(at));
            colours[entry] = (colours[entry] & 0xffffffU) |
                             static_cast<std::uint32_t>(std::lround(255 * alpha)) << 24U;
        }
        return colours;
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override;

    Volume options;

private:
    static constexpr const char* expected = "it must be {slabs, rows, columns}";
};

class VolumePainter final : public Drawing {
public:
    VolumePainter(const Gpu& on, const VolumeRecipe& recipe)
        : Drawing(on, recipe), recipe_(recipe) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            cells_ = recipe_.cells(lease->get(recipe_.arrays[0]).shape);
        }
        return recipe_.options.box ? bounds_of(*recipe_.options.box) : centred_box(cells_);
    }

    void draw(const Scene& scene) override {
        const VolumeMode mode = recipe_.options.mode;
        const bool is_clear = mode == VolumeMode::ray_march || mode == VolumeMode::maximum;
        resolve(scene, is_clear ? Blend::premultiplied : Blend::none);
    }

private:
    bool arrange(const Scene& scene) override {
        const Volume& options = recipe_.options;
        const Bounds box = *bounds(&scene.lease);
        const glm::dvec3 size = box.high - box.low;
        use_scratch(scene, std::size_t{8} * scene.window.extent.width * scene.window.extent.height);
        variant = static_cast<std::uint32_t>(options.mode);
        block.grid = {cells_, 0};
        block.own[0] = {box.low, options.density / std::max({size.x, size.y, size.z})};
        block.own[1] = {cells_ / size, options.level.value_or(NAN)};
        for (int axis = 0; axis < 3; ++axis) {
            // Through the middle of a voxel, so that rounding cannot mix two layers of them.
            const std::optional<float> at = options.slices[static_cast<std::size_t>(axis)];
            block.own[2][axis] =
                at ? static_cast<float>(std::min(std::floor(*at * cells_[axis]), cells_[axis] - 1) +
                                        0.5)
                   : -1;
        }
        block.own[3] = {as_bits(scene.depths), as_bits(scene.depths >> 32U),
                        as_bits(scene.depths_in_row), 0};
        return false;
    }

    bool compute(const Scene& scene) override {
        // The longest ray's samples, as volume.comp takes them.
        const double samples = recipe_.options.mode == VolumeMode::slices
                                   ? 3
                                   : std::min(1.5 * glm::length(cells_), 4096.0);
        const auto [columns, rows] = scene.window.extent;
        const std::uint32_t band = scene.commands.rows_at_once(rows, samples * columns);
        for (std::uint32_t first_row = 0; first_row < rows; first_row += band) {
            const std::uint32_t count = std::min(band, rows - first_row);
            scene.commands.make_room(samples * columns * count);
            push(scene.commands, scene.pipelines.layout(), first_row);
            dispatch(scene, spirv::volume_comp, accesses::drawing, (columns + 7) / 8,
                     (count + 7) / 8);
        }
        return false;
    }

    const VolumeRecipe& recipe_;
    glm::dvec3 cells_ = {1, 1, 1};
};

std::unique_ptr<Painter> VolumeRecipe::make_painter(const Gpu& gpu, Program*) const {
    return std::make_unique<VolumePainter>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Volume& volume) {
    return std::make_shared<present::VolumeRecipe>(volume);
}
