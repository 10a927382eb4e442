#include "present/shader/spirv/glsl.hpp"

#include "present/shader/spirv/glsl_limits.hpp"
#include "present/shader/spirv/macros.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <charconv>

namespace transom::present {
namespace {

struct StageNames {
    spv::ExecutionModel model;
    EShLanguage language;
    std::string_view extension;
    const char* name;
};

constexpr StageNames known_stages[] = {
    {spv::ExecutionModelVertex, EShLangVertex, "vert", "vertex"},
    {spv::ExecutionModelFragment, EShLangFragment, "frag", "fragment"},
    {spv::ExecutionModelGLCompute, EShLangCompute, "comp", "compute"},
    {spv::ExecutionModelGeometry, EShLangGeometry, "geom", "geometry"},
    {spv::ExecutionModelTessellationControl, EShLangTessControl, "tesc", "tessellation control"},
    {spv::ExecutionModelTessellationEvaluation, EShLangTessEvaluation, "tese",
     "tessellation evaluation"},
    {spv::ExecutionModelTaskEXT, EShLangTask, "task", "task"},
    {spv::ExecutionModelMeshEXT, EShLangMesh, "mesh", "mesh"},
    {spv::ExecutionModelRayGenerationKHR, EShLangRayGen, "rgen", "ray generation"},
    {spv::ExecutionModelIntersectionKHR, EShLangIntersect, "rint", "intersection"},
    {spv::ExecutionModelAnyHitKHR, EShLangAnyHit, "rahit", "any hit"},
    {spv::ExecutionModelClosestHitKHR, EShLangClosestHit, "rchit", "closest hit"},
    {spv::ExecutionModelMissKHR, EShLangMiss, "rmiss", "miss"},
    {spv::ExecutionModelCallableKHR, EShLangCallable, "rcall", "callable"}};

/// Parses the number at the start of `text`, and removes it from there.
std::optional<std::size_t> take_number(std::string_view& text) {
    std::size_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc() ? std::optional(number) : std::nullopt;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// Resolves `#include` for glslang. Each source is named by its index in the unit, because glslang
/// pastes names into `#line` directives without escaping them, which some paths would break.
class Includer final : public glslang::TShader::Includer {
public:
    explicit Includer(TranslationUnit& unit) : unit_(unit) {}

    IncludeResult* includeSystem(const char* name, const char* from, std::size_t) override {
        std::string_view number = from;
        const SourceFile* parent = unit_.find(take_number(number).value_or(0));
        try {
            if (problem_.empty()) {
                const SourceFile& file =
                    unit_.include(name, parent != nullptr ? *parent : *unit_.find(0));
                return &results_.emplace_back(std::to_string(file.index), file.source.data(),
                                              file.source.size(), nullptr);
            }
        } catch (const Error& error) {
            problem_ = error.what();
        }
        return nullptr;
    }

    void releaseInclude(IncludeResult*) override {}

    /// Why an include failed. glslang's own message for that gives no reason.
    [[nodiscard]] const std::string& problem() const noexcept { return problem_; }

private:
    TranslationUnit& unit_;
    std::deque<IncludeResult> results_;
    std::string problem_;
};

/// Turns glslang's "2:14: message" into "file:14: message", and quotes that line. If the error is
/// about an `#include`, and `instead` is not empty, that replaces the message.
std::string locate(const TranslationUnit& unit, std::string_view complaint,
                   const std::string& instead) {
    std::string_view rest = complaint;
    const SourceFile* file = unit.find(take_number(rest).value_or(SIZE_MAX));
    rest.remove_prefix(rest.starts_with(':') ? 1 : 0);
    const std::optional<std::size_t> line = take_number(rest);
    if (file == nullptr || !line) {
        // The error has no position, so name the last top-level source, which is the user's.
        const SourceFile* last = unit.find(0);
        for (; unit.find(last->index + 1) && !unit.find(last->index + 1)->parent;) {
            last = unit.find(last->index + 1);
        }
        return fmt::format("{}: {}", last->name, complaint);
    }
    rest.remove_prefix(std::min(rest.find_first_not_of(": "), rest.size()));
    rest.remove_prefix(rest.starts_with("'' : ") ? 5 : 0);
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    std::string_view source = file->source;
    std::string_view quoted;
    for (std::size_t number = 0; number < *line && !source.empty(); ++number) {
        quoted = take_line(source);
    }
    quoted.remove_prefix(std::min(quoted.find_first_not_of(" \t"), quoted.size()));
    const bool is_include = !instead.empty() && rest.starts_with("'#include'");
    return fmt::format("{}:{}: {}{}{}", file->name, *line,
                       is_include ? instead : rest.substr(0, rest.find_last_not_of(' ') + 1),
                       quoted.empty() ? "" : "\n    ", quoted.substr(0, 160));
}

/// Makes one Error of the first four errors in glslang's log.
Error explain(const TranslationUnit& unit, std::string_view log,
              const std::string& include_problem) {
    constexpr std::string_view mark = "ERROR: ";
    std::string message;
    for (int shown = 0; !log.empty() && shown < 4;) {
        const std::string_view line = take_line(log);
        if (line.starts_with(mark) && line.find("compilation terminated") == line.npos &&
            line.find("compilation errors") == line.npos) {
            message += shown++ > 0 ? "\n" : "";
            message += locate(unit, line.substr(mark.size()), include_problem);
            // The linker puts a function's name on the next line.
            if (line.ends_with(": ") && log.starts_with("    ")) {
                message += take_line(log).substr(4);
            }
            if (!include_problem.empty()) {
                break;
            }
        }
    }
    return Error(message.empty() ? locate(unit, "glslang could not compile it", "") : message);
}

std::string preamble_of(const GlslOptions& options) {
    std::string preamble = "#extension GL_GOOGLE_include_directive : enable\n"
                           "#extension GL_EXT_scalar_block_layout : enable\n";
    for (std::string definition : options.definitions) {
        const std::size_t end = definition.find_first_not_of(
            "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (definition.empty() || end == 0 || (end != definition.npos && definition[end] != '=') ||
            definition.find_first_of("\r\n") != definition.npos) {
            throw Error(fmt::format("the definition \"{}\" is neither NAME nor NAME=VALUE on one "
                                    "line",
                                    definition));
        }
        preamble += "#define ";
        preamble += end == definition.npos ? definition + " 1" : definition.replace(end, 1, " ");
        preamble += '\n';
    }
    return preamble;
}

/// Preprocesses the unit's first `count` sources, and checks the result against the size limits.
void refuse_if_too_large(TranslationUnit& unit, std::size_t count, const std::string& preamble) {
    // The expander follows both sides of a condition that it cannot evaluate, so it may read files
    // that the shader never includes. It has a tracker of its own, so that those are not watched.
    FileTracker files;
    TranslationUnit copy = unit.copy_with(files);
    try {
        MacroExpander expander(copy);
        expander.read(preamble, *copy.find(0));
        for (std::size_t index = 0; index < count; ++index) {
            expander.read(copy.find(index)->source, *copy.find(index));
        }
        check_glsl_limits(expander.tokens());
    } catch (const Error& error) {
        // An edit to any of those files may mend the error, so now they are all watched.
        unit.files().add(files);
        throw Error(fmt::format("{}: {}", unit.find(count - 1)->name, error.what()));
    }
}

} // namespace

std::optional<spv::ExecutionModel> stage_of_extension(std::string_view extension) {
    const auto* found = std::ranges::find(known_stages, extension, &StageNames::extension);
    return found == std::end(known_stages) ? std::nullopt : std::optional(found->model);
}

const char* stage_name(spv::ExecutionModel stage) noexcept {
    const auto* found = std::ranges::find(known_stages, stage, &StageNames::model);
    return found == std::end(known_stages) ? "vendor's own" : found->name;
}

Words compile_glsl(TranslationUnit& unit, spv::ExecutionModel stage, const GlslOptions& options) {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    const EShLanguage language =
        std::ranges::find(known_stages, stage, &StageNames::model)->language;
    std::deque<std::string> numbers;
    std::vector<const char*> names;
    std::vector<const char*> sources;
    while (const SourceFile* file = unit.find(sources.size())) {
        names.push_back(numbers.emplace_back(std::to_string(file->index)).c_str());
        sources.push_back(file->source.c_str());
    }
    const std::string preamble = preamble_of(options);
    refuse_if_too_large(unit, sources.size(), preamble);

    glslang::TShader shader(language);
    shader.setStringsWithLengthsAndNames(sources.data(), nullptr, names.data(),
                                         static_cast<int>(sources.size()));
    shader.setPreamble(preamble.c_str());
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    shader.setAutoMapBindings(true);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    Includer includer(unit);
    if (!shader.parse(GetDefaultResources(), 460, ECoreProfile, false, false, rules, includer)) {
        throw explain(unit, shader.getInfoLog(), includer.problem());
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules) || !program.mapIO()) {
        throw explain(unit, program.getInfoLog(), "");
    }
    glslang::SpvOptions unoptimised;
    unoptimised.disableOptimizer = true;
    Words words;
    glslang::GlslangToSpv(*program.getIntermediate(language), words, &unoptimised);
    return words;
}

} // namespace transom::present
