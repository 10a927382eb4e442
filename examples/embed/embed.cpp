// A renderer with its own VkDevice draws what a kernel writes. There is no Viewer and no window,
// and only transom::interop is linked.
//
// All that concerns Transom is in this file and in Device's constructor. The rest stands for the
// renderer that you already have.
#include "examples/common/program.hpp"
#include "examples/embed/flight.hpp"
#include "examples/embed/tiles.hpp"
#include "kernels/wave.hpp"

#include <transom/vulkan.hpp>

#include <chrono>
#include <stdexcept>

namespace {

void wait_for_new_frame(const transom::Bridge& bridge) {
    if (!transom::vulkan::wait(bridge, std::chrono::minutes(1))) {
        throw std::runtime_error("the kernel has not finished after a minute");
    }
}

void render_wave(const example::Flags& flags, int grid) {
    const transom::Stream stream = kernels::default_stream;
    const transom::BridgeOptions options{.pacing = flags.pacing};

    // The bridge is declared after the device, so that it is destroyed first.
    const embed::Device device(stream, options);
    transom::Bridge bridge =
        transom::vulkan::make_bridge(stream,
                                     {.instance = device.instance(),
                                      .physical_device = device.physical(),
                                      .device = device.handle(),
                                      .queue_family = device.queue_family(),
                                      .frames_in_flight = embed::Flight::depth,
                                      .buffer_usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT},
                                     options);
    auto height = bridge.array<float>("height", {grid, grid});

    const embed::Canvas canvas(device, flags.width, flags.height);
    const embed::Tiles tiles(device);
    embed::Flight flight(device);

    std::uint64_t published = 0;
    std::uint64_t drawn = 0;
    const auto draw = [&] {
        VkCommandBuffer commands = flight.begin();
        // A lease keeps the newest frame's arrays from being overwritten while they are drawn. Its
        // barriers go round the drawing, and its semaphores go into the submission.
        auto lease = transom::vulkan::acquire(bridge);
        lease.record_acquire(commands);
        if (const auto field = lease.get(height)) {
            tiles.draw(commands, canvas, field.buffer, grid);
            drawn = lease.frame();
        }
        lease.record_release(commands);
        flight.submit(lease.waits(), lease.signals());
        lease.submitted();
    };

    for (int step = 0; step < flags.frames.value_or(flags.default_frames); ++step) {
        auto frame = bridge.begin_frame();
        const float seconds = static_cast<float>(step) / example::frames_per_second;
        kernels::launch(stream, grid, grid, kernels::Wave{frame.write(height), grid, seconds});
        published = frame.publish();

        if (flags.pacing == transom::Pacing::lockstep) {
            wait_for_new_frame(bridge);
        }
        draw();
    }
    // Under `latest` pacing a lease gets the newest frame that the GPU has finished, which may be a
    // few behind the last published. Draw until that one has arrived.
    while (drawn < published) {
        wait_for_new_frame(bridge);
        draw();
    }

    canvas.read_back(flight.begin());
    flight.submit();
    flight.wait_idle();
    canvas.save(flags.screenshot);
    example::print_summary(bridge);
}

} // namespace

int main(int argc, char** argv) {
    int grid = 256;
    const example::Program program{
        .description = "A renderer with its own Vulkan device draws a kernel's wave into a PNG.",
        .own_flags = {{"--grid", &grid, 2, 4096, "Points along each side"}},
        .has_viewer = false,
        .defaults = {.width = 512, .height = 512, .screenshot = "embed.png"}};
    return example::run(program, argc, argv, [&](const auto& flags) { render_wave(flags, grid); });
}
