#include "present/viewer/ranks/joint_segments.hpp"

#include <glm/common.hpp>

namespace transom::present {
namespace {

/// Enough for two segments of a 4K picture.
constexpr std::size_t most_spare_words = 1U << 24U;

} // namespace

JointSegments::JointSegments(PictureChannel& channel, std::vector<WordList>& spares,
                             std::vector<Segment> segments, std::span<const PanelSetting> panels)
    : channel_(channel), spares_(spares), segments_(std::move(segments)), panels_(panels) {}

std::size_t JointSegments::count_words(const Segment& segment) const noexcept {
    const VkExtent2D size = panels_[segment.panel].area.extent;
    return segment.samples * size.width * size.height;
}

PartPick JointSegments::locate(Picker::Found found, std::size_t segment,
                               std::span<const Word> words) const {
    const PanelSetting& panel = panels_[segments_[segment].panel];
    const glm::ivec2 size = size_of(panel.area.extent);
    const glm::u64vec2 pixel =
        glm::clamp(glm::ivec2(panel.cursor) + found.pick.shift, glm::ivec2(0), size - 1);
    // The ids are those of the last sample.
    const std::size_t word = words.size() - words.size() / segments_[segment].samples +
                             pixel.y * panel.area.extent.width + pixel.x;
    return {std::move(found), segment, word, key_in_pixel_word(words[word])};
}

PictureChannel::Pending JointSegments::blend_in_order(WordList words) {
    const int ranks = channel_.size();
    const std::size_t count = words.size();
    Transfer strips(TRANSOM_COLLECTIVE_ALL_TO_ALL, std::move(words));
    WordList blended_counts;
    for (int rank = 0; rank < ranks; ++rank) {
        const auto length = static_cast<std::int32_t>(strip_length(count, rank, ranks));
        strips.send_counts.push_back(length);
        blended_counts.push_back((length + 1) / 2);
    }
    strips.receive_counts.assign(strips.send_counts.size(),
                                 strips.send_counts.begin()[channel_.rank()]);
    const PictureChannel::Pending exchange = channel_.start(std::move(strips));
    Transfer& exchanged = channel_.wait(exchange);
    spares_.push_back(std::move(exchanged.words));
    return channel_.start_gather(blend_strips(exchanged.received, ranks), blended_counts);
}

JointSegments::Result JointSegments::send(const Segment& segment, WordList words,
                                          std::vector<std::uint32_t>& depths) {
    if (segment.rule == Segment::Rule::root) {
        return {.words = std::move(words)};
    }
    if (segment.gives_depths) {
        WordList nearest = channel_.run(TRANSOM_COLLECTIVE_ALL_MAX, words);
        depths.resize(nearest.size());
        for (std::size_t at = 0; at < depths.size(); ++at) {
            // A key of 1 is of a pixel that has a colour and no depth.
            const std::uint32_t key = key_in_pixel_word(nearest[at]);
            depths[at] = std::max(depths[at], key > 1 ? key : 0);
        }
        if (segment.rule == Segment::Rule::nearest) {
            return {.words = std::move(nearest)};
        }
    }
    return {segment.rule == Segment::Rule::nearest
                ? channel_.start({TRANSOM_COLLECTIVE_MAX, std::move(words)})
                : blend_in_order(std::move(words))};
}

std::vector<PartPick> JointSegments::draw(const Draw& draw) {
    std::vector<PartPick> picks;
    std::vector<std::uint32_t> depths;
    for (std::size_t index = 0; index < segments_.size(); ++index) {
        const Segment& segment = segments_[index];
        if (index > 0 && segments_[index - 1].panel != segment.panel) {
            depths.clear();
        }
        if (count_words(segment) == 0 ||
            (segment.rule == Segment::Rule::root && channel_.rank() != 0)) {
            results_.emplace_back();
            continue;
        }
        WordList words;
        if (!spares_.empty()) {
            words = std::move(spares_.back());
            spares_.pop_back();
        }
        words.resize(count_words(segment));
        if (std::optional<Picker::Found> found = draw(segment, depths, words)) {
            picks.push_back(locate(std::move(*found), index, words));
        }
        results_.push_back(send(segment, std::move(words), depths));
    }
    return picks;
}

void JointSegments::finish() {
    for (std::size_t index = 0; index < results_.size(); ++index) {
        Result& result = results_[index];
        if (!result.transfer) {
            continue;
        }
        Transfer& done = channel_.wait(result.transfer);
        if (segments_[index].rule == Segment::Rule::nearest) {
            result.words = std::move(done.words);
        } else if (channel_.rank() == 0) {
            result.words =
                join_strips(done.received, count_words(segments_[index]), channel_.size());
        }
        result.transfer.reset();
    }
}

std::optional<Picker::Found> JointSegments::choose(std::vector<PartPick> picks) const {
    std::erase_if(picks, [&](const PartPick& pick) {
        return segments_[pick.segment].rule == Segment::Rule::nearest &&
               key_in_pixel_word(results_[pick.segment].words[pick.word]) != pick.key;
    });
    std::ranges::stable_sort(
        picks, {}, [](const PartPick& pick) { return std::pair(pick.segment, pick.key); });
    std::optional<Picker::Found> best;
    for (PartPick& pick : picks) {
        if (!best || pick.found.beats(*best)) {
            best = std::move(pick.found);
        }
    }
    return best;
}

std::vector<Pixel> JointSegments::stack(VkExtent2D extent, std::size_t samples) const {
    const std::size_t pixels = std::size_t{extent.width} * extent.height;
    std::vector<Pixel> all(samples * pixels);
    for (std::size_t index = 0; index < results_.size(); ++index) {
        const Segment& segment = segments_[index];
        const auto [corner, size] = panels_[segment.panel].area;
        const std::span<const Word> words = results_[index].words;
        for (std::size_t sample = 0; sample < samples && !words.empty(); ++sample) {
            for (std::size_t row = 0; row < size.height; ++row) {
                const std::size_t first =
                    (static_cast<std::size_t>(corner.y) + row) * extent.width +
                    static_cast<std::size_t>(corner.x);
                lay_over(
                    std::span(all).subspan(sample * pixels + first, size.width),
                    words.subspan((sample % segment.samples * size.height + row) * size.width));
            }
        }
    }
    return mean_of_samples(std::move(all), samples);
}

void JointSegments::recycle() {
    for (Result& result : results_) {
        spares_.push_back(std::move(result.words));
    }
    std::size_t kept = 0;
    std::erase_if(spares_, [&](const WordList& words) {
        const bool is_kept = !words.empty() && kept + words.capacity() <= most_spare_words;
        kept += is_kept ? words.capacity() : 0;
        return !is_kept;
    });
    spares_.resize(std::min(spares_.size(), segments_.size()));
}

} // namespace transom::present
