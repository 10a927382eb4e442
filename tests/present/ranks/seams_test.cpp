// Translucent cells have no wall between two ranks' parts, for as long as those stay together.
#include "thread_job.hpp"

namespace support {
namespace {

/// A square of black hexahedra, one cell thick, across the line of sight. Each face halves the
/// light.
class Slab {
public:
    Slab(JobRank& own, transom::Viewer& viewer, std::size_t side)
        : own_(own), viewer_(viewer), side_(side),
          nodes_(own.bridge.array<Place>("nodes", {2 * (side + 1) * (side + 1)})),
          cells_(own.bridge.array<std::uint32_t>("cells", {side * side, 8})),
          layer_(viewer.add(transom::Cells{.positions = nodes_,
                                           .indices = cells_,
                                           .color = {0.0F, 0.0F, 0.0F},
                                           .opacity = 0.5F})) {
        viewer.set_camera({.position = {{0.4, 0.45, 9}}, .target = {{0.4, 0.45, 0}}});
    }
    Slab(const Slab&) = delete;
    Slab& operator=(const Slab&) = delete;
    ~Slab() { layer_.remove(); }

    /// Writes all its arrays. On rank 0, gives how many faces the picture's middle shows.
    int count_faces(float bottom, float size = 1) {
        const auto row = static_cast<std::uint32_t>(side_ + 1);
        const float step = size / static_cast<float>(side_);
        std::vector<Place> places;
        std::vector<std::uint32_t> indices;
        for (std::uint32_t node = 0; node < 2 * row * row; ++node) {
            const auto [x, y, z] = std::array{node % row, node / row % row, node / row / row};
            places.push_back({step * static_cast<float>(x), step * static_cast<float>(y),
                              bottom + size * static_cast<float>(z)});
            for (const std::uint32_t first : {node, node + row * row}) {
                if (x < side_ && y < side_ && z == 0) {
                    indices.insert(indices.end(), {first, first + 1, first + row + 1, first + row});
                }
            }
        }
        auto frame = own_.bridge.begin_frame();
        frame.copy(nodes_, places.data(), places.size());
        frame.copy(cells_, indices.data(), indices.size());
        frame.publish();
        const std::size_t before = own_.traffic(ThreadRanks::pictures).words;
        const Pixels pixels = pixels_of(viewer_.capture());
        words = own_.traffic(ThreadRanks::pictures).words - before;
        EXPECT_EQ(layer_.error(), "");
        return own_.rank == 0
                   ? static_cast<int>(std::lround(-std::log2(pixels[16 * 32 + 16][0] / 255.0)))
                   : 0;
    }

    /// That this rank has sent for the last picture.
    std::size_t words = 0;

private:
    using Place = std::array<float, 3>;

    JobRank& own_;
    transom::Viewer& viewer_;
    std::size_t side_;
    transom::Array<Place> nodes_;
    transom::Array<std::uint32_t> cells_;
    transom::Layer layer_;
};

transom::Viewer open_on_white(JobRank& own) {
    transom::ViewerOptions options = headless(32, 32);
    options.background = {1, 1, 1};
    options.comm = own.ranks.comm(own.rank);
    return transom::Viewer(own.bridge, options);
}

class RankSeams : public CheckedTest {};

TEST_F(RankSeams, AFaceIsHiddenWhileTwoRanksShareIt) {
    ThreadJob job(2);
    job.run([&](JobRank& own) {
        transom::Viewer viewer = open_on_white(own);
        const auto rank = static_cast<float>(own.rank);
        const int shown = own.rank == 0 ? 1 : 0;
        std::array<std::size_t, 2> words = {};
        for (const std::size_t side : {2, 24}) {
            Slab slab(own, viewer, side);
            // As before a solver has placed its nodes.
            std::ignore = slab.count_faces(0, 0);
            EXPECT_EQ(slab.count_faces(rank), 2 * shown);
            EXPECT_EQ(slab.count_faces(rank + 0.125F), 2 * shown);
            EXPECT_EQ(slab.count_faces(rank + 0.25F), 2 * shown);
            words[side > 2 ? 1 : 0] = slab.words;
            // They part, meet again, and then are the same cells on both ranks.
            EXPECT_EQ(slab.count_faces(1.5F * rank), 4 * shown);
            EXPECT_EQ(slab.count_faces(-rank), 2 * shown);
            EXPECT_EQ(slab.count_faces(0), 4 * shown);
        }
        // No face is sent while they move together.
        EXPECT_EQ(words[0], words[1]);
    });
}

TEST_F(RankSeams, AWallGoesOnceTwoHalvesHaveMet) {
    ThreadJob job(4);
    job.run([&](JobRank& own) {
        transom::Viewer viewer = open_on_white(own);
        Slab slab(own, viewer, 2);
        // The first frame and a later one have a gap in the middle.
        for (const float gap : {0.5F, 0.0F, 0.0F, 0.5F, 0.25F, 0.125F, 0.0F}) {
            const int faces =
                slab.count_faces(static_cast<float>(own.rank) + (own.rank < 2 ? 0 : gap));
            EXPECT_EQ(faces, own.rank > 0 ? 0 : gap > 0 ? 4 : 2) << gap;
        }
    });
}

} // namespace
} // namespace support
