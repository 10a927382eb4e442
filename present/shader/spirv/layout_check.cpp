// Both sides are trees of Layout: the C++ one from TRANSOM_STRUCT or the element type, and the
// shader's from reflection. `check_block` finds the part of the block that stands for one element,
// and `compare` walks the two trees together and stops at the first difference.
//
// Structs are matched by their members' names, or by order if the module has no names. Arrays,
// vectors and matrices must agree in length and stride. Some differences are accepted because the
// shader still reads the right bytes:
//  - the same scalars grouped in another way, such as float[3] against vec3;
//  - members that the shader leaves out, or that it declares in C++'s padding;
//  - a struct with one member against that member;
//  - narrow numbers read as raw words, and anything read as an array of bytes.
#include "present/shader/spirv/layout_check.hpp"
#include "base/wording.hpp"

#include "present/shader/spirv/layouts.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// The description of a difference, or nothing if there is none.
using Mismatch = std::optional<std::string>;

/// Consecutive scalars of one type, with no padding between them.
struct Run {
    Scalar scalar;
    std::size_t count;

    [[nodiscard]] std::size_t bytes() const noexcept { return count * size_of(scalar); }
    bool operator==(const Run&) const = default;
};

/// Nothing if the layout has gaps between its scalars, or mixes their types.
std::optional<Run> as_run(const Layout& layout) {
    if (is_scalar_or_vector(layout)) {
        return Run{layout.scalar, layout.rows};
    }
    if (!is_struct(layout)) {
        const Layout array = as_array(layout);
        const std::optional<Run> each = as_run(array.members[0]);
        if (!each || (each->bytes() != array.stride && array.length != 1)) {
            return std::nullopt;
        }
        return Run{each->scalar, each->count * array.length};
    }
    std::optional<Run> all;
    for (const Layout* member : by_offset(layout)) {
        const std::optional<Run> run = as_run(*member);
        if (!run || member->offset != (all ? all->bytes() : 0) ||
            (all && all->scalar != run->scalar)) {
            return std::nullopt;
        }
        all = {run->scalar, run->count + (all ? all->count : 0)};
    }
    return all;
}

bool contains(const Layout& layout, Layout::Kind kind) {
    return layout.kind == kind || std::ranges::any_of(layout.members, [&](const Layout& member) {
               return contains(member, kind);
           });
}

/// Whether the shader reads narrow scalars as raw bits, to unpack them itself.
bool is_raw_view(Scalar cpp, Scalar shader) {
    return (shader == Scalar::u32 && size_of(cpp) < 4) ||
           (shader == Scalar::u16 && cpp == Scalar::bf16);
}

std::string subject(const std::string& path) {
    return path.empty() ? "the element" : fmt::format("\"{}\"", path);
}

Mismatch differ(const std::string& path, std::string_view what, const auto& cpp,
                const auto& shader) {
    return fmt::format("{} {} {} in {} and {} in the shader", subject(path), what, cpp,
                       base::worded("C++", "the dtype"), shader);
}

Mismatch compare(const Layout& cpp, const Layout& shader, const std::string& path);

bool lies_in_padding(const Layout& member, const Layout& cpp) {
    return member.size > 0 && member.offset + member.size <= cpp.size &&
           std::ranges::none_of(cpp.members, [&](const Layout& other) {
               return other.offset < member.offset + member.size &&
                      member.offset < other.offset + other.size;
           });
}

Mismatch compare_members(const Layout& cpp, const Layout& shader, const std::string& path) {
    const bool has_names = std::ranges::none_of(shader.members, &std::string::empty, &Layout::name);
    const std::vector<const Layout*> members = by_offset(cpp);
    std::size_t position = 0;
    for (const Layout* theirs : by_offset(shader)) {
        const Layout* ours = nullptr;
        if (has_names) {
            // `glsl_declaration` appends an underscore to names that are GLSL keywords.
            for (const Layout* member : members) {
                const bool renamed = ours == nullptr && member->name + "_" == theirs->name;
                ours = member->name == theirs->name || renamed ? member : ours;
            }
        } else if (shader.members.size() <= members.size() || !lies_in_padding(*theirs, cpp)) {
            ours = position < members.size() ? members[position++] : nullptr;
        }
        const std::string inner =
            path + (path.empty() ? "" : ".") + (ours != nullptr ? ours : theirs)->name;
        if (ours == nullptr) {
            if (lies_in_padding(*theirs, cpp)) {
                continue;
            }
            return fmt::format("the shader's {} at offset {} has no {} in {}",
                               has_names ? subject(inner) : to_string(*theirs), theirs->offset,
                               has_names ? "member of that name" : "counterpart",
                               base::worded("C++", "the dtype"));
        }
        if (ours->offset != theirs->offset) {
            return differ(inner, "is at offset", ours->offset, theirs->offset);
        }
        if (Mismatch mismatch = compare(*ours, *theirs, inner)) {
            return mismatch;
        }
    }
    return std::nullopt;
}

/// Compares arrays, vectors and matrices, each seen as an array.
Mismatch compare_sequences(const Layout& cpp, const Layout& shader, const std::string& path) {
    const bool has_matrix = cpp.kind == Layout::Kind::matrix || shader.kind == Layout::Kind::matrix;
    const Layout ours = as_array(cpp);
    const Layout theirs = as_array(shader);
    const Layout column = has_matrix ? theirs.members.at(0) : Layout{};
    if (ours.length != theirs.length && theirs.length != 0) {
        // Such as float[9] against a mat3 with padded columns: the stride is the real difference.
        if (const std::optional<Run> run = as_run(cpp);
            run && cpp.kind == Layout::Kind::array && is_scalar_or_vector(column) &&
            *run == Run{column.scalar, column.rows * theirs.length}) {
            return differ(path, "has a matrix stride of", run->bytes() / theirs.length,
                          theirs.stride);
        }
        return differ(path, "is", to_string(cpp), to_string(shader));
    }
    if (ours.stride != theirs.stride && ours.length > 1) {
        const auto inside = compare(ours.members[0], theirs.members[0], path + "[0]");
        return inside && !has_matrix
                   ? inside
                   : differ(path, has_matrix ? "has a matrix stride of" : "has an array stride of",
                            ours.stride, theirs.stride);
    }
    Mismatch mismatch = compare(ours.members[0], theirs.members[0], path + "[0]");
    return mismatch && (has_matrix || is_scalar_or_vector(cpp))
               ? differ(path, "is", to_string(cpp), to_string(shader))
               : mismatch;
}

Mismatch compare(const Layout& cpp, const Layout& shader, const std::string& path) {
    const std::optional<Run> ours = as_run(cpp);
    const std::optional<Run> theirs = as_run(shader);
    // An array of bytes of the right size can stand for anything.
    if (theirs && shader.kind == Layout::Kind::array && *theirs == Run{Scalar::u8, cpp.size}) {
        return std::nullopt;
    }
    // Of a struct that TRANSOM_STRUCT has not described, only the size is known.
    if (is_struct(cpp) && cpp.members.empty()) {
        return shader.size <= cpp.size ? std::nullopt
                                       : differ(path, "has a size of", cpp.size, shader.size);
    }
    if (is_struct(cpp) && is_struct(shader)) {
        return compare_members(cpp, shader, path);
    }
    if (cpp.kind == Layout::Kind::matrix && shader.kind == Layout::Kind::matrix) {
        const auto order = [](const Layout& m) {
            return m.row_major ? "row-major" : "column-major";
        };
        return cpp.row_major != shader.row_major ? differ(path, "is", order(cpp), order(shader))
                                                 : compare_sequences(cpp, shader, path);
    }
    // The same scalars may be grouped differently, but not if both sides have a struct, whose names
    // must then match, or a matrix, whose order must.
    const auto both_have = [&](Layout::Kind kind) {
        return contains(cpp, kind) && contains(shader, kind);
    };
    if (ours && theirs && !both_have(Layout::Kind::matrix) && !both_have(Layout::Kind::structure)) {
        const bool fills_padding = is_scalar_or_vector(cpp) && is_scalar_or_vector(shader) &&
                                   cpp.scalar == shader.scalar && shader.rows > cpp.rows &&
                                   theirs->bytes() <= cpp.size;
        if (*ours == *theirs || fills_padding ||
            (is_raw_view(ours->scalar, theirs->scalar) && ours->bytes() == theirs->bytes())) {
            return std::nullopt;
        }
    }
    const auto is_wrapper = [](const Layout& layout) {
        return is_struct(layout) && layout.members.size() == 1 && layout.members[0].offset == 0;
    };
    if (is_wrapper(cpp) || is_wrapper(shader)) {
        return compare(is_wrapper(cpp) ? cpp.members[0] : cpp,
                       is_wrapper(shader) ? shader.members[0] : shader, path);
    }
    if (as_array(cpp).kind == Layout::Kind::array && as_array(shader).kind == Layout::Kind::array) {
        return compare_sequences(cpp, shader, path);
    }
    return differ(path, "is", to_string(cpp), to_string(shader));
}

/// Whether the shader reads a whole array of scalars or vectors in other groups than its elements,
/// such as an {n, 3} array of floats as n vec3s, or the reverse.
bool is_regrouped(const Layout& element, const Shape& shape, const Layout& item,
                  std::size_t stride) {
    const std::optional<Run> ours = as_run(element);
    const std::optional<Run> theirs = as_run(item);
    if (!is_scalar_or_vector(element) || !theirs || ours->bytes() != element.size ||
        theirs->bytes() != stride) {
        return false;
    }
    // C++ bools are excluded: a shader's bool looks like a uint here, and would read four at once.
    if (is_raw_view(ours->scalar, theirs->scalar) && element.type_name != "bool") {
        return true;
    }
    return ours->scalar == theirs->scalar &&
           (theirs->count == 1 ||
            (ours->count == 1 && shape[shape.rank() - 1] % theirs->count == 0));
}

/// Appends a line for each member, with its offset, to one column of the error's table.
void list_members(const Layout& layout, std::size_t start, std::size_t depth,
                  std::vector<std::string>& lines) {
    const Layout* inner = &layout;
    std::string notes;
    for (; inner->kind == Layout::Kind::array; inner = inner->members.data()) {
        notes += fmt::format(", stride {}", inner->stride);
    }
    if (inner->kind == Layout::Kind::matrix) {
        notes += fmt::format(", {} {} apart", inner->row_major ? "rows" : "columns", inner->stride);
    }
    if (depth > 0 || !is_struct(layout)) {
        lines.push_back(fmt::format(
            "{:>5}  {:{}}{}{}{}{}", start, "", depth > 1 ? 2 * depth - 2 : 0, to_string(layout),
            depth == 0 || layout.name.empty() ? "" : " ", depth == 0 ? "" : layout.name, notes));
    }
    for (const Layout* member : by_offset(*inner)) {
        list_members(*member, start + member->offset, depth + 1, lines);
    }
}

std::string side_by_side(const Layout& cpp, const Layout& shader, std::size_t stride) {
    constexpr std::size_t most_lines = 48;
    std::vector<std::string> left = {
        fmt::format("{}: {}, {} bytes", base::worded("C++", "dtype"), to_string(cpp), cpp.size)};
    std::vector<std::string> right = {
        fmt::format("shader: {}, {} bytes", to_string(shader), stride)};
    list_members(cpp, 0, 0, left);
    list_members(shader, 0, 0, right);
    const std::size_t width = std::ranges::max(left, {}, &std::string::size).size();
    const std::size_t lines = std::max(left.size(), right.size());
    left.resize(lines);
    right.resize(lines);
    std::string table;
    for (std::size_t line = 0; line < std::min(lines, most_lines); ++line) {
        table += fmt::format("\n  {:{}}  | {}", left[line], width, right[line]);
    }
    return lines > most_lines ? table + "\n  ..." : table;
}

std::string fix_for(const Layout& element, const std::string& mismatch) {
    if (mismatch.find("-major in C++") != std::string::npos) {
        return "Fix: declare the block row_major or column_major, as its matrices are in C++.";
    }
    if (!is_struct(element)) {
        return fmt::format("Fix: declare the block layout(scalar), with one open array of {}.",
                           to_string(element));
    }
    if (element.members.empty()) {
        return "Fix: declare the block layout(scalar), and describe the struct with "
               "TRANSOM_STRUCT to have each member checked.";
    }
    try {
        return "Fix: declare the block layout(scalar), and the struct as <transom/structs.glsl> "
               "does:\n" +
               glsl_declaration(element);
    } catch (const Error& error) {
        return fmt::format("Fix: {}.", error.what());
    }
}

} // namespace

std::optional<std::string> find_mismatch(const Layout& cpp, const Layout& shader) {
    return compare(cpp, shader, "");
}

const Layout* items_of(const Layout& block, const Layout& element) {
    if (block.members.size() != 1 || block.members[0].kind != Layout::Kind::array) {
        return nullptr;
    }
    const Layout& array = block.members[0];
    // The element may itself be a struct that holds one fixed array of this name.
    const bool is_own_member = array.length > 0 && is_struct(element) &&
                               std::ranges::count(element.members, array.name, &Layout::name) > 0;
    return is_own_member ? nullptr : &array;
}

void check_block(const Layout& element, const Shape& shape, const Layout& block) {
    // HLSL reads such a buffer at byte offsets of its own, so it declares no layout to check.
    if (block.type_name.find("ByteAddressBuffer") != std::string::npos) {
        return;
    }
    const Layout* items = items_of(block, element);
    // Whether the block only wraps the element, as in `uniform U { Camera camera; }`.
    const bool wraps =
        block.members.size() == 1 && is_struct(block.members[0]) && block.members[0].offset == 0 &&
        std::ranges::count(element.members, block.members[0].name, &Layout::name) == 0;
    const Layout& item = items != nullptr ? items->members[0] : wraps ? block.members[0] : block;
    const std::size_t stride = items != nullptr ? items->stride : block.size;
    const bool has_open_tail = std::ranges::any_of(block.members, [](const Layout& member) {
        return member.kind == Layout::Kind::array && member.length == 0 && member.offset > 0;
    });
    Mismatch mismatch;
    if (items != nullptr ? items->offset > 0 : has_open_tail && element.members.empty()) {
        mismatch = "the block's array does not start at offset 0, so it must be its only member";
    } else if (!is_regrouped(element, shape, item, stride)) {
        mismatch = compare(element, item, "");
        if (!mismatch && items != nullptr && stride != element.size) {
            mismatch = differ("", "has a stride of", element.size, stride);
        }
    }
    if (mismatch) {
        std::string message =
            fmt::format("{}{}\n{}", *mismatch, side_by_side(element, item, stride),
                        fix_for(element, *mismatch));
        throw Error(message.erase(message.find_last_not_of('\n') + 1));
    }
}

} // namespace transom::present
