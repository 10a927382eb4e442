#include "present/shader/spirv/layouts.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace transom {
namespace {

struct ScalarNames {
    const char* name;
    const char* prefix;
};

const ScalarNames& names_of(Scalar scalar) noexcept {
    // In the order of `Scalar`.
    static constexpr ScalarNames all[] = {
        {"void", ""},          {"uint8_t", "u8"},    {"int8_t", "i8"}, {"uint16_t", "u16"},
        {"int16_t", "i16"},    {"uint", "u"},        {"int", "i"},     {"uint64_t", "u64"},
        {"int64_t", "i64"},    {"float16_t", "f16"}, {"float", ""},    {"double", "d"},
        {"bfloat16_t", "bf16"}};
    const auto index = static_cast<std::size_t>(scalar);
    return all[index < std::size(all) ? index : 0];
}

} // namespace

std::string to_string(const Layout& layout) {
    const Layout* inner = &layout;
    std::string lengths;
    for (; inner->kind == Layout::Kind::array && !inner->members.empty();
         inner = inner->members.data()) {
        lengths += inner->length == 0 ? "[]" : fmt::format("[{}]", inner->length);
    }
    const ScalarNames& names = names_of(inner->scalar);
    switch (inner->kind) {
    case Layout::Kind::scalar:
        return (inner->type_name.empty() ? names.name : inner->type_name) + lengths;
    case Layout::Kind::vector:
        return fmt::format("{}vec{}{}", names.prefix, inner->rows, lengths);
    case Layout::Kind::matrix:
        return fmt::format("{}mat{}{}{}", names.prefix, inner->columns,
                           inner->rows == inner->columns ? "" : fmt::format("x{}", inner->rows),
                           lengths);
    default:
        return (inner->type_name.empty() ? "struct" : inner->type_name) + lengths;
    }
}

namespace present {

std::string with_article(const Layout& layout) {
    const std::string type = to_string(layout);
    return (type.starts_with('i') ? "an " : "a ") + type;
}

bool is_floating(Scalar scalar) noexcept {
    return scalar >= Scalar::f16;
}

bool is_signed(Scalar scalar) noexcept {
    return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 ||
           scalar == Scalar::i64;
}

Layout layout_of(Element element) {
    if (element.scalar == Scalar::none) {
        return {.size = element.size};
    }
    const Layout vector = detail::numbers(element.size, element.scalar, element.components);
    return element.components > 4 ? as_array(vector) : vector;
}

Layout as_array(const Layout& layout) {
    const std::size_t scalar_size = size_of(layout.scalar);
    Layout array = {.kind = Layout::Kind::array, .size = layout.size};
    if (layout.kind == Layout::Kind::vector) {
        array.length = layout.rows;
        array.stride = scalar_size;
        array.members = {detail::numbers(scalar_size, layout.scalar, 1)};
    } else if (layout.kind == Layout::Kind::matrix) {
        array.length = layout.row_major ? layout.rows : layout.columns;
        array.stride = layout.stride;
        array.members = {detail::numbers(layout.stride, layout.scalar,
                                         layout.row_major ? layout.columns : layout.rows)};
    } else {
        return layout;
    }
    return array;
}

std::vector<const Layout*> by_offset(const Layout& structure) {
    std::vector<const Layout*> members;
    members.reserve(structure.members.size());
    for (const Layout& member : structure.members) {
        members.push_back(&member);
    }
    std::ranges::stable_sort(members, {}, &Layout::offset);
    return members;
}

bool same_layout(const Layout& a, const Layout& b) {
    const auto facts = [](const Layout& of) {
        return std::tie(of.kind, of.offset, of.scalar, of.rows, of.columns, of.length, of.stride);
    };
    return facts(a) == facts(b) && std::ranges::equal(a.members, b.members, same_layout);
}

void validate_layout(const Layout& layout) {
    const Layout parts = as_array(layout);
    const auto fits = [&](const Layout& member) {
        return member.offset <= layout.size && member.size <= layout.size - member.offset;
    };
    const bool is_valid = layout.kind == Layout::Kind::scalar
                              ? size_of(layout.scalar) > 0 && layout.size >= size_of(layout.scalar)
                          : is_struct(layout)
                              ? layout.size > 0 && std::ranges::all_of(layout.members, fits)
                              : parts.members.size() == 1 && parts.length > 0 && parts.stride > 0 &&
                                    parts.members[0].size <= parts.stride &&
                                    parts.length <= layout.size / parts.stride;
    if (!is_valid) {
        throw Error(fmt::format("the layout of {} \"{}\" does not add up to its {} bytes; check "
                                "its sizes, offsets and strides",
                                to_string(layout), layout.name, layout.size));
    }
    for (const Layout& member : parts.members) {
        validate_layout(member);
    }
}

} // namespace present
} // namespace transom
