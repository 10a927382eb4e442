// How fast small points are drawn.
#include "bench/bare.hpp"
#include "bench/redrawn.hpp"

#include <transom/transom.hpp>

#include <spirv/point_list_frag.hpp>
#include <spirv/point_list_vert.hpp>

#include <cstring>
#include <random>

namespace bench {
namespace {

constexpr VkExtent2D screen = {1280, 720};

struct Dot {
    float position[3];
    std::uint8_t colour[4];
};

/// In no order, through a box that fills most of the screen.
std::vector<Dot> scatter(std::size_t count) {
    std::minstd_rand random(1);
    std::uniform_real_distribution<float> any(-1, 1);
    std::vector<Dot> dots(count);
    for (Dot& dot : dots) {
        const auto bits = static_cast<std::uint32_t>(random()) | 0xff000080U;
        dot = {{1.7F * any(random), 0.95F * any(random), 0.2F * any(random)}, {}};
        std::memcpy(dot.colour, &bits, sizeof bits);
    }
    return dots;
}

void show_dots(Redrawn& drawn, const std::vector<Dot>& dots) {
    const auto array = drawn.array({dots.size()}, dots, false);
    drawn.viewer().set_camera({.position = {{0, 0, 3.5F}}, .target = {{0, 0, 0}}});
    drawn.show(transom::Points{.positions = array.member(&Dot::position),
                               .color = array.member(&Dot::colour),
                               .pixels = 1});
}

std::vector<Dot> million(const Settings& settings) {
    return scatter(settings.quick ? 20000 : 1000000);
}

std::array<float, 16> view_projection(const transom::Camera& camera) {
    std::array<float, 16> both = {};
    for (std::size_t at = 0; at < 64; ++at) {
        const std::size_t term = at % 4;
        both[at / 4] += camera.projection[4 * term + at / 4 % 4] * camera.view[at / 16 * 4 + term];
    }
    return both;
}

/// Read and written, by the device's own copy.
double bytes_a_second(const Settings& settings, probe::Queue& queue) {
    const std::size_t bytes = std::size_t{settings.quick ? 4U : 256U} << 20U;
    const probe::Queue::Memory from = queue.allocate(bytes);
    const probe::Queue::Memory to = queue.allocate(bytes);
    queue.fill(from.get(), 1, bytes / 4);
    const auto copy = [&] {
        queue.copy(to.get(), from.get(), bytes);
        queue.synchronize();
    };
    copy();
    return 2 * static_cast<double>(bytes) * rate(settings, copy, [] {});
}

} // namespace

Figure points(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const std::vector<Dot> dots = million(settings);
    Redrawn ours(*queue);
    show_dots(ours, dots);

    const probe::Device device(queue->stream());
    const probe::Buffer vertices = device.context().make_buffer(sizeof(Dot) * dots.size(), false);
    upload_to(device.context(), vertices, dots.data());
    const BareTarget target(device.context(), screen, true);
    const BarePipeline pipeline =
        build_bare_pipeline(device.context(), spirv::point_list_vert, spirv::point_list_frag,
                            screen, nullptr, Primitives::points);
    probe::Commands commands(device.context());
    const std::array<float, 16> matrix = view_projection(ours.viewer().camera());
    const auto draw = [&] {
        VkCommandBuffer recording = commands.begin();
        target.begin(recording);
        vkCmdBindPipeline(recording, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline.handle.get());
        vkCmdPushConstants(recording, pipeline.layout.get(), VK_SHADER_STAGE_ALL, 0, sizeof matrix,
                           matrix.data());
        VkBuffer buffer = vertices.handle.get();
        const VkDeviceSize start = 0;
        vkCmdBindVertexBuffers(recording, 0, 1, &buffer, &start);
        vkCmdDraw(recording, static_cast<std::uint32_t>(dots.size()), 1, 0, 0);
        vkCmdEndRendering(recording);
        commands.submit();
        commands.wait();
    };
    Figure figure = compare(
        settings, {"frames/s", "a point-list pipeline"},
        [&] { return ours.pictures_a_second(settings); },
        [&] { return rate(settings, draw, [] {}); });

    // A rasteriser rounds positions to a fraction of a pixel, so a few points may land next door.
    const transom::Picture picture = ours.viewer().capture();
    const std::vector<std::uint8_t> bgra = read_back(device.context(), target.colours(), screen);
    std::size_t drawn = 0;
    std::size_t same = 0;
    for (std::size_t at = 0; at < bgra.size(); at += 4) {
        drawn += bgra[at + 3] != 0 ? 1 : 0;
        same += bgra[at + 3] != 0 && bgra[at + 2] == picture.rgba[at] &&
                        bgra[at] == picture.rgba[at + 2]
                    ? 1
                    : 0;
    }
    if (drawn < dots.size() / 4 || same < drawn / 10 * 9) {
        throw transom::Error(
            "the baseline and the viewer draw different points; run `transom selftest`");
    }
    const double a_second = figure.value * static_cast<double>(dots.size());
    const double share = a_second * sizeof(Dot) / bytes_a_second(settings, *queue);
    figure.details = {{"points_per_second", a_second}};
    if (settings.backend == transom::Backend::host) {
        figure.details.emplace_back("bandwidth_share", share);
    } else {
        figure.conditions = {{"bandwidth_share", share, false, 0.5}};
    }
    return figure;
}

Figure points_scaling(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const std::size_t fewer = settings.quick ? 2000 : 1000000;
    Redrawn many(*queue);
    Redrawn few(*queue);
    show_dots(many, scatter(10 * fewer));
    show_dots(few, scatter(fewer));
    Figure figure = compare_sizes(settings, many, few);
    figure.details = {{"points_per_second", 1e4 * static_cast<double>(fewer) / figure.value}};
    return figure;
}

Figure points_4k(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const std::vector<Dot> dots = million(settings);
    Redrawn large(*queue, settings.quick ? 1920 : 3840, settings.quick ? 1080 : 2160);
    Redrawn small(*queue);
    show_dots(large, dots);
    show_dots(small, dots);
    return compare(
        settings, {"ms", "the same points at 1280 x 720"},
        [&] { return large.milliseconds(settings); }, [&] { return small.milliseconds(settings); },
        21);
}

Figure hovering(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const std::vector<Dot> dots = million(settings);
    Redrawn hovered(*queue, screen.width, screen.height, probe::Onlooker::hovers);
    Redrawn alone(*queue, screen.width, screen.height, probe::Onlooker::has_mouse);
    show_dots(hovered, dots);
    show_dots(alone, dots);
    Figure figure = compare(
        settings, {"ms", "the same viewer with the cursor outside"},
        [&] { return hovered.milliseconds(settings); },
        [&] { return alone.milliseconds(settings); }, 41);
    if (!settings.quick && !hovered.viewer().mouse().hovered) {
        throw transom::Error("the cursor has found no point; run `transom selftest`");
    }
    return figure;
}

} // namespace bench
