#include "present/program/spec.hpp"

#include "present/program/places.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace transom::present {

ProgramSpec::ProgramSpec(const char* layer_kind, Shader options)
    : kind(layer_kind), shader(std::move(options)) {
    std::error_code nowhere;
    const std::filesystem::path here = std::filesystem::current_path(nowhere);
    for (ShaderSource* source : {&shader.fragment, &shader.vertex, &shader.compute}) {
        if (*source && source->kind() == ShaderSource::Kind::file) {
            const std::filesystem::path path = source->text();
            shader.name = shader.name.empty() ? path.filename().string() : shader.name;
            *source = ShaderSource::file(here / path).entry(source->entry());
        }
    }
    for (std::string& folder : shader.glsl.include_folders) {
        folder = here / folder;
    }
    for (Binding& binding : shader.arrays) {
        const Place& place = binding.place;
        if (!binding.view) {
            throw error(
                fmt::format("{} has no array; give it one from bridge.array()", describe(place)));
        }
        if (place.name.empty() && !place.binding && !place.location) {
            binding.place.name = binding.view.array().name();
        }
    }
}

Error ProgramSpec::error(std::string_view what) const {
    return Error{shader.name.empty() ? fmt::format("{}: {}", kind, what)
                                     : fmt::format("{} \"{}\": {}", kind, shader.name, what)};
}

} // namespace transom::present
