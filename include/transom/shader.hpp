// A layer that is drawn by your own shaders. docs/shaders.md teaches it.
#pragma once

#include <transom/array.hpp>
#include <transom/parameter.hpp>
#include <transom/spirv.hpp>
#include <transom/transform.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace transom {

namespace present {
class LayerSpec;
}

/// Something in a shader: by its name, as `{set, binding}`, or as `location(n)`. A block answers to
/// its own name, its instance's, and that of its one member.
struct Place {
    Place() = default;
    Place(std::string named) : name(std::move(named)) {}
    Place(const char* named) : name(named != nullptr ? named : "") {}
    Place(unsigned in_set, unsigned at_binding) : set(in_set), binding(at_binding) {}

    std::string name = {};
    std::optional<unsigned> set = std::nullopt;
    std::optional<unsigned> binding = std::nullopt;
    std::optional<unsigned> location = std::nullopt;
};

/// A vertex input.
inline Place location(unsigned number) {
    Place place;
    place.location = number;
    return place;
}

enum class Filter { linear, nearest };
enum class Wrap { clamp, repeat, mirror };

struct BindingOptions {
    /// For a vertex input.
    bool per_instance = false;
    /// For a texture.
    Filter filter = Filter::linear;
    Wrap wrap = Wrap::clamp;
    /// False lets a block read the bytes in any way it likes.
    bool check_layout = true;
};

/// An array or a texture for a shader to read, as whatever the shader declares there: a storage
/// buffer, a uniform block, a vertex input or a sampler. With no place it goes by its own name.
struct Binding {
    template <class T>
    Binding(Place at, const Array<T>& array, BindingOptions how = {})
        : Binding(std::move(at), array, layout_of<T>(), how) {}
    template <class T>
    Binding(const Array<T>& array) : Binding(Place(), array) {}

    /// A texture, an array whose type is not known here, or one member for a vertex input.
    Binding(Place at, View what, BindingOptions how = {})
        : place(std::move(at)), view(std::move(what)), options(how) {}
    Binding(const AnyArray& array) : view(array) {}

    /// For elements that are described at run time.
    Binding(Place at, const AnyArray& array, Layout element, BindingOptions how = {})
        : place(std::move(at)), view(array), layout(std::move(element)), options(how) {}

    Place place = {};
    View view = {};
    std::optional<Layout> layout = std::nullopt;
    BindingOptions options = {};
};

/// A fixed number, or however many elements of an array are live in the frame that is drawn.
struct Count {
    Count() = default;
    template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
    Count(Integer fixed) : number(static_cast<long long>(fixed)) {}
    Count(const AnyArray& live) : array(live) {}

    explicit operator bool() const noexcept { return number || array; }

    std::optional<long long> number = std::nullopt;
    AnyArray array = {};
};

/// A storage buffer that belongs to the layer, so that shaders may write it. It is zeroed before
/// each picture.
struct Scratch {
    Place place = {};
    /// The length of its open array. Unset: one element for each pixel.
    Count elements = {};
};

enum class Topology { triangles, triangle_strip, lines, line_strip, points };
enum class Blend { none, alpha, premultiplied, additive };

struct Shader {
    /// Without `vertex` it covers the picture, and `layout(location = 0) in vec2` runs from (0, 0)
    /// at the top left to (1, 1).
    ShaderSource fragment = {};
    ShaderSource vertex = {};
    /// Runs before each picture, and passes on its results in `scratch`.
    ShaderSource compute = {};
    /// Shaders only read these.
    std::vector<Binding> arrays = {};
    /// Members that are not given here are zero, and constants keep their defaults.
    std::vector<Parameter> parameters = {};
    std::vector<Scratch> scratch = {};

    Topology topology = Topology::triangles;
    /// Unset: all the indices, or else the live elements of the vertex inputs.
    Count vertices = {};
    /// Unset: the live elements of the per-instance inputs, or else one.
    Count instances = {};
    /// Of 16- or 32-bit integers, or vectors of them.
    AnyArray indices = {};
    /// The compute pass's threads along x. Unset: one for each pixel, along x and y. Both are
    /// rounded up to whole groups.
    Count threads = {};
    /// Whether it tests depth, and writes it unless it blends. Unset: if it has a vertex shader.
    std::optional<bool> depth = std::nullopt;
    Blend blend = Blend::none;

    GlslOptions glsl = {};
    /// For errors and labels. Empty: the fragment shader's file.
    std::string name = {};
    int panel = 0;
    /// It becomes part of the matrices of <transom/view.glsl>.
    Transform transform = {};
};

/// A few lines of GLSL, as text or a file, that replace a built-in layer's colouring:
///
///     uniform Look { float bands; };
///     vec4 color(Cell cell) { return vec4(colormap(floor(cell.place * bands) / bands), 1); }
struct Coloring {
    ShaderSource source = {};
    std::vector<Parameter> parameters = {};
    GlslOptions glsl = {};
};

namespace detail {

TRANSOM_API std::shared_ptr<const present::LayerSpec> make_spec(const Shader& shader);

} // namespace detail

} // namespace transom
