#include "present/viewer/panel_bounds.hpp"

#include "present/layers/common/stray_finder.hpp"

#include <glm/common.hpp>

namespace transom::present {
namespace {

void widen(std::optional<Bounds>& bounds, const Bounds& box) {
    bounds = {glm::min(bounds.value_or(box).low, box.low),
              glm::max(bounds.value_or(box).high, box.high)};
}

} // namespace

void PanelBounds::add_backdrop(const Bounds& box, bool is_in_pixels) {
    widen(backdrops_, box);
    is_in_pixels_ = is_in_pixels_ && is_in_pixels;
}

void PanelBounds::add(const Bounds& box, const std::optional<Bounds>& rest) {
    has_strays_ = has_strays_ || rest;
    widen(all_, box);
    widen(rest_, rest.value_or(box));
}

std::optional<Bounds> PanelBounds::all() const noexcept {
    std::optional<Bounds> box = fits_backdrops() ? backdrops_ : all_;
    if (fits_backdrops() && all_ && rest()) {
        widen(box, *all_);
    }
    return box;
}

std::optional<ImageOutline> PanelBounds::images() const noexcept {
    return is_flat_ && backdrops_ ? std::optional(ImageOutline{*backdrops_, is_in_pixels_})
                                  : std::nullopt;
}

bool PanelBounds::lies_on_backdrops() const noexcept {
    std::optional<Bounds> both = backdrops_;
    if (all_) {
        widen(both, *all_);
    }
    return both == backdrops_;
}

std::optional<Bounds> PanelBounds::rest() const noexcept {
    const std::optional<Bounds>& framed = fits_backdrops() ? backdrops_ : rest_;
    return has_strays_ && all_ && framed && dwarfs(*all_, *framed) ? framed : std::nullopt;
}

} // namespace transom::present
