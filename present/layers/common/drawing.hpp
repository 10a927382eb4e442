#pragma once

#include "interop/memory.hpp"
#include "present/layers/common/builtin.hpp"
#include "present/layers/common/texel_views.hpp"
#include "present/program/feeder.hpp"

namespace transom::present {

/// What the painters of the built-in layers share: feeding the shaders, measuring the data, and
/// reading back what was found.
class Drawing : public Painter {
public:
    /// With a program, it draws with that.
    Drawing(const Gpu& on, const Builtin& recipe, Program* coloring = nullptr);

    bool prepare(const Scene& scene) final;

    [[nodiscard]] std::optional<Bounds> bounds(const vulkan::Lease* lease) override;
    [[nodiscard]] Report report() const override;
    [[nodiscard]] bool is_measuring() const final { return is_measuring_; }

    [[nodiscard]] std::pair<VkBuffer, VkDeviceSize> probe_buffer() const final;
    void probe(const Scene& scene) final;
    [[nodiscard]] std::optional<Pick> pick() const final;

protected:
    /// Fills in the layer's own part of the block, and its variant. True if it covers the window.
    virtual bool arrange(const Scene& scene) = 0;
    /// Records what has to run after the data has been measured. True if it changes the findings.
    virtual bool compute(const Scene&) { return false; }
    /// A picked index, along each axis.
    [[nodiscard]] virtual std::vector<std::size_t> unravel(std::size_t index) const;

    /// How many positions are live in every channel that has one item for each. It sets them so.
    std::uint32_t live_items();
    /// Throws if a draw cannot have so many.
    [[nodiscard]] std::uint32_t vertices(std::size_t items, std::size_t each) const;

    /// Points the block at a buffer of at least that size. True if it is a new one.
    bool use_scratch(const Scene& scene, std::size_t bytes);
    [[nodiscard]] VkBuffer scratch() const noexcept { return scratch_.handle.get(); }
    [[nodiscard]] VkBuffer scale() const noexcept { return scale_.handle.get(); }
    [[nodiscard]] const Findings& findings() const noexcept { return host().findings; }

    /// Followed by a barrier for whatever comes `after`.
    void dispatch(const Scene& scene, Code code, const Access& after, std::uint32_t across,
                  std::uint32_t down = 1) const;
    /// For a shader of 128 threads that loops over items.
    static std::uint32_t groups_for(std::size_t items) noexcept;
    /// Binds a pipeline for the scene's pass, and sets the viewport.
    void bind(const Scene& scene, Code vertex, Code fragment, Raster raster) const;
    /// Draws the scratch buffer, as resolve.frag reads it.
    void resolve(const Scene& scene, Blend blend = Blend::none) const;

    const Gpu& gpu;
    DrawBlock block = {};
    std::uint32_t variant = 0;
    bool reads_texture = false;
    /// In the order of `Builtin::Role`. `arrange` may narrow them.
    std::array<Feed, 4> feeds;

private:
    /// What the host and the device both reach. Painting and picking each have a block.
    struct Shared {
        struct alignas(256) Aligned {
            DrawBlock block;
        };
        std::array<Aligned, 2> blocks;
        Findings findings;
        Probe probe;
    };

    [[nodiscard]] Shared& host() const noexcept { return *static_cast<Shared*>(shared_.mapped); }
    [[nodiscard]] Constants constants(const Scene& scene) const noexcept;
    void fill_block(const Scene& scene);
    void choose_views();
    void point_set(const Scene& scene);
    void bind_set(const Scene& scene, VkPipelineBindPoint point) const;
    bool measure(const Scene& scene);

    const Builtin& recipe_;
    interop::Buffer shared_;
    interop::Buffer scale_;
    interop::Buffer scratch_;
    std::size_t scratch_bytes_ = 0;
    std::array<std::optional<DescriptorSet>, 2> sets_;
    std::array<TexelViews, 2> views_;
    /// What is read through views in this picture.
    TexelViews::Stretches viewed_ = {};
    std::optional<Feeder> coloring_;
    bool has_palette_ = false;
    bool is_measuring_ = false;

    /// The frames for which tints, places and extras were last measured.
    std::array<std::optional<std::uint64_t>, 3> measured_;
};

} // namespace transom::present
