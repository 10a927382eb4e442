// Composes small functions of a point, at compile time, into one iterated function system.
//
// A function is a copyable struct of its parameters with `Point operator()(Point) const`. The whole
// system is a kernel's argument, so its parameters can change without recompiling.
#pragma once

#include "kernels/backend.hpp"

#include <type_traits>

namespace kernels::flame {

struct Point {
    float x;
    float y;
    /// From 0 to 1.
    float red;
    float green;
    float blue;
    /// A random number from 0 to 1, new in each step.
    float chance;
};

template <class First, class Second>
struct Then {
    First first;
    Second second;

    KERNEL_FUNCTION Point operator()(Point point) const { return second(first(point)); }
};

/// Applies them from left to right.
template <class First, class... More>
auto chain(First first, More... more) {
    if constexpr (sizeof...(More) == 0) {
        return first;
    } else {
        return Then<First, decltype(chain(more...))>{first, chain(more...)};
    }
}

template <class Function>
struct Weighted {
    /// Zero or more.
    float weight;
    Function function;
};

template <class Function>
Weighted<Function> weigh(float weight, Function function) {
    return {weight, function};
}

/// Ends a list of weighted functions.
struct NoMore {};

template <class Function, class Rest>
struct Sum {
    Weighted<Function> first;
    Rest rest;

    KERNEL_FUNCTION Point operator()(Point point) const {
        Point moved = first.function(point);
        moved.x *= first.weight;
        moved.y *= first.weight;
        if constexpr (!std::is_same_v<Rest, NoMore>) {
            const Point others = rest(point);
            moved.x += others.x;
            moved.y += others.y;
        }
        return moved;
    }
};

inline NoMore sum() {
    return {};
}

/// Moves a point to the weighted sum of where each function would. The first gives the colour.
template <class Function, class... More>
auto sum(Weighted<Function> first, More... more) {
    return Sum<Function, decltype(sum(more...))>{first, sum(more...)};
}

template <class Function, class Rest>
struct Hutchinson {
    Weighted<Function> first;
    Rest rest;

    [[nodiscard]] KERNEL_FUNCTION float total_weight() const {
        if constexpr (std::is_same_v<Rest, NoMore>) {
            return first.weight;
        } else {
            return first.weight + rest.total_weight();
        }
    }

    /// Calls `use` with the function that `draw` selects. `draw` is below the total weight.
    template <class Use>
    KERNEL_FUNCTION void choose(float draw, const Use& use) const {
        if constexpr (!std::is_same_v<Rest, NoMore>) {
            if (draw >= first.weight) {
                rest.choose(draw - first.weight, use);
                return;
            }
        }
        use(first.function);
    }
};

inline NoMore hutchinson() {
    return {};
}

/// The operator that applies one of the functions, with odds that go by their weights.
template <class Function, class... More>
auto hutchinson(Weighted<Function> first, More... more) {
    return Hutchinson<Function, decltype(hutchinson(more...))>{first, hutchinson(more...)};
}

} // namespace kernels::flame
