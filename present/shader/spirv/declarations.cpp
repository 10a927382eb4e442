#include "present/shader/spirv/declarations.hpp"

#include "base/wording.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace transom::present {
namespace {

/// GLSL's reserved words that are legal names in C++. Such a name gets an underscore appended.
constexpr std::string_view glsl_keywords =
    " active attribute buffer cast centroid coherent common discard dvec2 dvec3 dvec4 external "
    "filter fixed flat half highp in inout input interface invariant ivec2 ivec3 ivec4 layout "
    "length lowp "
    "mat2 mat3 mat4 mediump noinline noperspective out output partition patch precise precision "
    "readonly resource restrict sample sampler shared smooth subroutine superp uint uniform uvec2 "
    "uvec3 uvec4 varying vec2 vec3 vec4 writeonly ";

std::string glsl_name(std::string name) {
    if (const std::size_t scope = name.rfind("::"); scope != std::string::npos) {
        name.erase(0, scope + 2);
    }
    std::erase_if(name, [](char letter) {
        return letter != '_' && !(letter > 0 && std::isalnum(letter) != 0);
    });
    return glsl_keywords.find(" " + name + " ") == std::string_view::npos ? name : name + "_";
}

} // namespace

void GlslDeclarations::add(const Layout& structure) {
    if (const std::size_t size = declare(structure, structure.type_name).size;
        size != structure.size) {
        refuse(structure.type_name,
               fmt::format("its size would be {} and is {}", size, structure.size));
    }
}

std::string GlslDeclarations::text() const {
    std::string text;
    for (const std::string& type : extensions_) {
        text +=
            fmt::format("#extension GL_EXT_shader_explicit_arithmetic_types_{} : require\n", type);
    }
    for (const auto& [name, body] : structs_) {
        text += fmt::format("struct {} {{\n{}}};\n", name, body);
    }
    return text;
}

void GlslDeclarations::refuse(const std::string& path, const std::string& why) const {
    const char* names[] = {"scalar layout", "std430", "std140"};
    throw Error(fmt::format("{} cannot lay out \"{}\" as {} does: {}{}",
                            names[static_cast<int>(packing_)], path,
                            base::worded("C++", "the dtype"), why,
                            packing_ == Packing::scalar ? "" : "; use Packing::scalar"));
}

GlslDeclarations::GlslType GlslDeclarations::declare(const Layout& layout,
                                                     const std::string& path) {
    if (is_scalar_or_vector(layout)) {
        return declare_numbers(layout.scalar, layout.rows);
    }
    if (!is_struct(layout)) {
        return declare_array(layout, path);
    }
    return layout.members.empty() ? declare_bytes(layout.size, layout.size % 4 == 0)
                                  : declare_struct(layout, path);
}

GlslDeclarations::GlslType GlslDeclarations::declare_numbers(Scalar scalar, std::size_t count) {
    // Few drivers have bfloat16 in GLSL, so the shader gets its bits as a uint16_t.
    scalar = scalar == Scalar::bf16 ? Scalar::u16 : scalar;
    const std::size_t size = size_of(scalar);
    if (size != 4 && scalar != Scalar::f64) {
        extensions_.insert(fmt::format("{}{}", is_floating(scalar) ? "float" : "int", 8 * size));
    }
    return {to_string(detail::numbers(size * count, scalar, count)), "", size * count,
            packing_ == Packing::scalar ? size : size * std::bit_ceil(count)};
}

GlslDeclarations::GlslType GlslDeclarations::declare_bytes(std::size_t size, bool as_words) {
    GlslType bytes = declare_numbers(as_words ? Scalar::u32 : Scalar::u8, 1);
    bytes.lengths = fmt::format("[{}]", size / bytes.size);
    bytes.alignment = packing_ == Packing::std140 ? 16 : bytes.alignment;
    bytes.size = size / bytes.size * bytes.alignment;
    return bytes;
}

GlslDeclarations::GlslType GlslDeclarations::declare_array(const Layout& layout,
                                                           const std::string& path) {
    const Layout array = as_array(layout);
    Layout element = array.members[0];
    // Scalar layout has no gaps between elements, so a float3 padded to 16 bytes becomes a vec4.
    if (is_scalar_or_vector(element) && packing_ == Packing::scalar) {
        element.rows = std::max(element.rows,
                                std::min(array.stride / size_of(element.scalar), std::size_t{4}));
        element.kind = element.rows > 1 ? Layout::Kind::vector : element.kind;
    }
    GlslType declared = declare(element, path);
    declared.alignment = round_up(declared.alignment, packing_ == Packing::std140 ? 16 : 1);
    const std::size_t stride = round_up(declared.size, declared.alignment);
    if (stride != array.stride && array.length > 1) {
        refuse(path, fmt::format("its stride would be {} and is {}", stride, array.stride));
    }
    declared.size = stride * array.length;
    // GLSL allows row_major only on blocks and their own members, so a row-major matrix in a struct
    // is declared as an array of its rows.
    if (layout.kind == Layout::Kind::matrix && !layout.row_major && is_floating(layout.scalar) &&
        layout.scalar != Scalar::bf16 && std::min(element.rows, array.length) >= 2 &&
        array.length <= 4) {
        declared.type =
            to_string(detail::matrix(1, layout.scalar, element.rows, array.length, false));
    } else {
        declared.lengths.insert(0, fmt::format("[{}]", array.length));
    }
    return declared;
}

GlslDeclarations::GlslType GlslDeclarations::declare_struct(const Layout& layout,
                                                            const std::string& path) {
    std::string body;
    std::set<std::string> names;
    std::size_t end = 0;
    std::size_t alignment = packing_ == Packing::std140 ? 16 : 1;
    for (const Layout* member : by_offset(layout)) {
        const std::string inner = path + "." + member->name;
        if (!names.insert(glsl_name(member->name)).second) {
            throw Error(
                fmt::format("two members of \"{}\" would be called \"{}\" in GLSL; rename one",
                            path, glsl_name(member->name)));
        }
        GlslType declared = declare(*member, inner);
        std::string note = member->row_major ? " // Its rows." : "";
        if (packing_ == Packing::scalar &&
            (member->offset % declared.alignment != 0 || layout.size % declared.alignment != 0)) {
            note = fmt::format(" // A {} that is not aligned.", to_string(*member));
            declared = declare_bytes(member->size, false);
        }
        if (member->offset < end || member->offset % declared.alignment != 0) {
            refuse(inner, fmt::format("its offset would be {} and is {}{}",
                                      round_up(std::max(end, member->offset), declared.alignment),
                                      member->offset,
                                      packing_ == Packing::scalar
                                          ? "; describe only one of the members that overlap"
                                          : ""));
        }
        if (round_up(end, declared.alignment) != member->offset) {
            pad(body, end, member->offset);
        }
        body += fmt::format("    {} {}{};{}\n", declared.type, glsl_name(member->name),
                            declared.lengths, note);
        end = member->offset + declared.size;
        alignment = std::max(alignment, declared.alignment);
    }
    // Scalar layout does not round a struct's size up, so its tail padding must be spelt out.
    if (packing_ == Packing::scalar || round_up(end, alignment) < layout.size) {
        pad(body, end, layout.size);
    }
    return {name_struct(layout.type_name, body), "",
            round_up(std::max(end, layout.size), alignment), alignment};
}

void GlslDeclarations::pad(std::string& body, std::size_t from, std::size_t to) {
    while (from < to) {
        const std::size_t gap = to - from;
        const Scalar scalar = from % 4 == 0 && gap >= 4   ? Scalar::u32
                              : from % 2 == 0 && gap >= 2 ? Scalar::u16
                                                          : Scalar::u8;
        // std140 gives every array element 16 bytes, so only vec4s can pad as an array.
        const bool in_vectors = packing_ == Packing::std140 && from % 16 == 0 && gap >= 16;
        const GlslType piece = declare_numbers(scalar, in_vectors ? 4 : 1);
        const bool repeats = in_vectors || (packing_ != Packing::std140 && scalar == Scalar::u32);
        const std::size_t count = repeats ? gap / piece.size : 1;
        body += fmt::format("    {} padding_at_{}{};\n", piece.type, from,
                            count > 1 ? fmt::format("[{}]", count) : "");
        from += count * piece.size;
    }
}

std::string GlslDeclarations::name_struct(const std::string& wanted, const std::string& body) {
    const std::string stem = wanted.empty() ? "Unnamed" : glsl_name(wanted);
    for (int attempt = 1;; ++attempt) {
        std::string name = attempt == 1 ? stem : fmt::format("{}{}", stem, attempt);
        const auto known = std::ranges::find_if(
            structs_, [&](const auto& declared) { return declared.first == name; });
        if (known == structs_.end()) {
            structs_.emplace_back(name, body);
            return name;
        }
        if (known->second == body) {
            return name;
        }
    }
}

} // namespace transom::present

std::string transom::glsl_declaration(const Layout& layout, Packing packing) {
    if (!present::is_struct(layout) || layout.members.empty()) {
        throw Error(fmt::format("{} has no members to declare; describe a struct with "
                                "TRANSOM_STRUCT first",
                                present::with_article(layout)));
    }
    if (packing < Packing::scalar || packing > Packing::std140) {
        throw Error(fmt::format("{} is no Packing", static_cast<int>(packing)));
    }
    present::validate_layout(layout);
    present::GlslDeclarations declarations(packing);
    declarations.add(layout);
    return declarations.text();
}
