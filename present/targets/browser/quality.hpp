// How coarse a moving picture has to be for a link. It is plain logic.
#pragma once

#include <array>
#include <cstddef>

namespace transom::present {

struct JpegQuality {
    /// Libjpeg's.
    int quality;
    /// Each side is divided by this.
    int shrink;
    /// Roughly how large a file is, beside the best.
    double share;
};

class QualityChooser {
public:
    [[nodiscard]] const JpegQuality& quality() const noexcept { return levels[level_]; }

    /// From the size of a file of the present quality, takes the best that should fit. A better one
    /// must leave some room, so that the picture does not flicker between two.
    void follow(std::size_t bytes, std::size_t allowed) noexcept {
        const double at_best = static_cast<double>(bytes) / quality().share;
        const auto fits = [&](std::size_t level) {
            const double room = level < level_ ? 0.8 : 1.15;
            return at_best * levels[level].share <= room * static_cast<double>(allowed);
        };
        std::size_t level = 0;
        while (level + 1 < levels.size() && !fits(level)) {
            ++level;
        }
        level_ = level;
    }

private:
    static constexpr std::array<JpegQuality, 7> levels = {{{80, 1, 1},
                                                           {65, 1, 0.76},
                                                           {45, 1, 0.6},
                                                           {70, 2, 0.3},
                                                           {45, 2, 0.21},
                                                           {50, 3, 0.12},
                                                           {40, 4, 0.07}}};

    std::size_t level_ = 0;
};

} // namespace transom::present
