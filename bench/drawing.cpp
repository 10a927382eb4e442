// How fast an unpaced viewer draws.
#include "bench/bare_image.hpp"
#include "bench/bare_read.hpp"
#include "bench/redrawn.hpp"

#include <transom/transom.hpp>

#include <cmath>
#include <cstring>
#include <deque>
#include <set>
#include <thread>

namespace bench {
namespace {

constexpr VkExtent2D picture = {1280, 720};

/// A viewer that draws as fast as it can, and a producer that always has the next frame ready.
class Unpaced {
public:
    Unpaced(probe::Queue& queue, const transom::Shape& shape)
        : bridge_(queue.stream()), array_(bridge_.array<float>("field", shape)),
          viewer_(probe::watched_viewer(bridge_, {.width = picture.width,
                                                  .height = picture.height,
                                                  .ui = false,
                                                  .max_fps = 0,
                                                  .budget = 1})) {
        viewer_.add(transom::Image{array_, transom::Colormap::grey, {0, 1}});
    }

    double frames_a_second(const Settings& settings, const std::function<void(float*)>& write) {
        const auto step = [&] {
            while (!bridge_.wants_frame()) {
                if (!viewer_.is_open()) {
                    viewer_.wait();
                }
                // Spinning would take a core from a Vulkan driver that draws on the CPU.
                std::this_thread::sleep_for(nap_);
            }
            auto frame = bridge_.begin_frame();
            write(frame.write(array_));
            frame.publish();
        };
        // From one submission to another, so that neither end counts half a picture.
        const auto until_next_picture = [&] {
            for (const std::uint64_t before = shown(); shown() == before;) {
                step();
            }
        };
        until_next_picture();
        const std::uint64_t first = shown();
        const Clock::time_point start = Clock::now();
        while (Clock::now() - start < round_length(settings)) {
            until_next_picture();
        }
        const double rate = static_cast<double>(shown() - first) / seconds_since(start);
        nap_ = Seconds(rate < 2000 ? 0.1 / rate : 0);
        std::ignore = viewer_.capture();
        return rate;
    }

    transom::Picture capture() { return viewer_.capture(); }

private:
    [[nodiscard]] std::uint64_t shown() const { return bridge_.stats().frames_shown; }

    transom::Bridge bridge_;
    transom::Array<float> array_;
    transom::Viewer viewer_;
    Seconds nap_{100e-6};
};

/// One of two sets of buffers, so that one frame goes down while the last goes up and is drawn.
struct Trip {
    Trip(probe::Queue& queue, const probe::Context& context, std::size_t bytes)
        : staging(context.make_buffer(bytes, true)), pinned(queue.pin(staging.mapped, bytes)),
          commands(context) {
        if (!pinned) {
            pinned = queue.allocate_pinned(bytes);
        }
    }

    probe::Buffer staging;
    /// Vulkan's own staging memory where the driver can pin that, which saves a copy.
    probe::Queue::Memory pinned;
    probe::Commands commands;
};

} // namespace

Figure frame(const Settings& settings) {
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    std::vector<float> field;
    for (std::uint32_t y = 0; y < picture.height; ++y) {
        for (std::uint32_t x = 0; x < picture.width; ++x) {
            field.push_back(
                static_cast<float>(0.5 + 0.5 * std::sin(0.02 * x) * std::cos(0.03 * y)));
        }
    }
    Unpaced ours(*queue, {picture.height, picture.width});
    // Each slot is filled once, since the baseline does not compute its field either.
    const std::function write = [&, filled = std::set<float*>()](float* slot) mutable {
        if (filled.insert(slot).second) {
            queue->copy(slot, field.data(), sizeof(float) * field.size());
        }
    };
    const probe::Device device(queue->stream());
    BareImage bare(device.context(), {picture.width, picture.height, 1, picture});
    bare.upload(field.data());

    Figure figure = compare(
        settings, {"ms", "a bare Vulkan loop with the same shaders"},
        [&] { return 1e3 / ours.frames_a_second(settings, write); },
        [&] {
            return 1e3 / rate(
                             settings, [&] { bare.draw(); }, [] {});
        });
    bare.expect(ours.capture());
    return figure;
}

Figure large_image(const Settings& settings) {
    const std::size_t side = settings.quick ? 1536 : 8192;
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const std::vector<float> field = ripples(side, side);
    Redrawn ours(*queue);
    ours.show(transom::Image{ours.array({side, side}, field)});
    const probe::Device device(queue->stream());
    BareRead bare(device.context(), field);
    return compare(
        settings, {"ms", "a bare pass that reads it once"},
        [&] { return ours.milliseconds(settings); },
        [&] {
            return 1e3 / rate(
                             settings, [&] { bare.run(); }, [] {});
        });
}

Figure vs_host_copy(const Settings& settings) {
    const std::uint32_t columns = settings.quick ? 1280 : 3840;
    const std::uint32_t rows = columns / 16 * 9;
    const std::size_t floats = std::size_t{4} * columns * rows;
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    const auto simulate = [&](void* cells) { queue->fill(cells, 0x3f800000, floats); };
    Unpaced ours(*queue, {rows, columns, 4});

    const probe::Device device(queue->stream());
    BareImage bare(device.context(), {columns, rows, 4, picture});
    const probe::Queue::Memory cells = queue->allocate(4 * floats);
    std::deque<Trip> trips;
    trips.emplace_back(*queue, device.context(), 4 * floats);
    trips.emplace_back(*queue, device.context(), 4 * floats);
    const auto copy_and_draw = [&, turn = 0U]() mutable {
        Trip& trip = trips[turn++ % 2];
        VkCommandBuffer commands = trip.commands.begin();
        simulate(cells.get());
        queue->copy(trip.pinned.get(), cells.get(), 4 * floats);
        queue->synchronize();
        if (trip.pinned.get() != trip.staging.mapped) {
            std::memcpy(trip.staging.mapped, trip.pinned.get(), 4 * floats);
        }
        const VkBufferCopy all = {0, 0, 4 * floats};
        vkCmdCopyBuffer(commands, trip.staging.handle.get(), bare.cells().handle.get(), 1, &all);
        bare.record(commands);
        trip.commands.submit();
    };
    const auto finish = [&] {
        trips[0].commands.wait();
        trips[1].commands.wait();
    };
    Figure figure = compare(
        settings, {"frames/s", "each frame copied down to pinned memory and up again"},
        [&] { return ours.frames_a_second(settings, simulate); },
        [&] { return rate(settings, copy_and_draw, finish); });
    bare.expect(ours.capture());
    return figure;
}

} // namespace bench
