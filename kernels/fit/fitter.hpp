#pragma once

#include "kernels/fit/adam.hpp"
#include "kernels/fit/backward.hpp"
#include "kernels/fit/render.hpp"
#include "kernels/fit/show.hpp"
#include "kernels/fit/start.hpp"
#include "kernels/memory.hpp"

#include <utility>
#include <vector>

namespace kernels::fit {

/// The bins take a bit for each tile and splat: 128 MiB at these limits.
constexpr int max_side = 2048;
constexpr int max_splats = 65536;

/// Fits splats to a picture. After each step, the residuals are those of the updated splats.
class Fitter {
public:
    Fitter(transom::Stream stream, Canvas canvas, const std::vector<Rgb>& target,
           const std::vector<Splat>& splats)
        : stream_(stream), canvas_(canvas), count_(static_cast<int>(splats.size())),
          words_(groups_for(count_, word_bits)), target_(stream, target),
          residuals_(stream, target.size()), splats_(stream, splats), gradients_(stream, count_),
          means_(stream, count_), squares_(stream, count_), footprints_(stream, count_),
          bins_(stream, std::size_t{1} * words_ * canvas.tiles()),
          tile_errors_(stream, canvas.tiles()), losses_(stream, losses_kept) {
        render();
    }

    /// Enqueues one step. It waits for the stream only if 1,024 losses have not been read.
    void step() {
        launch_blocks(stream_, count_, 1,
                      Backward{canvas_, splats_.data(), footprints_.data(), residuals_.data(),
                               gradients_.data()});
        ++steps_;
        launch(stream_, count_, 1, adam());
        render();
    }

    /// Enqueues writing two pictures of the canvas's size.
    void show(Rgb* render, float* error) const {
        launch(stream_, canvas_.pixels(), 1, Show{target(), residuals_.data(), render, error});
    }

    /// The mean squared error of each render since the last call. Waits for the stream.
    std::vector<float> take_losses() {
        fetch_losses();
        return std::exchange(fetched_, {});
    }

    /// The PSNR of the render clamped to 0..1, in decibels, and at most 100. Waits for the stream.
    [[nodiscard]] double psnr() const {
        const std::vector<Rgb> wanted = target_.read(stream_);
        const std::vector<Rgb> residuals = residuals_.read(stream_);
        double sum = 0;
        for (std::size_t pixel = 0; pixel < wanted.size(); ++pixel) {
            sum += squared_error(shown(wanted[pixel], residuals[pixel]), wanted[pixel]);
        }
        return 10 * std::log10(1 / most(sum / canvas_.pixels(), 1e-10));
    }

    [[nodiscard]] long long steps() const { return steps_; }
    /// On the device.
    [[nodiscard]] const Rgb* target() const { return target_.data(); }
    [[nodiscard]] const Buffer<Rgb>& residuals() const { return residuals_; }
    [[nodiscard]] const Buffer<Splat>& splats() const { return splats_; }
    /// The gradients that the last step used.
    [[nodiscard]] const Buffer<Splat>& gradients() const { return gradients_; }

private:
    static constexpr int losses_kept = 1024;

    void render() {
        if (unread_ == losses_kept) {
            fetch_losses();
        }
        zero(stream_, bins_.data(), bins_.size());
        launch(stream_, count_, 1,
               Bin{canvas_, splats_.data(), footprints_.data(), bins_.data(), words_});
        launch_blocks(stream_, canvas_.tile_columns(), canvas_.tile_rows(),
                      Render{canvas_, splats_.data(), footprints_.data(), bins_.data(), words_,
                             target(), residuals_.data(), tile_errors_.data()});
        launch_blocks(stream_, 1, 1,
                      Loss{canvas_, tile_errors_.data(), losses_.data() + unread_++});
    }

    void fetch_losses() {
        if (unread_ > 0) {
            const auto losses = download(stream_, losses_.data(), std::exchange(unread_, 0));
            fetched_.insert(fetched_.end(), losses.begin(), losses.end());
        }
    }

    [[nodiscard]] Adam adam() const {
        const auto step = static_cast<float>(steps_);
        // A run has no fixed length, so the learning rates decay with the step's number alone.
        const float pace = most(1 / (1 + step * step / (200 * 200)), 0.03f);
        const float gap = spacing(canvas_, count_);
        const float move = 0.1f * gap * pace;
        const float grow = 0.05f * pace;
        const float turn = 0.1f * pace;
        const float tint = 0.01f * pace;
        // A splat that slipped between the pixels, or off the canvas, would have no gradient left.
        // One that grew without bound would slow every step.
        const float thinnest = std::log(0.3f);
        const float widest = std::log(8 * gap);
        const auto right = static_cast<float>(canvas_.width);
        const auto bottom = static_cast<float>(canvas_.height);
        constexpr float any = 1e6f;
        return {splats_.data(),
                gradients_.data(),
                means_.data(),
                squares_.data(),
                {{move, move, grow, grow, turn, tint, tint, tint}},
                {{-0.5f, -0.5f, thinnest, thinnest, -any, -any, -any, -any}},
                {{right - 0.5f, bottom - 0.5f, widest, widest, any, any, any, any}},
                std::pow(Adam::mean_decay, step),
                std::pow(Adam::square_decay, step)};
    }

    transom::Stream stream_;
    Canvas canvas_;
    int count_;
    int words_;
    Buffer<Rgb> target_;
    Buffer<Rgb> residuals_;
    Buffer<Splat> splats_;
    Buffer<Splat> gradients_;
    Buffer<Splat> means_;
    Buffer<Splat> squares_;
    Buffer<Footprint> footprints_;
    Buffer<unsigned> bins_;
    Buffer<float> tile_errors_;
    Buffer<float> losses_;
    int unread_ = 0;
    std::vector<float> fetched_;
    long long steps_ = 0;
};

} // namespace kernels::fit
