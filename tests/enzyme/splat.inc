// What Enzyme compiles: the renderer's own splat function, with floats for Enzyme to differentiate,
// and with dual numbers.
#include "kernels/fit/scene.hpp"

template <std::size_t N>
void plain(enzyme::tensor<float, N>& weights, const enzyme::tensor<float, N, 5>& poses,
           const enzyme::tensor<float, N, 2>& points) {
    using namespace kernels::fit;
    for (std::size_t row = 0; row < N; ++row) {
        const auto& p = poses[row];
        const Pose<float> pose{p[0], p[1], p[2], p[3], p[4]};
        weights[row] = weight(ellipse_of(pose), points[row][0], points[row][1]);
    }
}

template <std::size_t N>
void dual(enzyme::tensor<float, N, 5>& slopes, const enzyme::tensor<float, N, 5>& poses,
          const enzyme::tensor<float, N, 2>& points) {
    using namespace kernels::fit;
    for (std::size_t row = 0; row < N; ++row) {
        const auto& p = poses[row];
        const Splat splat{{p[0], p[1], p[2], p[3], p[4]}};
        const auto share = weight(ellipse_of(splat.variables()), points[row][0], points[row][1]);
        for (int index = 0; index < pose_size; ++index) {
            slopes[row][index] = share.slopes[index];
        }
    }
}

float weight_at(const kernels::fit::Pose<float>* pose, float x, float y) {
    return weight(ellipse_of(*pose), x, y);
}

// Reverse mode, asked for as it is of the Clang plug-in. <enzyme/utils> declares the names.
template <std::size_t N>
void reverse(enzyme::tensor<float, N, 5>& slopes, const enzyme::tensor<float, N, 5>& poses,
             const enzyme::tensor<float, N, 2>& points) {
    using namespace kernels::fit;
    for (std::size_t row = 0; row < N; ++row) {
        const auto& p = poses[row];
        const Pose<float> pose{p[0], p[1], p[2], p[3], p[4]};
        const float x = points[row][0];
        const float y = points[row][1];
        Pose<float> slope{};
        enzyme::__enzyme_autodiff<void>(reinterpret_cast<void*>(weight_at), enzyme_dup, &pose,
                                        &slope, enzyme_const, x, enzyme_const, y);
        slopes[row][0] = slope.x;
        slopes[row][1] = slope.y;
        slopes[row][2] = slope.log_length;
        slopes[row][3] = slope.log_width;
        slopes[row][4] = slope.angle;
    }
}
