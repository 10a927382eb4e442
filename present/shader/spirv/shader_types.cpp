#include "present/shader/spirv/shader_types.hpp"

#include "present/shader/spirv/layouts.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

using spirv_cross::SPIRType;

constexpr std::size_t most_members = 65536;

Scalar scalar_of(const SPIRType& type) {
    switch (type.basetype) {
    case SPIRType::SByte:
        return Scalar::i8;
    case SPIRType::UByte:
        return Scalar::u8;
    case SPIRType::Short:
        return Scalar::i16;
    case SPIRType::UShort:
        return Scalar::u16;
    case SPIRType::Int:
        return Scalar::i32;
    case SPIRType::Boolean:
    case SPIRType::UInt:
        return Scalar::u32;
    case SPIRType::Int64:
        return Scalar::i64;
    case SPIRType::UInt64:
        return Scalar::u64;
    case SPIRType::Half:
        return Scalar::f16;
    case SPIRType::Float:
        return Scalar::f32;
    case SPIRType::Double:
        return Scalar::f64;
    default:
        return Scalar::none;
    }
}

/// Slang wraps each array and matrix of a block in a struct. This returns what such a struct holds.
Layout unwrapped(Layout layout) {
    const std::string name = layout.type_name;
    const bool is_matrix = name.starts_with("_MatrixStorage_");
    if ((!is_matrix && !name.starts_with("_Array_")) || layout.members.size() != 1 ||
        layout.members[0].kind != Layout::Kind::array) {
        return layout;
    }
    Layout array = std::move(layout.members[0]);
    const Layout& vector = array.members[0];
    const std::size_t shape = name.find('x', std::size("_MatrixStorage_"));
    if (!is_matrix || vector.kind != Layout::Kind::vector || shape == name.npos) {
        return array;
    }
    // The name gives the shape and the order, as in "_MatrixStorage_float3x4_ColMajorstd140".
    Layout matrix = detail::matrix(array.size, vector.scalar, vector.rows, array.length, false);
    matrix.row_major = name.find("ColMajor") == name.npos;
    const auto across =
        static_cast<std::size_t>(name[matrix.row_major ? shape + 1 : shape - 1] - '0');
    matrix.rows = std::min(across, vector.rows);
    if (matrix.row_major) {
        std::swap(matrix.rows, matrix.columns);
    }
    matrix.stride = array.stride;
    return across >= 2 ? matrix : array;
}

} // namespace

Layout ShaderTypes::describe(std::uint32_t id, MatrixForm form) {
    Layout layout = describe(module_.get_type(id), form);
    if (layout.kind == Layout::Kind::array &&
        module_.has_decoration(id, spv::DecorationArrayStride)) {
        layout.stride = module_.get_decoration(id, spv::DecorationArrayStride);
        layout.size = layout.length * layout.stride;
    }
    return layout;
}

Layout ShaderTypes::describe(const SPIRType& type, MatrixForm form) {
    if (++described_ > most_members) {
        throw Error(fmt::format("its interface has more than {} members, counting nested ones; "
                                "use arrays",
                                most_members));
    }
    // In SPIRV-Cross an array of pointers has `pointer` set, and a pointer to an array has `array`
    // filled in. Only a real array has more dimensions than its parent type.
    const bool is_array =
        !type.array.empty() && type.array.size() > module_.get_type(type.parent_type).array.size();
    if (is_array) {
        Layout array = {.kind = Layout::Kind::array, .members = {describe(type.parent_type, form)}};
        array.length = type.array.back();
        if (!type.array_size_literal.back()) {
            array.length = module_.evaluate_constant_u32(type.array.back());
        }
        return array;
    }
    if (type.pointer) {
        Layout pointer = detail::numbers(8, Scalar::u64, 1);
        pointer.type_name = "pointer";
        return pointer;
    }
    if (type.basetype == SPIRType::Struct) {
        return unwrapped(describe_struct(type));
    }
    const Scalar scalar = scalar_of(type);
    if (scalar == Scalar::none) {
        return {};
    }
    Layout layout = detail::numbers(size_of(scalar) * type.vecsize, scalar, type.vecsize);
    layout.type_name = type.basetype == SPIRType::Boolean ? "bool" : "";
    if (type.columns > 1) {
        layout = detail::matrix(form.stride * (form.row_major ? type.vecsize : type.columns),
                                scalar, type.vecsize, type.columns, form.row_major);
        if (language_.transposes_matrices) {
            std::swap(layout.rows, layout.columns);
            layout.row_major = !layout.row_major;
        }
    }
    return layout;
}

Layout ShaderTypes::describe_struct(const SPIRType& type) {
    Layout layout = {.type_name = module_.get_name(type.self)};
    for (std::uint32_t index = 0; index < type.member_types.size(); ++index) {
        Layout member =
            describe(type.member_types[index],
                     {module_.has_member_decoration(type.self, index, spv::DecorationMatrixStride)
                          ? module_.type_struct_member_matrix_stride(type, index)
                          : 0,
                      module_.has_member_decoration(type.self, index, spv::DecorationRowMajor)});
        member.name = module_.get_member_name(type.self, index);
        member.offset = module_.get_member_decoration(type.self, index, spv::DecorationOffset);
        layout.size = std::max(layout.size, member.offset + member.size);
        layout.members.push_back(std::move(member));
    }
    return layout;
}

} // namespace transom::present
