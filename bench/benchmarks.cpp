// The table of `transom bench`: each benchmark, which way is better, and its targets.
#include "bench/rounds.hpp"

namespace bench {
namespace {

template <auto Measure, auto Shown>
Figure of(const Settings& settings) {
    return Measure(settings, Shown);
}

} // namespace

} // namespace bench

const std::vector<cli::Benchmark>& cli::benchmarks() {
    using namespace bench;
    static const std::vector<Benchmark> all = {
        {"watched_field", of<watched, Scene::field>, false, 0.88, 0.99},
        {"watched_points", of<watched, Scene::points>, false, 0.88, 0.88},
        {"watched_volume", of<watched, Scene::volume>, false, 0.88, 0.88},
        {"unwatched_field", of<unwatched, Scene::field>, false, 0.98, 0.99},
        {"unwatched_points", of<unwatched, Scene::points>, false, 0.98, 0.99},
        {"unwatched_volume", of<unwatched, Scene::volume>, false, 0.98, 0.99},
        {"handoff", handoff, true, 0.01, 0.05},
        {"handoff_scaling", handoff_scaling, true, 1.5, 1.5},
        {"frame", frame, true, 1.15, 1.15},
        {"producer_share", producer_share, false, 0.95, 0.97},
        {"vs_lockstep", vs_lockstep, false, 15, 15},
        {"vs_host_copy", vs_host_copy, false, std::nullopt, 12},
        {"latency", latency, true, 1.25, 1.25},
        {"reload", reload, true, 1, 1},
        {"points", points, false, 4, 4},
        {"points_scaling", points_scaling, true, 10, 10},
        {"points_4k", points_4k, true, 3, 3},
        {"hovering", hovering, true, 1.05, 1.05},
        {"antialiasing", antialiasing, true, 5, 5},
        {"large_image", large_image, true, 1.5, 1.5},
        {"instances", instances, true, 1, 1},
        {"splats", splats, false, 2, 2},
        {"splats_scaling", splats_scaling, true, 10, 10},
        {"image_scaling", of<scaling, Layer::image>, true, 10, 10},
        {"surface_scaling", of<scaling, Layer::surface>, true, 10, 10},
        {"lines_scaling", of<scaling, Layer::lines>, true, 10, 10},
        {"mesh_scaling", of<scaling, Layer::mesh>, true, 10, 10},
        {"arrows_scaling", of<scaling, Layer::arrows>, true, 10, 10},
        {"volume_scaling", of<scaling, Layer::volume>, true, 10, 10},
        {"cells_scaling", of<scaling, Layer::cells>, true, 10, 10},
        {"cut_cells_scaling", of<scaling, Layer::cut_cells>, true, 10, 10},
        {"instances_scaling", of<scaling, Layer::instances>, true, 10, 10},
        {"stretched_image_scaling", of<scaling, Layer::stretched_image>, true, 10, 10},
        {"stretched_volume_scaling", of<scaling, Layer::stretched_volume>, true, 10, 10}};
    return all;
}
