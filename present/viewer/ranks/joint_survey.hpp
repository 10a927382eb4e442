// The collectives by which the ranks learn what each layer is like as a whole.
#pragma once

#include "present/ranks/picture_channel.hpp"
#include "present/viewer/ranks/part_renderer.hpp"

namespace transom::present {

/// Why a picture cannot be finished. Each is the lowest rank that it goes for, as `word_of_rank`.
struct Troubles {
    Word lost = 0;
    Word short_of_memory = 0;
    Word failed = 0;
    Word unlike = 0;

    [[nodiscard]] bool any() const noexcept {
        return (lost | short_of_memory | failed | unlike) != 0;
    }
    [[nodiscard]] Error error() const;
};

class JointSurvey {
public:
    /// There are so many layers, whether or not this rank has been able to set them up.
    JointSurvey(PictureChannel& channel, std::size_t layers)
        : channel_(channel), findings_(layers), has_data_(layers), parts_(layers) {}

    /// After the survey. Fills in each layer's whole, unless it returns troubles. A rank that has
    /// its `own` need have no layers.
    Troubles agree(PartRenderer& part, const Troubles& own);
    /// Gives each layer's whole its bounds in the world.
    void agree_on_bounds(std::span<DrawnLayer> layers,
                         const std::vector<PartRenderer::OwnBounds>& own);
    /// For a maximum over the ranks: where this rank's are the first elements of their kinds.
    void append_firsts(WordList& words) const;
    void take_firsts(std::span<const Word>& words);

    /// Of the whole. Until `take_firsts`, the tallies' indices and places are this rank's.
    [[nodiscard]] std::vector<Findings>& findings() noexcept { return findings_; }
    [[nodiscard]] const std::vector<Findings>& findings() const noexcept { return findings_; }
    [[nodiscard]] bool has_data(std::size_t layer) const noexcept { return has_data_[layer]; }
    /// How many ranks have data for the layer.
    [[nodiscard]] Word parts(std::size_t layer) const noexcept { return parts_[layer]; }

private:
    void count_on(std::span<DrawnLayer> layers, std::span<const LayerPart> measured);

    PictureChannel& channel_;
    std::vector<Findings> findings_;
    std::vector<bool> has_data_;
    std::vector<Word> parts_;
};

} // namespace transom::present
