// fmin and fmax ignore NaN, which stands for "none yet" throughout.
#include "present/layers/curve_bucket.hpp"

namespace transom::present {

void CurveBucket::add(double step, double value) noexcept {
    CurveBucket one = {step, step};
    if (std::isfinite(value)) {
        one.first = one.low = one.high = one.last = {step, value};
    } else {
        const Kind kind = std::isnan(value) ? nan
                          : value > 0       ? positive_infinity
                                            : negative_infinity;
        one.non_finite[kind] = {1, step, step};
    }
    merge(one);
}

void CurveBucket::merge(const CurveBucket& other) noexcept {
    from = std::fmin(from, other.from);
    to = std::fmax(to, other.to);
    for (std::size_t kind = 0; kind < non_finite.size(); ++kind) {
        const NonFinite& theirs = other.non_finite[kind];
        if (NonFinite& ours = non_finite[kind]; theirs.count > 0) {
            ours = {ours.count + theirs.count, std::fmin(ours.first, theirs.first),
                    std::fmax(ours.last, theirs.last)};
        }
    }
    if (other.has_finite()) {
        const bool had_none = !has_finite();
        first = had_none || other.first.step < first.step ? other.first : first;
        low = had_none || other.low.value < low.value ? other.low : low;
        high = had_none || other.high.value > high.value ? other.high : high;
        last = had_none || other.last.step >= last.step ? other.last : last;
    }
}

std::optional<CurveBucket> CurveBucket::before(double step) const noexcept {
    CurveBucket kept;
    for (const Point& point : points()) {
        if (has_finite() && point.step < step) {
            kept.add(point.step, point.value);
        }
    }
    for (std::size_t kind = 0; kind < non_finite.size(); ++kind) {
        if (const NonFinite& all = non_finite[kind]; all.count > 0 && all.first < step) {
            // Of those on both sides of the step, only the first is known to lie before it.
            const NonFinite& own = kept.non_finite[kind] =
                all.last < step ? all : NonFinite{1, all.first, all.first};
            kept.from = std::fmin(kept.from, own.first);
            kept.to = std::fmax(kept.to, own.last);
        }
    }
    return std::isnan(kept.from) ? std::nullopt : std::optional(kept);
}

std::optional<CurveBucket> CurveBucket::since(double step) const noexcept {
    CurveBucket kept;
    for (const Point& point : points()) {
        if (has_finite() && point.step >= step) {
            kept.add(point.step, point.value);
        }
    }
    for (std::size_t kind = 0; kind < non_finite.size(); ++kind) {
        if (const NonFinite& all = non_finite[kind]; all.count > 0 && all.last >= step) {
            const NonFinite& own = kept.non_finite[kind] =
                all.first >= step ? all : NonFinite{1, all.last, all.last};
            kept.from = std::fmin(kept.from, own.first);
            kept.to = std::fmax(kept.to, own.last);
        }
    }
    return std::isnan(kept.from) ? std::nullopt : std::optional(kept);
}

std::array<CurveBucket::Point, 4> CurveBucket::points() const noexcept {
    return high.step < low.step ? std::array{first, high, low, last}
                                : std::array{first, low, high, last};
}

} // namespace transom::present
