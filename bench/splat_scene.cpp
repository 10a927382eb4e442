#include "bench/splat_scene.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <random>

namespace bench {

std::vector<Splat> scatter_splats(std::size_t count) {
    constexpr std::size_t balls = 12;
    std::minstd_rand random(1);
    std::uniform_real_distribution<float> any(-1, 1);
    std::normal_distribution<float> bell;
    std::vector<Splat> splats(count);
    for (Splat& splat : splats) {
        glm::vec3 normal = {0, 1, 0};
        glm::vec3 mean = {3 * any(random), -0.4F, 2.5F * any(random) - 1};
        if (const std::size_t ball = random() % (2 * balls); ball < balls) {
            const auto turn = 2.4F * static_cast<float>(ball);
            normal = glm::normalize(glm::vec3(bell(random), bell(random), bell(random)));
            mean = 0.3F * std::sqrt(turn) * glm::vec3(std::cos(turn), 0, std::sin(turn)) +
                   0.35F * normal;
        }
        mean += 0.01F * bell(random) * normal;
        const glm::quat turn = glm::quat(glm::vec3(0, 0, 1), normal) *
                               glm::angleAxis(3.2F * any(random), glm::vec3(0, 0, 1));
        const float size = 0.004F * std::exp(0.7F * bell(random));
        const float stretch = std::exp(0.5F * bell(random));
        const glm::vec3 color = 0.5F + 0.35F * glm::sin(5.0F * mean) + 0.1F * any(random);
        splat = {.mean = {mean.x, mean.y, mean.z},
                 .opacity = 1 / (1 + std::exp(-2.5F * bell(random))),
                 .quat = {turn.w, turn.x, turn.y, turn.z},
                 .scale = {size * stretch, size / stretch, size / 5},
                 .color = {color.x, color.y, color.z}};
    }
    return splats;
}

} // namespace bench
