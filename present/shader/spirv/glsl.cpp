#include "present/spirv/glsl.hpp"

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

/// Takes a number from the front of the text.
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

/// glslang knows each text by its number, since it writes names into directives unescaped.
class Includer final : public glslang::TShader::Includer {
public:
    explicit Includer(Texts& texts) : texts_(texts) {}

    IncludeResult* includeSystem(const char* name, const char* from, std::size_t) override {
        std::string_view number = from;
        const Texts::Text* parent = texts_.find(take_number(number).value_or(0));
        try {
            if (problem_.empty()) {
                const Texts::Text& text =
                    texts_.include(name, parent != nullptr ? *parent : *texts_.find(0));
                return &results_.emplace_back(std::to_string(text.index), text.source.data(),
                                              text.source.size(), nullptr);
            }
        } catch (const Error& error) {
            problem_ = error.what();
        }
        return nullptr;
    }

    void releaseInclude(IncludeResult*) override {}

    [[nodiscard]] const std::string& problem() const noexcept { return problem_; }

private:
    Texts& texts_;
    std::deque<IncludeResult> results_;
    std::string problem_;
};

/// Turns "2:14: message" into "file:14: message", and quotes that line.
std::string locate(const Texts& texts, std::string_view complaint, const std::string& instead) {
    std::string_view rest = complaint;
    const Texts::Text* text = texts.find(take_number(rest).value_or(SIZE_MAX));
    rest.remove_prefix(rest.starts_with(':') ? 1 : 0);
    const std::optional<std::size_t> line = take_number(rest);
    if (text == nullptr || !line) {
        const Texts::Text* last = texts.find(0);
        for (; texts.find(last->index + 1) && !texts.find(last->index + 1)->parent;) {
            last = texts.find(last->index + 1);
        }
        return fmt::format("{}: {}", last->name, complaint);
    }
    rest.remove_prefix(std::min(rest.find_first_not_of(": "), rest.size()));
    rest.remove_prefix(rest.starts_with("'' : ") ? 5 : 0);
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    std::string_view source = text->source;
    std::string_view quoted;
    for (std::size_t number = 0; number < *line && !source.empty(); ++number) {
        quoted = take_line(source);
    }
    quoted.remove_prefix(std::min(quoted.find_first_not_of(" \t"), quoted.size()));
    const bool is_include = !instead.empty() && rest.starts_with("'#include'");
    return fmt::format("{}:{}: {}{}{}", text->name, *line,
                       is_include ? instead : rest.substr(0, rest.find_last_not_of(' ') + 1),
                       quoted.empty() ? "" : "\n    ", quoted.substr(0, 160));
}

Error explain(const Texts& texts, std::string_view log, const std::string& include_problem) {
    constexpr std::string_view mark = "ERROR: ";
    std::string message;
    for (int shown = 0; !log.empty() && shown < 4;) {
        const std::string_view line = take_line(log);
        if (line.starts_with(mark) && line.find("compilation terminated") == line.npos &&
            line.find("compilation errors") == line.npos) {
            message += shown++ > 0 ? "\n" : "";
            message += locate(texts, line.substr(mark.size()), include_problem);
            // The linker puts a function's name on the next line.
            if (line.ends_with(": ") && log.starts_with("    ")) {
                message += take_line(log).substr(4);
            }
            if (!include_problem.empty()) {
                break;
            }
        }
    }
    return Error(message.empty() ? locate(texts, "glslang could not compile it", "") : message);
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

} // namespace

std::optional<spv::ExecutionModel> stage_of_extension(std::string_view extension) {
    const auto* found = std::ranges::find(known_stages, extension, &StageNames::extension);
    return found == std::end(known_stages) ? std::nullopt : std::optional(found->model);
}

const char* stage_name(spv::ExecutionModel stage) noexcept {
    const auto* found = std::ranges::find(known_stages, stage, &StageNames::model);
    return found == std::end(known_stages) ? "vendor's own" : found->name;
}

Words compile_glsl(Texts& texts, spv::ExecutionModel stage, const GlslOptions& options) {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    const EShLanguage language =
        std::ranges::find(known_stages, stage, &StageNames::model)->language;
    std::deque<std::string> numbers;
    std::vector<const char*> names;
    std::vector<const char*> sources;
    while (const Texts::Text* text = texts.find(sources.size())) {
        names.push_back(numbers.emplace_back(std::to_string(text->index)).c_str());
        sources.push_back(text->source.c_str());
    }
    const std::string preamble = preamble_of(options);

    glslang::TShader shader(language);
    shader.setStringsWithLengthsAndNames(sources.data(), nullptr, names.data(),
                                         static_cast<int>(sources.size()));
    shader.setPreamble(preamble.c_str());
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
    shader.setAutoMapBindings(true);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    Includer includer(texts);
    if (!shader.parse(GetDefaultResources(), 460, ECoreProfile, false, false, rules, includer)) {
        throw explain(texts, shader.getInfoLog(), includer.problem());
    }
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules) || !program.mapIO()) {
        throw explain(texts, program.getInfoLog(), "");
    }
    glslang::SpvOptions unoptimised;
    unoptimised.disableOptimizer = true;
    Words words;
    glslang::GlslangToSpv(*program.getIntermediate(language), words, &unoptimised);
    return words;
}

} // namespace transom::present
