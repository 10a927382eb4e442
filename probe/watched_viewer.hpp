#pragma once

#include "interop/api/subscription.hpp"

#include <transom/viewer.hpp>

namespace probe {

using transom::interop::Onlooker;

/// A headless viewer that draws as if someone were looking.
inline transom::Viewer watched_viewer(const transom::Bridge& bridge, transom::ViewerOptions options,
                                      Onlooker onlooker = Onlooker::watches) {
    transom::interop::set_onlooker(bridge, onlooker);
    options.headless = true;
    return transom::Viewer(bridge, options);
}

} // namespace probe
