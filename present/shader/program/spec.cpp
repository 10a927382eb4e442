#include "present/shader/program/spec.hpp"

#include "base/wording.hpp"
#include "present/shader/program/place_matching.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <tuple>

namespace transom::present {
namespace {

/// The length in bytes of the text's first character, or zero if that is not valid UTF-8.
std::size_t character_length(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    const auto length = static_cast<std::size_t>(std::countl_one(byte(0)));
    if (length == 0) {
        return 1;
    }
    if (length == 1 || length > 4 || length > text.size()) {
        return 0;
    }
    std::uint32_t code = byte(0) & (0x7fU >> length);
    for (std::size_t at = 1; at < length; ++at) {
        if (std::countl_one(byte(at)) != 1) {
            return 0;
        }
        code = code << 6U | (byte(at) & 0x3fU);
    }
    constexpr std::uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    return code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length
                                                                                         : 0;
}

/// Escapes each byte that is not valid UTF-8, as in "\xff". Paths and quoted source lines can hold
/// any bytes, and Python needs error messages to be UTF-8.
std::string as_utf8(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const std::size_t length = character_length(bytes);
        text += length > 0 ? std::string(bytes.substr(0, length))
                           : fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

bool same_source(const ShaderSource& one, const ShaderSource& other) {
    return one.kind() == other.kind() && one.text() == other.text() &&
           one.words() == other.words() && one.entry() == other.entry();
}

bool same_place(const Place& one, const Place& other) {
    return std::tie(one.name, one.set, one.binding, one.location) ==
           std::tie(other.name, other.set, other.binding, other.location);
}

bool same_binding(const Binding& one, const Binding& other) {
    const auto essence = [](const Binding& binding) {
        const View& view = binding.view;
        return std::tuple(view.array(), view.offset(), view.element().size, view.element().scalar,
                          view.element().components, view.is_magnitude(), view.parts().size(),
                          binding.options.per_instance, binding.options.check_layout,
                          binding.layout ? to_string(*binding.layout) : "");
    };
    return same_place(one.place, other.place) && essence(one) == essence(other) &&
           (!one.layout || same_layout(*one.layout, *other.layout));
}

} // namespace

bool ProgramSpec::builds_like(const ProgramSpec& other) const {
    const Shader& theirs = other.shader;
    return same_source(shader.fragment, theirs.fragment) &&
           same_source(shader.vertex, theirs.vertex) &&
           same_source(shader.compute, theirs.compute) &&
           shader.glsl.include_folders == theirs.glsl.include_folders &&
           shader.glsl.definitions == theirs.glsl.definitions &&
           std::ranges::equal(shader.arrays, theirs.arrays, same_binding) &&
           std::ranges::equal(shader.scratch, theirs.scratch, same_place, &Scratch::place,
                              &Scratch::place) &&
           std::ranges::equal(shader.parameters, theirs.parameters, {}, &Parameter::name,
                              &Parameter::name) &&
           raster == other.raster && builtin_vertex.data() == other.builtin_vertex.data() &&
           prologue == other.prologue;
}

ProgramSpec::ProgramSpec(const char* layer_kind, Shader options)
    : kind(layer_kind), shader(std::move(options)) {
    std::error_code nowhere;
    const std::filesystem::path here = std::filesystem::current_path(nowhere);
    for (ShaderSource* source : {&shader.fragment, &shader.vertex, &shader.compute}) {
        if (*source && source->kind() == ShaderSource::Kind::file) {
            const std::filesystem::path path = source->text();
            shader.name = shader.name.empty() ? as_utf8(path.filename().string()) : shader.name;
            *source = ShaderSource::file(here / path).entry(source->entry());
        }
    }
    for (std::string& folder : shader.glsl.include_folders) {
        folder = here / folder;
    }
    for (Binding& binding : shader.arrays) {
        const Place& place = binding.place;
        if (!binding.view) {
            throw error(fmt::format("{} has no array; give it one {}", describe(place),
                                    base::worded("from bridge.array()", "in place of None")));
        }
        if (place.name.empty() && !place.binding && !place.location) {
            binding.place.name = binding.view.array().name();
        }
    }
}

Error ProgramSpec::error(std::string_view what) const {
    return Error{as_utf8(shader.name.empty()
                             ? fmt::format("{}: {}", kind, what)
                             : fmt::format("{} \"{}\": {}", kind, shader.name, what))};
}

} // namespace transom::present
