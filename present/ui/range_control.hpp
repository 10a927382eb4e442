#pragma once

#include "present/layers/layer.hpp"

namespace transom::present {

/// A stretch of values, and the way between them and fractions of it.
struct ValueSpan {
    long double low;
    long double high;
    bool is_logarithmic;

    [[nodiscard]] double value_at(float fraction) const;
    [[nodiscard]] float fraction_of(long double value) const;
    [[nodiscard]] std::string label_of(double value) const;
};

/// A histogram with a handle at each end of the range, and under it those ends as numbers to drag.
/// Returns the new ends, if the user has moved one. Call it inside an ImGui window.
std::optional<Range> edit_range(Ends ends, Scale scale, const std::optional<Histogram>& histogram);

} // namespace transom::present
