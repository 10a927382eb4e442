#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>

namespace transom::present {

/// A rectangle of the picture, in pixels.
struct Area {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    bool operator==(const Area&) const = default;

    [[nodiscard]] float width() const noexcept { return right - left; }
    [[nodiscard]] float height() const noexcept { return bottom - top; }
    [[nodiscard]] bool is_empty() const noexcept { return right <= left || bottom <= top; }
    [[nodiscard]] bool contains(double x, double y) const noexcept {
        return x >= left && x < right && y >= top && y < bottom;
    }
};

inline Area area_of(const VkRect2D& rectangle) noexcept {
    const auto left = static_cast<float>(rectangle.offset.x);
    const auto top = static_cast<float>(rectangle.offset.y);
    return {left, top, left + static_cast<float>(rectangle.extent.width),
            top + static_cast<float>(rectangle.extent.height)};
}

/// For an area that lies on whole pixels.
inline VkRect2D rectangle_of(const Area& area) noexcept {
    return {{static_cast<std::int32_t>(area.left), static_cast<std::int32_t>(area.top)},
            {static_cast<std::uint32_t>(area.width()), static_cast<std::uint32_t>(area.height())}};
}

} // namespace transom::present
