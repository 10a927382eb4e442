#pragma once

#include "kernels/flame/chaos.hpp"
#include "kernels/flame/presets.hpp"
#include "kernels/memory.hpp"

namespace kernels::flame {

/// Where the framed plane lies in a picture: (x, y) is at pixel (left + zoom x, top - zoom y).
struct Window {
    int width;
    int height;
    float zoom;
    float left;
    float top;
};

class Renderer {
public:
    /// At most 512 blocks of walkers.
    Renderer(transom::Stream stream, int blocks, std::uint64_t seed)
        : stream_(stream), seed_(seed), walkers_(stream, blocks), bins_(stream, 1) {}

    /// Forgets all visits.
    void restart(const Window& window) {
        window_ = window;
        round_ = 0;
        if (const std::size_t pixels = std::size_t{1} * window.width * window.height;
            pixels > bins_.size()) {
            bins_ = Buffer<Bin>(stream_, pixels);
        }
    }

    /// Plays one more round. `before` and `after` may be the same memory.
    template <class Operator>
    void accumulate(const System<Operator>& system, const Density* before, Density* after) {
        const auto [width, height, zoom, left, top] = window_;
        const Affine& frame = system.frame;
        const Affine to_pixels = {zoom * frame.xx,  zoom * frame.xy,  left + zoom * frame.x0,
                                  -zoom * frame.yx, -zoom * frame.yy, top - zoom * frame.y0};
        const auto blocks = static_cast<int>(walkers_.size());
        launch_blocks(stream_, blocks, 1,
                      Chaos<Operator>{system.step, to_pixels, walkers_.data(), bins_.data(), width,
                                      height, seed_, round_});
        const auto visits = static_cast<float>(blocks * Walkers::count * Chaos<Operator>::visits);
        launch(stream_, width, height,
               Accumulate{bins_.data(), before, after, width, zoom * zoom / visits, round_++});
    }

private:
    transom::Stream stream_;
    std::uint64_t seed_;
    Buffer<Walkers> walkers_;
    Buffer<Bin> bins_;
    Window window_ = {};
    std::uint64_t round_ = 0;
};

} // namespace kernels::flame
