// A label is a whole number of some power of ten, and is printed from that integer. So it never
// shows a double's rounding, and can lie between two neighbouring doubles. The arithmetic is in
// long double, in which no range of doubles overflows and none is subnormal.
#include "present/ui/axis_labels.hpp"

#include <transom/coordinates.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace transom::present {
namespace {

/// How far outside its range a tick may lie, in steps. An end such as 0.3 is not exactly that.
constexpr long double tick_tolerance = 1e-6L;

long double power_of_ten(int exponent) {
    return std::pow(10.0L, exponent);
}

int exponent_of(long double positive) {
    return static_cast<int>(std::floor(std::log10(positive)));
}

int count_digits(std::int64_t number) {
    return static_cast<int>(std::to_string(std::abs(number)).size());
}

/// `units` times ten to the `exponent`. `largest`, in the same units, chooses between plain and
/// scientific notation, so that the labels of one axis are all alike.
std::string decimal(std::int64_t units, int exponent, std::int64_t largest) {
    if (units == 0) {
        return "0";
    }
    const int magnitude = exponent + count_digits(largest) - 1;
    const bool is_plain = magnitude >= -4 && (magnitude < 6 || exponent <= 0);
    for (; units % 10 == 0; units /= 10) {
        ++exponent;
    }
    std::string digits = std::to_string(std::abs(units));
    const int whole = static_cast<int>(digits.size()) + exponent;
    if (!is_plain) {
        digits = fmt::format("{}{}{}e{:+03}", digits[0], digits.size() > 1 ? "." : "",
                             digits.substr(1), whole - 1);
    } else if (exponent >= 0) {
        digits.append(static_cast<std::size_t>(exponent), '0');
    } else if (whole > 0) {
        digits.insert(static_cast<std::size_t>(whole), ".");
    } else {
        digits = "0." + std::string(static_cast<std::size_t>(-whole), '0') + digits;
    }
    return (units < 0 ? "-" : "") + digits;
}

/// Writes whole numbers of a power of ten, from `first` to `last`, as labels and an offset.
class Labeller {
public:
    Labeller(std::int64_t first, std::int64_t last, int exponent, int most_digits)
        : exponent_(exponent) {
        const auto reach_from = [&](std::int64_t origin) {
            return std::max(std::abs(first - origin), std::abs(last - origin));
        };
        // The offset is the roundest number that leaves labels of three digits, and under ten times
        // their span. It lies among the values, or else between them and zero.
        if (count_digits(reach_from(0)) > most_digits) {
            const std::int64_t most = 10 * std::clamp<std::int64_t>(last - first, 1, 100);
            for (std::int64_t unit = 1'000'000'000'000'000'000;
                 unit > 0 && reach_from(offset_) >= most; unit /= 10) {
                offset_ = (first < 0 ? first : last) / unit * unit;
            }
        }
        largest_ = reach_from(offset_);
    }

    [[nodiscard]] std::string label(std::int64_t units) const {
        return decimal(units - offset_, exponent_ - power_, largest_);
    }
    /// Takes a power of a thousand out of labels that would be long, and returns its exponent.
    int take_factor() {
        const int magnitude = exponent_ + count_digits(largest_) - 1;
        if (magnitude >= 5 || (magnitude < -1 && exponent_ < -3) || exponent_ < -4) {
            power_ = 3 * static_cast<int>(std::floor(magnitude / 3.0));
        }
        return power_;
    }
    [[nodiscard]] std::string offset() const {
        std::int64_t units = offset_;
        int exponent = exponent_;
        for (; units != 0 && units % 10 == 0; units /= 10) {
            ++exponent;
        }
        return units == 0 ? "" : decimal(units, exponent, units);
    }

private:
    int exponent_;
    int power_ = 0;
    std::int64_t offset_ = 0;
    std::int64_t largest_ = 0;
};

/// For a logarithmic range of a decade or more: powers of ten, and under two decades also their
/// doubles and halves.
Ticks decade_ticks(long double low, long double high, int steps) {
    const long double decades = std::log10(high / low);
    const auto step = static_cast<int>(std::ceil(decades / steps));
    Ticks result;
    for (int power = exponent_of(low); power <= exponent_of(high) + 1; ++power) {
        for (const int digit : {1, 2, 5}) {
            const long double position = std::log10(digit * power_of_ten(power) / low) / decades;
            if (power % step == 0 && (digit == 1 || decades < 2) &&
                std::abs(position - 0.5L) <= 0.5L + tick_tolerance) {
                result.ticks.push_back({std::clamp(static_cast<double>(position), 0.0, 1.0),
                                        decimal(digit, power, digit)});
            }
        }
    }
    return result;
}

Ticks even_ticks(long double low, long double high, bool is_logarithmic, int steps) {
    int exponent = exponent_of((high - low) / steps);
    const long double rough = (high - low) / steps / power_of_ten(exponent);
    exponent += rough > 5 ? 1 : 0;
    const std::int64_t step = rough <= 1 || rough > 5 ? 1 : rough <= 2 ? 2 : 5;
    const long double unit = power_of_ten(exponent);
    const long double start = low / unit;
    const long double length = (high - low) / unit;
    const auto first = step * static_cast<std::int64_t>(std::ceil(start / step - tick_tolerance));
    const auto last =
        step * static_cast<std::int64_t>(std::floor(high / unit / step + tick_tolerance));
    if (last <= first) {
        // One tick would give no scale.
        return even_ticks(low, high, is_logarithmic, steps + 1);
    }
    Labeller labeller(first, last, exponent, 5);
    Ticks result = {{}, labeller.offset(), labeller.take_factor()};
    for (std::int64_t units = first; units <= last; units += step) {
        const long double along = static_cast<long double>(units) - start;
        const long double position = is_logarithmic
                                         ? std::log1p(along / start) / std::log1p(length / start)
                                         : along / length;
        result.ticks.push_back(
            {std::clamp(static_cast<double>(position), 0.0, 1.0), labeller.label(units)});
    }
    return result;
}

/// How many leading digits all values in a range have in common, roughly.
int shared_digits(long double low, long double high) {
    return exponent_of(std::max(-low, high)) - exponent_of(high - low);
}

/// For a narrow range of 64-bit integers, whose ticks have too many digits to count in one. A
/// logarithmic scale is as good as linear over it.
Ticks wide_integer_ticks(long double low, long double high, int steps) {
    const long double unit = power_of_ten(std::max(exponent_of(high - low) + 1, 1));
    const long double offset = low - std::fmod(low, unit);
    Ticks result = even_ticks(low - offset, high - offset, false, steps);
    result.offset = exact_label(offset);
    return result;
}

Ticks one_tick(long double value) {
    const std::string label = exact_label(value);
    return label.size() <= 7 ? Ticks{{{0.5, label}}} : Ticks{{{0.5, "0"}}, label};
}

std::string raised(int exponent) {
    constexpr const char* digits[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
    std::string text = "10";
    for (const char letter : std::to_string(exponent)) {
        text += letter == '-' ? "⁻" : digits[letter - '0'];
    }
    return text;
}

} // namespace

std::string typeset(const std::string& label) {
    const bool is_negative = label.starts_with('-');
    const std::string size = label.substr(is_negative ? 1 : 0);
    const std::size_t mark = size.find('e');
    const std::string digits = size.substr(0, mark);
    return (is_negative ? "−" : "") +
           (mark == std::string::npos
                ? digits
                : (digits == "1" ? "" : digits + "×") + raised(std::stoi(size.substr(mark + 1))));
}

std::string note_of(const Ticks& ticks) {
    return (ticks.power != 0 ? "  ×" + raised(ticks.power) : "") +
           (ticks.offset.empty() ? "" : ", relative to " + typeset(ticks.offset));
}

Ticks ticks_of(long double low, long double high, bool is_logarithmic, int steps) {
    if (!(high > low) || !std::isfinite(low) || !std::isfinite(high)) {
        return one_tick(low);
    }
    const int shared = shared_digits(low, high);
    if (shared >= 15 && std::abs(low) >= 1e15L && std::abs(low) < 0x1p64L) {
        return wide_integer_ticks(low, high, steps);
    }
    if (shared > 16) {
        // No two doubles are this close.
        return one_tick(low);
    }
    is_logarithmic = is_logarithmic && low > 0;
    return is_logarithmic && high >= 10.0L * low ? decade_ticks(low, high, steps)
                                                 : even_ticks(low, high, is_logarithmic, steps);
}

EndLabels end_labels_of(double low, double high) {
    if (high == low) {
        // The plot's title has a constant in full, so a long one need not narrow the chart.
        const std::string label = exact_label(low);
        return label.size() <= 10 ? EndLabels{label, label, ""} : EndLabels{"0", "0", label};
    }
    if (shared_digits(low, high) < 3) {
        return {fmt::format("{:.4g}", low), fmt::format("{:.4g}", high), ""};
    }
    const int exponent = exponent_of(static_cast<long double>(high) - low) - 1;
    const std::int64_t first = std::llround(low / power_of_ten(exponent));
    const std::int64_t last = std::llround(high / power_of_ten(exponent));
    const Labeller labeller(first, last, exponent, 7);
    return {labeller.label(first), labeller.label(last), labeller.offset()};
}

std::string label_within(double value, double low, double high) {
    const int digits = high > low ? std::max(shared_digits(low, high) + 3, 5) : 17;
    return digits >= 17 && high > low ? fmt::format("{}", value)
           : digits >= 17             ? exact_label(value)
                                      : fmt::format("{:.{}g}", value, digits);
}

double round_within(double value, double low, double high, int direction) {
    if (value == 0 || !(high > low) || shared_digits(low, high) > 10) {
        return value;
    }
    const long double unit =
        power_of_ten(exponent_of(std::abs(value)) - std::max(shared_digits(low, high) + 3, 3));
    const long double units = std::round(value / unit);
    const auto nearest = static_cast<double>(units * unit);
    const double rounded = (nearest - value) * direction < 0
                               ? static_cast<double>((units + direction) * unit)
                               : nearest;
    return std::isfinite(rounded) ? rounded : value;
}

std::string exact_label(long double value) {
    // Above 2^24 a float's shortest form drops digits of a whole number, and above 2^53 a double's.
    const long double size = std::abs(value);
    const auto rounded = static_cast<double>(value);
    if (size >= 0x1p24L && size < 0x1p64L && size == std::floor(size)) {
        const auto whole = static_cast<std::uint64_t>(size);
        return whole % 1'000'000 == 0 ? fmt::format("{}", rounded)
                                      : fmt::format("{}{}", value < 0 ? "-" : "", whole);
    }
    const float single = detail::to_float(rounded);
    return single == rounded ? fmt::format("{}", single + 0.0F) : fmt::format("{}", rounded);
}

} // namespace transom::present
