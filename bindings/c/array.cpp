#include "handles.hpp"

#include <bit>

using namespace transom;
using namespace transom::c;

namespace {

Slice slice_of(const transom_slice& given) {
    if (given.index == nullptr) {
        return {optional_from<std::ptrdiff_t>(given.start),
                optional_from<std::ptrdiff_t>(given.stop),
                nonzero_or<std::ptrdiff_t>(given.step, 1)};
    }
    if (given.start != nullptr || given.stop != nullptr || given.step != 0) {
        throw_invalid("a slice",
                      "has both an index and a start, a stop or a step; give one or the other");
    }
    return *given.index;
}

} // namespace

transom_status transom_array_create(transom_bridge* bridge, const transom_array_options* options,
                                    transom_array** array) {
    return store_handle(__func__, array, [&] {
        Bridge& object = non_null(bridge, "bridge").bridge;
        const auto given = read_struct(options, "options");
        return transom_array{object.make_array(
            text_or_empty(given.name), convert(given.shape), convert(given.element),
            given.layout != nullptr ? std::optional(convert(*given.layout)) : std::nullopt)};
    });
}

transom_status transom_texture_create(transom_bridge* bridge,
                                      const transom_texture_options* options,
                                      transom_array** texture) {
    return store_handle(__func__, texture, [&] {
        Bridge& object = non_null(bridge, "bridge").bridge;
        const auto given = read_struct(options, "options");
        if (given.levels < TRANSOM_ALL_LEVELS) {
            throw_invalid("levels", "is " + std::to_string(given.levels) +
                                        "; give a count, or TRANSOM_ALL_LEVELS");
        }
        const Shape shape = convert(given.shape);
        // The C++ error would advise zero for all levels, but in C zero means one level.
        if (shape.rank() == 2 && shape.size() > 0) {
            const auto most = static_cast<int>(std::bit_width(std::max(shape[0], shape[1])));
            if (given.levels > most) {
                throw_invalid("levels", "is " + std::to_string(given.levels) + ", and " +
                                            to_string(shape) + " has at most " +
                                            std::to_string(most) +
                                            "; give fewer, or TRANSOM_ALL_LEVELS");
            }
        }
        const int levels = given.levels == TRANSOM_ALL_LEVELS ? 0 : nonzero_or(given.levels, 1);
        return transom_array{object.make_texture(text_or_empty(given.name), shape,
                                                 convert(given.element),
                                                 static_cast<unsigned>(levels))};
    });
}

void transom_array_destroy(transom_array* array) {
    delete array;
}

transom_status transom_array_get_info(const transom_array* array, transom_array_info* info) {
    return store_struct(__func__, info, [&] {
        const AnyArray& object = non_null(array, "array").view.array();
        Element element = array->view.element();
        if (!array->view.parts().empty()) {
            // A view made of separate components reports the size of only one of them.
            element.size *= element.components;
        }
        const Shape shape = object.shape();
        // Another thread may publish a larger shape between the two reads.
        const std::size_t count = std::min(object.count(), shape.size());
        const Shape shown = array->view.is_rearranged() ? array->view.shape() : shape;
        transom_array_info result = {.name = object.name().c_str(),
                                     .shape = {.rank = shown.rank()},
                                     .element = {to_constant(scalars, element.scalar),
                                                 static_cast<std::uint32_t>(element.components),
                                                 element.size},
                                     .levels = static_cast<std::int32_t>(object.levels()),
                                     .count = count};
        std::ranges::copy(shown, result.shape.extents);
        return result;
    });
}

transom_status transom_array_member(const transom_array* array, uint64_t offset,
                                    const transom_element* element, transom_array** view) {
    return store_handle(__func__, view, [&] {
        const AnyArray& object = whole_array(array, "array");
        return transom_array{View(object, offset, convert(non_null(element, "element"))), true};
    });
}

transom_status transom_array_magnitude(const transom_array* vectors, transom_array** view) {
    return store_handle(__func__, view, [&] {
        return transom_array{non_null(vectors, "vectors").view.magnitude(), true};
    });
}

transom_status transom_array_components(const transom_array* const* components, uint64_t count,
                                        transom_array** view) {
    return store_handle(__func__, view, [&] {
        check_list(components, count, "components");
        std::vector<View> parts(count);
        for (std::size_t index = 0; index < count; ++index) {
            parts[index] = non_null(components[index], "a component").view;
        }
        return transom_array{View(std::move(parts)), true};
    });
}

transom_status transom_array_components_along(const transom_array* array, int32_t axis,
                                              transom_array** view) {
    return store_handle(__func__, view, [&] {
        return transom_array{components(non_null(array, "array").view, axis), true};
    });
}

transom_status transom_array_slice(const transom_array* array, const transom_slice* slices,
                                   uint64_t count, transom_array** view) {
    return store_handle(__func__, view, [&] {
        check_list(slices, count, "slices");
        std::vector<Slice> all(count);
        std::transform(slices, slices + count, all.begin(), slice_of);
        return transom_array{non_null(array, "array").view.slice(std::move(all)), true};
    });
}

transom_status transom_array_interior(const transom_array* array, uint64_t ghosts,
                                      transom_array** view) {
    return store_handle(__func__, view, [&] {
        return transom_array{non_null(array, "array").view.interior(ghosts), true};
    });
}

transom_status transom_array_transposed(const transom_array* array, const int32_t* order,
                                        uint64_t count, transom_array** view) {
    return store_handle(__func__, view, [&] {
        return transom_array{
            non_null(array, "array").view.transposed(vector_from(order, count, "order")), true};
    });
}
