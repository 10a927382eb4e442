// What the opaque handles hold, and the conversions that several files share.
#pragma once

#include "boundary.hpp"

#include <transom/transom.h>
#include <transom/viewer.hpp>

#include <optional>
#include <variant>

// NOLINTBEGIN(readability-identifier-naming): the C header names them
struct transom_bridge {
    transom::Bridge bridge;
};

struct transom_array {
    transom::View view;
    bool is_view = false;
};

struct transom_frame {
    transom::Frame frame;
};

struct transom_viewer {
    transom::Viewer viewer;
};

struct transom_layer {
    transom::Layer layer;
};

struct transom_widget {
    std::variant<transom::Widget<double>, transom::Widget<std::int64_t>, transom::Widget<bool>,
                 transom::ColorWidget, transom::Button, transom::ChoiceWidget, transom::TextWidget>
        widget;
};

struct transom_picture {
    transom::Picture picture;
};

struct transom_recording {
    transom::Recording recording;
};
// NOLINTEND(readability-identifier-naming)

namespace transom::c {

// Tables for `from_constant` and `to_constant`.
inline constexpr std::array scalars = {
    Scalar::none, Scalar::u8,  Scalar::i8,  Scalar::u16, Scalar::i16, Scalar::u32, Scalar::i32,
    Scalar::u64,  Scalar::i64, Scalar::f16, Scalar::f32, Scalar::f64, Scalar::bf16};
inline constexpr std::array backends = {Backend::host, Backend::cuda, Backend::hip};
inline constexpr std::array conventions = {Convention::opengl, Convention::opencv};
inline constexpr std::array<std::optional<bool>, 3> choices = {std::nullopt, true, false};

template <class To, class From>
std::optional<To> optional_from(const From* given) {
    return given != nullptr ? std::optional(static_cast<To>(*given)) : std::nullopt;
}

template <class T>
T nonzero_or(T given, T otherwise) {
    return given != 0 ? given : otherwise;
}

template <class Handle>
auto& viewer_of(Handle* viewer) {
    return non_null(viewer, "viewer").viewer;
}

/// The array behind a handle. Throws if the handle is a view, such as a member or a magnitude.
const AnyArray& whole_array(const transom_array* array, const char* what);
View view_or_none(const transom_array* array);
/// From a layer's `transform` and `transform_matrix`.
Transform transform_of(const transom_array* numbers, const double* matrix);

Element convert(const transom_element& element);
Shape convert(const transom_shape& shape);
Stream convert(const transom_stream& stream);
Camera convert(const transom_camera& camera);
Layout convert(const transom_layout& layout);
Shader convert(const transom_shader& shader);
Coloring convert(const transom_coloring& coloring);

} // namespace transom::c
