#include "present/viewer/ranks/joint_segments.hpp"

#include <glm/common.hpp>

namespace transom::present {
namespace {

/// Enough for a 4K picture.
constexpr std::size_t longest_spare = 1U << 23U;
constexpr int cursor_side = 2 * Picker::longest_reach + 1;

} // namespace

JointSegments::JointSegments(PictureChannel& channel, std::vector<WordList>& spares,
                             std::vector<Segment> segments, std::span<const PanelSetting> panels,
                             std::optional<std::size_t> picked_panel)
    : channel_(channel), spares_(spares), segments_(std::move(segments)), panels_(panels),
      picked_panel_(picked_panel) {}

PixelGrid JointSegments::grid_of(const Segment& segment) const noexcept {
    const auto [width, height] = panels_[segment.panel].area.extent;
    return {{0, 0, static_cast<std::uint16_t>(width), static_cast<std::uint16_t>(height)},
            segment.samples};
}

WordList JointSegments::words_round_cursor(const Segment& segment, const DrawnPixels& drawn) const {
    const PanelSetting& panel = panels_[segment.panel];
    const glm::ivec2 size = size_of(panel.area.extent);
    WordList samples(segment.samples);
    WordList found;
    for (int at = 0; at < cursor_side * cursor_side; ++at) {
        const glm::ivec2 shift = glm::ivec2(at % cursor_side, at / cursor_side) - cursor_side / 2;
        const glm::u16vec2 pixel =
            glm::clamp(glm::ivec2(panel.cursor) + shift, glm::ivec2(0), size - 1);
        grid_of(segment).pack(drawn, {pixel.x, pixel.y, 1, 1}, samples);
        // The ids are those of the last sample.
        found.push_back(samples.back());
    }
    return found;
}

WordList JointSegments::take_spare(std::size_t count) {
    WordList words;
    if (!spares_.empty()) {
        words = std::move(spares_.back());
        spares_.pop_back();
    }
    words.resize(count);
    return words;
}

void JointSegments::keep_spare(WordList words) {
    if (words.capacity() <= longest_spare && spares_.size() < 2) {
        spares_.push_back(std::move(words));
    }
}

PictureChannel::Pending JointSegments::exchange_bands(const Segment& segment,
                                                      const DrawnPixels& drawn) {
    const int ranks = channel_.size();
    const PixelGrid grid = grid_of(segment);
    const Patch own = grid.covered_by(drawn);
    WordList all(static_cast<std::size_t>(ranks));
    all.begin()[channel_.rank()] = std::bit_cast<Word>(own);
    const auto told = channel_.start({TRANSOM_COLLECTIVE_ALL_SUM, std::move(all)});
    Transfer bands(TRANSOM_COLLECTIVE_ALL_TO_ALL, take_spare(own.area() * grid.samples));
    grid.pack(drawn, own, bands.words);

    std::vector<Patch> patches;
    const Patch band = grid.whole.band(channel_.rank(), ranks);
    const auto count_words = [&](const Patch& patch, const Patch& rows) {
        return static_cast<std::int32_t>(patch.in_rows_of(rows).area() * grid.samples);
    };
    WordList pair_counts;
    std::size_t received = 0;
    for (const Word word : channel_.wait(told).words) {
        const Patch rows = grid.whole.band(static_cast<int>(patches.size()), ranks);
        patches.push_back(std::bit_cast<Patch>(word));
        bands.send_counts.push_back(count_words(own, rows));
        bands.receive_counts.push_back(count_words(patches.back(), band));
        received += static_cast<std::size_t>(bands.receive_counts.back());
        pair_counts.push_back(static_cast<Word>(rows.height * grid.samples * grid.pairs_in_line()));
    }
    bands.received = take_spare(received);
    const PictureChannel::Pending exchange = channel_.start(std::move(bands));
    Transfer& exchanged = channel_.wait(exchange);
    WordList pairs = segment.rule == Segment::Rule::nearest
                         ? grid.nearest(band, patches, exchanged.received)
                         : grid.blend(band, patches, exchanged.received);
    keep_spare(std::move(exchanged.received));
    keep_spare(std::move(exchanged.words));
    return channel_.start_gather(std::move(pairs), pair_counts);
}

JointSegments::Result JointSegments::send(const Segment& segment, const DrawnPixels& drawn,
                                          std::vector<std::uint32_t>& depths) {
    if (segment.rule != Segment::Rule::root && !segment.gives_depths) {
        return {exchange_bands(segment, drawn)};
    }
    const PixelGrid grid = grid_of(segment);
    const Patch& whole = grid.whole;
    WordList words = take_spare(whole.area() * grid.samples);
    grid.pack(drawn, whole, words);
    if (segment.gives_depths) {
        words = channel_.run(TRANSOM_COLLECTIVE_ALL_MAX, std::move(words));
        depths.resize(words.size());
        for (std::size_t line = 0; line < whole.height * grid.samples; ++line) {
            std::uint32_t* depth =
                &depths[line % grid.samples * whole.area() + line / grid.samples * whole.width];
            for (const Word word : std::span(words).subspan(line * whole.width, whole.width)) {
                // A key of 1 is of a pixel that has a colour and no depth.
                const std::uint32_t key = key_in_pixel_word(word);
                *depth = std::max(*depth, key > 1 ? key : 0);
                ++depth;
            }
        }
    }
    const bool is_blended = segment.rule == Segment::Rule::ordered;
    WordList pairs =
        channel_.rank() == 0 && !is_blended ? grid.nearest(whole, {&whole, 1}, words) : WordList();
    keep_spare(std::move(words));
    return {is_blended ? exchange_bands(segment, drawn) : nullptr, std::move(pairs)};
}

std::vector<PartPick> JointSegments::draw(const Draw& draw) {
    std::vector<PartPick> picks;
    std::vector<std::uint32_t> depths;
    for (std::size_t index = 0; index < segments_.size(); ++index) {
        const Segment& segment = segments_[index];
        if (index > 0 && segments_[index - 1].panel != segment.panel) {
            depths.clear();
        }
        if (grid_of(segment).whole.area() == 0 ||
            (segment.rule == Segment::Rule::root && channel_.rank() != 0)) {
            results_.emplace_back();
            continue;
        }
        const bool is_picked = picked_panel_ == segment.panel && !segment.is_marks &&
                               segment.rule != Segment::Rule::root;
        auto [drawn, found] = draw(segment, depths, is_picked);
        PictureChannel::Pending round_cursor;
        if (is_picked) {
            WordList own = words_round_cursor(segment, drawn);
            if (found) {
                const glm::u64vec2 pixel = found->pick.shift + cursor_side / 2;
                const std::size_t word = pixel.y * cursor_side + pixel.x;
                picks.push_back({std::move(*found), index, word, key_in_pixel_word(own[word])});
            }
            if (segment.rule == Segment::Rule::nearest) {
                round_cursor = channel_.start({TRANSOM_COLLECTIVE_MAX, std::move(own)});
            }
        }
        results_.push_back(send(segment, drawn, depths));
        results_.back().round_cursor = std::move(round_cursor);
    }
    return picks;
}

void JointSegments::finish() {
    for (Result& result : results_) {
        if (result.round_cursor) {
            channel_.wait(result.round_cursor);
        }
        if (result.gathering) {
            result.pairs = std::move(channel_.wait(result.gathering).received);
            result.gathering.reset();
        }
    }
}

std::optional<Picker::Found> JointSegments::choose(std::vector<PartPick> picks) const {
    std::erase_if(picks, [&](const PartPick& pick) {
        const PictureChannel::Pending& nearest = results_[pick.segment].round_cursor;
        return nearest && key_in_pixel_word(nearest->words[pick.word]) != pick.key;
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
        const std::span<const Word> pairs = results_[index].pairs;
        for (std::size_t sample = 0; sample < samples && !pairs.empty(); ++sample) {
            for (std::size_t row = 0; row < size.height; ++row) {
                const std::size_t first =
                    (static_cast<std::size_t>(corner.y) + row) * extent.width +
                    static_cast<std::size_t>(corner.x);
                lay_over(std::span(all).subspan(sample * pixels + first, size.width),
                         pairs.subspan((row * segment.samples + sample % segment.samples) *
                                       grid_of(segment).pairs_in_line()));
            }
        }
    }
    return mean_of_samples(std::move(all), samples);
}

} // namespace transom::present
