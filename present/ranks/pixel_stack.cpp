#include "present/ranks/pixel_stack.hpp"

#include "base/vectorised.hpp"

#include <algorithm>
#include <cmath>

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

/// An insertion sort of each place, which needs one sheet more than it keeps. Returns how many it
/// has used: the most pixels that any place has, up to `most`.
TRANSOM_VECTORISED std::size_t sort_runs(std::span<const PixelRun> runs, std::size_t left,
                                         Sheet* sheets, std::size_t most) noexcept {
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
    return used;
}

TRANSOM_VECTORISED void blend_all(Sheet* sheets, std::size_t used) noexcept {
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
}

constexpr bool is_partly_covered(Pixel pixel) noexcept {
    return (pixel >> 24U) - 1 < 254;
}

TRANSOM_VECTORISED bool has_partly_covered(const Sheet& sheet) noexcept {
    std::uint32_t any = 0;
    for (const Pixel pixel : sheet.pixels) {
        any |= is_partly_covered(pixel) ? 1 : 0;
    }
    return any != 0;
}

Pixel mix_by_coverage(std::span<const Sheet> sheets, std::size_t at) noexcept {
    std::array<float, 4> sums = {};
    for (const Sheet& sheet : sheets) {
        const Pixel pixel = sheet.pixels[at];
        const auto alpha = static_cast<float>(std::max(pixel >> 24U, 1U));
        const float share = std::min((255 - sums[3]) / alpha, 1.0F);
        for (std::size_t channel = 0; channel < sums.size(); ++channel) {
            sums[channel] += share * static_cast<float>(pixel >> 8 * channel & 0xffU);
        }
    }
    // A neighbour whose cells are larger than pixels draws only those whose centres it covers.
    const float scale = sums[3] > 0.45F * 255 ? 255 / sums[3] : 1;
    Pixel all = 0;
    for (std::size_t channel = 0; channel < sums.size(); ++channel) {
        all |= static_cast<Pixel>(std::min(std::lround(scale * sums[channel]), 255L))
               << 8 * channel;
    }
    return all;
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
    const std::size_t most = mixing_ == PixelMixing::none ? 1 : runs.size();
    sheets_.resize(std::max(sheets_.size(), most + 1));
    const std::size_t used = sort_runs(runs, left, sheets_.data(), most);
    if (mixing_ == PixelMixing::over) {
        blend_all(sheets_.data(), used);
    } else if (mixing_ == PixelMixing::by_coverage && used > 0 && has_partly_covered(sheets_[0])) {
        for (std::size_t at = 0; at < length; ++at) {
            if (Pixel& front = sheets_[0].pixels[at]; is_partly_covered(front)) {
                front = mix_by_coverage(std::span(sheets_).first(used), at);
            }
        }
    }
    return used > 0;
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
