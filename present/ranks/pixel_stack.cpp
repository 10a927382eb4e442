#include "present/ranks/pixel_stack.hpp"

#include "base/vectorised.hpp"

#include <algorithm>

namespace transom::present {
namespace {

using Sheet = PixelStack::Sheet;

/// Of a pixel that has a colour and no depth.
constexpr std::int32_t least_key = 1;

/// The run lies within the stretch.
void load_sheet(const PixelRun& run, std::size_t left, Sheet& sheet) noexcept {
    if (run.width < PixelStack::length) {
        sheet = {};
    }
    Pixel* const pixels = &sheet.pixels[run.left - left];
    std::int32_t* const keys = &sheet.keys[run.left - left];
    run.with_keys([&](auto key_of) {
        for (std::size_t at = 0; at < run.width; ++at) {
            const Pixel pixel = run.colors[at] ^ undrawn_color;
            const std::int32_t key = std::max(static_cast<std::int32_t>(key_of(at)), least_key);
            pixels[at] = pixel;
            keys[at] = pixel != 0 ? key : 0;
        }
    });
}

/// Leaves the nearer of each place's two pixels in `front`. False if `back` then has none.
bool sort_sheets(Sheet& __restrict front, Sheet& __restrict back) noexcept {
    std::int32_t any = 0;
    for (std::size_t at = 0; at < PixelStack::length; ++at) {
        const std::int32_t one = front.keys[at];
        const std::int32_t other = back.keys[at];
        const Pixel change = (front.pixels[at] ^ back.pixels[at]) & (one > other ? 0 : ~0U);
        front.pixels[at] ^= change;
        back.pixels[at] ^= change;
        front.keys[at] = std::max(one, other);
        back.keys[at] = std::min(one, other);
        any |= std::min(one, other);
    }
    return any != 0;
}

/// From front to back, in fixed point, so that it is rounded once.
template <std::size_t Count>
Pixel blend_pixels(const std::array<Pixel, Count>& pixels) noexcept {
    constexpr std::uint32_t fraction = 16;
    std::array<std::uint32_t, 3> sums = {};
    // How much shows of what comes next.
    std::uint32_t showing = 1U << fraction;
    for (const Pixel pixel : pixels) {
        for (std::size_t channel = 0; channel < sums.size(); ++channel) {
            sums[channel] += (pixel >> 8 * channel & 0xffU) * showing;
        }
        // A 255th is 257 / 65535.
        showing -= (showing * ((pixel >> 24U) * 257) + 0xffff) >> fraction;
    }
    constexpr std::uint32_t half = 1U << (fraction - 1);
    Pixel all = (255 - ((255 * showing + half) >> fraction)) << 24U;
    for (std::size_t channel = 0; channel < sums.size(); ++channel) {
        all |= std::min((sums[channel] + half) >> fraction, 255U) << 8 * channel;
    }
    return all;
}

/// Into the first.
template <std::size_t... Index>
void blend_sheets(Sheet* sheets, std::index_sequence<Index...> /*all*/) noexcept {
    for (std::size_t at = 0; at < PixelStack::length; ++at) {
        sheets->pixels[at] = blend_pixels(std::array{sheets[Index].pixels[at]...});
    }
}

/// There is a sheet for each run that reaches into the stretch, or `most` and one more.
TRANSOM_VECTORISED bool composite_runs(std::span<const PixelRun> runs, std::size_t left,
                                       Sheet* sheets, std::size_t most) noexcept {
    // An insertion sort of each place. It is only as deep as the most pixels that any place has.
    std::size_t used = 0;
    for (const PixelRun& run : runs) {
        if (const PixelRun part = run.within(left, PixelStack::length); part.width > 0) {
            load_sheet(part, left, sheets[used]);
            std::size_t at = 0;
            while (at < used && sort_sheets(sheets[at], sheets[used])) {
                ++at;
            }
            used = at == used ? std::min(used + 1, most) : used;
        }
    }
    for (; used > 4; used -= 3) {
        blend_sheets(sheets + used - 4, std::make_index_sequence<4>());
    }
    if (used == 4) {
        blend_sheets(sheets, std::make_index_sequence<4>());
    } else if (used == 3) {
        blend_sheets(sheets, std::make_index_sequence<3>());
    } else if (used == 2) {
        blend_sheets(sheets, std::make_index_sequence<2>());
    }
    return used > 0;
}

TRANSOM_VECTORISED void lay_sheet_over(const Sheet& sheet, std::span<Pixel> pixels) noexcept {
    Pixel any = 0;
    for (const Pixel pixel : pixels) {
        any |= pixel;
    }
    if (any == 0) {
        std::copy_n(sheet.pixels.begin(), pixels.size(), pixels.begin());
        return;
    }
    for (std::size_t at = 0; at < pixels.size(); ++at) {
        pixels[at] = blend_pixels(std::array{sheet.pixels[at], pixels[at]});
    }
}

} // namespace

bool PixelStack::composite(std::span<const PixelRun> runs, std::size_t left) {
    sheets_.resize(std::max(sheets_.size(), std::min(runs.size(), most_sheets_) + 1));
    return composite_runs(runs, left, sheets_.data(), most_sheets_);
}

void PixelStack::lay_over(std::span<Pixel> pixels) const noexcept {
    lay_sheet_over(sheets_[0], pixels);
}

void PixelStack::raise_depths(std::span<std::uint32_t> depths) const noexcept {
    const Sheet& nearest = sheets_[0];
    for (std::size_t at = 0; at < depths.size(); ++at) {
        const std::int32_t key = nearest.keys[at];
        depths[at] = std::max(depths[at], static_cast<std::uint32_t>(key > least_key ? key : 0));
    }
}

} // namespace transom::present
