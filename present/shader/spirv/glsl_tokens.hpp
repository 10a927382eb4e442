// A minimal GLSL lexer and an evaluator of integer expressions: enough to estimate a shader's size
// before glslang sees it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace transom::present {

using Token = std::string_view;
using Tokens = std::vector<Token>;

/// The source with continued lines joined, and comments removed.
std::string without_comments(std::string_view source);

Tokens tokens_of(std::string_view line);

bool is_identifier(Token token) noexcept;

/// Evaluates an integer expression, with `value_of` giving the values of names. Returns nothing if
/// the tokens are no such expression, or a name has no value.
std::optional<std::int64_t>
evaluate_integers(std::span<const Token> tokens,
                  const std::function<std::optional<std::int64_t>(Token)>& value_of);

} // namespace transom::present
