// The numbers beside colour bars and plots. They are true and distinct for any finite range. Where
// that would take many digits, they are differences from a common offset.
#pragma once

#include <string>
#include <vector>

namespace transom::present {

struct Ticks {
    struct Tick {
        /// From 0 at the low end to 1 at the high one.
        double position;
        std::string label;
    };

    /// From low to high.
    std::vector<Tick> ticks;
    /// What to add to each label. Empty if nothing.
    std::string offset = {};
};

/// About five ticks at round values in a range, whose ends are doubles or 64-bit integers.
Ticks ticks_of(long double low, long double high, bool is_logarithmic);

struct EndLabels {
    std::string low;
    std::string high;
    /// What to add to both. Empty if nothing.
    std::string offset;
};

/// The ends of a finite range, with enough digits to give their difference to two.
EndLabels end_labels_of(double low, double high);

/// A value with enough digits to place it in a range.
std::string label_within(double value, double low, double high);

/// The shortest text that reads back as the value: as a float if it is one, and else as a double.
/// A whole number that 64 bits can hold keeps all its digits.
std::string exact_label(long double value);

} // namespace transom::present
