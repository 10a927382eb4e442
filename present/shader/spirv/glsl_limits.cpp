// The estimate is one pass over the tokens, with no grammar and no scopes. Two identifiers in a row
// are taken for a type and a declared name, and the size of that name is recorded. Any other use of
// the name means its latest declaration, and adds that size to two running totals, which have the
// limits below.
#include "present/shader/spirv/glsl_limits.hpp"

#include "present/shader/spirv/module_limits.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace transom::present {
namespace {

/// The limit on scalars, summed over every use of an array or a struct as a whole.
constexpr double most_elements_copied = 500'000;
/// The limit on members, summed over every use of a struct or a constant array, even of one part.
constexpr double most_elements_walked = 20'000'000;

/// How many scalars a built-in type has: 3 for "ivec3", 16 for "mat4", 6 for "dmat2x3".
double numbers_in_type(Token type) {
    const std::size_t at = std::min(type.find("vec"), type.find("mat"));
    if (at == Token::npos || at + 3 >= type.size()) {
        return 1;
    }
    const auto side = [](char digit) { return std::clamp(digit - '0', 1, 4); };
    return side(type[at + 3]) * (type[at] == 'm' ? side(type.back()) : 1);
}

class GlslSizeChecker {
public:
    explicit GlslSizeChecker(const Tokens& tokens) : tokens_(tokens) {}

    void run() {
        while (at_ < tokens_.size()) {
            const Token token = tokens_[at_];
            if (token == "struct") {
                read_struct();
            } else if (starts_declaration()) {
                read_declaration();
            } else {
                step();
            }
        }
    }

private:
    struct Size {
        /// The nodes in the type's tree of members, in which an array counts once.
        double members = 1;
        /// The scalars in one element of the array, or in the whole if it is no array.
        double elements = 1;
        std::vector<double> lengths = {};
        bool is_constant = false;
        /// The value of a constant integer, which a later array may use as its length.
        std::optional<std::int64_t> value = std::nullopt;
        /// Whether an array length in it is more than `evaluate_integers` can work out.
        bool is_unsure = false;

        /// The scalars in what remains after so many subscripts.
        [[nodiscard]] double total(std::size_t subscripts = 0) const {
            double all = elements;
            for (std::size_t axis = subscripts; axis < lengths.size(); ++axis) {
                all *= std::max(lengths[axis], 1.0);
            }
            return all;
        }
    };

    [[nodiscard]] Token token_at(std::size_t at) const {
        return at < tokens_.size() ? tokens_[at] : ";";
    }

    /// The index just past the subscript that opens at `at`. It looks at 256 tokens at most, since
    /// a longer subscript is hardly an array's length.
    [[nodiscard]] std::size_t after_subscript(std::size_t at) const {
        const std::size_t end = std::min(at + 256, tokens_.size());
        for (int depth = 0; at < end;) {
            depth += tokens_[at] == "[" ? 1 : tokens_[at] == "]" ? -1 : 0;
            if (++at; depth == 0) {
                break;
            }
        }
        return at;
    }

    [[nodiscard]] std::optional<std::int64_t> value_between(std::size_t from,
                                                            std::size_t to) const {
        return evaluate_integers(
            std::span(tokens_).subspan(from, std::max(from, to) - from), [&](Token name) {
                const auto found = names_.find(name);
                return found != names_.end() ? found->second.value : std::nullopt;
            });
    }

    /// Reads any "[n]" suffixes. It records zero for a length that is open, or cannot be evaluated.
    void take_lengths(Size& size) {
        while (token_at(at_) == "[") {
            const std::size_t start = std::exchange(at_, after_subscript(at_));
            const std::optional<std::int64_t> length = value_between(start + 1, at_ - 1);
            size.lengths.push_back(static_cast<double>(length.value_or(0)));
            size.is_unsure = size.is_unsure || (!length && at_ > start + 2);
        }
    }

    [[nodiscard]] bool starts_declaration() const {
        std::size_t next = at_ + 1;
        while (token_at(next) == "[" && token_at(next + 1) != "[") {
            next = after_subscript(next);
        }
        const Token type = tokens_[at_];
        if (!is_identifier(type) || type == "return" || type == "else" || type == "case" ||
            type == "do" || !is_identifier(token_at(next)) || structs_.contains(token_at(next))) {
            return false;
        }
        for (++next; token_at(next) == "[";) {
            next = after_subscript(next);
        }
        const Token after = token_at(next);
        return after == ";" || after == "," || after == "=" || after == ")";
    }

    /// Returns the total size of all the names that the declaration has.
    Size read_declaration() {
        const Token name = tokens_[at_++];
        const auto known = structs_.find(name);
        Size type = known != structs_.end() ? known->second : Size{1, numbers_in_type(name)};
        take_lengths(type);
        return read_declarators(type);
    }

    Size read_declarators(const Size& type) {
        Size sum = {0, 0};
        const bool is_constant = std::exchange(after_const_, false);
        while (is_identifier(token_at(at_))) {
            const Token name = tokens_[at_++];
            Size size = {type.members, type.elements, {},
                         is_constant,  std::nullopt,  type.is_unsure};
            take_lengths(size);
            size.lengths.insert(size.lengths.end(), type.lengths.begin(), type.lengths.end());
            if (token_at(at_) == "=") {
                read_initialiser(size);
            }
            walk(size.members, name);
            sum.members += size.members;
            sum.elements += size.total();
            sum.is_unsure = sum.is_unsure || size.is_unsure;
            names_[name] = std::move(size);
            // In a function's parameter list, a new type follows the comma, and not another name.
            if (token_at(at_) != "," || (++at_, is_identifier(token_at(at_ + 1))) ||
                structs_.contains(token_at(at_))) {
                break;
            }
        }
        return sum;
    }

    void read_initialiser(Size& size) {
        const std::size_t start = ++at_;
        const double copied_before = copied_;
        double commas = 0;
        for (int depth = 0; token_at(at_) != ";"; step()) {
            const Token token = tokens_[at_];
            depth += token == "(" || token == "{" ? 1 : token == ")" || token == "}" ? -1 : 0;
            if (depth < 0 || (depth == 0 && token == ",")) {
                break;
            }
            commas += token == "," ? 1 : 0;
        }
        if (size.is_constant && size.lengths.empty()) {
            size.value = value_between(start, at_);
        }
        // An open length is estimated from how much the initialiser lists and copies.
        if (const auto open = std::find(size.lengths.rbegin(), size.lengths.rend(), 0);
            open != size.lengths.rend()) {
            *open = std::max(copied_ - copied_before + commas + 1, size.total()) / size.total();
        }
    }

    void read_struct() {
        const Token name = token_at(++at_) == "{" ? "" : token_at(at_++);
        Size type;
        while (at_ < tokens_.size() && tokens_[at_] != "}") {
            if (starts_declaration()) {
                const Size members = read_declaration();
                type.members += members.members;
                type.elements += members.elements;
                type.is_unsure = type.is_unsure || members.is_unsure;
            } else {
                ++at_;
            }
        }
        ++at_;
        check_members(type.members);
        structs_[name] = type;
        read_declarators(type);
    }

    /// Consumes one token. If it is a known name, its size is added to the totals.
    void step() {
        const Token token = tokens_[at_++];
        after_const_ = token == "const" || (after_const_ && is_identifier(token));
        if (const auto type = structs_.find(token); type != structs_.end()) {
            walk(type->second.members, token);
            return;
        }
        const auto found = names_.find(token);
        if (found == names_.end() || token_at(at_) == "(") {
            return;
        }
        std::size_t subscripts = 0;
        std::size_t next = at_;
        for (; token_at(next) == "["; ++subscripts) {
            next = after_subscript(next);
        }
        const bool is_compared = token_at(next) == "==" || token_at(next) == "!=";
        // After a dot, the name may be a swizzle, or a member of some other struct.
        if (at_ > 1 && tokens_[at_ - 2] == "." &&
            (!is_compared || token.find_first_not_of("xyzwrgbastpq") == Token::npos)) {
            return;
        }
        const Size& size = found->second;
        walk(size.is_constant ? size.total() : size.members, token);
        if (subscripts >= size.lengths.size() && size.members == 1) {
            return;
        }
        if (is_compared && size.is_unsure) {
            throw Error(fmt::format(
                "\"{}\" is compared whole, and it is not plain that it is within the limit of {} "
                "numbers; size it with integer arithmetic, or compare in a loop",
                token, most_elements_copied));
        }
        copied_ += token_at(next) != "." ? size.total(subscripts) : 0;
        if (copied_ > most_elements_copied) {
            throw Error(fmt::format("the arrays and structs that it uses whole, such as \"{}\", "
                                    "come to more than {} numbers, which is the limit; keep large "
                                    "data in a buffer, and index it",
                                    token, most_elements_copied));
        }
    }

    void walk(double elements, Token name) {
        walked_ += elements;
        if (walked_ > most_elements_walked) {
            throw Error(fmt::format("its structs and constant arrays, such as \"{}\", come to more "
                                    "than {} members over all their uses, which is the limit; keep "
                                    "large data in an array in a buffer",
                                    name, most_elements_walked));
        }
    }

    const Tokens& tokens_;
    std::size_t at_ = 0;
    bool after_const_ = false;
    std::unordered_map<Token, Size> structs_;
    std::unordered_map<Token, Size> names_;
    double copied_ = 0;
    double walked_ = 0;
};

} // namespace

void check_glsl_limits(const Tokens& tokens) {
    GlslSizeChecker(tokens).run();
}

} // namespace transom::present
