#pragma once

#include "interop/gpu.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>

namespace transom::present {

using interop::check;
using interop::Gpu;
using interop::Owned;

/// What layers draw into. The bytes are what a screen shows, so nothing converts them.
constexpr VkFormat canvas_format = VK_FORMAT_B8G8R8A8_UNORM;
constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

/// A SPIR-V module that lives as long as the program.
using Code = std::span<const std::uint32_t>;
/// Specialisation constants, by their ids.
using Constants = std::array<std::uint32_t, 8>;

struct Graphics {
    Code vertex;
    Code fragment;
    Constants constants = {};
    bool tests_depth = false;
    /// By straight alpha.
    bool blends = false;
};

/// Builds each pipeline on first use. They draw triangle strips, and share one layout: 128 bytes of
/// push constants, and a set with one sampled image.
class Pipelines {
public:
    explicit Pipelines(const Gpu& gpu);

    [[nodiscard]] VkPipelineLayout layout() const noexcept { return layout_.get(); }
    [[nodiscard]] VkDescriptorSetLayout set_layout() const noexcept { return set_layout_.get(); }

    VkPipeline graphics(const Graphics& spec, bool has_depth);
    VkPipeline compute(Code code, const Constants& constants);

    template <class T>
    void push(VkCommandBuffer commands, const T& constants) const {
        static_assert(sizeof(T) <= push_bytes);
        vkCmdPushConstants(commands, layout(), VK_SHADER_STAGE_ALL, 0, sizeof(T), &constants);
    }

private:
    static constexpr std::uint32_t push_bytes = 128;
    using Pipeline = Owned<VkPipeline, vkDestroyPipeline>;
    using Key = std::tuple<const void*, const void*, Constants, bool, bool, bool>;

    [[nodiscard]] Pipeline build(const Graphics& spec, bool has_depth) const;

    VkDevice device_;
    Owned<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout> set_layout_;
    Owned<VkPipelineLayout, vkDestroyPipelineLayout> layout_;
    std::map<Key, Pipeline> built_;
};

} // namespace transom::present
