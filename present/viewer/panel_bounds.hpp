#pragma once

#include "present/camera/panel_cameras.hpp"

#include <optional>

namespace transom::present {

/// Gathers the bounds of a panel's layers into what its camera is to frame.
class PanelBounds {
public:
    /// In 2D the camera fits the backdrops, if there are any, and ignores what is drawn over them,
    /// unless that has strays.
    explicit PanelBounds(bool is_flat) noexcept : is_flat_(is_flat) {}

    void add_backdrop(const Bounds& box, bool is_in_pixels);
    /// `rest` leaves out the layer's strays, if it has any.
    void add(const Bounds& box, const std::optional<Bounds>& rest);

    [[nodiscard]] std::optional<Bounds> all() const noexcept;
    /// Without the strays. Unset if there are none, or if other layers reach about as far.
    [[nodiscard]] std::optional<Bounds> rest() const noexcept;
    /// The backdrops' outline, in 2D.
    [[nodiscard]] std::optional<ImageOutline> images() const noexcept;
    /// Whether no other layer reaches past the backdrops.
    [[nodiscard]] bool lies_on_backdrops() const noexcept;

private:
    [[nodiscard]] bool fits_backdrops() const noexcept { return is_flat_ && backdrops_; }

    bool is_flat_;
    bool has_strays_ = false;
    bool is_in_pixels_ = true;
    std::optional<Bounds> backdrops_;
    std::optional<Bounds> all_;
    std::optional<Bounds> rest_;
};

} // namespace transom::present
