// A GLSL preprocessor that only measures. glslang cannot be interrupted, and thirty macros that
// each use the previous one twice would keep it busy for hours. So the source is first preprocessed
// here, where expansion is counted and stops at a limit. The tokens go to `check_glsl_limits`, and
// are never compiled, so syntax errors are ignored and left for glslang to report.
//
// Expansion works as in C. Tokens wait on a stack, and a macro's name is replaced there by its
// body, with a marker below it. The macro is disabled until that marker is popped, which ends
// recursion.
#pragma once

#include "present/shader/spirv/glsl_tokens.hpp"
#include "present/shader/spirv/translation_unit.hpp"

#include <deque>
#include <unordered_map>

namespace transom::present {

class MacroExpander {
public:
    /// Included files are added to `unit`.
    explicit MacroExpander(TranslationUnit& unit) : unit_(unit) {}

    /// Preprocesses more source, with the macros defined so far. Includes are relative to `from`.
    /// Throws once expansion has passed the limit.
    void read(std::string_view source, const SourceFile& from);

    /// The output so far. A condition on glslang's predefined macros cannot be evaluated here, so
    /// the output has all of its branches.
    [[nodiscard]] const Tokens& tokens() const noexcept { return output_; }

private:
    struct Macro {
        std::optional<Tokens> parameters = std::nullopt;
        Tokens body = {};
        bool is_expanding = false;
    };

    /// One `#if` with its branches.
    struct Conditional {
        /// Whether the current branch goes into the output.
        bool is_live;
        /// Whether no later branch can be taken.
        bool is_decided;
    };

    /// An entry of the stack: a token, or the marker for the end of the body of the macro `ends`.
    struct Pending {
        Token token;
        Macro* ends = nullptr;
    };

    [[nodiscard]] bool is_live() const noexcept;
    void run_directive(std::string_view directive, const SourceFile& from);
    void define(std::span<const Token> tokens);
    void include(std::string_view name, const SourceFile& from);
    [[nodiscard]] std::optional<bool> evaluate_condition(Token directive,
                                                         std::span<const Token> condition);
    void expand(std::span<const Token> input, Tokens& output);
    [[nodiscard]] std::vector<Tokens> take_arguments(std::vector<Pending>& pending, Token name);
    [[nodiscard]] Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments,
                                    Token name);
    void count(std::size_t tokens, Token name);

    TranslationUnit& unit_;
    /// Owns the text that the tokens point into.
    std::deque<std::string> storage_;
    std::unordered_map<Token, Macro> macros_;
    std::vector<Conditional> conditionals_;
    Tokens output_;
    std::size_t expanded_ = 0;
    int failed_includes_ = 0;
};

} // namespace transom::present
