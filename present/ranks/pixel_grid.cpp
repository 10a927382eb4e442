#include "present/ranks/pixel_grid.hpp"

#include "base/vectorised.hpp"

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::size_t pixels_scanned_at_once = 64;

bool is_any_drawn(const std::uint32_t* colors) noexcept {
    std::uint32_t any = 0;
    for (std::size_t at = 0; at < pixels_scanned_at_once; ++at) {
        any |= colors[at] ^ undrawn_color;
    }
    return any != 0;
}

/// How many come before the first that is drawn.
TRANSOM_VECTORISED std::size_t count_undrawn_first(std::span<const std::uint32_t> colors) noexcept {
    std::size_t at = 0;
    while (at + pixels_scanned_at_once <= colors.size() && !is_any_drawn(&colors[at])) {
        at += pixels_scanned_at_once;
    }
    while (at < colors.size() && colors[at] == undrawn_color) {
        ++at;
    }
    return at;
}

/// How many there are up to the last that is drawn.
TRANSOM_VECTORISED std::size_t count_to_last_drawn(std::span<const std::uint32_t> colors) noexcept {
    std::size_t end = colors.size();
    while (end >= pixels_scanned_at_once && !is_any_drawn(&colors[end - pixels_scanned_at_once])) {
        end -= pixels_scanned_at_once;
    }
    while (end > 0 && colors[end - 1] == undrawn_color) {
        --end;
    }
    return end;
}

TRANSOM_VECTORISED void pack_run(const PixelRun& run, const PixelRun& next, bool has_keys,
                                 std::uint32_t* packed) noexcept {
    constexpr std::size_t at_once = 128;
    for (std::size_t first = 0; first < run.width; first += at_once) {
        next.within(next.left + first, at_once).prefetch();
        const PixelRun part = run.within(run.left + first, at_once);
        std::uint32_t* const colors = packed + first;
        std::uint32_t* const keys = colors + run.width;
        if (!has_keys) {
            std::copy_n(part.colors, part.width, colors);
            continue;
        }
        part.with_keys([&](auto key_of) {
            for (std::size_t at = 0; at < part.width; ++at) {
                colors[at] = part.colors[at];
                keys[at] = key_of(at);
            }
        });
    }
}

} // namespace

Patch Patch::in_rows_of(const Patch& other) const noexcept {
    const int first = std::max(top, other.top);
    const int rows = std::max(std::min(top + height, other.top + other.height) - first, 0);
    return {left, static_cast<std::uint16_t>(first), width, static_cast<std::uint16_t>(rows)};
}

Patch Patch::band(int index, int count) const noexcept {
    const auto start = [&](int which) {
        return std::int64_t{height} * std::min(which, count) / count;
    };
    return {left, static_cast<std::uint16_t>(top + start(index)), width,
            static_cast<std::uint16_t>(start(index + 1) - start(index))};
}

Patch PixelGrid::covered_by(const DrawnPixels& drawn) const noexcept {
    std::size_t left = panel.width;
    std::size_t top = panel.height;
    std::size_t right = 0;
    std::size_t bottom = 0;
    for (std::size_t line = 0; line * panel.width < drawn.colors.size(); ++line) {
        const auto colors = drawn.colors.subspan(line * panel.width, panel.width);
        if (const std::size_t first = count_undrawn_first(colors); first < colors.size()) {
            left = std::min(left, first);
            right += count_to_last_drawn(colors.subspan(right));
            top = std::min(top, line % panel.height);
            bottom = std::max(bottom, line % panel.height + 1);
        }
    }
    const auto narrow = [](std::size_t number) { return static_cast<std::uint16_t>(number); };
    return right == 0 ? Patch()
                      : Patch{narrow(panel.left + left), narrow(panel.top + top),
                              narrow(right - left), narrow(bottom - top)};
}

PixelRun PixelGrid::drawn_run(const DrawnPixels& drawn, const Patch& patch,
                              std::size_t line) const noexcept {
    const std::size_t row = patch.top + line / samples - panel.top;
    const std::size_t first =
        line % samples * panel.area() + row * panel.width + patch.left - panel.left;
    const std::size_t step = drawn.keys.size() / drawn.colors.size();
    return {patch.left,
            patch.width,
            &drawn.colors[first],
            step > 0 ? &drawn.keys[step * first + step - 1] : nullptr,
            step,
            drawn.key_bits};
}

PixelRun PixelGrid::packed_run(const std::uint32_t* packed, const Patch& patch,
                               std::size_t line) const noexcept {
    const std::uint32_t* const colors = packed + line * line_length(patch);
    return {patch.left, patch.width,        colors, has_keys ? colors + patch.width : nullptr,
            1,          has_keys ? ~0U : 1U};
}

std::uint32_t PixelGrid::key_at(const DrawnPixels& drawn, std::size_t column,
                                std::size_t row) const noexcept {
    std::uint32_t key = 0;
    if (!drawn.colors.empty()) {
        const PixelRun run =
            drawn_run(drawn, panel, row * samples + samples - 1).within(panel.left + column, 1);
        run.with_keys([&](auto key_of) {
            key = run.colors[0] != undrawn_color ? std::max(key_of(0), 1U) : 0;
        });
    }
    return key;
}

void PixelGrid::pack(const DrawnPixels& drawn, const Patch& patch,
                     std::span<std::uint32_t> packed) const noexcept {
    const std::size_t lines = patch.area() > 0 ? patch.height * samples : 0;
    for (std::size_t line = 0; line < lines; ++line) {
        pack_run(drawn_run(drawn, patch, line),
                 drawn_run(drawn, patch, std::min(line + 1, lines - 1)), has_keys,
                 &packed[line * line_length(patch)]);
    }
    if (lines * line_length(patch) < packed_length(patch)) {
        packed[packed_length(patch) - 1] = 0;
    }
}

} // namespace transom::present
