// A stretch of a curve in constant space, for plots and for arrays that are drawn as curves. All
// that it keeps are values that the curve really had, at the steps where it had them.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

namespace transom::present {

struct CurveBucket {
    struct Point {
        double step = NAN;
        double value = NAN;
    };
    /// The values of one kind that is not finite, and the steps of the first and the last.
    struct NonFinite {
        std::uint64_t count = 0;
        double first = NAN;
        double last = NAN;
    };
    enum Kind : std::size_t { nan, positive_infinity, negative_infinity };

    void add(double step, double value) noexcept;
    /// Where steps are equal, the other's values count as the later ones.
    void merge(const CurveBucket& other) noexcept;
    /// What it still knows of the values before that step. Unset if nothing.
    [[nodiscard]] std::optional<CurveBucket> before(double step) const noexcept;
    /// The same for the values at that step and after it.
    [[nodiscard]] std::optional<CurveBucket> since(double step) const noexcept;

    [[nodiscard]] bool has_finite() const noexcept { return !std::isnan(low.value); }
    /// The four points, in the order of their steps.
    [[nodiscard]] std::array<Point, 4> points() const noexcept;

    /// Its least and its greatest step. NaN while it is empty.
    double from = NAN;
    double to = NAN;
    /// Of its finite values.
    Point first = {};
    Point low = {};
    Point high = {};
    Point last = {};
    std::array<NonFinite, 3> non_finite = {};
};

} // namespace transom::present
