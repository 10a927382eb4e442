#pragma once

#include "interop/api/subscription.hpp"

#include <transom/viewer.hpp>

namespace probe {

/// A headless viewer that draws as if someone were looking.
inline transom::Viewer watched_viewer(const transom::Bridge& bridge,
                                      transom::ViewerOptions options) {
    transom::interop::count_headless_as_watched(bridge);
    options.headless = true;
    return transom::Viewer(bridge, options);
}

} // namespace probe
