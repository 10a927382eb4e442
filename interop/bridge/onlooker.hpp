#pragma once

namespace transom::interop {

/// Who a headless viewer takes to be in front of it. Only benchmarks and tests have anyone.
enum class Onlooker {
    nobody,
    watches,
    /// Has the control panel too, and keeps the cursor off the picture.
    has_mouse,
    /// Rests the cursor in the picture's middle.
    hovers
};

} // namespace transom::interop
