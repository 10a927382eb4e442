#pragma once

#include "present/layers/common/block.hpp"

namespace transom::present {

/// What the recipes of the built-in layers share: up to four channels, and a colour scale.
class Builtin : public Recipe {
public:
    /// In the order of data.glsl.
    enum Role { places, tints, extras, indices };

    /// `main` names it, unless the options do.
    template <class Options>
    Builtin(const char* layer_kind, const Options& options, const View& main)
        : Recipe(layer_kind, options.name.empty() && main ? main.array().name() : options.name,
                 options.panel),
          colormap(options.colormap), range(options.range), is_named_(!options.name.empty()) {
        check_scale();
    }

    /// As colours.glsl has them.
    [[nodiscard]] std::uint32_t scale_flags() const noexcept;
    [[nodiscard]] glm::vec2 fixed_range() const noexcept;
    [[nodiscard]] virtual Palette make_palette() const;
    [[nodiscard]] virtual std::optional<Legend> legend(const Findings& found) const;

    std::array<Channel, 4> channels;
    Colormap colormap;
    Range range;
    glm::vec4 solid_colour = {0.36F, 0.62F, 0.96F, 1};
    /// Whether one channel of u8 is brightness, from 0 to 255.
    bool bytes_are_grey = false;
    /// Whether the shaders need the longest of the extras.
    bool needs_longest = false;

protected:
    const Channel& add(Role role, const char* option, const View& view, Channel::Axis axis,
                       bool takes_texture = false);

    /// Each checks, and throws with what was expected. The first sets `space`.
    void add_positions(const View& positions);
    void add_paint(const Paint& paint, std::size_t items);
    void add_indices(const View& view, std::size_t per_element);
    /// Scalars, one for each item.
    void add_scalars(Role role, const char* option, const View& view, std::size_t items);
    /// Scalars on a grid of this many axes, as tints.
    void add_field(const char* option, const View& view, std::size_t rank, const char* expected);

    void check_box(const std::optional<Box>& box, std::size_t axes) const;
    /// Throws unless it is finite and at least `least`, or with `exclusive` more than that.
    void check_number(const char* option, double number, double least, bool exclusive) const;

    template <class Enum>
    void check_choice(const char* option, Enum choice, Enum last) const {
        if (choice < Enum{} || choice > last) {
            throw error(std::string("its ") + option + " is none of the enumerators");
        }
    }

private:
    void check_scale() const;
    [[nodiscard]] bool has_own_scale() const noexcept;

    bool is_named_;
};

Bounds bounds_of(const Box& box);
/// Cubic cells, 2 along the longest side, about the origin.
Bounds centred_box(glm::dvec3 cells);

} // namespace transom::present
