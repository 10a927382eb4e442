// Has the segments drawn, and puts the ranks' pixels together. Where the nearest pixel counts, that
// is one reduction. Where they are blended in order, an all-to-all gives each rank a strip of all
// ranks' pixels, and rank 0 gathers what each makes of its strip.
#pragma once

#include "present/ranks/picture_channel.hpp"
#include "present/ranks/pixel_words.hpp"
#include "present/viewer/picker.hpp"
#include "present/viewer/ranks/segments.hpp"

namespace transom::present {

/// What one rank has under the cursor in one segment.
struct PartPick {
    Picker::Found found;
    std::size_t segment = 0;
    /// Its pixel among the segment's words, and that pixel's key.
    std::size_t word = 0;
    std::uint32_t key = 0;
};

inline auto fields(Archived, Picker::Found& found) {
    auto& [pick, position, distance, has_id] = found;
    return std::tie(pick, position, distance, has_id);
}
inline auto fields(Archived, PartPick& pick) {
    return std::tie(pick.found, pick.segment, pick.word, pick.key);
}

class JointSegments {
public:
    /// As `PartRenderer::draw`. It must fill the words even if it fails.
    using Draw = std::function<std::optional<Picker::Found>(
        const Segment&, std::span<const std::uint32_t> depths, std::span<Word> words)>;

    /// `spares` is memory for words, which is used again from one picture to the next.
    JointSegments(PictureChannel& channel, std::vector<WordList>& spares,
                  std::vector<Segment> segments, std::span<const PanelSetting> panels);

    /// Returns this rank's picks. The last transfers may still be under way.
    std::vector<PartPick> draw(const Draw& draw);
    /// Waits for those.
    void finish();

    // On rank 0, after that.
    /// Of all ranks' picks, the one that the picture shows.
    [[nodiscard]] std::optional<Picker::Found> choose(std::vector<PartPick> picks) const;
    [[nodiscard]] std::vector<Pixel> stack(VkExtent2D extent, std::size_t samples) const;
    /// Gives the words back to the spares.
    void recycle();

private:
    struct Result {
        PictureChannel::Pending transfer = nullptr;
        WordList words = {};
    };

    [[nodiscard]] std::size_t count_words(const Segment& segment) const noexcept;
    [[nodiscard]] PartPick locate(Picker::Found found, std::size_t segment,
                                  std::span<const Word> words) const;
    Result send(const Segment& segment, WordList words, std::vector<std::uint32_t>& depths);
    PictureChannel::Pending blend_in_order(WordList words);

    PictureChannel& channel_;
    std::vector<WordList>& spares_;
    const std::vector<Segment> segments_;
    const std::span<const PanelSetting> panels_;
    std::vector<Result> results_;
};

} // namespace transom::present
