#include "present/shader/program/module_cache.hpp"

#include "present/shader/program/values.hpp"
#include "present/shader/spirv/declarations.hpp"
#include "present/shader/spirv/features.hpp"
#include "present/shader/spirv/layouts.hpp"

namespace transom::present {
namespace {

/// The text of <transom/structs.glsl>, which declares the element structs of the bound arrays.
std::string structs_of(const Shader& shader) {
    GlslDeclarations declarations(Packing::scalar);
    for (const Binding& binding : shader.arrays) {
        if (binding.layout) {
            validate_layout(*binding.layout);
            if (const Layout& element = innermost(*binding.layout); !element.members.empty()) {
                declarations.add(element);
            }
        }
    }
    return "#ifndef TRANSOM_STRUCTS_GLSL\n#define TRANSOM_STRUCTS_GLSL\n" + declarations.text() +
           "#endif\n";
}

} // namespace

bool ModuleCache::drop_changed(bool thorough) {
    bool any = false;
    for (std::size_t stage = 0; stage < files_.size(); ++stage) {
        if (files_[stage].have_changed(thorough)) {
            modules_[stage].reset();
            files_[stage] = {};
            any = true;
        }
    }
    return any;
}

const Modules& ModuleCache::load() {
    const Shader& shader = spec_.shader;
    const std::pair<const ShaderSource&, spv::ExecutionModel> stages[] = {
        {shader.vertex, spv::ExecutionModelVertex},
        {shader.fragment, spv::ExecutionModelFragment},
        {shader.compute, spv::ExecutionModelGLCompute}};
    const IncludeGenerator generator = [&](std::string_view name) {
        return name == "transom/structs.glsl" ? std::optional(structs_of(shader)) : std::nullopt;
    };
    for (std::size_t stage = 0; stage < modules_.size(); ++stage) {
        if (const auto& [source, model] = stages[stage]; source && !modules_[stage]) {
            files_[stage] = {};
            Module module =
                load_module(source, {model, shader.glsl, generator, spec_.prologue}, files_[stage]);
            if (gpu_ != nullptr) {
                check_features(*gpu_, module);
            }
            modules_[stage] = std::move(module);
        }
    }
    return modules_;
}

std::vector<std::filesystem::path> ModuleCache::paths() const {
    std::vector<std::filesystem::path> paths;
    for (const FileTracker& files : files_) {
        files.for_each([&](const std::filesystem::path& path, bool) { paths.push_back(path); });
    }
    return paths;
}

} // namespace transom::present
