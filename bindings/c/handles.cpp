#include "handles.hpp"

namespace transom::c {

const AnyArray& whole_array(const transom_array* array, const char* what) {
    if (non_null(array, what).is_view) {
        throw_invalid(what, "is a view of \"" + array->view.array().name() +
                                "\"; give that array itself");
    }
    return array->view.array();
}

View view_or_none(const transom_array* array) {
    return array != nullptr ? array->view : View();
}

Transform transform_of(const transom_array* numbers, const double* matrix) {
    if (matrix == nullptr) {
        return view_or_none(numbers);
    }
    if (numbers != nullptr) {
        throw_invalid("the layer", "has both transform and transform_matrix; give one of them");
    }
    Transform::Matrix rows = {};
    for (std::size_t row = 0; row < rows.size(); ++row) {
        std::copy_n(matrix + 4 * row, 4, rows[row].begin());
    }
    return rows;
}

Element convert(const transom_element& element) {
    constexpr std::array<std::size_t, scalars.size()> bytes = {0, 1, 1, 2, 2, 4, 4,
                                                               8, 8, 2, 4, 8, 2};
    const Scalar scalar = from_constant(scalars, element.scalar, "scalar");
    if (scalar == Scalar::none) {
        if (element.size == 0) {
            throw_invalid("a type",
                          "has neither a scalar nor a size; give a scalar, or a struct's sizeof");
        }
        if (element.components > 1) {
            throw_invalid("a type",
                          "has " + std::to_string(element.components) +
                              " components and no scalar; give one, or no components for a struct");
        }
        return {.size = element.size};
    }
    const std::size_t components = nonzero_or(element.components, 1U);
    const std::uint64_t packed = components * from_constant(bytes, element.scalar, "scalar");
    if (element.size != 0 && element.size < packed) {
        throw_invalid("a type", "has a size of " + std::to_string(element.size) + " for " +
                                    std::to_string(packed) +
                                    " bytes of numbers; give their sizeof, or zero");
    }
    return {nonzero_or(element.size, packed), scalar, components};
}

Shape convert(const transom_shape& shape) {
    if (shape.rank > std::size(shape.extents)) {
        throw_invalid("shape", "has a rank of " + std::to_string(shape.rank) +
                                   "; give the number of axes, up to 6, before the extents");
    }
    Shape result;
    for (std::size_t axis = 0; axis < shape.rank; ++axis) {
        // Read as signed, so that the error for a negative extent shows it as negative.
        result.append(static_cast<std::int64_t>(shape.extents[axis]));
    }
    return result;
}

Stream convert(const transom_stream& stream) {
    const Backend backend = from_constant(backends, stream.backend, "stream.backend");
    if (backend == Backend::host && stream.handle != nullptr) {
        throw_invalid(
            "stream",
            "has a handle, and its backend is the host; say whether it is CUDA's or HIP's");
    }
    return {backend, stream.handle};
}

Camera convert(const transom_camera& camera) {
    Camera result = {.fx = camera.fx,
                     .fy = camera.fy,
                     .cx = camera.cx,
                     .cy = camera.cy,
                     .width = camera.width,
                     .height = camera.height,
                     .version = camera.version,
                     .convention = from_constant(conventions, camera.convention, "convention"),
                     .orthographic = camera.orthographic != 0,
                     .fx64 = camera.fx64,
                     .fy64 = camera.fy64,
                     .cx64 = camera.cx64,
                     .cy64 = camera.cy64};
    std::ranges::copy(camera.view, result.view);
    std::ranges::copy(camera.projection, result.projection);
    std::ranges::copy(camera.position, result.position);
    std::ranges::copy(camera.view64, result.view64);
    std::ranges::copy(camera.projection64, result.projection64);
    std::ranges::copy(camera.position64, result.position64);
    std::ranges::copy(camera.reported, result.reported);
    return result;
}

} // namespace transom::c
