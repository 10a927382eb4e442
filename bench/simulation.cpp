// A simulation of 1 ms steps under a 256 x 256 viewer that a 60 Hz timer paces.
#include "bench/bare_image.hpp"
#include "bench/rounds.hpp"
#include "probe/queue.hpp"
#include "probe/watched_viewer.hpp"

#include <transom/transom.hpp>

#include <algorithm>
#include <future>
#include <thread>

namespace bench {
namespace {

constexpr int side = 256;
constexpr std::size_t cells = std::size_t{side} * side;

/// A step writes a field, after arithmetic on the host or memsets on a GPU that take 1 ms.
class Simulation {
public:
    explicit Simulation(const Settings& settings)
        : settings_(settings), queue_(probe::Queue::open(settings.backend, settings.ordinal)),
          own_(queue_->allocate(4 * cells)) {
        if (!on_host()) {
            scratch_ = queue_->allocate(4 * scratch_words);
        }
        for (const bool rough : {true, true, true, settings.quick}) {
            const double per_millisecond = alone(Settings{.quick = rough}) / 1000;
            work_ = static_cast<std::size_t>(static_cast<double>(work_) * per_millisecond) + 1;
        }
    }

    [[nodiscard]] probe::Queue& queue() const { return *queue_; }
    [[nodiscard]] void* own_field() const { return own_.get(); }

    void step(void* field) {
        if (on_host()) {
            double x = 0.3;
            for (std::size_t index = 0; index < work_; ++index) {
                x = 3.9 * x * (1 - x);
                asm volatile("" : : "g"(x));
            }
        }
        for (std::size_t left = on_host() ? 0 : work_; left > 0;) {
            const std::size_t words = std::min(left, scratch_words);
            queue_->fill(scratch_.get(), 0, words);
            left -= words;
        }
        queue_->fill(field, 0x3f000000 + ++steps_ % 1000, cells);
    }

    /// Steps a second with no Transom at all.
    double alone(const Settings& settings) {
        // The host waits only now and then, and the round ends soon after its time.
        int queued = 0;
        const auto one = [&] {
            step(own_field());
            if (++queued % 128 == 0) {
                queue_->synchronize();
            }
        };
        return rate(settings, one, [&] { queue_->synchronize(); });
    }

private:
    static constexpr std::size_t scratch_words = std::size_t{64} << 20U;

    [[nodiscard]] bool on_host() const { return settings_.backend == transom::Backend::host; }

    Settings settings_;
    std::unique_ptr<probe::Queue> queue_;
    probe::Queue::Memory own_;
    probe::Queue::Memory scratch_;
    std::size_t work_ = 1'000'000;
    std::uint32_t steps_ = 0;
};

/// The simulation as a user would show it: every step is published, and the range is automatic.
class Watched {
public:
    explicit Watched(Simulation& simulation)
        : bridge(simulation.queue().stream()), simulation_(simulation),
          field_(bridge.array<float>("field", {side, side})),
          viewer_(probe::watched_viewer(
              bridge, {.width = side, .height = side, .max_fps = 60, .budget = 1})) {
        viewer_.add(transom::Image{field_});
        step({});
        std::ignore = viewer_.capture();
    }

    void step(const probe::Queue::Work& when_done) {
        auto frame = bridge.begin_frame();
        simulation_.step(frame.write(field_));
        if (when_done) {
            simulation_.queue().call(when_done);
        }
        frame.publish();
    }

    double steps_a_second(const Settings& settings) {
        const std::uint64_t before = bridge.stats().frames_shown;
        const double steps = rate(
            settings, [&] { step({}); }, [&] { simulation_.queue().synchronize(); });
        const auto shown = static_cast<double>(bridge.stats().frames_shown - before);
        if (!settings.quick && shown < 0.8 * round_length(settings) / refresh) {
            throw transom::Error("the viewer could not keep up 60 pictures a second, which would "
                                 "flatter the figure; run it on a quieter machine");
        }
        return steps;
    }

    transom::Bridge bridge;

private:
    Simulation& simulation_;
    transom::Array<float> field_;
    transom::Viewer viewer_;
};

} // namespace

Figure producer_share(const Settings& settings) {
    Simulation simulation(settings);
    Watched watched(simulation);
    return compare(
        settings, {"steps/s", "the simulation alone; a 60 Hz timer stands in for the display"},
        [&] { return watched.steps_a_second(settings); },
        [&] { return simulation.alone(settings); });
}

Figure vs_lockstep(const Settings& settings) {
    Simulation simulation(settings);
    Watched watched(simulation);
    const probe::Device device(simulation.queue().stream());
    BareImage bare(device.context(), {side, side, 1, {side, side}});
    const auto vendors_way = [&] {
        auto tick = Clock::now() + Seconds(0);
        const auto step = [&] {
            simulation.step(simulation.own_field());
            simulation.queue().synchronize();
            bare.draw();
            std::this_thread::sleep_until(tick += refresh);
        };
        return rate(settings, step, [] {});
    };
    return compare(
        settings, {"steps/s", "one step, a host wait and a draw for each tick of a 60 Hz timer"},
        [&] { return watched.steps_a_second(settings); }, vendors_way);
}

Figure latency(const Settings& settings) {
    Simulation simulation(settings);
    Watched watched(simulation);
    const auto slowest_hundredth = [&] {
        const std::uint64_t first = watched.bridge.stats().frames_published + 1;
        // Over a hundred pictures, so that the 99th percentile is not the maximum.
        std::vector<Clock::time_point> finished(settings.quick ? 100 : 2000);
        std::vector<std::pair<std::uint64_t, Clock::time_point>> submitted;
        auto producer = std::async(std::launch::async, [&] {
            for (Clock::time_point& time : finished) {
                watched.step([&time] { time = Clock::now(); });
            }
            simulation.queue().synchronize();
        });
        // Looking only now and then can make a latency longer, but never shorter.
        for (std::uint64_t last = first - 1;
             producer.wait_for(std::chrono::microseconds(200)) == std::future_status::timeout;) {
            if (const std::uint64_t now = watched.bridge.stats().last_frame_shown; now > last) {
                submitted.emplace_back(last = now, Clock::now());
            }
        }
        producer.get();
        if (submitted.empty()) {
            throw transom::Error("the viewer drew nothing; run `transom selftest`");
        }
        std::vector<double> delays;
        delays.reserve(submitted.size());
        for (const auto& [frame, time] : submitted) {
            delays.push_back(1e3 * Seconds(time - finished.at(frame - first)).count());
        }
        return percentile(delays, 0.99);
    };
    return compare(settings, {"ms", "one refresh of the 60 Hz timer"}, slowest_hundredth,
                   [] { return 1e3 * refresh.count(); });
}

} // namespace bench
