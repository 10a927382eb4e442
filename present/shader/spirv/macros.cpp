#include "present/shader/spirv/macros.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace transom::present {
namespace {

constexpr std::size_t most_expanded = 1'000'000;
/// glslang refuses longer tokens, so pasting need not make any.
constexpr std::size_t longest_token = 1024;
constexpr int most_failed_includes = 64;

/// Whether glslang may define this macro itself.
bool is_predefined(Token name) {
    return name.starts_with("GL_") || name == "VULKAN" || name == "__VERSION__" ||
           name == "__LINE__" || name == "__FILE__";
}

} // namespace

bool MacroExpander::is_live() const noexcept {
    return conditionals_.empty() || conditionals_.back().is_live;
}

void MacroExpander::read(std::string_view source, const SourceFile& from) {
    // Lines are collected up to the next directive, since a macro's arguments can span several.
    Tokens text;
    for (std::string_view rest = storage_.emplace_back(without_comments(source)); !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        const Tokens tokens = tokens_of(line);
        if (!tokens.empty() && tokens[0] == "#") {
            expand(std::exchange(text, {}), output_);
            run_directive(line.substr(line.find('#') + 1), from);
        } else if (is_live()) {
            text.insert(text.end(), tokens.begin(), tokens.end());
        }
    }
    expand(text, output_);
}

void MacroExpander::run_directive(std::string_view directive, const SourceFile& from) {
    const Tokens tokens = tokens_of(directive);
    if (tokens.empty()) {
        return;
    }
    const Token name = tokens[0];
    const auto rest = std::span(tokens).subspan(1);
    const bool opens = name == "if" || name == "ifdef" || name == "ifndef";
    if (opens) {
        conditionals_.push_back({false, !is_live()});
    }
    if (opens || ((name == "elif" || name == "else") && !conditionals_.empty())) {
        Conditional& open = conditionals_.back();
        const std::optional<bool> holds = open.is_decided  ? false
                                          : name == "else" ? true
                                                           : evaluate_condition(name, rest);
        open = {holds != false, open.is_decided || holds == true};
    } else if (name == "endif" && !conditionals_.empty()) {
        conditionals_.pop_back();
    } else if (!is_live() || rest.empty()) {
        return;
    } else if (name == "define") {
        define(rest);
    } else if (name == "undef") {
        macros_.erase(rest[0]);
    } else if (name == "line") {
        // glslang expands macros here too, so they count towards the limit.
        Tokens ignored;
        expand(rest, ignored);
    } else if (name == "include" && (rest[0] == "\"" || rest[0] == "<")) {
        const std::string_view path = directive.substr(directive.find(rest[0]) + 1);
        include(path.substr(0, path.find(rest[0] == "<" ? '>' : '"')), from);
    }
}

void MacroExpander::define(std::span<const Token> tokens) {
    const Token name = tokens[0];
    Macro macro;
    auto body = tokens.begin() + 1;
    // A macro has parameters only if no space comes between its name and the "(".
    if (body != tokens.end() && *body == "(" && body->data() == name.data() + name.size()) {
        const auto close = std::find(body, tokens.end(), ")");
        std::copy_if(body, close, std::back_inserter(macro.parameters.emplace()), is_identifier);
        body = close == tokens.end() ? close : close + 1;
    }
    macro.body.assign(body, tokens.end());
    macros_[name] = std::move(macro);
}

void MacroExpander::include(std::string_view name, const SourceFile& from) {
    const SourceFile* text = nullptr;
    try {
        if (failed_includes_ < most_failed_includes) {
            text = &unit_.include(std::string(name), from);
        }
    } catch (const Error&) {
        // The include may be in a branch that glslang skips. If not, glslang reports it.
        ++failed_includes_;
    }
    if (text != nullptr) {
        read(text->source, *text);
    }
}

/// Nothing if the condition cannot be evaluated.
std::optional<bool> MacroExpander::evaluate_condition(Token directive,
                                                      std::span<const Token> condition) {
    if (condition.empty() || std::ranges::any_of(condition, is_predefined)) {
        Tokens ignored;
        expand(condition, ignored);
        return std::nullopt;
    }
    if (directive == "ifdef" || directive == "ifndef") {
        return macros_.contains(condition[0]) == (directive == "ifdef");
    }
    Tokens plain;
    bool asks_if_defined = false;
    for (const Token token : condition) {
        if (token == "defined") {
            asks_if_defined = true;
        } else if (is_identifier(token) && std::exchange(asks_if_defined, false)) {
            plain.emplace_back(macros_.contains(token) ? "1" : "0");
        } else {
            plain.push_back(token);
        }
    }
    Tokens expanded;
    expand(plain, expanded);
    const std::optional<std::int64_t> value = evaluate_integers(expanded, [](Token name) {
        return is_predefined(name) || name == "defined" ? std::nullopt
                                                        : std::optional<std::int64_t>(0);
    });
    return value ? std::optional(*value != 0) : std::nullopt;
}

void MacroExpander::count(std::size_t tokens, Token name) {
    expanded_ += tokens;
    if (expanded_ > most_expanded) {
        throw Error(fmt::format("its macros, such as {}, expand to more than {} tokens, which is "
                                "the limit; use functions and loops",
                                name.substr(0, 80), most_expanded));
    }
}

void MacroExpander::expand(std::span<const Token> input, Tokens& output) {
    // The next token is at the back.
    std::vector<Pending> pending;
    const auto push = [&](std::span<const Token> tokens) {
        std::for_each(tokens.rbegin(), tokens.rend(), [&](Token one) { pending.push_back({one}); });
    };
    const auto has_next = [&] {
        for (; !pending.empty() && pending.back().ends != nullptr; pending.pop_back()) {
            pending.back().ends->is_expanding = false;
        }
        return !pending.empty();
    };
    push(input);
    while (has_next()) {
        const Token name = pending.back().token;
        pending.pop_back();
        const auto found = macros_.find(name);
        Macro* macro = found != macros_.end() ? &found->second : nullptr;
        if (macro == nullptr || macro->is_expanding ||
            (macro->parameters && !(has_next() && pending.back().token == "("))) {
            output.push_back(name);
            continue;
        }
        const Tokens text = substitute(
            *macro, macro->parameters ? take_arguments(pending, name) : std::vector<Tokens>(),
            name);
        macro->is_expanding = true;
        pending.push_back({{}, macro});
        push(text);
    }
}

std::vector<Tokens> MacroExpander::take_arguments(std::vector<Pending>& pending, Token name) {
    std::vector<Tokens> arguments(1);
    pending.pop_back();
    for (int depth = 1; depth > 0 && !pending.empty(); pending.pop_back()) {
        const auto [token, ends] = pending.back();
        count(1, name);
        depth += token == "(" ? 1 : token == ")" ? -1 : 0;
        if (ends != nullptr) {
            ends->is_expanding = false;
        } else if (token == "," && depth == 1) {
            arguments.emplace_back();
        } else if (depth > 0) {
            arguments.back().push_back(token);
        }
    }
    return arguments;
}

Tokens MacroExpander::substitute(const Macro& macro, const std::vector<Tokens>& arguments,
                                 Token name) {
    // glslang expands every argument, even an unused one, so all of them count towards the limit.
    std::vector<Tokens> expanded(arguments.size());
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        expand(arguments[index], expanded[index]);
    }
    const auto parameters =
        macro.parameters ? std::span(*macro.parameters) : std::span<const Token>();
    const Tokens& body = macro.body;
    Tokens text;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] == "##") {
            continue;
        }
        const bool joins = at > 0 && body[at - 1] == "##";
        const bool is_pasted = joins || (at + 1 < body.size() && body[at + 1] == "##");
        const auto index =
            static_cast<std::size_t>(std::ranges::find(parameters, body[at]) - parameters.begin());
        std::span<const Token> part(&body[at], 1);
        if (index < std::min(parameters.size(), arguments.size())) {
            part = is_pasted ? arguments[index] : expanded[index];
        }
        count(std::max<std::size_t>(part.size(), 1), name);
        if (joins && !text.empty() && !part.empty()) {
            std::string joined = std::string(text.back()).append(part[0]).substr(0, longest_token);
            count(joined.size() / 16, name);
            text.back() = storage_.emplace_back(std::move(joined));
            part = part.subspan(1);
        }
        text.insert(text.end(), part.begin(), part.end());
    }
    return text;
}

} // namespace transom::present
