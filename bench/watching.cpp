// What a default viewer costs a simulation that fills its device, watched and not.
#include "bench/full_load.hpp"
#include "bench/rounds.hpp"
#include "probe/watched_viewer.hpp"

#include <transom/transom.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <thread>

namespace bench {
namespace {

constexpr double default_budget = 0.1;

struct Data {
    transom::Shape shape;
    std::vector<float> values;
};

Data make_data(const Settings& settings, Scene scene) {
    Data data;
    if (scene == Scene::points) {
        data.shape = {settings.quick ? 50'000 : 1'000'000, 3};
        std::minstd_rand random(1);
        std::normal_distribution<float> cloud;
        data.values.resize(data.shape.size());
        std::ranges::generate(data.values, [&] { return cloud(random); });
        return data;
    }
    data.shape = scene == Scene::field ? transom::Shape{720, 1280} : transom::Shape{64, 64, 64};
    for (std::size_t index = 0; index < data.shape.size(); ++index) {
        double wave = 1;
        for (std::size_t axis = data.shape.rank(), rest = index; axis-- > 0;
             rest /= data.shape[axis]) {
            wave *= std::sin(3 * std::numbers::pi * static_cast<double>(rest % data.shape[axis]) /
                             static_cast<double>(data.shape[axis]));
        }
        data.values.push_back(static_cast<float>(wave * wave));
    }
    return data;
}

/// A scene in a viewer, which is copied from the simulation's own memory when a frame is wanted.
class Shown {
public:
    Shown(const Settings& settings, probe::Queue& queue, Scene scene, bool is_watched,
          transom::ViewerOptions options)
        : queue_(queue), bridge_(queue.stream()) {
        const Data data = make_data(settings, scene);
        own_ = queue.allocate(sizeof(float) * data.values.size());
        queue.copy(own_.get(), data.values.data(), sizeof(float) * data.values.size());
        queue.synchronize();
        array_ = bridge_.array<float>("data", data.shape);
        options.headless = true;
        options.width /= settings.quick ? 4 : 1;
        options.height /= settings.quick ? 4 : 1;
        viewer_ = is_watched ? probe::watched_viewer(bridge_, options)
                             : transom::Viewer(bridge_, options);
        scene == Scene::field    ? viewer_->add(transom::Image{array_})
        : scene == Scene::points ? viewer_->add(transom::Points{array_})
                                 : viewer_->add(transom::Volume{array_});
        offer();
        std::ignore = viewer_->capture();
    }
    Shown(const Shown&) = delete;
    Shown& operator=(const Shown&) = delete;
    ~Shown() { queue_.synchronize(); }

    void offer() {
        if (bridge_.wants_frame()) {
            auto frame = bridge_.begin_frame();
            frame.copy(array_, static_cast<const float*>(own_.get()), array_.shape().size());
            frame.publish();
        }
    }

    /// Runs `step` until another picture has just been begun.
    void until_next_picture(const std::function<void()>& step) {
        for (const std::uint64_t before = stats().frames_shown; stats().frames_shown == before;) {
            step();
            offer();
            if (!viewer_->is_open()) {
                viewer_->wait();
            }
        }
    }

    /// Until the picture in the making is done.
    void finish() { std::ignore = viewer_->capture(); }
    [[nodiscard]] transom::Stats stats() const { return bridge_.stats(); }

private:
    probe::Queue& queue_;
    probe::Queue::Memory own_;
    transom::Bridge bridge_;
    transom::Array<float> array_;
    std::optional<transom::Viewer> viewer_;
};

/// By the clock, on an idle device and with its copy.
double seconds_a_picture(const Settings& settings, probe::Queue& queue, Scene scene) {
    Shown shown(settings, queue, scene, true, {.max_fps = 0, .budget = 1});
    const auto picture = [&] {
        shown.until_next_picture([] { std::this_thread::sleep_for(Seconds(100e-6)); });
    };
    picture();
    picture();
    return 1 / rate(settings, picture, [] {});
}

double median(const std::vector<double>& rounds) {
    // The first round is not counted.
    return percentile({rounds.begin() + 1, rounds.end()}, 0.5);
}

Figure measure(const Settings& settings, Scene scene, bool is_watched) {
    FullLoad simulation(settings);
    Shown shown(settings, simulation.queue(), scene, is_watched, {.budget = default_budget});
    const Seconds length = 2 * round_length(settings);
    std::vector<double> shares;
    std::vector<double> pictures;
    const auto beside_viewer = [&] {
        double steps = 0;
        const auto step = [&] {
            simulation.step();
            ++steps;
        };
        // A round is whole periods, from one picture to another, once savings have been spent.
        const auto run_for = [&](Seconds time) {
            for (const Clock::time_point start = Clock::now(); Clock::now() - start < time;) {
                step();
                shown.offer();
            }
            if (is_watched) {
                shown.until_next_picture(step);
            }
            simulation.queue().synchronize();
        };
        run_for(is_watched ? length / 4 : Seconds{});
        steps = 0;
        const transom::Stats first = shown.stats();
        const Clock::time_point start = Clock::now();
        run_for(length);
        const double seconds = seconds_since(start);
        const transom::Stats last = shown.stats();
        shares.push_back((last.watching_seconds - first.watching_seconds) / seconds);
        pictures.push_back(static_cast<double>(last.frames_shown - first.frames_shown) / seconds);
        if (is_watched) {
            shown.finish();
        }
        return steps / seconds;
    };
    Figure figure = compare(settings, {"steps/s", "the same simulation alone"}, beside_viewer,
                            [&] { return simulation.steps_a_second(length); });
    figure.details = {{"share_in_stats", median(shares)}, {"pictures_a_second", median(pictures)}};
    figure.conditions = {
        {"share_against_loss", std::abs(median(shares) - (1 - figure.ratio)), true, 0.03}};
    if (is_watched) {
        const double cost = seconds_a_picture(settings, simulation.queue(), scene);
        const double paid_for = std::min(default_budget / cost, 1 / refresh.count());
        figure.details.emplace_back("picture_ms", 1e3 * cost);
        figure.conditions.push_back(
            {"pictures_against_paid_for", median(pictures) / paid_for, false, 0.5});
    }
    if (is_watched && scene == Scene::field && settings.backend != transom::Backend::host) {
        figure.conditions.push_back(
            {"pictures_against_60", median(pictures) * refresh.count(), false, 0.95});
    }
    return figure;
}

} // namespace

Figure watched(const Settings& settings, Scene scene) {
    return measure(settings, scene, true);
}

Figure unwatched(const Settings& settings, Scene scene) {
    return measure(settings, scene, false);
}

} // namespace bench
