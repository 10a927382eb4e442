// A job whose ranks are threads. Each has a card, a stream, a bridge and a viewer of its own, and
// paints one column of the picture.
#pragma once

#include "present/viewer/channel.hpp"
#include "probe/watched_viewer.hpp"
#include "support/pictures.hpp"
#include "support/thread_ranks.hpp"

#include <stb_image.h>

#include <deque>
#include <set>

namespace support {

/// As wide as a block of a JPEG file, so that the columns do not bleed into each other.
constexpr int column_width = 16;
/// So many steps have different colours.
constexpr int step_colours = 64;

/// A step's digits in base 4, at levels that outlast a JPEG file.
constexpr std::uint32_t levels_of_step(int step) {
    return static_cast<std::uint32_t>(80 * (step % 4 | step / 4 % 4 << 8 | step / 16 % 4 << 16));
}

/// The steps that the upper and the lower halves of the columns show. The background is step 0.
inline std::set<int> steps_in(const transom::Picture& picture, int ranks) {
    const Pixels pixels = pixels_of(picture);
    const auto digit = [](int level) { return (level + 40) / 80; };
    std::set<int> steps;
    for (const int y : {picture.height / 6, picture.height * 5 / 6}) {
        for (int rank = 0; rank < ranks; ++rank) {
            const int x = picture.width * (2 * rank + 1) / (2 * ranks);
            const Rgba pixel = pixels.begin()[y * picture.width + x];
            steps.insert(digit(pixel[0]) + 4 * digit(pixel[1]) + 16 * digit(pixel[2]));
        }
    }
    return steps;
}

/// Somebody in front of rank 0's page. On the other ranks it sees nothing.
class PageWatcher {
public:
    PageWatcher(const transom::Viewer& viewer, int ranks) : channel_(viewer), ranks_(ranks) {}

    /// Fails the test if a picture that has arrived mixes steps. Returns how many it has seen.
    std::size_t count_steps() {
        while (const auto message = channel_.receive(0)) {
            // The first message is the title.
            if (std::exchange(has_title_, true)) {
                look_at(*message);
                constexpr std::array<std::uint32_t, 6> shown = {8, 1};
                channel_.send(std::as_bytes(std::span(shown)));
            }
        }
        return seen_.size();
    }

private:
    void look_at(const std::string& file) {
        transom::Picture picture;
        stbi_uc* rgba = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                                              static_cast<int>(file.size()), &picture.width,
                                              &picture.height, nullptr, 4);
        if (rgba == nullptr) {
            return;
        }
        picture.rgba.assign(rgba, rgba + std::ptrdiff_t{4} * picture.width * picture.height);
        stbi_image_free(rgba);
        const std::set<int> steps = steps_in(picture, ranks_);
        EXPECT_EQ(steps.size(), 1U) << "one picture shows " << testing::PrintToString(steps);
        seen_.insert(*steps.begin());
    }

    transom::present::Channel channel_;
    int ranks_;
    bool has_title_ = false;
    std::set<int> seen_;
};

/// What a rank keeps from one viewer to the next.
struct JobRank {
    JobRank(ThreadRanks& all, int own, transom::BridgeOptions options)
        : ranks(all), rank(own),
          queue(probe::Queue::open(machine().backend, has_cards() && is_gpu() ? own : 0)),
          bridge(queue->stream(), on_own_card(std::move(options))) {}

    /// Only the stand-ins have several cards.
    static bool has_cards() { return machine().is_rig; }

    /// Collective.
    [[nodiscard]] transom::Viewer open_viewer(probe::Onlooker onlooker = probe::Onlooker::nobody) {
        transom::ViewerOptions options =
            headless(column_width * ranks.size(), column_width * ranks.size());
        options.budget = 1;
        options.comm = ranks.comm(rank);
        step = 0;
        return probe::watched_viewer(bridge, options, onlooker);
    }

    [[nodiscard]] transom::Image column() const {
        return {.pixels = pixels,
                .box = transom::Box{{rank + 0.0, 0.0}, {rank + 1.0, ranks.size() + 0.0}}};
    }

    /// The stream pauses between the column's halves.
    void take_step(std::chrono::microseconds pause = 0us) {
        paint(bridge, *queue, pixels, levels_of_step(step + 1), pause);
        ++step;
    }

    /// Takes steps at a pace that leaves time for drawing.
    void step_until(const std::function<bool()>& is_done) {
        while (!is_done()) {
            take_step();
            std::this_thread::sleep_for(500us);
        }
    }

    /// Rank 0 must get the last step in every column, and the others nothing.
    void expect_last_step(const transom::Picture& picture) const {
        if (rank == 0) {
            EXPECT_EQ(steps_in(picture, ranks.size()), std::set{step % step_colours});
        } else {
            EXPECT_TRUE(picture.rgba.empty());
        }
    }

    [[nodiscard]] ThreadRanks::Traffic traffic(ThreadRanks::Channel channel) const {
        return ranks.traffic(rank, channel);
    }

    ThreadRanks& ranks;
    const int rank;
    std::unique_ptr<probe::Queue> queue;
    transom::Bridge bridge;
    transom::Array<Rgba> pixels = bridge.array<Rgba>("column", {2, 2});
    int step = 0;

private:
    static bool is_gpu() { return machine().backend != transom::Backend::host; }

    [[nodiscard]] transom::BridgeOptions on_own_card(transom::BridgeOptions options) const {
        options.vulkan_device = has_cards() ? std::optional(rank) : std::nullopt;
        return options;
    }
};

class ThreadJob {
public:
    explicit ThreadJob(int size, const transom::BridgeOptions& options = {}) : ranks(size) {
        rig::configure([&](rig::Settings& settings) {
            settings.compute_devices.clear();
            settings.vulkan_devices.clear();
            for (int card = 0; card < size; ++card) {
                settings.compute_devices.push_back(
                    {.uuid = rig::uuid(card), .pci = rig::pci(card)});
                settings.vulkan_devices.push_back({.uuid = rig::uuid(card), .pci = rig::pci(card)});
            }
        });
        for (int rank = 0; rank < size; ++rank) {
            members_.emplace_back(ranks, rank, options);
        }
    }

    void run(const std::function<void(JobRank&)>& program) {
        ranks.run([&](int rank) { program(members_.begin()[rank]); });
    }

    ThreadRanks ranks;

private:
    std::deque<JobRank> members_;
};

} // namespace support
