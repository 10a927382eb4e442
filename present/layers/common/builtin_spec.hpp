#pragma once

#include "base/fork_safety.hpp"
#include "present/layers/common/attribute.hpp"
#include "present/layers/common/color_range.hpp"
#include "present/layers/common/grid.hpp"
#include "present/layers/common/placement_reader.hpp"
#include "present/layers/common/stray_finder.hpp"

#include <array>
#include <optional>

namespace transom::present {

/// What the specs of the built-in layers share: their attributes, a colormap and its range,
/// and the checks of such options.
class BuiltinSpec : public LayerSpec {
public:
    /// The layer takes the name of the array of `main`, unless the options give one.
    template <class Options>
    BuiltinSpec(const char* layer_kind, const Options& options, const View& main)
        : LayerSpec(layer_kind, options.name.empty() && main ? main.array().name() : options.name,
                    options.panel),
          colormap(options.colormap), range(options.range), label(options.label),
          range_group_(options.range_group), is_named_(!options.name.empty()) {
        writes_ids = true;
        check_colors();
        if constexpr (requires { float{options.opacity}; }) {
            set_opacity(options.opacity);
        }
        if constexpr (requires { options.clip; }) {
            set_clip(options.clip);
        }
        if constexpr (requires { options.contours; }) {
            set_contours(options.contours);
        }
        add_transform(*this, options.transform);
    }

    [[nodiscard]] ColorRange color_range() const {
        return {range,
                colormap,
                attributes[color_attribute],
                {bytes_are_grey && range_group_.empty(), takes_each_value}};
    }
    /// The type of the values that give the colours, as `value_scalar` in colors.glsl.
    [[nodiscard]] Scalar value_scalar() const noexcept;
    /// Whether a colour or a length can be NaN or infinite.
    [[nodiscard]] bool has_floats() const noexcept;
    /// What a value's fraction of the range is multiplied by before it is cut off at 1. Zero if it
    /// is never cut off.
    [[nodiscard]] virtual double gain() const noexcept { return 1; }
    /// Values past these count as below and above the range.
    [[nodiscard]] glm::dvec2 limits() const;
    [[nodiscard]] virtual Palette make_palette() const;
    [[nodiscard]] virtual std::optional<Legend> legend(Ends ends) const;
    [[nodiscard]] std::optional<Bar> bar() const override;
    [[nodiscard]] Style style() const override;
    [[nodiscard]] bool shares_scale() const final {
        return !group.empty() && color_range().is_measured();
    }
    [[nodiscard]] Percentiles percentiles() const final;
    [[nodiscard]] std::string types() const final;

    /// By their indices. Those that the layer lacks are empty.
    std::array<Attribute, glsl::attribute_count> attributes;
    std::uint32_t indices_per_element = 0;
    Colors colormap;
    Range range;
    std::string label;
    /// Its alpha is the layer's opacity.
    glm::vec4 solid_color = {0.36F, 0.62F, 0.96F, 1};
    /// Whether one channel of u8 is brightness, from 0 to 255.
    bool bytes_are_grey = false;
    /// As `ColorRange::Use` has it.
    bool takes_each_value = true;
    /// Whether the shaders need the greatest length in the auxiliary attribute, or its extremes.
    bool needs_longest = false;
    /// Strays are fewer than one element in so many.
    std::uint64_t stray_rarity = usual_stray_rarity;
    /// Whether it draws surfaces that strokes can lie on.
    bool has_faces = false;
    std::optional<Plane> clip;
    /// Whether the cut is filled. What lies in the very plane then goes, and otherwise it stays.
    bool fills_cut = false;
    /// Its levels are in rising order.
    Contours contours;
    /// What each colour is of. Unset for a texture.
    std::optional<Location> color_on = Location::nodes;
    /// As the flag of that name in constants.h.
    bool has_second_field = false;
    GridOptions grid = {};

    [[nodiscard]] bool has_own_colors() const noexcept { return color_on != Location::nodes; }
    [[nodiscard]] bool has_contours() const noexcept {
        return contours.count > 0 || !contours.levels.empty();
    }

protected:
    /// Puts an attribute at its index, and its arrays among those that leases cover.
    const Attribute& add(AttributeIndex which, const char* option, const View& view,
                         Attribute::Axis axis, bool takes_texture = false);

    /// These also check the shape, and throw with what was expected. `add_positions` sets `space`.
    void add_positions(const View& positions);
    const Attribute& add_vectors(AttributeIndex which, const char* option, const View& view);
    void add_colors(const Paint& paint, std::size_t items, const char* option = "color",
                    const char* noun = "elements");
    /// `otherwise` ends the error for another number of them.
    void add_indices(const View& view, std::uint32_t per_element, const char* otherwise = "");
    /// Scalars, one for each item.
    void add_scalars(AttributeIndex which, const char* option, const View& view, std::size_t items);
    /// Scalars on a grid of this many axes, as the colour attribute.
    void add_field(const char* option, const View& view, std::size_t rank, const char* expected,
                   AttributeIndex which = color_attribute);
    /// Sets `grid`, for so many `axes` of the values of an attribute that has been added.
    void add_grid(const Attribute& values, std::size_t axes, const std::optional<Box>& box,
                  const std::vector<View>& coordinates, Location values_on);
    /// Throws if there are contours, and the colours are not scalars on nodes.
    void check_contours() const;

    /// Returns its cosine.
    [[nodiscard]] float check_crease_angle(float degrees) const;
    void check_box(const std::optional<Box>& box, std::size_t axes) const;
    /// Throws unless it is finite and at least `least`, or with `exclusive` more than that.
    void check_number(const char* option, double number, double least, bool exclusive) const;

    template <class Enum>
    void check_choice(const char* option, Enum choice, Enum last) const {
        if (choice < Enum{} || choice > last) {
            throw error(std::string("its ") + option + " is none of the enumerators");
        }
    }

    /// Whether no colormap was chosen.
    [[nodiscard]] bool has_automatic_colormap() const noexcept {
        return !colormap.table && colormap.builtin == Colormap::automatic;
    }
    /// The chosen colormap, or this one.
    [[nodiscard]] Palette palette_or(Colormap usual) const;

private:
    void check_colors() const;
    void set_opacity(float opacity);
    void set_clip(const std::optional<Plane>& plane);
    void set_contours(const Contours& lines);
    [[nodiscard]] std::string bar_title() const;

    /// It becomes the `group` if the layer is coloured by a scalar.
    std::string range_group_;
    bool is_named_;
    bool has_opacity_ = false;
    bool takes_clip_ = false;
};

/// For a spec that is made from its `options` alone.
template <class Spec>
std::shared_ptr<const LayerSpec> restyle(const Spec& spec, const Style& style) {
    return base::make_owned<Spec>(style.applied_to(spec.options));
}

/// How many indices an element has, or 1 if they are a plain list.
std::size_t count_indices(const View& indices);

glm::dvec3 vector_of(const Coordinates& coordinates);
Bounds bounds_of(const Box& box);
/// A box about the origin whose longest side is 2, and in which a grid of so many cells has cubes.
Bounds centred_box(glm::dvec3 cells);

} // namespace transom::present
