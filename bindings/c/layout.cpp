// Converts a transom_layout to a Layout. C describes a fixed array by a `shape` on its item, and
// Layout by one nested array for each axis.
#include "handles.hpp"

namespace transom::c {
namespace {

constexpr std::array packings = {Packing::scalar, Packing::std430, Packing::std140};
constexpr int max_nesting = 32;

Layout describe(const transom_layout& given, int depth);

Layout describe_struct(const transom_layout& given, int depth) {
    if (depth == max_nesting) {
        throw_invalid("layout",
                      "has structs " + std::to_string(depth) + " deep; none may contain itself");
    }
    if (given.rows > 1 || given.columns > 1) {
        throw_invalid("layout",
                      "has rows or columns and no scalar; give one, or neither for a struct");
    }
    Layout layout = {.size = convert(transom_element{.size = given.size}).size};
    layout.members =
        read_structs(given.members, given.member_count, "members",
                     [&](const transom_layout& member) { return describe(member, depth + 1); });
    for (const Layout& member : layout.members) {
        if (member.offset > layout.size || member.size > layout.size - member.offset) {
            throw_invalid("layout", "has " + std::to_string(layout.size) +
                                        " bytes, and its member \"" + member.name +
                                        "\" ends past them; check its offset and size");
        }
    }
    return layout;
}

Layout describe_numbers(const transom_layout& given) {
    const std::uint32_t rows = given.rows > 0 ? given.rows : 1;
    const std::uint32_t columns = given.columns > 0 ? given.columns : 1;
    if (rows > 4 || columns > 4 || (rows == 1 && columns > 1)) {
        throw_invalid(
            "layout",
            "has " + std::to_string(rows) + " rows and " + std::to_string(columns) +
                " columns; vectors and matrices have 2 to 4, and longer lists have a shape");
    }
    if (given.member_count > 0) {
        throw_invalid("layout", "has both a scalar and members; give one of them");
    }
    const Element numbers = convert(transom_element{given.scalar, rows * columns, given.size});
    Layout layout = {.kind = rows > 1 ? Layout::Kind::vector : Layout::Kind::scalar,
                     .size = numbers.size,
                     .scalar = numbers.scalar,
                     .rows = rows,
                     .columns = columns};
    if (columns > 1) {
        layout.kind = Layout::Kind::matrix;
        layout.row_major = given.row_major != 0;
        layout.stride = numbers.size / (layout.row_major ? rows : columns);
    }
    return layout;
}

Layout repeat(Layout item, std::size_t length) {
    if (length == 0 || item.size > SIZE_MAX / length) {
        throw_invalid("layout",
                      "has an extent of " + std::to_string(length) + "; give the array's length");
    }
    Layout array = {.kind = Layout::Kind::array,
                    .size = length * item.size,
                    .length = length,
                    .stride = item.size};
    array.members.push_back(std::move(item));
    return array;
}

Layout describe(const transom_layout& given, int depth) {
    Layout layout = given.scalar == TRANSOM_SCALAR_NONE ? describe_struct(given, depth)
                                                        : describe_numbers(given);
    layout.type_name = text_or_empty(given.type_name);
    const Shape shape = convert(given.shape);
    for (std::size_t axis = shape.rank(); axis > 0; --axis) {
        layout = repeat(std::move(layout), shape[axis - 1]);
    }
    if (depth > 0) {
        layout.name = required_text(given.name, "a member's name");
        if (layout.name.empty()) {
            throw_invalid("a member's name", "is empty; give the name that it has in the struct");
        }
        layout.offset = given.offset;
    }
    return layout;
}

} // namespace

Layout convert(const transom_layout& layout) {
    return describe(layout, 0);
}

} // namespace transom::c

transom_status transom_layout_get_glsl(const transom_layout* layout, transom_packing packing,
                                       char* text, uint64_t capacity, uint64_t* length) {
    using namespace transom::c;
    return guard(__func__, [&] {
        const transom::Layout converted = convert(read_struct(layout, "layout"));
        if (converted.kind != transom::Layout::Kind::structure || converted.members.empty()) {
            throw_invalid("layout",
                          "is not of one struct with members; give members, and no shape");
        }
        copy_text(glsl_declaration(converted, from_constant(packings, packing, "packing")), text,
                  capacity, length);
    });
}
