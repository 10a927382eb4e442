// The rows of a joint picture that one rank composites. It is plain logic.
#pragma once

#include "present/ranks/pixel_grid.hpp"
#include "present/ranks/pixel_pool.hpp"
#include "present/ranks/pixel_stack.hpp"

namespace transom::present {

class PixelBand {
public:
    /// What all ranks have drawn of one segment.
    struct Parts {
        PixelGrid grid;
        std::span<const Patch> patches;
        /// The other ranks' patches, as far as they lie in the band.
        std::span<const std::uint32_t> packed;
        std::size_t own_rank;
        DrawnPixels own;
        PixelMixing mixing;
    };

    /// The samples are a power of two, up to 256. `result` has a pixel for each of the rows'.
    PixelBand(const Patch& rows, std::size_t samples, std::span<Pixel> result, PixelPool& pool);

    /// In front of what it has. The parts have one sample, or as many as the band. Unless `depths`
    /// is empty, it has the panel's lines that lie in the band, and is raised to the parts' keys.
    void add(const Parts& parts, std::span<std::uint32_t> depths);
    /// Completes the result.
    void finish() noexcept;

private:
    /// Counted from the band's top. It is cleared when it is first asked for, since it is then
    /// about to be in the cache.
    std::span<Pixel> line(std::size_t row, std::size_t sample) noexcept;

    const Patch rows_;
    const std::size_t samples_;
    const std::span<Pixel> result_;
    /// With one sample, the result takes their place.
    const PixelList lines_;
    std::vector<bool> is_cleared_;
};

} // namespace transom::present
