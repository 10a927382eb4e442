#include "present/layers/common/coloring.hpp"

#include <text/coloring_glsl.hpp>
#include <text/colours_glsl.hpp>
#include <text/data_glsl.hpp>

#include <fmt/format.h>

#include <cctype>
#include <set>

namespace transom::present {
namespace {

bool is_word(std::string_view token) {
    return token[0] == '_' || std::isalnum(static_cast<unsigned char>(token[0])) != 0;
}

/// Words and single characters, without comments, #version or #include. Any other directive's line
/// is one token.
void add_tokens(std::string_view text, std::vector<std::string_view>& tokens) {
    while (!text.empty()) {
        std::size_t length = text.starts_with("//") || text[0] == '#' ? text.find('\n') : 1;
        while (is_word(text) && length < text.size() && is_word(text.substr(length))) {
            ++length;
        }
        if (!text.starts_with("//") && !text.starts_with("#version") &&
            !text.starts_with("#include")) {
            tokens.push_back(text.substr(0, length));
        }
        text.remove_prefix(std::min(length, text.size()));
    }
}

/// The names that are declared outside functions: after a type or a comma, and before one of ( = ;
/// [ {.
std::set<std::string_view> global_names(const std::vector<std::string_view>& tokens) {
    std::set<std::string_view> names;
    std::string_view before_last = ";";
    std::string_view last = ";";
    int parentheses = 0;
    int braces_in_function = 0;
    for (const std::string_view token : tokens) {
        if (token == " " || token == "\n" || token[0] == '#') {
            continue;
        }
        if (parentheses == 0 && braces_in_function == 0 &&
            (is_word(before_last) || before_last == ",") && is_word(last) &&
            token.find_first_of("(=;[{") == 0 && last != "main" && !last.starts_with(own_prefix)) {
            names.insert(last);
        }
        parentheses += token == "(" ? 1 : token == ")" ? -1 : 0;
        if (token == "{" && (braces_in_function > 0 || last == ")")) {
            ++braces_in_function;
        } else if (token == "}" && braces_in_function > 0) {
            --braces_in_function;
        }
        before_last = std::exchange(last, token);
    }
    return names;
}

/// So that the user's text can have any names it likes.
std::string with_own_prefix(const std::vector<std::string_view>& tokens) {
    const std::set<std::string_view> names = global_names(tokens);
    std::string text;
    for (const std::string_view token : tokens) {
        text += names.contains(token) ? own_prefix : "";
        text += token;
    }
    return text;
}

} // namespace

std::shared_ptr<const ProgramSpec> coloring_spec(const Builtin& layer, const Coloring& coloring,
                                                 Code vertex, std::string_view fragment,
                                                 const Raster& raster) {
    if (!coloring.source) {
        if (!coloring.parameters.empty()) {
            throw layer.error("its coloring has parameters and no source; give it GLSL that "
                              "defines `vec4 color(Cell cell)`");
        }
        return nullptr;
    }
    const AnyArray& array = layer.channels[Builtin::tints].view().array();
    Shader shader = {.fragment = coloring.source,
                     .parameters = coloring.parameters,
                     .glsl = coloring.glsl,
                     .name = layer.name};
    if (array.levels() > 0) {
        shader.arrays.emplace_back(std::string(own_prefix) + "texels", array);
    }
    std::vector<std::string_view> tokens;
    for (const std::string_view part : {text::data_glsl, text::colours_glsl, fragment}) {
        add_tokens(part, tokens);
    }
    auto spec = std::make_shared<ProgramSpec>(layer.kind, std::move(shader));
    spec->raster = raster;
    spec->own_vertex = vertex;
    spec->prologue =
        fmt::format("#version 460\n#define TRANSOM_COLORING\n#define FIRST_CONSTANT {}\n"
                    "{}{}{}{}",
                    first_own_constant, array.levels() > 0 ? "#define FROM_TEXTURE\n" : "",
                    layer.channels[Builtin::extras] ? "#define WITH_DEPTH\n" : "",
                    with_own_prefix(tokens), text::coloring_glsl);
    return spec;
}

} // namespace transom::present
