// How fast Gaussian splats are drawn, when every frame has a new model.
#include "bench/bare.hpp"
#include "bench/redrawn.hpp"
#include "bench/splat_scene.hpp"

#include <transom/transom.hpp>

#include <spirv/splat_quads_frag.hpp>
#include <spirv/splat_quads_vert.hpp>

#include <algorithm>
#include <numeric>

namespace bench {
namespace {

/// With harmonics, those past the first change the colours by a little.
void show_splats(Redrawn& drawn, const std::vector<Splat>& splats, bool has_harmonics = false) {
    const auto model = drawn.array({splats.size()}, splats);
    transom::View rest;
    if (has_harmonics) {
        rest = drawn.array({splats.size(), 15, 3}, std::vector<float>(45 * splats.size(), 0.01F));
    }
    drawn.viewer().set_camera({.position = splats_eye, .target = {{0, 0, 0}}});
    drawn.show(transom::Splats{.means = model.member(&Splat::mean),
                               .quats = model.member(&Splat::quat),
                               .scales = model.member(&Splat::scale),
                               .opacities = model.member(&Splat::opacity),
                               .colors = model.member(&Splat::color),
                               .colors_rest = rest});
}

/// What web viewers do: a counting sort by 16 bits of the depth, and then an instanced draw.
class SortedQuads {
public:
    SortedQuads(probe::Queue& queue, const std::vector<Splat>& splats,
                const transom::Camera& camera)
        : device_(queue.stream()), size_{static_cast<std::uint32_t>(camera.width),
                                         static_cast<std::uint32_t>(camera.height)},
          model_(device_.context().make_buffer(sizeof(Splat) * splats.size(), false)),
          order_(device_.context().make_buffer(4 * splats.size(), true)),
          target_(device_.context(), size_, false),
          pipeline_(build_bare_pipeline(device_.context(), spirv::splat_quads_vert,
                                        spirv::splat_quads_frag, size_, nullptr,
                                        Primitives::blended_quads)),
          commands_(device_.context()), depths_(splats.size()), sorted_(splats.size()),
          constants_{std::to_array(camera.view),
                     order_.address,
                     model_.address,
                     {static_cast<float>(camera.width), static_cast<float>(camera.height)},
                     camera.fx} {
        upload_to(device_.context(), model_, splats.data());
        std::ranges::transform(splats, std::back_inserter(means_), &Splat::mean);
    }

    void draw() {
        sort();
        const std::array<float, 3> background = transom::ViewerOptions().background;
        VkCommandBuffer recording = commands_.begin();
        target_.begin(recording);
        const VkClearAttachment colours = {
            VK_IMAGE_ASPECT_COLOR_BIT,
            0,
            {.color = {{background[0], background[1], background[2], 1}}}};
        const VkClearRect all = {{{}, size_}, 0, 1};
        vkCmdClearAttachments(recording, 1, &colours, 1, &all);
        vkCmdBindPipeline(recording, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.handle.get());
        vkCmdPushConstants(recording, pipeline_.layout.get(), VK_SHADER_STAGE_ALL, 0,
                           sizeof constants_, &constants_);
        vkCmdDraw(recording, 4, static_cast<std::uint32_t>(means_.size()), 0, 0);
        vkCmdEndRendering(recording);
        commands_.submit();
        commands_.wait();
    }

    /// The mean of the channels' differences, in levels of 255.
    [[nodiscard]] double difference_from(const transom::Picture& picture) const {
        const std::vector<std::uint8_t> bgra =
            read_back(device_.context(), target_.colours(), size_);
        double sum = 0;
        for (std::size_t at = 0; at < bgra.size(); at += 4) {
            for (std::size_t channel = 0; channel < 3; ++channel) {
                sum += std::abs(bgra[at + 2 - channel] - picture.rgba[at + channel]);
            }
        }
        return sum / (0.75 * static_cast<double>(bgra.size()));
    }

private:
    /// As in splat_quads.vert.
    struct Constants {
        std::array<float, 16> view;
        VkDeviceAddress order;
        VkDeviceAddress model;
        std::array<float, 2> size;
        float focal;
    };

    /// From back to front.
    void sort() {
        const std::array<float, 16>& view = constants_.view;
        std::ranges::transform(means_, depths_.begin(), [&](const std::array<float, 3>& mean) {
            return view[2] * mean[0] + view[6] * mean[1] + view[10] * mean[2];
        });
        const auto ends = std::ranges::minmax(depths_);
        const auto key_of = [&, scale = 65535 / (ends.max - ends.min)](float depth) {
            return static_cast<std::size_t>((ends.max - depth) * scale);
        };
        std::vector<std::uint32_t> places(65536);
        for (const float depth : depths_) {
            ++places[key_of(depth)];
        }
        std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
        for (std::uint32_t splat = 0; splat < depths_.size(); ++splat) {
            sorted_[places[key_of(depths_[splat])]++] = splat;
        }
        std::ranges::copy(sorted_, static_cast<std::uint32_t*>(order_.mapped));
    }

    probe::Device device_;
    VkExtent2D size_;
    probe::Buffer model_;
    probe::Buffer order_;
    BareTarget target_;
    BarePipeline pipeline_;
    probe::Commands commands_;
    std::vector<std::array<float, 3>> means_;
    std::vector<float> depths_;
    std::vector<std::uint32_t> sorted_;
    Constants constants_;
};

/// Of one round, after another for warming up.
double milliseconds_with_harmonics(const Settings& settings, probe::Queue& queue,
                                   std::size_t splats, int width) {
    Redrawn drawn(queue, width, width / 16 * 9);
    show_splats(drawn, scatter_splats(splats), true);
    drawn.milliseconds(settings);
    return drawn.milliseconds(settings);
}

} // namespace

Figure splats(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const std::vector<Splat> scene = scatter_splats(settings.quick ? 5000 : 1000000);
    const int width = settings.quick ? 160 : 1280;
    Redrawn ours(*queue, width, width / 16 * 9);
    show_splats(ours, scene);
    SortedQuads quads(*queue, scene, ours.viewer().camera(transom::Convention::opencv));
    Figure figure = compare(
        settings, {"frames/s", "instanced quads, sorted on the host"},
        [&] { return ours.pictures_a_second(settings); },
        [&] {
            return rate(
                settings, [&] { quads.draw(); }, [] {});
        });

    // The quads are blended in 8 bits.
    const double difference = quads.difference_from(ours.viewer().capture());
    if (difference > 2) {
        throw transom::Error(
            "the baseline and the viewer draw different splats; run `transom selftest`");
    }
    figure.details = {{"mean_difference_in_levels", difference}};
    if (settings.quick) {
        return figure;
    }
    figure.details.emplace_back("ms_with_harmonics",
                                milliseconds_with_harmonics(settings, *queue, scene.size(), width));
    if (settings.backend != transom::Backend::host) {
        figure.conditions = {{"ms_for_6_million_at_1080p",
                              milliseconds_with_harmonics(settings, *queue, 6000000, 1920), true,
                              2}};
    }
    return figure;
}

Figure splats_scaling(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const std::size_t fewer = settings.quick ? 1000 : 1000000;
    const int width = settings.quick ? 160 : 1280;
    Redrawn many(*queue, width, width / 16 * 9);
    Redrawn few(*queue, width, width / 16 * 9);
    show_splats(many, scatter_splats(10 * fewer));
    show_splats(few, scatter_splats(fewer));
    return compare_sizes(settings, many, few);
}

} // namespace bench
