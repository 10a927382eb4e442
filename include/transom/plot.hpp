#pragma once

#include <transom/element.hpp>
#include <transom/stream.hpp>

#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace transom {

/// The next number of one of a plot's curves: `{"train", 0.25}`, or `{"train", pointer, stream}`
/// for one in device memory. That is read once the stream has computed it, with no wait, and must
/// stay valid until then.
struct PlotValue {
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    PlotValue(std::string name, T number)
        : curve(std::move(name)), value(static_cast<double>(number)) {}
    template <class T>
    PlotValue(std::string name, const T* number, Stream on)
        : PlotValue(std::move(name), number, element_of<T>().scalar, on) {
        static_assert(element_of<T>().components == 1, "it plots one number");
    }
    PlotValue(std::string name, const void* number, Scalar type, Stream on)
        : curve(std::move(name)), address(number), scalar(type), stream(on) {}

    /// At most 256 bytes. Empty is the curve that `plot(name, value)` appends to.
    std::string curve;
    double value = 0;
    /// With a `stream`, the number at `address` counts in place of `value`.
    const void* address = nullptr;
    Scalar scalar = Scalar::f64;
    std::optional<Stream> stream = std::nullopt;
};

} // namespace transom
