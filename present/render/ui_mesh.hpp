#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace transom::present {

/// What is drawn over the layers, as triangles in pixels.
struct UiMesh {
    /// As in overlay.vert.
    struct Vertex {
        float x, y, u, v;
        std::uint32_t color;

        bool operator==(const Vertex&) const = default;
    };

    struct Batch {
        /// Left, top, right and bottom.
        std::array<float, 4> clip;
        std::uint32_t vertices;

        bool operator==(const Batch&) const = default;
    };

    /// The glyphs, as one byte of coverage for each texel.
    struct Atlas {
        std::uint32_t width;
        std::uint32_t height;
        std::vector<std::uint8_t> coverage;
    };

    std::vector<Vertex> vertices;
    std::vector<Batch> batches;
    std::shared_ptr<const Atlas> atlas;

    bool operator==(const UiMesh&) const = default;
};

} // namespace transom::present
