#include "present/save/npy.hpp"

#include "base/scalar_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

namespace transom::present {
namespace {

static_assert(std::endian::native == std::endian::little, "the headers say little-endian");

std::string python_string(std::string_view text) {
    std::string literal = "'";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool is_plain = code >= ' ' && code != 0x7f && letter != '\'' && letter != '\\';
        literal += is_plain ? std::string(1, letter) : fmt::format("\\x{:02x}", code);
    }
    return literal + "'";
}

std::string python_tuple(const std::vector<std::size_t>& numbers) {
    std::string literal = "(";
    for (const std::size_t number : numbers) {
        literal += fmt::format("{}, ", number);
    }
    return literal + ")";
}

std::string scalar_descr(const Layout& layout) {
    if (layout.scalar == Scalar::u8 && layout.type_name == "bool") {
        return "'|b1'";
    }
    const Scalar scalar = layout.scalar == Scalar::bf16 ? Scalar::f32 : layout.scalar;
    const std::size_t bytes = base::size_of(scalar);
    return fmt::format("'{}{}{}'", bytes == 1 ? '|' : '<', to_string(scalar)[0], bytes);
}

} // namespace

NpyElement::NpyElement(const Element& element, const std::optional<Layout>& layout)
    : size_(element.size) {
    const bool is_described =
        layout && (layout->kind != Layout::Kind::structure || !layout->members.empty());
    std::optional<Type> type = describe(
        is_described ? *layout : detail::numbers(size_, element.scalar, element.components), 0);
    if (!type) {
        ranges_.clear();
        type = describe_bytes(0, size_);
    }
    type_ = std::move(*type);
}

void NpyElement::add_range(const ByteRange& range) {
    if (!ranges_.empty() && end_of_ranges() == range.offset &&
        ranges_.back().is_bfloat16 == range.is_bfloat16) {
        ranges_.back().bytes += range.bytes;
    } else {
        ranges_.push_back(range);
    }
}

std::size_t NpyElement::end_of_ranges() const noexcept {
    return ranges_.empty() ? 0 : ranges_.back().offset + ranges_.back().bytes;
}

NpyElement::Type NpyElement::describe_bytes(std::size_t offset, std::size_t bytes) {
    add_range({offset, bytes, false});
    return {fmt::format("'|V{}'", bytes)};
}

std::optional<NpyElement::Type> NpyElement::describe(const Layout& layout, std::size_t offset) {
    if (offset < end_of_ranges() || offset > size_ || layout.size == 0 ||
        layout.size > size_ - offset) {
        return std::nullopt;
    }
    return layout.kind == Layout::Kind::structure ? describe_struct(layout, offset)
           : layout.kind == Layout::Kind::array   ? describe_array(layout, offset)
                                                  : describe_numbers(layout, offset);
}

std::optional<NpyElement::Type> NpyElement::describe_numbers(const Layout& layout,
                                                             std::size_t offset) {
    const bool is_matrix = layout.kind == Layout::Kind::matrix;
    const bool by_rows = is_matrix && layout.row_major;
    const std::size_t runs = !is_matrix ? 1 : by_rows ? layout.rows : layout.columns;
    const std::size_t length = by_rows ? layout.columns : layout.rows;
    const std::size_t stride = is_matrix ? layout.stride : layout.size;
    const std::size_t each = base::size_of(layout.scalar);
    if (each == 0 || length == 0 || length > stride / each || runs == 0 ||
        runs > layout.size / stride) {
        return std::nullopt;
    }
    for (std::size_t run = 0; run < runs; ++run) {
        add_range({offset + run * stride, length * each, layout.scalar == Scalar::bf16});
    }
    Type type = {scalar_descr(layout)};
    if (is_matrix) {
        type.axes = {runs, length};
    } else if (length > 1) {
        type.axes = {length};
    }
    return type;
}

std::optional<NpyElement::Type> NpyElement::describe_array(const Layout& layout,
                                                           std::size_t offset) {
    if (layout.members.size() != 1 || layout.stride == 0 ||
        layout.length > layout.size / layout.stride) {
        return std::nullopt;
    }
    std::optional<Type> type;
    for (std::size_t index = 0; index < layout.length && (type || index == 0); ++index) {
        type = describe(layout.members[0], offset + index * layout.stride);
    }
    if (type) {
        type->axes.insert(type->axes.begin(), layout.length);
    }
    return type;
}

std::optional<NpyElement::Type> NpyElement::describe_struct(const Layout& layout,
                                                            std::size_t offset) {
    if (layout.members.empty()) {
        // The Python package describes any other dtype by a type name such as "numpy <c8".
        constexpr std::string_view numpy = "numpy ";
        const Type bytes = describe_bytes(offset, layout.size);
        return layout.type_name.starts_with(numpy)
                   ? Type{python_string(layout.type_name.substr(numpy.size()))}
                   : bytes;
    }
    std::vector<Layout> members = layout.members;
    std::ranges::sort(members, {}, &Layout::offset);
    std::string fields;
    // NumPy treats an unnamed field of raw bytes as padding.
    const auto pad_to = [&](std::size_t end) {
        if (const std::size_t start = std::max(offset, end_of_ranges()); start < end) {
            fields += fmt::format("('', {}), ", describe_bytes(start, end - start).descr);
        }
    };
    std::set<std::string> names;
    for (const Layout& member : members) {
        if (member.offset > layout.size || member.size > layout.size - member.offset) {
            return std::nullopt;
        }
        pad_to(offset + member.offset);
        const std::optional<Type> type = describe(member, offset + member.offset);
        const std::string name =
            member.name.empty() ? fmt::format("f{}", names.size()) : member.name;
        if (!type || !names.insert(name).second) {
            return std::nullopt;
        }
        fields += fmt::format("({}, {}{}), ", python_string(name), type->descr,
                              type->axes.empty() ? "" : ", " + python_tuple(type->axes));
    }
    pad_to(offset + layout.size);
    return Type{"[" + fields + "]"};
}

std::string NpyElement::header(const Shape& shape, std::size_t count) const {
    std::vector<std::size_t> axes = {count};
    if (const std::size_t row = shape.size() / shape[0]; count % row == 0) {
        axes.assign(shape.begin(), shape.end());
        axes[0] = count / row;
    }
    axes.insert(axes.end(), type_.axes.begin(), type_.axes.end());
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}}}",
                                   type_.descr, python_tuple(axes));
    // Format version 1 has a Latin-1 header with a two-byte length. Version 3, which older readers
    // lack, has a UTF-8 header with a four-byte length.
    constexpr std::size_t alignment = 64;
    const bool is_simple = text.size() + alignment <= UINT16_MAX &&
                           std::ranges::all_of(text, [](unsigned char code) { return code < 128; });
    std::string start = fmt::format("\x93NUMPY{}{}", is_simple ? '\1' : '\3', '\0');
    const std::size_t length_bytes = is_simple ? 2 : 4;
    text.append(alignment - 1 - (start.size() + length_bytes + text.size()) % alignment, ' ');
    text += '\n';
    for (std::size_t byte = 0; byte < length_bytes; ++byte) {
        start += static_cast<char>(text.size() >> (8 * byte));
    }
    return start + text;
}

bool NpyElement::is_verbatim() const noexcept {
    return ranges_[0].bytes == size_ && !ranges_[0].is_bfloat16;
}

void NpyElement::append(const char* element, std::string& to) const {
    for (const ByteRange& range : ranges_) {
        if (!range.is_bfloat16) {
            to.append(element + range.offset, range.bytes);
            continue;
        }
        // A bfloat16 is the upper half of a float32.
        for (std::size_t at = 0; at < range.bytes; at += 2) {
            to.append(2, '\0').append(element + range.offset + at, 2);
        }
    }
}

} // namespace transom::present
