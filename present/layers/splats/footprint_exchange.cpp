// The host's buffer has all the footprints, then all the rectangles, and for an upload then the
// entries. project.comp says what is in each.
#include "present/layers/splats/footprint_exchange.hpp"

#include <cstring>

namespace transom::present {
namespace {

/// In words of 32 bits.
constexpr std::size_t footprint_words = 8;
constexpr std::size_t record_words = 2;
constexpr std::size_t depth_word = 5;

void copy_stretch(const DrawContext& context, VkBuffer from, std::size_t first, VkBuffer to,
                  std::size_t to_first, std::size_t words) {
    if (words > 0) {
        const VkBufferCopy stretch = {4 * first, 4 * to_first, 4 * words};
        vkCmdCopyBuffer(context.commands, from, to, 1, &stretch);
    }
}

} // namespace

void FootprintExchange::download(const DrawContext& context, const TileRasteriser& rasteriser,
                                 std::uint32_t splats) {
    splats_ = splats;
    host_.reserve(4 * splats_ * (footprint_words + record_words));
    barrier(context.commands, accesses::computing, accesses::copying);
    copy_stretch(context, rasteriser.footprints().handle(), 0, host_.handle(), 0,
                 splats_ * footprint_words);
    copy_stretch(context, rasteriser.records().handle(),
                 rasteriser.first_rectangle() * record_words, host_.handle(),
                 splats_ * footprint_words, splats_ * record_words);
    barrier(context.commands, accesses::copying, accesses::host);
}

std::vector<std::int64_t> FootprintExchange::contribution() const {
    const auto footprints = host_.words(0, splats_ * footprint_words);
    const auto rectangles = host_.words(footprints.size(), splats_ * record_words);
    std::vector<std::int64_t> words;
    words.reserve(splats_ * words_of_a_splat);
    for (std::size_t splat = 0; splat < splats_; ++splat) {
        if (rectangles[splat * record_words + 1] != 0) {
            words.resize(words.size() + words_of_a_splat);
            std::memcpy(&*(words.end() - words_of_a_splat), &footprints[splat * footprint_words],
                        4 * footprint_words);
            std::memcpy(&words.back(), &rectangles[splat * record_words], 4 * record_words);
        }
    }
    return words;
}

void FootprintExchange::upload(const DrawContext& context, const TileRasteriser& rasteriser,
                               std::span<const std::int64_t> gathered) {
    splats_ = gathered.size() / words_of_a_splat;
    host_.reserve(4 * splats_ * (footprint_words + 2 * record_words));
    const auto footprints = host_.words(0, splats_ * footprint_words);
    const auto rectangles = host_.words(footprints.size(), splats_ * record_words);
    const auto entries = host_.words(footprints.size() + rectangles.size(), rectangles.size());
    for (std::size_t splat = 0; splat < splats_; ++splat) {
        const auto words = gathered.subspan(splat * words_of_a_splat, words_of_a_splat);
        std::memcpy(&footprints[splat * footprint_words], words.data(), 4 * footprint_words);
        std::memcpy(&rectangles[splat * record_words], &words.back(), 4 * record_words);
        entries[splat * record_words] = footprints[splat * footprint_words + depth_word];
        entries[splat * record_words + 1] = static_cast<std::uint32_t>(splat);
    }
    VkBuffer records = rasteriser.records().handle();
    copy_stretch(context, host_.handle(), 0, rasteriser.footprints().handle(), 0,
                 footprints.size());
    copy_stretch(context, host_.handle(), footprints.size(), records,
                 rasteriser.first_rectangle() * record_words, rectangles.size());
    copy_stretch(context, host_.handle(), footprints.size() + rectangles.size(), records, 0,
                 entries.size());
    barrier(context.commands, accesses::copying, accesses::shading);
}

} // namespace transom::present
