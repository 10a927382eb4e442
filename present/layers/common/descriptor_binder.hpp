#pragma once

#include "interop/memory.hpp"
#include "present/layers/scene.hpp"
#include "present/program/program.hpp"
#include "present/program/sizes.hpp"

namespace transom::present {

/// Gives a program one picture's arrays and parameters. It is part of a painter.
class Feeder {
public:
    Feeder(const Gpu& gpu, Program& program) : gpu_(gpu), program_(program) {}

    /// Takes the program as it is now, and points its descriptors at the leased frame.
    /// A coloring gets its layer's constants and block too.
    void prepare(const Scene& scene, const Constants& own = {},
                 const VkDescriptorBufferInfo& own_block = {});
    /// Binds a pipeline, the descriptors and the push constants.
    void bind(const Scene& scene, VkPipelineBindPoint point) const;

    /// An array's buffer, or zeros where no frame has written it. Outside a render pass.
    VkBuffer buffer_of(const Scene& scene, const AnyArray& array);

    // As of `prepare`.
    [[nodiscard]] Sizes sizes(const Scene& scene) const;
    [[nodiscard]] const Build& build() const noexcept { return *state_.build; }
    [[nodiscard]] const Specialised& specialised() const noexcept { return *state_.specialised; }

private:
    using Sampler = Owned<VkSampler, vkDestroySampler>;

    struct Zeros {
        AnyArray array;
        VkDeviceSize bytes = 0;
        interop::Buffer buffer = {};
    };

    void upload_memory(const Scene& scene);
    VkDescriptorBufferInfo buffer_for(const Scene& scene, const Descriptor& descriptor);
    VkDescriptorImageInfo image_for(const Scene& scene, const Descriptor& descriptor);
    VkSampler sampler_for(const Scene& scene, const Binding* binding);
    VkImageView blank_texture(const Scene& scene, VkFormat format);

    const Gpu& gpu_;
    Program& program_;
    Program::State state_;
    std::optional<DescriptorSet> set_;
    interop::Buffer memory_;
    std::size_t memory_bytes_ = 0;
    std::map<std::size_t, std::pair<VkDeviceSize, interop::Buffer>> scratch_;
    std::vector<Zeros> zeros_;
    std::map<VkFormat, interop::Image> blank_textures_;
    std::map<std::pair<Filter, Wrap>, Sampler> samplers_;
};

} // namespace transom::present
