// Has the segments drawn, and puts the ranks' pixels together. Each rank has a band of the rows. An
// all-to-all brings it those rows of the patch that each rank has drawn on, and rank 0 gathers what
// each makes of its band. So a pixel is sent once, however many ranks there are. MPI_Ireduce would
// send whole pictures through every level of its tree.
#pragma once

#include "present/ranks/picture_channel.hpp"
#include "present/ranks/pixel_words.hpp"
#include "present/viewer/picker.hpp"
#include "present/viewer/ranks/segments.hpp"

namespace transom::present {

struct DrawnSegment {
    /// They last until the next is drawn.
    DrawnPixels pixels = {};
    std::optional<Picker::Found> found = std::nullopt;
};

/// What one rank has under the cursor in one segment.
struct PartPick {
    Picker::Found found;
    std::size_t segment = 0;
    /// Its pixel among those round the cursor, and that pixel's key.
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
    /// As `PartRenderer::draw`. If it fails, it gives no pixels.
    using Draw = std::function<DrawnSegment(const Segment&, std::span<const std::uint32_t> depths,
                                            bool picks)>;

    /// `spares` is memory for words, which is used again from one picture to the next.
    JointSegments(PictureChannel& channel, std::vector<WordList>& spares,
                  std::vector<Segment> segments, std::span<const PanelSetting> panels,
                  std::optional<std::size_t> picked_panel);

    /// Returns this rank's picks. The last transfers may still be under way.
    std::vector<PartPick> draw(const Draw& draw);
    /// Waits for those.
    void finish();

    // On rank 0, after that.
    /// Of all ranks' picks, the one that the picture shows.
    [[nodiscard]] std::optional<Picker::Found> choose(std::vector<PartPick> picks) const;
    [[nodiscard]] std::vector<Pixel> stack(VkExtent2D extent, std::size_t samples) const;

private:
    struct Result {
        PictureChannel::Pending gathering = nullptr;
        /// Two pixels to a word.
        WordList pairs = {};
        /// The nearest words round the cursor.
        PictureChannel::Pending round_cursor = nullptr;
    };

    [[nodiscard]] PixelGrid grid_of(const Segment& segment) const noexcept;
    [[nodiscard]] WordList words_round_cursor(const Segment& segment,
                                              const DrawnPixels& drawn) const;
    WordList take_spare(std::size_t count);
    void keep_spare(WordList words);
    Result send(const Segment& segment, const DrawnPixels& drawn,
                std::vector<std::uint32_t>& depths);
    PictureChannel::Pending exchange_bands(const Segment& segment, const DrawnPixels& drawn);

    PictureChannel& channel_;
    std::vector<WordList>& spares_;
    const std::vector<Segment> segments_;
    const std::span<const PanelSetting> panels_;
    const std::optional<std::size_t> picked_panel_;
    std::vector<Result> results_;
};

} // namespace transom::present
