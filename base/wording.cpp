#include "base/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <atomic>

namespace transom::base {
namespace {

std::atomic<Language> process_language = Language::cpp;

} // namespace

void set_language(Language language) noexcept {
    process_language = language;
}

Language language() noexcept {
    return process_language;
}

std::string worded(const Shape& shape) {
    return language() == Language::cpp
               ? to_string(shape)
               : fmt::format("({}{})", fmt::join(shape, ", "), shape.rank() == 1 ? "," : "");
}

const char* worded(Scalar scalar) noexcept {
    // In the order of `Scalar`.
    constexpr std::array dtypes = {"struct",  "uint8",   "int8",    "uint16", "int16",
                                   "uint32",  "int32",   "uint64",  "int64",  "float16",
                                   "float32", "float64", "bfloat16"};
    const auto index = static_cast<std::size_t>(scalar);
    return worded(to_string(scalar), index < dtypes.size() ? dtypes[index] : "unknown");
}

std::string worded(const Element& element) {
    return language() == Language::python && element.components <= 1
               ? worded(element.scalar)
               : fmt::format("{} x {}", element.components, worded(element.scalar));
}

std::string worded_axes(std::string_view names) {
    return fmt::format("{}{}{}", worded("{", "("), names, worded("}", ")"));
}

} // namespace transom::base
