// Has the segments drawn, and puts the ranks' pixels together. Each rank has a band of the
// picture's rows. For each segment, an all-to-all brings it those rows of the patch that each other
// rank has drawn on. At the end, rank 0 gathers the finished bands. So a pixel is sent once,
// however many ranks there are. MPI_Ireduce would send whole pictures through every level of its
// tree.
#pragma once

#include "present/ranks/picture_channel.hpp"
#include "present/ranks/pixel_band.hpp"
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
    struct Plan {
        std::vector<Segment> segments;
        std::span<const PanelSetting> panels;
        VkExtent2D extent;
        std::size_t samples = 1;
        std::optional<std::size_t> picked_panel = std::nullopt;
    };

    JointSegments(PictureChannel& channel, PixelPool& pool, Plan plan);

    /// Returns this rank's picks. The last transfers may still be under way.
    std::vector<PartPick> draw(const Draw& draw);
    /// Waits for those. Rank 0 gets the picture, whose rows are padded to an even length.
    PixelList finish();
    /// On rank 0, after that: of all ranks' picks, the one that the picture shows.
    [[nodiscard]] std::optional<Picker::Found> choose(std::vector<PartPick> picks) const;

private:
    [[nodiscard]] PixelGrid grid_of(const Segment& segment) const noexcept;
    [[nodiscard]] Patch band_of(int rank) const noexcept { return whole_.band(rank, bands_); }
    [[nodiscard]] WordList keys_round_cursor(const Segment& segment,
                                             const DrawnPixels& drawn) const;
    void pick(std::size_t index, DrawnSegment& drawn, std::vector<PartPick>& picks);
    /// Adds a segment to every rank's band.
    void exchange(const Segment& segment, const DrawnPixels& drawn);
    /// Gives all ranks the bands' depths, those of one sample after the other.
    PixelList share_depths(const PixelGrid& grid);
    void start_gathering();

    PictureChannel& channel_;
    PixelPool& pool_;
    const Plan plan_;
    const Patch whole_;
    /// As many as there are ranks, or one if rank 0 draws everything.
    const int bands_;
    /// This rank's band. On rank 0, the others' follow it.
    const PixelList result_;
    PixelBand band_;
    /// Of the current panel's lines in the band, if any segment has given some.
    std::optional<std::vector<std::uint32_t>> band_depths_;
    /// For each segment: the nearest keys round the cursor, or null.
    std::vector<PictureChannel::Pending> round_cursor_;
    PictureChannel::Pending gathering_;
};

} // namespace transom::present
