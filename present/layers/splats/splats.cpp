// Gaussian splats are drawn in compute shaders, by gsplat's rules. Before a picture, if the model
// or the view has changed, project.comp gives each splat a footprint on the panel, and
// TileRasteriser sorts those. In the picture shade.comp colours them, the rasteriser blends them,
// and blended.frag draws the result.
//
// The layers of a panel that have one style are pooled, so that their splats blend in one order.
// The first owns the rasteriser, and draws them all. Ellipsoids need no pool, as they are opaque.
//
// Among ranks, each projects and colours its own splats, and rank 0 sorts and blends them all.
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/splats/footprint_exchange.hpp"
#include "present/layers/splats/splats_spec.hpp"
#include "present/layers/splats/tile_rasteriser.hpp"

#include <spirv/blended_frag.hpp>
#include <spirv/cover_vert.hpp>
#include <spirv/measure_splats_comp.hpp>
#include <spirv/project_comp.hpp>
#include <spirv/shade_comp.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

namespace transom::present {
namespace {

/// Gsplat's near plane, in the world's units.
constexpr double nearest_splat = 0.01;
/// An unset end of the depths' range leaves out so many percent of the splats in view.
constexpr double stray_depths = 1;

class SplatsLayerRenderer final : public BuiltinRenderer {
public:
    SplatsLayerRenderer(const VulkanDevice& device, const SplatsLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec),
          samples_(interop::make_buffer(device, sizeof(std::uint32_t) * glsl::splats::most_samples,
                                        layer_buffer_usage, interop::Placement::host)),
          exchange_(device) {
        gpu.labels().name(samples_.handle.get(), "layer: samples");
        // A trained scene has thousands of strays, and what is not finite is only counted.
        marks_variant.reset();
    }

    void pool(const vulkan::Lease& lease, LayerRenderer& first) override {
        pooled_.clear();
        leader_ = spec_.translucency == LayerSpec::Translucency::none
                      ? this
                      : &dynamic_cast<SplatsLayerRenderer&>(first);
        for (const AttributeIndex which : {position_attribute, color_attribute}) {
            bindings[which] = spec_.attributes[which].bind(lease);
        }
        count_ = bind_model(lease);
        first_ = leader_->count_pooled();
        if (std::size_t{first_} + count_ > most_splats) {
            throw spec_.error(fmt::format("its panel has over {} splats; show fewer", most_splats));
        }
        leader_->pooled_.push_back(this);
        if (leader_ != this) {
            rasteriser_.reset();
            sorted_.clear();
        } else if (!rasteriser_) {
            rasteriser_.emplace(gpu);
        }
    }

    void inquire(const DrawContext& context, Inquiry& inquiry,
                 std::unique_ptr<LayerCache>&) override {
        if (leader_ != this || context.only_measures) {
            return;
        }
        if (!asked_.empty()) {
            if (!is_in(WholeLayer::Stage::contribution)) {
                const glsl::splats::Census& census = rasteriser().take_census();
                seen_depths_ =
                    glm::dvec2(census.low_depth, census.high_depth) * local().world_unit();
            }
            sorted_ = std::exchange(asked_, {});
            return;
        }
        std::vector<Projection> wanted;
        wanted.reserve(pooled_.size());
        for (const SplatsLayerRenderer* layer : pooled_) {
            wanted.push_back({layer->serial_, last_change(layer->bindings), layer->count_,
                              layer->placement().transform, context.matrices,
                              size_of(context.area.extent), is_gathered()});
        }
        if (wanted == sorted_) {
            return;
        }
        sorted_.clear();
        is_gathered() ? upload_gathered(context, inquiry) : project(context, inquiry);
        if (const Range& range = spec_.range; !is_in(WholeLayer::Stage::contribution)) {
            rasteriser().sort(context, inputs(),
                              variant &
                                  (glsl::splats::shows_depth | glsl::splats::shows_ellipsoids),
                              glm::dvec2(range.min_percentile.value_or(stray_depths),
                                         range.max_percentile.value_or(100 - stray_depths)) /
                                  100.0);
        }
        asked_ = std::move(wanted);
    }

    void measure_again() override {
        BuiltinRenderer::measure_again();
        sorted_.clear();
    }

    void mix(const DrawContext& context, std::span<LayerRenderer* const> all) override {
        if (all.size() != pooled_.size()) {
            throw lacks_pool();
        }
        std::vector<glm::uvec2> owners;
        owners.reserve(pooled_.size());
        for (const SplatsLayerRenderer* layer : pooled_) {
            owners.emplace_back(layer->first_, layer->block().layer_bits);
        }
        rasteriser().blend(context, inputs(), variant, owners);
    }

    void draw_elements(const DrawContext& context) override {
        const auto draw_half = [&](std::uint32_t half) {
            bind(context, spirv::cover_vert, spirv::blended_frag,
                 {.blend = is_solid() ? Blend::none : Blend::premultiplied,
                  .keeps_ids = half == glsl::splats::draws_veils},
                 variant | half);
            push(context.commands, context.pipelines.layout(), rasteriser().constants());
            vkCmdDraw(context.commands, 3, 1, 0, 0);
        };
        if (context.has_ids && (variant & glsl::splats::meets_depths) != 0) {
            draw_half(glsl::splats::draws_named);
            draw_half(glsl::splats::draws_veils);
        } else {
            draw_half(0);
        }
    }

    [[nodiscard]] Report report() const override {
        Report own = BuiltinRenderer::report();
        if (spec_.shows_depth()) {
            own.legend = depth_legend_;
            own.ends = depth_legend_ ? std::optional(depth_legend_->ends) : std::nullopt;
        }
        return own;
    }

    /// The depths' range follows the camera, so only the finished picture tells it.
    [[nodiscard]] bool is_measuring() const override {
        return spec_.shows_depth() || BuiltinRenderer::is_measuring();
    }

private:
    /// All that one layer's footprints depend on.
    struct Projection {
        std::uint64_t layer;
        std::uint64_t frame;
        std::uint32_t count;
        std::optional<glm::dmat4> transform;
        ViewMatrices matrices;
        glm::dvec2 panel;
        bool is_gathered;

        bool operator==(const Projection&) const = default;
    };

    static std::uint64_t next_serial() noexcept {
        static std::atomic<std::uint64_t> last = 0;
        return ++last;
    }

    [[nodiscard]] bool is_solid() const noexcept {
        return spec_.options.style == SplatStyle::ellipsoids;
    }

    [[nodiscard]] bool is_in(WholeLayer::Stage stage) const noexcept {
        return !is_solid() && whole_layer() != nullptr && whole_layer()->stage == stage;
    }
    [[nodiscard]] bool is_gathered() const noexcept { return is_in(WholeLayer::Stage::drawing); }

    void project(const DrawContext& context, Inquiry& inquiry) {
        rasteriser().reserve(count_pooled(), is_solid() ? 3 : 2, size_of(context.area.extent));
        inquiry.open(context.lease);
        for (SplatsLayerRenderer* layer : pooled_) {
            layer->bind_and_upload(context);
            layer->dispatch_for_splats(context, spirv::project_comp,
                                       glsl::splats::has_log_scales | glsl::splats::has_logits |
                                           glsl::splats::is_compensated);
        }
    }

    /// The pool's last layer has the contributions of all.
    void upload_gathered(const DrawContext& context, Inquiry& inquiry) {
        const std::vector<std::int64_t>& gathered = pooled_.back()->whole_layer()->contributions;
        rasteriser().reserve(
            static_cast<std::uint32_t>(gathered.size() / FootprintExchange::words_of_a_splat), 2,
            size_of(context.area.extent));
        inquiry.open(context.lease);
        bind_and_upload(context);
        exchange_.upload(context, rasteriser(), gathered);
    }

    [[nodiscard]] std::uint32_t count_pooled() const noexcept {
        return pooled_.empty() ? 0 : pooled_.back()->first_ + pooled_.back()->count_;
    }

    [[nodiscard]] TileRasteriser& rasteriser() const {
        if (!leader_->rasteriser_) {
            throw lacks_pool();
        }
        return *leader_->rasteriser_;
    }

    [[nodiscard]] Error lacks_pool() const {
        return spec_.error("it blends with other splats that cannot be drawn; mend or hide those");
    }

    [[nodiscard]] std::uint32_t sample_shift() const noexcept {
        return static_cast<std::uint32_t>(std::bit_width(count_ / glsl::splats::most_samples));
    }

    /// A trainer with no activations may have some numbers out of range, but not most. Logarithms
    /// that are taken for sizes would make each splat cover the panel, for a long time.
    void refuse_raw_parameters() const {
        std::vector<std::uint32_t> doubts(count_ == 0 ? 0 : ((count_ - 1) >> sample_shift()) + 1);
        std::copy_n(static_cast<const std::uint32_t*>(samples_.mapped), doubts.size(),
                    doubts.begin());
        const auto is_common = [&](std::uint32_t flag) {
            return 2 * std::ranges::count_if(
                           doubts, [&](std::uint32_t word) { return (word & flag) != 0; }) >
                   std::ssize(doubts);
        };
        if (is_common(glsl::splats::looks_like_logarithms)) {
            throw spec_.error(
                "most of its scales are negative; set `log_scales` if they are logarithms");
        }
        if (is_common(glsl::splats::looks_like_a_logit)) {
            throw spec_.error("most of its opacities are not between 0 and 1; set "
                              "`logit_opacities` if they are logits");
        }
    }

    /// Binds what model.glsl reads, and cuts all to the splats that are live, which it returns.
    std::uint32_t bind_model(const vulkan::Lease& lease) {
        const std::pair<AttributeIndex, const Attribute*> all[] = {
            {position_attribute, &spec_.attributes[position_attribute]},
            {color_attribute, &spec_.attributes[color_attribute]},
            {auxiliary_attribute, &spec_.quats},
            {pose_attribute, &spec_.scales},
            {rotation_attribute, &spec_.opacities},
            {extra_attribute, &spec_.harmonics},
            {index_attribute, &spec_.harmonics_rest}};
        std::size_t live = SIZE_MAX;
        for (const auto& [which, attribute] : all) {
            AttributeBinding& binding = bindings[which];
            binding = which > color_attribute ? attribute->bind(lease) : binding;
            live =
                *attribute ? std::min(live, binding.count / coefficients_in(binding.shape)) : live;
        }
        // Quaternions that no frame has written are not the user's mistake.
        live = bindings[auxiliary_attribute].format.zero_components == 0 ? live : 0;
        for (const auto& [which, attribute] : all) {
            if (*attribute) {
                bindings[which].set_count(live * coefficients_in(bindings[which].shape));
            }
        }
        return static_cast<std::uint32_t>(live);
    }

    [[nodiscard]] std::uint32_t choose_variant(const DrawContext& context) const {
        using namespace glsl::splats;
        const Splats& options = spec_.options;
        const std::size_t coefficients = spec_.harmonics_rest
                                             ? coefficients_in(bindings[index_attribute].shape) + 1
                                             : coefficients_in(bindings[extra_attribute].shape);
        const auto degree = static_cast<std::uint32_t>(std::lround(std::sqrt(coefficients))) - 1;
        return (options.log_scales ? has_log_scales : 0U) |
               (options.logit_opacities ? has_logits : 0U) |
               (options.antialiased ? is_compensated : 0U) |
               (spec_.harmonics ? has_harmonics : 0U) | (spec_.harmonics_rest ? has_rest : 0U) |
               degree << degree_shift | (spec_.shows_depth() ? shows_depth : 0U) |
               (is_solid() ? shows_ellipsoids : 0U) | (is_solid() || context.has_ids ? picks : 0U) |
               (context.depths != 0 && !is_solid() ? meets_depths : 0U);
    }

    bool configure(const DrawContext& context) override {
        bind_model(context.lease);
        variant = choose_variant(context);
        own_buffer = &rasteriser().footprints();
        table_buffer = &rasteriser().records();
        own_measuring = {spirv::measure_splats_comp, variant & glsl::splats::model_flags,
                         count_ / 64, true};

        const SplatsLayerSpec& first = leader_->spec_;
        glm::dvec2 ends = {first.range.min.value_or(leader_->seen_depths_.x),
                           first.range.max.value_or(leader_->seen_depths_.y)};
        ends = first.range.min ? glm::max(ends, ends.x) : glm::min(ends, ends.y);
        depth_legend_ = rasteriser().is_empty() ? std::nullopt : first.legend(ends);
        const double unit = local().world_unit();
        // An orthographic camera's near plane is at its eye.
        const double near_plane = context.matrices.is_flat ? 0 : local().projection()[3][2];
        set_parameters(glsl::splats::Parameters{
            .to_own = glm::dmat4(inverse_of(glm::dmat3(local().view() * local().placement()))),
            .depth_ends = ends / unit,
            .samples_address = glsl::split_address(samples_.address),
            .sample_shift = sample_shift(),
            .first_rectangle = rasteriser().first_rectangle(),
            .first = first_,
            .nearest = static_cast<float>(std::min(near_plane, nearest_splat / unit))});
        return false;
    }

    /// Flags that the shader does not read would only make it more pipelines.
    void dispatch_for_splats(const DrawContext& context, Code code, std::uint32_t flags) const {
        context.commands.make_room(16.0 * count_);
        inputs().dispatch(context, code, accesses::shading,
                          in_rows(count_ / glsl::splats::splat_threads + 1),
                          variant & (flags | glsl::splats::shows_ellipsoids));
    }

    bool compute_once(const DrawContext& context) override {
        if (leader_->sorted_.empty()) {
            throw lacks_pool();
        }
        contributes_ = is_in(WholeLayer::Stage::contribution) && leader_->pooled_.back() == this;
        if (leader_ == this && !is_in(WholeLayer::Stage::contribution)) {
            rasteriser().reserve_pixels(variant, pooled_.size());
        }
        if (is_gathered()) {
            return false;
        }
        refuse_raw_parameters();
        dispatch_for_splats(context, spirv::shade_comp,
                            glsl::splats::has_harmonics | glsl::splats::has_rest |
                                3U << glsl::splats::degree_shift);
        if (contributes_) {
            exchange_.download(context, rasteriser(), leader_->count_pooled());
        }
        return false;
    }

    [[nodiscard]] std::vector<std::int64_t> own_contribution() const override {
        return contributes_ ? exchange_.contribution() : std::vector<std::int64_t>();
    }

    void compute_pass(const DrawContext& context) override {
        if (is_solid()) {
            LayerRenderer* const self = this;
            mix(context, {&self, 1});
        }
    }

    const SplatsLayerSpec& spec_;
    interop::Buffer samples_;
    FootprintExchange exchange_;
    bool contributes_ = false;
    const std::uint64_t serial_ = next_serial();
    /// The first of its pool, which is valid only while a picture is recorded.
    SplatsLayerRenderer* leader_ = this;
    /// Its splats among the pool's.
    std::uint32_t first_ = 0;
    std::uint32_t count_ = 0;
    std::optional<Legend> depth_legend_;

    // Only the leader has these.
    std::vector<SplatsLayerRenderer*> pooled_;
    std::optional<TileRasteriser> rasteriser_;
    /// What the inquiry is sorting, and what the rasteriser has.
    std::vector<Projection> asked_;
    std::vector<Projection> sorted_;
    /// At the range's percentiles, in the world's units.
    glm::dvec2 seen_depths_ = {};
};

} // namespace

std::unique_ptr<LayerRenderer> SplatsLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                              Program*) const {
    return std::make_unique<SplatsLayerRenderer>(gpu, *this);
}

} // namespace transom::present
