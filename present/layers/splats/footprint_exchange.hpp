#pragma once

#include "present/layers/splats/tile_rasteriser.hpp"
#include "present/render/host_buffer.hpp"

#include <vector>

namespace transom::present {

/// Takes one rank's coloured footprints to the host, and gives those of all ranks to rank 0's
/// rasteriser. Only the splats in view travel, in 40 bytes each, whatever harmonics they have.
class FootprintExchange {
public:
    static constexpr std::size_t words_of_a_splat = 5;

    explicit FootprintExchange(const VulkanDevice& gpu) : host_(gpu, "layer: footprints") {}

    /// After shade.comp.
    void download(const DrawContext& context, const TileRasteriser& rasteriser,
                  std::uint32_t splats);
    /// Once that has finished.
    [[nodiscard]] std::vector<std::int64_t> contribution() const;
    /// In place of project.comp and shade.comp. The rasteriser has room for just so many splats.
    void upload(const DrawContext& context, const TileRasteriser& rasteriser,
                std::span<const std::int64_t> gathered);

private:
    HostBuffer host_;
    std::size_t splats_ = 0;
};

} // namespace transom::present
