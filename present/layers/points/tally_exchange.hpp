#pragma once

#include "present/layers/common/scratch_buffer.hpp"
#include "present/layers/draw_context.hpp"
#include "present/render/host_buffer.hpp"

#include <vector>

namespace transom::present {

/// Takes a density plot's tallies to the host, where the ranks add them up, and brings the sum
/// back. Only the counts travel, and the colours if there are any. Two numbers share a word.
class TallyExchange {
public:
    explicit TallyExchange(const VulkanDevice& gpu) : host_(gpu, "layer: tallies") {}

    void download(const DrawContext& context, const ScratchBuffer& tallies, bool has_colors);
    /// Once that has finished.
    [[nodiscard]] std::vector<std::int64_t> contribution() const;
    /// Returns the greatest count.
    std::uint32_t upload(const DrawContext& context, const ScratchBuffer& tallies, bool has_colors,
                         std::span<const std::int64_t> sum);

private:
    /// Returns the bytes of the tallies.
    std::size_t reserve(const DrawContext& context, bool has_colors);

    HostBuffer host_;
    std::size_t pixels_ = 0;
    /// Of each pixel's, those that travel.
    std::size_t numbers_ = 1;
};

} // namespace transom::present
