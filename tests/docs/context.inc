// The names that the manual's C++ fragments assume, in a namespace for each page. It is only
// compiled, so nothing here needs a definition.
#include "examples/gallery/data.hpp"
#include "kernels/dual.hpp"
#include "kernels/flame/functions.hpp"
#include "kernels/fluid/solver.hpp"
#include "kernels/launch.hpp"

#include <transom/transom.hpp>
#include <transom/vulkan.hpp>

#include <cmath>

// As much of CUDA as they use.
#define __global__
using cudaStream_t = CUstream_st*;
struct float3 {
    float x, y, z;
};
struct uchar4 {
    unsigned char x, y, z, w;
};
struct dim3 {
    dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1);
    unsigned x, y, z;
};
extern const dim3 threadIdx, blockIdx;
/// Stands for <<<...>>>.
void configure_launch(dim3 grid, dim3 block, std::size_t shared = 0, cudaStream_t stream = nullptr);

// On every page.
extern cudaStream_t stream;
extern dim3 grid, block;
extern int width, height;
extern transom::Bridge bridge;
extern transom::Viewer viewer;

namespace readme_page {
void wave(float* height, float time);
}

namespace cpp_page {
extern transom::Array<float> field;
extern int step;
} // namespace cpp_page

namespace bridge_page {
struct Particle {
    float3 position, velocity;
};
void step(const Particle* before, Particle* after);
extern std::size_t count, cells;
extern bool is_last_step;
extern transom::Array<float> field;
extern const float* my_field;
extern transom::Frame frame;
extern transom::Texture<uchar4> texture;
extern int x, y;
extern uchar4 colour;
} // namespace bridge_page

namespace budget_page {
using bridge_page::cells;
using bridge_page::field;
using bridge_page::is_last_step;
using bridge_page::my_field;
} // namespace budget_page

namespace long_jobs_page {
extern int steps;
extern float* field;
void advance(float* field, cudaStream_t stream);
void my_log(bool is_serious, const std::string& message);
} // namespace long_jobs_page

namespace differentiation_page {
extern transom::Array<float> steepness;
}

namespace embedding_page {
extern VkInstance instance;
extern VkDevice device;
extern std::uint32_t family;
extern VkCommandBuffer commands;
extern transom::Array<float> array;
} // namespace embedding_page

namespace gallery_page {
using namespace transom;
using gallery::Particle;
extern const gallery::Data data;
} // namespace gallery_page

namespace layers_page {
extern transom::Array<float> field;
extern transom::Array<float3> positions, velocities;
} // namespace layers_page

namespace numbers_page {
extern transom::Array<float> field;
} // namespace numbers_page

namespace output_page {
void simulate_and_publish();
}

namespace plots_page {
extern int step;
extern float train_loss, test_loss, rate;
extern const float* device_loss;
extern transom::Array<float> spectrum, weights;
} // namespace plots_page

namespace samples_page {
using namespace kernels::flame;
using kernels::Block;
using kernels::fluid::Velocity;
extern kernels::fluid::Solver solver;
extern float viscosity;
float knob(const char* name, float first, float least, float most);
constexpr int threads = 32;
struct Shared {
    float tile[threads];
};
extern const float* in;
extern float* out;
} // namespace samples_page

namespace shaders_page {
extern transom::Array<float> heat;
extern transom::Layer layer;
} // namespace shaders_page

namespace splats_page {
extern transom::Array<float> means, quats, log_scales, logits, harmonics, poses, K;
}

namespace steering_page {
void start_again();
void stir_at(const std::array<double, 3>& position);
double step(float speed, bool gravity);
extern std::uint64_t last_version;
void restart_accumulation();
extern transom::Array<float3> picture;
extern transom::Array<float> depth;
void render(float3* picture, float* depth, transom::Camera camera);
} // namespace steering_page

namespace viewer_page {
extern transom::Array<float> heat;
}
