#include "present/shader/spirv/module.hpp"

#include "base/float_guard.hpp"
#include "present/shader/spirv/deep_stack.hpp"
#include "present/shader/spirv/glsl.hpp"
#include "present/shader/spirv/report.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// Runs `step`, and puts `name` in front of the message of any Error that it throws.
template <class Step>
auto with_name_in_errors(const std::string& name, Step step) {
    try {
        return step();
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", name, error.what()));
    }
}

/// The path's extension, in lower case and without the dot.
std::string extension_of(const std::filesystem::path& path) {
    std::string extension = path.extension().string();
    extension.erase(0, 1);
    for (char& letter : extension) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return extension;
}

spv::ExecutionModel stage_of_file(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (const auto stage =
            stage_of_extension(extension == "glsl" ? extension_of(path.stem()) : extension)) {
        return *stage;
    }
    throw Error("this is text, and its name does not tell its stage; end it in .vert, .frag or "
                ".comp, or give the stage");
}

/// The source as SPIR-V, compiled if need be, but not yet validated.
Words words_of(const ShaderSource& source, const std::string& name, const LoadOptions& options,
               FileTracker& files) {
    using Kind = ShaderSource::Kind;
    const std::filesystem::path path = source.kind() == Kind::file ? source.text() : "";
    std::string bytes = source.text();
    if (source.kind() == Kind::spirv) {
        bytes.assign(reinterpret_cast<const char*>(source.words().data()),
                     4 * source.words().size());
    } else if (source.kind() == Kind::file) {
        std::optional<std::string> found = files.read(path);
        if (!found) {
            throw Error(fmt::format("{}: there is no such file; check the path", name));
        }
        bytes = std::move(*found);
    }
    const std::string extension = extension_of(path);
    if (source.kind() == Kind::spirv || extension == "spv" || starts_like_spirv(bytes)) {
        if (!options.prologue.empty()) {
            throw Error(name +
                        ": a coloring is compiled into its layer's shader, so it must be GLSL");
        }
        if (bytes.size() > largest_module) {
            throw source_too_large(name, true);
        }
        return with_name_in_errors(name, [&] { return to_words(bytes); });
    }
    const spv::ExecutionModel stage = with_name_in_errors(name, [&] {
        if (extension == "hlsl" || extension == "slang") {
            throw Error("only GLSL is compiled here; compile it to a .spv file with DXC or slangc");
        }
        if (bytes.empty()) {
            throw Error("the file is empty; save a shader in it");
        }
        return options.stage ? *options.stage : stage_of_file(path);
    });
    TranslationUnit unit(options.glsl, options.generator, files);
    if (!options.prologue.empty()) {
        unit.add("the layer's own shader", {}, options.prologue);
    }
    unit.add(name, path, bytes);
    return compile_glsl(unit, stage, options.glsl);
}

} // namespace

Module load_module(const ShaderSource& source, const LoadOptions& options, FileTracker& files) {
    if (!source) {
        throw Error("the shader is empty; give GLSL, a file's path, or SPIR-V");
    }
    Module module;
    module.name =
        source.kind() == ShaderSource::Kind::file
            ? source.text()
            : fmt::format("<{} shader>", options.stage ? stage_name(*options.stage) : "the");
    run_on_deep_stack([&] {
        Words words = words_of(source, module.name, options, files);
        with_name_in_errors(module.name, [&] {
            check_framing(words);
            const SourceLanguage language = validate(words);
            if (options.log != nullptr) {
                options.log->push_back({"", 0, words});
            }
            try {
                module.words = optimise(words, options.log);
                validate(module.words);
            } catch (const Error&) {
                // The shader is valid, so this is a bug in the optimiser. Use the module as it
                // came, which the driver optimises anyway.
                module.words = std::move(words);
            }
            module.reflection = reflect(module.words, language, options.stage, source.entry());
        });
    });
    return module;
}

} // namespace transom::present

transom::ShaderModule transom::build_shader(const ShaderSource& source,
                                            const BuildOptions& options) {
    using Kind = present::ShaderResource::Kind;
    const base::FloatGuard guard;
    std::vector<present::PassResult> log;
    const auto stage = present::stage_of_extension(options.stage);
    if (!stage && !options.stage.empty()) {
        throw Error(fmt::format("\"{}\" is no stage; use vert, frag or comp", options.stage));
    }
    present::FileTracker files;
    present::Module module = present::load_module(
        source, {.stage = stage, .glsl = options.glsl, .log = options.report ? &log : nullptr},
        files);

    ShaderModule built = {.words = std::move(module.words)};
    for (const present::ShaderEntryPoint& entry : module.reflection.entries) {
        built.entry_points.push_back({entry.name, present::stage_name(entry.stage)});
    }
    for (present::ShaderResource& resource : module.reflection.resources) {
        if (resource.kind == Kind::push) {
            built.blocks.push_back(
                {.kind = ShaderBlock::Kind::push_constant, .layout = std::move(resource.layout)});
        } else if (resource.kind == Kind::storage || resource.kind == Kind::uniform) {
            built.blocks.push_back({resource.kind == Kind::storage ? ShaderBlock::Kind::storage
                                                                   : ShaderBlock::Kind::uniform,
                                    resource.set, resource.binding, std::move(resource.layout)});
        }
    }
    std::ranges::stable_sort(built.blocks, {}, [](const ShaderBlock& block) {
        return std::tuple(!block.set, block.set, block.binding);
    });
    files.for_each([&](const std::filesystem::path& path, bool was_read) {
        if (was_read) {
            built.files.push_back(path.lexically_normal().string());
        }
    });
    if (options.report) {
        built.report = present::pass_report(module.name, log);
    }
    return built;
}
