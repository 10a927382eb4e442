// The words in which errors differ between languages. A check is written once, in C++, and takes
// its shapes, types and remedies from here, so that a Python user reads Python's.
#pragma once

#include <transom/element.hpp>
#include <transom/shape.hpp>

#include <string>
#include <string_view>

namespace transom::base {

enum class Language { cpp, python };

/// For the whole process, since a viewer's own thread words errors too. It starts as C++.
TRANSOM_API void set_language(Language language) noexcept;
TRANSOM_API Language language() noexcept;

/// Whichever suits the language.
inline const char* worded(const char* cpp, const char* python) noexcept {
    return language() == Language::python ? python : cpp;
}

/// "{7}", or "(7,)".
TRANSOM_API std::string worded(const Shape& shape);
/// "f32", or "float32".
TRANSOM_API const char* worded(Scalar scalar) noexcept;
/// "1 x f32" and "3 x f32", or "float32" and "3 x float32".
TRANSOM_API std::string worded(const Element& element);
/// A shape by the names of its axes: "{rows, columns}", or "(rows, columns)".
TRANSOM_API std::string worded_axes(std::string_view names);

} // namespace transom::base
