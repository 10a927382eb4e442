#include "present/ranks/pixel_band.hpp"

#include "base/vectorised.hpp"

#include <algorithm>
#include <bit>

namespace transom::present {
namespace {

/// The lines follow each other. Two channels are added at once, each in 16 bits.
TRANSOM_VECTORISED void average_lines(const Pixel* lines, std::size_t count,
                                      std::span<Pixel> mean) noexcept {
    constexpr std::uint32_t two_channels = 0x00ff00ff;
    constexpr std::size_t at_once = 256;
    const int shift = std::countr_zero(count);
    for (std::size_t first = 0; first < mean.size(); first += at_once) {
        const std::size_t length = std::min(at_once, mean.size() - first);
        std::array<std::uint32_t, at_once> even = {};
        even.fill(static_cast<std::uint32_t>(count / 2) * 0x00010001);
        std::array<std::uint32_t, at_once> odd = even;
        for (std::size_t sample = 0; sample < count; ++sample) {
            const Pixel* const pixels = lines + sample * mean.size() + first;
            for (std::size_t at = 0; at < length; ++at) {
                even[at] += pixels[at] & two_channels;
                odd[at] += pixels[at] >> 8U & two_channels;
            }
        }
        for (std::size_t at = 0; at < length; ++at) {
            mean[first + at] =
                (even[at] >> shift & two_channels) | (odd[at] >> shift & two_channels) << 8U;
        }
    }
}

/// One rank's patch, as far as it lies in the band. This rank's own is not packed.
struct PixelSource {
    Patch patch;
    const std::uint32_t* packed;
};

std::vector<PixelSource> sources_in(const PixelBand::Parts& parts, const Patch& rows) {
    std::vector<PixelSource> sources;
    const std::uint32_t* packed = parts.packed.data();
    for (std::size_t rank = 0; rank < parts.patches.size(); ++rank) {
        if (const Patch patch = parts.patches[rank].in_rows_of(rows); patch.area() > 0) {
            const bool is_own = rank == parts.own_rank;
            sources.push_back({patch, is_own ? nullptr : packed});
            packed += is_own ? 0 : parts.grid.packed_length(patch);
        }
    }
    return sources;
}

void find_runs(const PixelBand::Parts& parts, std::span<const PixelSource> sources, std::size_t row,
               std::size_t sample, std::vector<PixelRun>& runs) {
    const PixelGrid& grid = parts.grid;
    const DrawnPixels own = grid.has_keys ? parts.own : DrawnPixels{parts.own.colors};
    runs.clear();
    for (const auto& [patch, packed] : sources) {
        if (row >= patch.top && row - patch.top < patch.height) {
            const std::size_t line = (row - patch.top) * grid.samples + sample;
            runs.push_back(packed != nullptr ? grid.packed_run(packed, patch, line)
                                             : grid.drawn_run(own, patch, line));
        }
    }
}

} // namespace

PixelBand::PixelBand(const Patch& rows, std::size_t samples, std::span<Pixel> result,
                     PixelPool& pool)
    : rows_(rows), samples_(samples), result_(result),
      lines_(samples > 1 ? pool.take(rows.area() * samples) : PixelList()),
      is_cleared_(rows.height * samples) {}

std::span<Pixel> PixelBand::line(std::size_t row, std::size_t sample) noexcept {
    const std::size_t index = row * samples_ + sample;
    const std::span<Pixel> pixels =
        (samples_ > 1 ? lines_.span() : result_).subspan(index * rows_.width, rows_.width);
    if (!is_cleared_[index]) {
        is_cleared_[index] = true;
        std::ranges::fill(pixels, 0);
    }
    return pixels;
}

void PixelBand::add(const Parts& parts, std::span<std::uint32_t> depths) {
    const PixelGrid& grid = parts.grid;
    const Patch rows = grid.panel.in_rows_of(rows_);
    const std::vector<PixelSource> sources = sources_in(parts, rows);
    PixelStack stack(parts.mixing);
    std::vector<PixelRun> runs;
    std::vector<PixelRun> next;
    find_runs(parts, sources, rows.top, 0, next);
    for (std::size_t index = 0; index < rows.height * grid.samples; ++index) {
        runs.swap(next);
        find_runs(parts, sources, rows.top + (index + 1) / grid.samples, (index + 1) % grid.samples,
                  next);
        const std::size_t row = rows.top - rows_.top + index / grid.samples;
        for (std::size_t first = 0; first < rows.width; first += PixelStack::length) {
            const std::size_t left = rows.left + first;
            const std::size_t count = std::min(PixelStack::length, rows.width - first);
            for (const PixelRun& run : next) {
                run.within(left, count).prefetch();
            }
            if (!stack.composite(runs, left)) {
                continue;
            }
            for (std::size_t each = index % grid.samples; each < samples_; each += grid.samples) {
                stack.lay_over(line(row, each).subspan(left, count));
            }
            if (!depths.empty()) {
                stack.raise_depths(depths.subspan(index * rows.width + first, count));
            }
        }
    }
}

void PixelBand::finish() noexcept {
    for (std::size_t row = 0; row < rows_.height; ++row) {
        for (std::size_t sample = 0; sample < samples_; ++sample) {
            line(row, sample);
        }
        if (samples_ > 1) {
            average_lines(line(row, 0).data(), samples_,
                          result_.subspan(row * rows_.width, rows_.width));
        }
    }
}

} // namespace transom::present
