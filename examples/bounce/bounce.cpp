// A hollow rubber ball is thrown at the floor, and shown cut open. The solver's indices, positions
// and stresses are the arrays that Vulkan draws, and the viewer finds the outer faces and the cut.
#include "examples/common/playback.hpp"
#include "kernels/solid/solver.hpp"

#include <transom/transom.hpp>

namespace {

namespace solid = kernels::solid;
using solid::vec3;

// In units that make the ball's radius and its density 1.
constexpr float inner_radius = 0.55f;
constexpr solid::Material rubber = {.lambda = 120, .mu = 60};
constexpr float gravity = 4;
constexpr float seconds_of_a_throw = 3;

/// A sheet of two by two corners.
struct PlaceFloor {
    vec3* corners;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        corners[2 * y + x] = vec3(2.8f, 0, 1.8f) * vec3(x, 0, y) - vec3(1.4f, 0, 1.4f);
    }
};

void bounce(const example::Flags& flags, int layers) {
    const transom::Stream stream = kernels::default_stream;
    // With an odd number along each edge, the cut goes through the middles of cells.
    const solid::Mesh ball = solid::hollow_ball(3 * layers | 1, layers, inner_radius);
    solid::Solver solver(stream, ball, rubber, gravity);

    transom::Bridge bridge(stream, {.pacing = flags.pacing});
    auto indices = bridge.array<int>("indices", {ball.cell_count(), solid::corners});
    auto positions = bridge.array<vec3>("positions", {ball.node_count()});
    auto stress = bridge.array<float>("stress", {ball.cell_count()});
    auto floor = bridge.array<vec3>("floor", {2, 2});

    auto first = bridge.begin_frame();
    kernels::copy_now(stream, first.write(indices), ball.indices.data(), ball.indices.size());
    kernels::launch(stream, 2, 2, PlaceFloor{first.write(floor)});
    first.publish();

    transom::Viewer viewer(bridge, example::viewer_options(flags, "bounce"));
    viewer.add(transom::Cells{.positions = positions,
                              .indices = indices,
                              .color = stress,
                              .colormap = transom::Colormap::turbo,
                              .range = {0, 85},
                              .name = "ball",
                              .edges = true,
                              .label = "von Mises stress",
                              .clip = transom::Plane{.normal = {0, 0, 1}}});
    viewer.add(transom::Mesh{.positions = floor, .color = {0.3, 0.32, 0.36}});
    viewer.set_camera({.position = {{1.3, 1.7, 3.5}}, .target = {{0, 1.05, 0}}});
    const auto speed = viewer.slider("speed of the throw", 1.3f, 0, 1.5);
    const auto restart = viewer.button("throw again");

    float age = seconds_of_a_throw;
    for (example::Playback time(flags, viewer); time.next();) {
        auto frame = bridge.begin_frame();
        const vec3* before = frame.previous(positions);
        const solid::State state{frame.previous(indices), frame.write(positions),
                                 frame.write(stress)};
        if (age >= seconds_of_a_throw || restart.pressed()) {
            solver.start(state, vec3(0, 1.2f, 0), vec3(0, -speed.get(), 0));
            age = 0;
        } else {
            // A slow machine lags, rather than take ever more steps for a frame.
            const float seconds = kernels::least(time.step(), 0.02f);
            solver.advance(before, state, seconds);
            age += seconds;
        }
        frame.publish();
    }
    example::finish(flags, bridge, viewer);
}

} // namespace

int main(int argc, char** argv) {
    int layers = kernels::default_stream.backend() == transom::Backend::host ? 5 : 10;
    const example::Program program{
        .description = "A hollow rubber ball of hexahedra bounces, and is shown cut open.",
        .own_flags = {{"--layers", &layers, 1, 24, "Cells through the wall"}},
        .defaults = {.default_frames = 25}};
    return example::run(program, argc, argv, [&](const auto& flags) { bounce(flags, layers); });
}
