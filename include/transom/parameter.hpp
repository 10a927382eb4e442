// The values that a shader takes without being compiled again.
#pragma once

#include <transom/layout.hpp>

#include <initializer_list>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace transom {

/// A number, a bool, a vector, a matrix or a fixed array of those: `0.5f`, `{1, 0.5, 0}`, a float3,
/// a glm::mat4. A matrix that is given as plain numbers goes column by column.
class TRANSOM_API Value {
public:
    Value() = default;

    template <class T, class = std::enable_if_t<std::is_trivially_copyable_v<T>>>
    Value(const T& value) : Value(layout_of<T>(), &value) {}

    /// Whole numbers among these suit integer parameters too.
    Value(std::initializer_list<double> numbers) : Value(std::vector<double>(numbers)) {}
    Value(const std::vector<double>& numbers) : numbers_(numbers.begin(), numbers.end()) {}

    /// From bytes that lie as `layout` says. Throws for a struct.
    Value(const Layout& layout, const void* bytes);

    [[nodiscard]] const std::vector<long double>& numbers() const noexcept { return numbers_; }
    /// The C++ type that it was made from; a struct with no members if there was none.
    [[nodiscard]] const Layout& layout() const noexcept { return layout_; }

private:
    Layout layout_;
    std::vector<long double> numbers_;
};

/// The first value of a member of a push-constant or uniform block, or of a specialisation
/// constant. With both ends its widget is a slider: `{"gain", 1.5f, 0, 4}`.
struct Parameter {
    std::string name = {};
    Value value = {};
    std::optional<double> min = std::nullopt;
    std::optional<double> max = std::nullopt;
};

} // namespace transom
