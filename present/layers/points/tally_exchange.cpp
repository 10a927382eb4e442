#include "present/layers/points/tally_exchange.hpp"

#include "present/layers/points/parameters.h"

#include <algorithm>

namespace transom::present {

using glsl::points::tally_words;

std::size_t TallyExchange::reserve(const DrawContext& context, bool has_colors) {
    pixels_ = std::size_t{context.scissor.extent.width} * context.scissor.extent.height;
    numbers_ = has_colors ? 4 : 1;
    host_.reserve(4 * pixels_ * tally_words);
    return 4 * pixels_ * tally_words;
}

void TallyExchange::download(const DrawContext& context, const ScratchBuffer& tallies,
                             bool has_colors) {
    const VkBufferCopy all = {.size = reserve(context, has_colors)};
    vkCmdCopyBuffer(context.commands, tallies.handle(), host_.handle(), 1, &all);
    barrier(context.commands, accesses::copying, accesses::host);
}

std::vector<std::int64_t> TallyExchange::contribution() const {
    const std::span<const std::uint32_t> tallies = host_.words(0, pixels_ * tally_words);
    std::vector<std::int64_t> words((pixels_ * numbers_ + 1) / 2);
    for (std::size_t pixel = 0, at = 0; pixel < pixels_; ++pixel) {
        for (std::size_t number = 0; number < numbers_; ++number, ++at) {
            words[at / 2] |= static_cast<std::int64_t>(
                std::uint64_t{tallies[pixel * tally_words + number]} << (at % 2 * 32));
        }
    }
    return words;
}

std::uint32_t TallyExchange::upload(const DrawContext& context, const ScratchBuffer& tallies,
                                    bool has_colors, std::span<const std::int64_t> sum) {
    const VkBufferCopy all = {.size = reserve(context, has_colors)};
    const std::span<std::uint32_t> staged = host_.words(0, pixels_ * tally_words);
    std::ranges::fill(staged, 0);
    std::uint32_t densest = 0;
    for (std::size_t pixel = 0, at = 0; pixel < pixels_; ++pixel) {
        for (std::size_t number = 0; number < numbers_; ++number, ++at) {
            staged[pixel * tally_words + number] = static_cast<std::uint32_t>(
                static_cast<std::uint64_t>(sum[at / 2]) >> (at % 2 * 32));
        }
        densest = std::max(densest, staged[pixel * tally_words]);
    }
    vkCmdCopyBuffer(context.commands, host_.handle(), tallies.handle(), 1, &all);
    return densest;
}

} // namespace transom::present
