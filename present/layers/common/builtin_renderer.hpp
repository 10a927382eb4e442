// What the renderers of the built-in layers share. Each picture takes a layer through these steps:
//
// 1. Bind. Each attribute is looked up in the leased frame, and the common `DrawBlock` is filled in
//    from the camera and the panel. Shaders draw in the LocalFrame, never in the world.
// 2. `configure`, which is the layer's own. It sets its `Parameters` and its variant, and may
//    narrow the bindings or ask for scratch memory.
// 3. Upload. ShaderInputs turns all of that into a uniform block, descriptors and constants.
// 4. Measure. If the data has changed, DataMeasurer finds its range and its bounds on the device.
// 5. `compute_once`, which is the layer's own: the dispatches that all of its passes depend on.
// 6. A pass, of which an antialiased or translucent picture has several. The uniform block is
//    patched for it. Then come `compute_pass` and, inside the viewer's render pass,
//    `draw_elements`, which are the layer's own.
// 7. Mark. marks.vert draws rare NaNs and infinities, and arrowheads for strays, on top.
//
// Steps 1 to 4 are `prepare`. While the cursor hovers, steps 6 and 7 also write each pixel's
// element id, and ElementProbe reads the element that it names. If only the cursor has moved, just
// the first three steps come before that, so `configure` must not count on the others following it.
//
// A user's coloring replaces the pipeline of step 6. It reads the same uniform block.
#pragma once

#include "interop/vulkan/memory.hpp"
#include "present/layers/common/builtin_spec.hpp"
#include "present/layers/common/data_measurer.hpp"
#include "present/layers/common/descriptor_binder.hpp"
#include "present/layers/common/element_probe.hpp"
#include "present/layers/common/knot_table.hpp"
#include "present/layers/common/local_frame.hpp"
#include "present/layers/common/scratch_buffer.hpp"
#include "present/layers/common/shader_inputs.hpp"
#include "present/layers/common/splatter.hpp"

#include <cstring>

namespace transom::present {

class BuiltinRenderer : public LayerRenderer {
public:
    /// `coloring` is the user's program, if the layer has one.
    BuiltinRenderer(const VulkanDevice& device, const BuiltinSpec& spec,
                    Program* coloring = nullptr);

    bool prepare(const DrawContext& context) final;
    void share_scale(const DrawContext& context, std::span<LayerRenderer* const> all) final;
    void compute(const DrawContext& context) final;
    void begin_pass(const DrawContext& context) final;
    void draw(const DrawContext& context) final { draw_elements(context); }
    void draw_marks(const DrawContext& context) final;
    bool finish() override;
    [[nodiscard]] bool has_met_alpha() const final { return memory().met_alpha != 0; }

    [[nodiscard]] std::optional<Bounds> bounds(const vulkan::Lease* lease) override;
    [[nodiscard]] std::optional<Bounds> bounds_without_strays() const override;
    [[nodiscard]] bool is_searching() const final { return measurer_.is_searching(); }
    [[nodiscard]] Report report() const override;
    [[nodiscard]] bool is_measuring() const override { return is_measuring_; }
    [[nodiscard]] bool has_skipped_measuring(bool has_legends) const final;

    void measure_again() override { measurer_.forget(); }
    [[nodiscard]] std::optional<LayerPart> part() override;
    [[nodiscard]] std::vector<std::int64_t> contribution() const final;

    void probe(const DrawContext& context, const IdWindow& ids, bool is_prepared) final;
    [[nodiscard]] std::optional<Pick> pick() const override;

protected:
    /// The scale of a group, or of all ranks, can change while this layer's data does not.
    [[nodiscard]] bool has_scale_of_others() const {
        return spec_.shares_scale() || whole_layer() != nullptr;
    }

    /// Step 2. True if step 6 will cover the scissor with opaque pixels.
    virtual bool configure(const DrawContext& context) = 0;
    /// Step 5. True if it changes the stats, which the host then needs a new copy of.
    virtual bool compute_once(const DrawContext&) { return false; }
    /// Whether a survey has to take step 5 too.
    [[nodiscard]] virtual bool measures_in_compute() const { return false; }
    /// As in LayerPart.
    [[nodiscard]] virtual glm::dvec3 cell_sides() const { return {}; }
    /// What step 5 has made, in a stage of contributions.
    [[nodiscard]] virtual std::vector<std::int64_t> own_contribution() const { return {}; }
    // Step 6.
    virtual void compute_pass(const DrawContext&) {}
    virtual void draw_elements(const DrawContext& context) = 0;
    /// How far the elements reach beyond a box round their positions, given the greatest length of
    /// their auxiliary attribute.
    [[nodiscard]] virtual double reach(const Bounds&, double /*longest*/) const { return 0; }
    /// For a layer that writes no ids: the element under the cursor.
    [[nodiscard]] virtual std::uint32_t index_under(const DrawContext&) const {
        return glsl::no_element;
    }
    /// A picked index, along each axis.
    [[nodiscard]] virtual std::vector<std::size_t> unravel(std::size_t index) const;

    // For `configure`.
    template <class Parameters>
    void set_parameters(const Parameters& parameters) noexcept {
        static_assert(sizeof parameters <= sizeof uniforms_.parameters, "enlarge `Uniforms`");
        std::memcpy(uniforms_.parameters.data(), &parameters, sizeof parameters);
    }
    [[nodiscard]] glsl::DrawBlock& block() noexcept { return uniforms_.draw; }
    [[nodiscard]] const glsl::DrawBlock& block() const noexcept { return uniforms_.draw; }
    [[nodiscard]] const LocalFrame& local() const noexcept { return local_; }
    /// For a layer whose items form a grid. `axes` lead from grid units to the layer's coordinates,
    /// from `corner` on. Shaders count places from `shift`. With `needs_knots` they read those from
    /// a table, and otherwise the grid must have uniform cells.
    void set_grid(const Grid& grid, glm::dvec3 corner, const glm::dmat3& axes, bool needs_knots,
                  glm::dvec3 shift = {});
    /// For a grid whose columns, rows and slabs run along x, y and z.
    void set_grid(const Grid& grid, glm::dvec3 shift = {});
    /// From shaders' places on the grid to the frame that they draw in.
    [[nodiscard]] const glm::dmat4& grid_to_local() const noexcept { return grid_to_local_; }
    /// Steps 1 to 3.
    void bind_and_upload(const DrawContext& context);
    /// Cuts the positions, and what has an item for each of them, to the least of their counts,
    /// which it returns, so that every live element has all of them.
    std::uint32_t trim_to_live_items();
    /// Cuts colours that are for each face, cell or instance to those that are live.
    void trim_own_colors(std::size_t live);
    /// As `has_quads` in constants.h. Set the grid first.
    [[nodiscard]] bool has_quads() const noexcept;
    /// Whether the colours are a texture that a frame has written.
    [[nodiscard]] bool reads_texture() const noexcept {
        return texture_.imageView != VK_NULL_HANDLE;
    }

    // For the steps that compute.
    [[nodiscard]] const ShaderInputs& inputs() const noexcept { return inputs_; }
    [[nodiscard]] DataMeasurer& measurer() noexcept { return measurer_; }
    [[nodiscard]] const DataMeasurer& measurer() const noexcept { return measurer_; }

    // For `draw_elements`.
    /// Binds a pipeline and its inputs, and sets the viewport.
    void bind(const DrawContext& context, Code vertex, Code fragment, Raster raster,
              std::optional<std::uint32_t> other_variant = std::nullopt) const;
    /// The vertices of a draw with `each` for every item. Throws if a draw cannot have so many.
    [[nodiscard]] std::uint32_t vertices(std::size_t items, std::size_t each) const;

    const VulkanDevice& gpu;
    AttributeBindings bindings;
    /// The specialisation constant of that name. Each value needs pipelines of its own.
    std::uint32_t variant = 0;
    Splatter splatter;
    /// `own_scratch`.
    ScratchBuffer scratch;
    /// The buffers that shaders are given as `own_scratch` and `table_scratch`.
    const ScratchBuffer* own_buffer = &scratch;
    const ScratchBuffer* table_buffer = nullptr;
    /// What the layer itself has found to be left out.
    std::optional<Tally> left_out;
    /// `configure` may set it, for one picture, if the data has to be measured.
    std::optional<DataMeasurer::OwnPass> own_measuring;
    /// The `variant` of marks.vert. Unset if every element shows without a mark.
    std::optional<std::uint32_t> marks_variant = glsl::marks_points;
    /// Whether the camera can be taken to a cell of the grid.
    bool has_place = true;

private:
    /// What both the host and the device reach, in one allocation.
    struct HostMemory {
        Uniforms uniforms;
        glsl::DataStats stats;
        alignas(8) glsl::Probe probe;
        std::uint32_t met_alpha;
    };

    [[nodiscard]] HostMemory& memory() const noexcept {
        return *static_cast<HostMemory*>(host_memory_.mapped);
    }
    /// Sets the block's matrices, for geometry that is shifted by so many pixels.
    void set_matrices(glm::dvec2 jitter);
    void bind_frame(const DrawContext& context);
    /// Tells shaders of the transform, the clip and the contours.
    void set_shared_options();
    void plan_measuring(const DrawContext& context);
    /// Returns the `view_flags`.
    std::uint32_t choose_views(TexelViews::Ranges& views);
    void upload(const DrawContext& context);
    /// `longest` is `longest_vector` or `longest_inside`.
    [[nodiscard]] std::optional<Bounds> with_reach(const std::optional<Bounds>& positions,
                                                   std::uint32_t longest) const;
    /// Gives a tally from the measurer its index along each axis, and in a grid its place.
    void locate(Tally& tally) const;

    const BuiltinSpec& spec_;
    interop::Buffer host_memory_;
    ShaderInputs inputs_;
    DataMeasurer measurer_;
    ElementProbe probe_;
    std::optional<DescriptorBinder> coloring_;
    Uniforms uniforms_ = {};
    LocalFrame local_;
    Grid grid_;
    KnotTable knots_;
    std::uint32_t layer_flags_ = 0;
    /// From grid units to the layer's coordinates, and from shaders' places to the local frame.
    glm::dmat4 grid_to_world_ = glm::dmat4(1);
    glm::dmat4 grid_to_local_ = glm::dmat4(1);
    /// The measurer's, with the shapes and the places of the picture that they were found in.
    Findings findings_;
    VkDescriptorImageInfo texture_ = {};
    bool is_measuring_ = false;
};

} // namespace transom::present
