// A user's coloring is compiled as the end of its layer's fragment shader, so both share GLSL's one
// scope and one preprocessor. To leave all names to the user, every name that the layer's text
// declares gains the prefix "transom_" first. That covers members and locals too, which the user's
// definitions would otherwise replace. coloring.glsl follows, with the names that are meant to be
// seen.
//
// The renaming goes by spelling, and skips directives. So a shader that takes colorings must not
// declare a name that it also uses as a built-in function, a swizzle or a layout qualifier.
#include "present/layers/common/coloring.hpp"

#include <text/coloring_glsl.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>
#include <vector>

namespace transom::present {
namespace {

static_assert(pass_flags_constant == glsl::pass_flags_id &&
              pass_has_depth_flag == glsl::pass_has_depth &&
              pass_has_ids_flag == glsl::pass_has_ids &&
              pass_is_transparent_flag == glsl::pass_is_transparent);

bool is_word(std::string_view token) {
    return token[0] == '_' || std::isalnum(static_cast<unsigned char>(token[0])) != 0;
}

/// Words and single characters, without comments or #version. Any other directive is one token.
std::vector<std::string_view> tokens_of(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        std::size_t length = text.starts_with("//") || text[0] == '#' ? text.find('\n') : 1;
        while (is_word(text) && length < text.size() && is_word(text.substr(length))) {
            ++length;
        }
        if (!text.starts_with("//") && !text.starts_with("#version")) {
            tokens.push_back(text.substr(0, length));
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return tokens;
}

/// Whether the middle one of three tokens is being declared.
bool is_declared(std::string_view before, std::string_view word, std::string_view after,
                 bool in_parentheses) {
    if (!is_word(word) || word == "main" || word.starts_with("gl_") ||
        word.starts_with(builtin_prefix)) {
        return false;
    }
    if (before == ",") {
        return !in_parentheses && (after == "=" || after == ";");
    }
    const bool follows_type = is_word(before) && before != "return" && before != "else";
    return follows_type && after.find_first_of("()=;,[{") == 0;
}

std::set<std::string_view> declared_names(const std::vector<std::string_view>& tokens) {
    std::set<std::string_view> names;
    std::string_view before_last = ";";
    std::string_view last = ";";
    int parentheses = 0;
    for (const std::string_view token : tokens) {
        if (token == " " || token == "\n" || token[0] == '#') {
            continue;
        }
        if (is_declared(before_last, last, token, parentheses > 0)) {
            names.insert(last);
        }
        parentheses += token == "(" ? 1 : token == ")" ? -1 : 0;
        before_last = std::exchange(last, token);
    }
    return names;
}

std::string with_builtin_prefix(std::string_view glsl) {
    const std::vector<std::string_view> tokens = tokens_of(glsl);
    const std::set<std::string_view> names = declared_names(tokens);
    std::string text;
    for (const std::string_view token : tokens) {
        text += names.contains(token) ? builtin_prefix : "";
        text += token;
    }
    return text;
}

} // namespace

std::shared_ptr<const ProgramSpec> coloring_spec(const BuiltinSpec& layer, const Coloring& coloring,
                                                 Code vertex, std::string_view fragment,
                                                 const Raster& raster) {
    if (!coloring.source) {
        if (!coloring.parameters.empty()) {
            throw layer.error("its coloring has parameters and no source; give it GLSL that "
                              "defines `vec4 color(Cell cell)`");
        }
        return nullptr;
    }
    const AnyArray& array = layer.attributes[color_attribute].view().array();
    Shader shader = {.fragment = coloring.source,
                     .parameters = coloring.parameters,
                     .glsl = coloring.glsl,
                     .name = layer.name};
    if (array.levels() > 0) {
        shader.arrays.emplace_back(std::string(builtin_prefix) + "texels", array);
    }
    auto spec = std::make_shared<ProgramSpec>(layer.kind, std::move(shader));
    spec->raster = raster;
    spec->builtin_vertex = vertex;
    spec->prologue =
        fmt::format("#version 460\n#define TRANSOM_COLORING\n#define FIRST_CONSTANT {}\n"
                    "{}{}{}{}",
                    first_builtin_constant, array.levels() > 0 ? "#define FROM_TEXTURE\n" : "",
                    layer.attributes[auxiliary_attribute] ? "#define WITH_DEPTH\n" : "",
                    with_builtin_prefix(fragment), text::coloring_glsl);
    return spec;
}

} // namespace transom::present
