// The numbers beside colour bars, axes and plots. They are true and distinct for any finite range.
// Where that would take many digits, they have a common factor, or are differences from a common
// offset.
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
    /// Each label is to be multiplied by ten to this power, and then the offset added, unless that
    /// is empty.
    std::string offset = {};
    int power = 0;
};

/// Ticks at round values in a range, whose ends are doubles or 64-bit integers. They divide it into
/// at most `steps`, unless it takes more to have two ticks. No label has over seven characters.
Ticks ticks_of(long double low, long double high, bool is_logarithmic, int steps = 6);
/// The factor and the offset, to follow a title: "  ×10⁻³, relative to 101325". Empty if there are
/// neither.
std::string note_of(const Ticks& ticks);
/// A label with a true minus sign, and with its power of ten raised.
std::string typeset(const std::string& label);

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

/// The nearest value with a few digits more than it takes to place it in a range. With a
/// `direction` of 1 or -1, the nearest that is not below or not above it.
double round_within(double value, double low, double high, int direction);

/// The shortest text that reads back as the value: as a float if it is one, and else as a double.
/// A whole number that 64 bits can hold keeps all its digits.
std::string exact_label(long double value);

} // namespace transom::present
