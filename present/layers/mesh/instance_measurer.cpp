#include "present/layers/mesh/instance_measurer.hpp"

#include "present/layers/common/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace transom::present {

using glsl::mesh::InstanceStats;

InstanceMeasurer::InstanceMeasurer(const VulkanDevice& gpu)
    : found_(gpu),
      copy_(interop::make_buffer(gpu, sizeof(InstanceStats), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                 interop::Placement::host)) {
    gpu.labels().name(copy_.handle.get(), "layer: instance stats");
    found_.reserve(sizeof(InstanceStats));
}

glsl::mesh::Request InstanceMeasurer::begin(const DrawContext& context, Scalar poses, int exponent,
                                            std::uint32_t instances) {
    anchor_ = is_wide_integer(poses) ? glm::round(anchor_) : anchor_;
    exponent_ = exponent;
    instances_ = instances;
    vkCmdFillBuffer(context.commands, found_.handle(), 0, sizeof(InstanceStats), 0);
    barrier(context.commands, accesses::copying, accesses::computing);
    glsl::mesh::Request request = {.anchor = origin_of(poses, anchor_, exponent),
                                   .stats_address = glsl::split_address(found_.address()),
                                   .sample_step = instances / glsl::mesh::sampled_instances + 1};
    if (const std::optional<StrayFinder::Fence>& fence = finder_.fence()) {
        request.fence = {(fence->centre - anchor_) * std::ldexp(1.0, -exponent),
                         std::ldexp(1.0, std::clamp(exponent - fence->exponent, -126, 126))};
        request.fence_ring = fence->ring;
    }
    return request;
}

void InstanceMeasurer::end(const DrawContext& context) const {
    const VkBufferCopy all = {.size = sizeof(InstanceStats)};
    vkCmdCopyBuffer(context.commands, found_.handle(), copy_.handle.get(), 1, &all);
    barrier(context.commands, accesses::copying, accesses::host);
}

glm::dvec3 InstanceMeasurer::in_world(glm::vec3 measured) const noexcept {
    return anchor_ + glm::dvec3(measured) * std::ldexp(1.0, exponent_);
}

std::optional<Bounds> InstanceMeasurer::box_of(std::span<const std::uint32_t, 6> keys) const {
    const auto corner = [&](std::size_t first, std::uint32_t inverted) {
        const auto along = [&](std::size_t axis) {
            return value_of(Scalar::f32, Key{keys[first + axis] ^ inverted} << 32U);
        };
        return in_world({along(0), along(1), along(2)});
    };
    return keys[3] != 0 ? std::optional(Bounds{corner(0, UINT32_MAX), corner(3, 0)}) : std::nullopt;
}

bool InstanceMeasurer::finish() {
    const std::optional<std::uint32_t> instances = std::exchange(instances_, std::nullopt);
    if (!instances) {
        return false;
    }
    const InstanceStats found = *static_cast<const InstanceStats*>(copy_.mapped);
    bounds_ = box_of(std::span(found.boxes).first<6>());
    if (!bounds_) {
        finder_ = {};
        strays_ = {};
        return false;
    }
    std::vector<glm::dvec3> sample;
    for (const glm::vec4& middle : found.samples) {
        if (middle.w != 0) {
            sample.push_back(in_world(middle));
        }
    }
    finder_.update(
        {*bounds_, *instances, sample, box_of(std::span(found.boxes).last<6>()), found.rings});
    strays_ = rest() ? Tally{found.strays, {~found.first_stray}} : Tally();

    const glm::dvec3 used = std::exchange(
        anchor_, sample.empty() ? bounds_->low / 2.0 + bounds_->high / 2.0 : median_of(sample));
    const bool is_rough = length_of(anchor_ - used) > 1e4 * half_size(rest().value_or(*bounds_));
    misses_ = is_rough && misses_ < 2 ? misses_ + 1 : 0;
    return misses_ > 0 || finder_.is_searching();
}

} // namespace transom::present
