#include "present/shader/spirv/glsl_tokens.hpp"

#include <algorithm>
#include <cstdlib>

namespace transom::present {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_in_word(char letter) {
    return letter == '_' || is_digit(letter) || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/// Higher binds tighter. Zero for a token that is no binary operator.
int precedence_of(Token operation) {
    constexpr std::pair<Token, int> all[] = {{"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4}, {"&", 5},
                                             {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7},
                                             {">=", 7}, {"<<", 8}, {">>", 8}, {"+", 9}, {"-", 9},
                                             {"*", 10}, {"/", 10}, {"%", 10}};
    const auto* found = std::ranges::find(all, operation, &std::pair<Token, int>::first);
    return found == std::end(all) ? 0 : found->second;
}

/// Results wrap to 32 bits, as in GLSL, so the 64-bit arithmetic here cannot overflow.
std::int64_t apply_operator(Token operation, std::int64_t left, std::int64_t right) {
    const auto bits = static_cast<std::uint64_t>(left);
    const std::pair<Token, std::int64_t> results[] = {
        {"||", left != 0 || right != 0},
        {"&&", left != 0 && right != 0},
        {"|", left | right},
        {"^", left ^ right},
        {"&", left & right},
        {"==", left == right},
        {"!=", left != right},
        {"<", left < right},
        {">", left > right},
        {"<=", left <= right},
        {">=", left >= right},
        {"<<", static_cast<std::int64_t>(bits << (right & 31))},
        {">>", left >> (right & 31)},
        {"+", left + right},
        {"-", left - right},
        {"*", left * right},
        {"/", right != 0 ? left / right : 0},
        {"%", right != 0 ? left % right : 0}};
    return static_cast<std::int32_t>(
        std::ranges::find(results, operation, &std::pair<Token, std::int64_t>::first)->second);
}

/// Parses by precedence climbing. Any error clears `is_known`, and the value then means nothing.
struct IntegerParser {
    std::span<const Token> rest;
    const std::function<std::optional<std::int64_t>(Token)>& value_of;
    bool is_known = true;

    Token take() {
        is_known = is_known && !rest.empty();
        const Token token = rest.empty() ? ")" : rest[0];
        rest = rest.subspan(rest.empty() ? 0 : 1);
        return token;
    }

    std::int64_t operand() {
        const Token token = take();
        if (token == "(") {
            const std::int64_t value = expression(1);
            is_known = take() == ")" && is_known;
            return value;
        }
        if (token == "-" || token == "!") {
            return apply_operator(token == "-" ? "-" : "==", 0, operand());
        }
        if (token == "~") {
            return ~operand();
        }
        if (token == "+" || token == "int" || token == "uint") {
            return operand();
        }
        if (is_digit(token[0])) {
            const std::string digits(token);
            char* end = nullptr;
            const auto value = static_cast<std::int32_t>(std::strtoull(digits.c_str(), &end, 0));
            is_known = is_known && Token(end).find_first_not_of("uUlL") == Token::npos;
            return value;
        }
        const std::optional<std::int64_t> value =
            is_identifier(token) ? value_of(token) : std::nullopt;
        is_known = is_known && value;
        return value.value_or(0);
    }

    std::int64_t expression(int loosest) {
        std::int64_t left = operand();
        while (is_known && !rest.empty() && precedence_of(rest[0]) >= loosest) {
            const Token operation = take();
            left = apply_operator(operation, left, expression(precedence_of(operation) + 1));
        }
        return left;
    }
};

} // namespace

std::string without_comments(std::string_view source) {
    std::string joined;
    for (std::size_t at = 0; at < source.size(); ++at) {
        if (source.substr(at).starts_with("\\\n")) {
            ++at;
        } else {
            joined += source[at];
        }
    }
    std::string text;
    for (std::string_view rest = joined; !rest.empty();) {
        std::size_t length = 1;
        if (rest.starts_with("//")) {
            length = rest.find('\n');
        } else if (rest.starts_with("/*")) {
            length = std::min(rest.find("*/", 2), rest.size()) + 2;
            text += ' ';
        } else {
            // Quoted text is copied whole, since the path of an include may contain "//".
            length = rest[0] == '"' ? std::min(rest.find_first_of("\"\n", 1), rest.size()) + 1 : 1;
            text += rest.substr(0, length);
        }
        rest.remove_prefix(std::min(length, rest.size()));
    }
    return text;
}

Tokens tokens_of(std::string_view line) {
    Tokens tokens;
    while (!line.empty()) {
        const Token two = line.substr(0, 2);
        std::size_t length = two.size() == 2 && (two == "##" || precedence_of(two) > 0) ? 2 : 1;
        while (is_in_word(line[0]) && length < line.size() &&
               (is_in_word(line[length]) || (is_digit(line[0]) && line[length] == '.'))) {
            ++length;
        }
        if (static_cast<unsigned char>(line[0]) > ' ') {
            tokens.push_back(line.substr(0, length));
        }
        line.remove_prefix(length);
    }
    return tokens;
}

bool is_identifier(Token token) noexcept {
    return !token.empty() && is_in_word(token[0]) && !is_digit(token[0]);
}

std::optional<std::int64_t>
evaluate_integers(std::span<const Token> tokens,
                  const std::function<std::optional<std::int64_t>(Token)>& value_of) {
    IntegerParser parser = {tokens, value_of};
    const std::int64_t value = parser.expression(1);
    return parser.is_known && parser.rest.empty() ? std::optional(value) : std::nullopt;
}

} // namespace transom::present
