// What a viewer that spans ranks costs. Run it with mpiexec; docs/performance.md has the method.
#include "interop/api/subscription.hpp"
#include "present/ranks/rank_channels.hpp"
#include "present/viewer/ranks/joint_segments.hpp"

#include <transom/mpi.hpp>
#include <transom/transom.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <thread>

namespace {

using namespace transom;

constexpr int width = 1280;
constexpr int height = 720;
constexpr std::size_t pixels = std::size_t{width} * height;
constexpr int rounds = 15;

int rank = 0;
int ranks = 1;

/// What this rank has handed to MPI.
struct Traffic {
    std::int64_t collectives = 0;
    std::int64_t bytes = 0;
};
/// By their channels: the steps', and the pictures'.
std::array<Traffic, 2> traffic;

Communicator counted_world() {
    Communicator counted = mpi(MPI_COMM_WORLD);
    counted.start = [](void* group, transom_collective* call) {
        Traffic& own = traffic.begin()[call->channel];
        ++own.collectives;
        own.bytes += 8 * call->count;
        return transom_mpi_start(group, call);
    };
    return counted;
}

/// Of the slowest rank, in milliseconds.
double time_together(const std::function<void()>& work) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    work();
    double took = 1e3 * (MPI_Wtime() - start);
    MPI_Allreduce(MPI_IN_PLACE, &took, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return took;
}

/// They take turns, so that a machine that drifts treats them alike.
std::vector<double> medians_of(const std::vector<std::function<void()>>& works, int turns) {
    std::vector<std::vector<double>> times(works.size());
    for (int turn = -1; turn < turns; ++turn) {
        for (std::size_t which = 0; which < works.size(); ++which) {
            if (const double took = time_together(works[which]); turn >= 0) {
                times[which].push_back(took);
            }
        }
    }
    std::vector<double> medians;
    medians.reserve(times.size());
    for (std::vector<double>& own : times) {
        std::ranges::sort(own);
        medians.push_back(own[own.size() / 2]);
    }
    return medians;
}

template <class... Values>
void say(fmt::format_string<Values...> format, Values&&... values) {
    if (rank == 0) {
        fmt::print("{}\n", fmt::format(format, std::forward<Values>(values)...));
    }
}

enum class Scene { field, points, volume };
constexpr const char* scene_names[] = {"field", "points", "volume"};

/// A bridge and a viewer with this rank's slab of a scene, of about so many numbers.
class Job {
public:
    Job(Scene scene, std::size_t numbers, const ViewerOptions& options,
        interop::Onlooker onlooker = interop::Onlooker::nobody)
        : data_(bridge_.array<float>("data", shape_of(scene, numbers))),
          values_(data_.shape().size()) {
        interop::set_onlooker(bridge_, onlooker);
        viewer_.emplace(bridge_, options);
        std::mt19937 random(static_cast<unsigned>(rank));
        std::ranges::generate(values_, [&] { return std::generate_canonical<float, 24>(random); });
        const double slab = 1.0 / ranks;
        const Box box = {{rank * slab, 0, 0},
                         {(rank + 1) * slab, 1, scene == Scene::field ? 0. : 1.}};
        if (scene == Scene::points) {
            viewer_->add(Points{.positions = data_, .pixels = 1});
        } else if (scene == Scene::field) {
            viewer_->add(Image{.pixels = data_, .box = box});
        } else {
            viewer_->add(Volume{.values = data_, .box = box});
        }
        // So that a viewer of one part alone draws just what it does among the others.
        if (scene != Scene::field) {
            viewer_->set_camera({.position = {{2, 1.5, 3}}, .target = {{0.5, 0.5, 0.5}}});
        }
        publish();
    }

    void publish() {
        Frame frame = bridge_.begin_frame();
        frame.copy(data_, values_.data(), values_.size());
        frame.publish();
    }
    void draw() {
        publish();
        std::ignore = viewer_->capture();
    }
    /// Keeps this thread busy for so long, as a solver does.
    void step(int microseconds) {
        for (int turn = 0; turn < 120 * microseconds; ++turn) {
            sum_ = std::sqrt(sum_ + 2);
        }
        if (bridge_.wants_frame()) {
            publish();
        }
    }
    [[nodiscard]] Stats stats() const { return bridge_.stats(); }

private:
    static Shape shape_of(Scene scene, std::size_t numbers) {
        const auto side = static_cast<std::size_t>(std::lround(
            std::pow(static_cast<double>(numbers), scene == Scene::field ? 1.0 / 2 : 1.0 / 3)));
        return scene == Scene::points  ? Shape{numbers / 3, 3}
               : scene == Scene::field ? Shape{side, side}
                                       : Shape{side, side, side};
    }

    Bridge bridge_{host};
    Array<float> data_;
    std::vector<float> values_;
    std::optional<Viewer> viewer_;
    volatile double sum_ = 0;
};

ViewerOptions plain_options(bool spans_ranks) {
    return {.width = width,
            .height = height,
            .headless = true,
            .ui = false,
            .antialias = false,
            .comm = spans_ranks ? std::optional(counted_world()) : std::nullopt};
}

void measure_traffic() {
    say("The most that a rank hands to MPI for a picture of {} x {}", width, height);
    for (const Scene scene : {Scene::field, Scene::points, Scene::volume}) {
        for (const std::size_t numbers : {30'000U, 300'000U, 3'000'000U}) {
            Job job(scene, numbers, plain_options(true));
            job.draw();
            traffic = {};
            job.draw();
            MPI_Allreduce(MPI_IN_PLACE, &traffic[1].bytes, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
            say("  {:6} {:9} bytes of data: {} bytes in {} collectives",
                scene_names[static_cast<int>(scene)], 4 * numbers, traffic[1].bytes,
                traffic[1].collectives);
        }
    }
}

/// The library's own, on its two threads: from colours and depths in each rank's host memory to
/// the picture in rank 0's.
class Compositing {
public:
    /// Each rank has drawn on so many of the columns, which begin at its own share of the rest.
    Compositing(present::Segment::Rule rule, std::size_t columns)
        : rule_(rule), channels_(group_, fail, fail), colors_(pixels, 0xff000000), depths_(pixels) {
        std::mt19937 random(static_cast<unsigned>(rank));
        const std::uint32_t shown_through = rule == present::Segment::Rule::ordered ? 128 : 0;
        const std::size_t left = (width - columns) * static_cast<std::size_t>(rank) /
                                 static_cast<std::size_t>(std::max(ranks - 1, 1));
        for (std::size_t first = left; first < pixels; first += width) {
            std::generate_n(&colors_[first], columns,
                            [&] { return shown_through << 24U | random() % 128; });
        }
        // The ranks' order changes after every 32 pixels.
        for (std::size_t at = 0; at < pixels; at += 32) {
            std::fill_n(&depths_[at], 32, random() / 2);
        }
    }

    void operator()() {
        std::atomic<bool> is_done = false;
        const std::jthread drawing([&] {
            composite();
            is_done = true;
            channels_.pictures().wake();
        });
        channels_.advance_until([&] { return is_done.load(); },
                                std::chrono::steady_clock::time_point::max());
    }

private:
    [[noreturn]] static void fail(const Error& error) { throw std::runtime_error(error.what()); }

    void composite() {
        const present::PanelSetting panel = {{{}, {width, height}}, {}};
        present::JointSegments segments(
            channels_.pictures(), pool_,
            {{{0, {}, rule_, present::Segment::Key::depth}}, {&panel, 1}, panel.area.extent});
        segments.draw([&](const auto&...) {
            return present::DrawnSegment{{colors_, depths_, 0x7fffffff}};
        });
        picture_ = segments.finish();
    }

    const present::Segment::Rule rule_;
    present::Group group_{mpi(MPI_COMM_WORLD)};
    present::RankChannels channels_;
    std::vector<std::uint32_t> colors_;
    std::vector<std::uint32_t> depths_;
    present::PixelPool pool_;
    present::PixelList picture_;
};

void measure_compositing() {
    std::vector<std::int64_t> words(pixels, rank);
    std::vector<std::int64_t> result(pixels);
    const auto reduce = [&] {
        MPI_Reduce(words.data(), result.data(), pixels, MPI_INT64_T, MPI_MAX, 0, MPI_COMM_WORLD);
    };
    say("Compositing, in ms, and over a bare MPI_Reduce of 64-bit pixels. The target is 1.5");
    const auto tile = static_cast<std::size_t>(width / ranks);
    for (const auto& [name, columns] : {std::pair("its own tile", tile),
                                        {"half of the picture", width / 2},
                                        {"all of the picture", width}}) {
        Compositing by_depth(present::Segment::Rule::nearest, columns);
        Compositing in_order(present::Segment::Rule::ordered, columns);
        const std::vector<double> took =
            medians_of({reduce, std::ref(by_depth), std::ref(in_order)}, 3 * rounds);
        say("  Each rank covers {:19}: bare {:5.2f}, by depth {:5.2f} ({:.2f}), in order {:5.2f} "
            "({:.2f})",
            name, took[0], took[1], took[1] / took[0], took[2], took[2] / took[0]);
    }
}

void measure_pictures() {
    Job joint(Scene::points, 3000, plain_options(true));
    Job alone(Scene::points, 3000, plain_options(false));
    const std::vector<double> took =
        medians_of({[&] { joint.draw(); }, [&] { alone.draw(); }}, rounds);
    say("A capture of 1,000 points on each rank takes {:.1f} ms together, and {:.1f} ms apart",
        took[0], took[1]);
}

void measure_steps() {
    constexpr int steps = 2000;
    Job job(Scene::field, 30'000, plain_options(true));
    const auto take_steps = [&] {
        for (int step = 0; step < steps; ++step) {
            job.step(0);
        }
    };
    const auto reduce_all = [] {
        std::array<std::int64_t, 128> words = {};
        for (int step = 0; step < steps; ++step) {
            MPI_Allreduce(MPI_IN_PLACE, words.data(), words.size(), MPI_INT64_T, MPI_MAX,
                          MPI_COMM_WORLD);
        }
    };
    const std::vector<double> took = medians_of({take_steps, reduce_all}, rounds);
    traffic = {};
    take_steps();
    say("An unwatched step: {:.2f} collectives, {} bytes, {:.1f} us. A bare MPI_Allreduce of those "
        "takes {:.1f} us",
        static_cast<double>(traffic[0].collectives + traffic[1].collectives) / steps,
        (traffic[0].bytes + traffic[1].bytes) / steps, 1e3 * took[0] / steps,
        1e3 * took[1] / steps);
}

void measure_watching() {
    constexpr int steps = 1500;
    ViewerOptions options = plain_options(true);
    options.ui = true;
    Job watched(Scene::field, 300'000, options, interop::Onlooker::watches);
    Job unwatched(Scene::field, 300'000, options);
    const auto run = [](Job& job) {
        for (int step = 0; step < steps; ++step) {
            job.step(1000);
            // It stands for a solver's own messages.
            MPI_Barrier(MPI_COMM_WORLD);
        }
    };
    watched.draw();
    const std::uint64_t before = watched.stats().frames_shown;
    constexpr int turns = 3;
    const std::vector<double> took =
        medians_of({[&] { run(watched); }, [&] { run(unwatched); }}, turns);
    const auto pictures = static_cast<double>(watched.stats().frames_shown - before) / (turns + 1);
    say("Watched, with steps of {:.2f} ms and a budget of 0.1: {:.2f} of the speed is kept, at "
        "{:.1f} pictures a second",
        took[1] / steps, took[1] / took[0], 1e3 * pictures / took[0]);
}

} // namespace

int main(int argc, char** argv) {
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    try {
        say("{} ranks", ranks);
        const std::string_view only = argc > 1 ? argv[1] : "";
        for (const auto& [name, measure] : {std::pair("traffic", &measure_traffic),
                                            {"compositing", &measure_compositing},
                                            {"pictures", &measure_pictures},
                                            {"steps", &measure_steps},
                                            {"watching", &measure_watching}}) {
            if (only.empty() || only == name) {
                measure();
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return MPI_Finalize();
}
