#pragma once

#include "interop/api/subscription.hpp"

#include <transom/viewer.hpp>

namespace transom::present {

/// The same options with the budget set, from TRANSOM_BUDGET or the default if need be. Throws for
/// any that is wrong.
ViewerOptions checked_options(ViewerOptions options);

/// Whether it counts as black, which light can be added to.
bool is_dark(const std::array<float, 3>& background) noexcept;

/// Throws for a size that the device cannot draw.
VkExtent2D checked_size(const char* whose, double width, double height,
                        const interop::Subscription& subscription);

} // namespace transom::present
