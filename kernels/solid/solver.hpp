// A solver whose indices, positions and stresses are in memory that its caller owns.
#pragma once

#include "kernels/memory.hpp"
#include "kernels/solid/model.hpp"

namespace kernels::solid {

/// Device memory: the mesh's indices, a position for each node, and a stress for each cell.
struct State {
    const int* indices;
    vec3* positions;
    float* von_mises;
};

class Solver {
public:
    Solver(transom::Stream stream, const Mesh& mesh, Material material, float gravity)
        : Solver(stream, mesh, material, gravity, Model(mesh, material)) {}

    /// Begins anew, with the mesh moved by `offset`.
    void start(const State& state, vec3 offset, vec3 velocity) {
        launch(stream_, nodes_, 1,
               Throw{rest_.data(), state.positions, velocities_.data(), offset, velocity});
        find_forces(state);
    }

    /// Goes on from `before`, which holds the positions that the last call left, in as many steps
    /// as it takes to stay stable.
    void advance(const vec3* before, const State& state, float seconds) {
        // A squeezed cell is both thinner and stiffer, hence the margin.
        const int steps = 1 + static_cast<int>(seconds / (0.6f * crossing_time_));
        for (int step = 0; step < steps; ++step) {
            launch(stream_, nodes_, 1,
                   Move{starts_.data(), corners_of_nodes_.data(), forces_.data(), masses_.data(),
                        step == 0 ? before : state.positions, state.positions, velocities_.data(),
                        seconds / static_cast<float>(steps), gravity_,
                        2 / (crossing_time_ * crossing_time_)});
            find_forces(state);
        }
    }

    /// Those of the positions in `state`, and the stresses with them.
    void find_forces(const State& state) {
        launch(stream_, cells_, 1,
               Forces{shapes_.data(), state.indices, state.positions, material_, forces_.data(),
                      state.von_mises});
    }

    /// On each corner of each cell.
    [[nodiscard]] const Buffer<vec3>& forces() const { return forces_; }
    [[nodiscard]] const Buffer<vec3>& velocities() const { return velocities_; }
    [[nodiscard]] const Buffer<float>& masses() const { return masses_; }

private:
    Solver(transom::Stream stream, const Mesh& mesh, Material material, float gravity,
           const Model& model)
        : stream_(stream), nodes_(mesh.node_count()), cells_(mesh.cell_count()),
          material_(material), gravity_(gravity), crossing_time_(model.crossing_time),
          rest_(stream, mesh.nodes), shapes_(stream, model.shapes), masses_(stream, model.masses),
          starts_(stream, model.starts), corners_of_nodes_(stream, model.corners_of_nodes),
          velocities_(stream, mesh.nodes.size()), forces_(stream, mesh.indices.size()) {}

    transom::Stream stream_;
    int nodes_;
    int cells_;
    Material material_;
    float gravity_;
    float crossing_time_;
    Buffer<vec3> rest_;
    Buffer<RestShape> shapes_;
    Buffer<float> masses_;
    Buffer<int> starts_;
    Buffer<int> corners_of_nodes_;
    Buffer<vec3> velocities_;
    Buffer<vec3> forces_;
};

} // namespace kernels::solid
