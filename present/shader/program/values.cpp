#include "present/shader/program/values.hpp"

#include "base/float_guard.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>

#include <bit>
#include <cmath>
#include <cstring>

namespace transom::present {
namespace {

/// Visits the offset of each scalar. Matrices go column by column, even if they are row-major.
template <class Visit>
void for_each_scalar(const Layout& layout, std::size_t start, Visit& visit) {
    if (layout.kind == Layout::Kind::array) {
        for (std::size_t index = 0; index < layout.length; ++index) {
            for_each_scalar(layout.members[0], start + index * layout.stride, visit);
        }
        return;
    }
    const std::size_t size = size_of(layout.scalar);
    for (std::size_t column = 0; column < layout.columns; ++column) {
        for (std::size_t row = 0; row < layout.rows; ++row) {
            visit(start + (layout.row_major ? row * layout.stride + column * size
                                            : column * layout.stride + row * size));
        }
    }
}

long double from_bits(Scalar scalar, std::uint64_t bits) {
    const std::size_t unused = 64 - 8 * size_of(scalar);
    switch (scalar) {
    case Scalar::f16:
        return glm::unpackHalf1x16(static_cast<std::uint16_t>(bits));
    case Scalar::f32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Scalar::f64:
        return std::bit_cast<double>(bits);
    case Scalar::bf16:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
    default:
        return is_signed(scalar)
                   ? static_cast<long double>(static_cast<std::int64_t>(bits << unused) >> unused)
                   : static_cast<long double>(bits);
    }
}

std::uint64_t to_bits(Scalar scalar, long double number) {
    switch (scalar) {
    case Scalar::f16:
        return glm::packHalf1x16(static_cast<float>(number));
    case Scalar::f32:
        return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    case Scalar::f64:
        return std::bit_cast<std::uint64_t>(static_cast<double>(number));
    default:
        return number < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(number))
                          : static_cast<std::uint64_t>(number);
    }
}

} // namespace

const Layout& innermost(const Layout& layout) {
    return layout.kind == Layout::Kind::array ? innermost(layout.members.at(0)) : layout;
}

std::size_t count_numbers(const Layout& layout) {
    return layout.kind == Layout::Kind::array ? layout.length * count_numbers(layout.members[0])
                                              : layout.rows * layout.columns;
}

std::vector<long double> read_numbers(const Layout& layout, const void* bytes) {
    std::vector<long double> numbers;
    auto read = [&, scalar = innermost(layout).scalar](std::size_t offset) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, static_cast<const char*>(bytes) + offset, size_of(scalar));
        numbers.push_back(from_bits(scalar, bits));
    };
    for_each_scalar(layout, layout.offset, read);
    return numbers;
}

void write_numbers(const Layout& layout, void* bytes, const std::vector<long double>& numbers) {
    auto write = [&, scalar = innermost(layout).scalar,
                  next = numbers.begin()](std::size_t offset) mutable {
        const std::uint64_t bits = to_bits(scalar, *next++);
        std::memcpy(static_cast<char*>(bytes) + offset, &bits, size_of(scalar));
    };
    for_each_scalar(layout, layout.offset, write);
}

std::optional<std::string> find_value_mismatch(const Layout& parameter, const Value& value) {
    const Layout& wanted = innermost(parameter);
    const Layout& given = innermost(value.layout());
    const auto mismatch = [&](std::string_view what) {
        return fmt::format("it is {}, and was given {}", with_article(parameter), what);
    };
    const bool is_typed = !is_struct(given);
    const std::size_t count = value.numbers().size();
    const bool both_matrices =
        wanted.kind == Layout::Kind::matrix && given.kind == Layout::Kind::matrix;
    if (count != count_numbers(parameter) || (both_matrices && wanted.rows != given.rows) ||
        (is_typed && is_floating(given.scalar) && !is_floating(wanted.scalar))) {
        return mismatch(is_typed ? with_article(value.layout())
                                 : fmt::format("{} number{}", count, count == 1 ? "" : "s"));
    }
    if (is_floating(wanted.scalar)) {
        return std::nullopt;
    }
    const int bits = wanted.type_name == "bool" ? 1 : 8 * static_cast<int>(size_of(wanted.scalar));
    const long double low = is_signed(wanted.scalar) ? -std::ldexp(1.0L, bits - 1) : 0;
    for (const long double number : value.numbers()) {
        if (!(number >= low && number < low + std::ldexp(1.0L, bits)) ||
            number != std::floor(number)) {
            return mismatch(fmt::format("{}, which it cannot hold", static_cast<double>(number)));
        }
    }
    return std::nullopt;
}

} // namespace transom::present

transom::Value::Value(const Layout& layout, const void* bytes) : layout_(layout) {
    const base::FloatGuard guard;
    present::validate_layout(layout);
    if (present::is_struct(present::innermost(layout))) {
        throw Error("a parameter's value cannot be a struct; set each member by itself, as "
                    "\"light.position\"");
    }
    layout_.offset = 0;
    numbers_ = present::read_numbers(layout_, bytes);
}
