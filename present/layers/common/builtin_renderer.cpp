#include "present/layers/common/builtin_renderer.hpp"

#include "present/layers/common/numbers.hpp"

#include <spirv/marks_frag.hpp>
#include <spirv/marks_vert.hpp>

#include <fmt/format.h>
#include <glm/matrix.hpp>

#include <algorithm>

namespace transom::present {

BuiltinRenderer::BuiltinRenderer(const VulkanDevice& device, const BuiltinSpec& spec,
                                 Program* coloring)
    : gpu(device), splatter(gpu), scratch(gpu), spec_(spec),
      host_memory_(interop::make_buffer(gpu, sizeof(HostMemory),
                                        layer_buffer_usage | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                        interop::Placement::host)),
      inputs_(gpu, {host_memory_, offsetof(HostMemory, uniforms)}),
      measurer_(gpu, spec, {host_memory_, offsetof(HostMemory, stats)}),
      probe_(spec, {host_memory_, offsetof(HostMemory, probe)}), knots_(gpu) {
    table_buffer = &knots_.buffer();
    gpu.labels().name(host_memory_.handle.get(), "layer: uniforms");
    memory().met_alpha = 0;
    if (coloring != nullptr) {
        coloring_.emplace(gpu, *coloring);
    }
}

bool BuiltinRenderer::prepare(const DrawContext& context) {
    bind_frame(context);
    const bool covers = configure(context);
    plan_measuring(context);
    upload(context);
    knots_.upload(context);
    is_measuring_ = measurer_.measure(context, inputs_, whole_layer());
    // A coloring may be translucent.
    return covers && !coloring_;
}

void BuiltinRenderer::share_scale(const DrawContext& context, std::span<LayerRenderer* const> all) {
    std::vector<const DataMeasurer*> measurers(all.size());
    std::ranges::transform(all, measurers.begin(), [](const LayerRenderer* layer) {
        return &dynamic_cast<const BuiltinRenderer&>(*layer).measurer_;
    });
    measurer_.share_scale(context, inputs_, measurers);
}

void BuiltinRenderer::compute(const DrawContext& context) {
    is_measuring_ = measurer_.count_values(context, inputs_) || is_measuring_;
    measurer_.place_contours(context, inputs_);
    if (spec_.attributes[index_attribute] && !left_out) {
        measurer_.check_indices(context, inputs_, bindings[index_attribute].count);
    }
    if (!context.only_measures || (known_whole() == nullptr && measures_in_compute())) {
        is_measuring_ = compute_once(context) || is_measuring_;
    }
    if (is_measuring_) {
        measurer_.copy_to_host(context);
    }
    if (coloring_ && !context.only_measures) {
        coloring_->prepare(context, inputs_.constants(), inputs_.block());
    }
}

void BuiltinRenderer::begin_pass(const DrawContext& context) {
    const auto state = [&] {
        return std::tuple(block().jitter, block().fragment_step, block().splatting.epoch);
    };
    const auto before = state();
    if (spec_.sampling != LayerSpec::Sampling::fixed) {
        set_matrices(context.jitter);
    }
    block().fragment_step = context.fragment_step;
    block().splatting.epoch = splatter.next_epoch();
    if (state() != before) {
        inputs_.patch(context, block());
    }
    compute_pass(context);
}

void BuiltinRenderer::set_matrices(glm::dvec2 jitter) {
    const glm::dvec2 shift = 2.0 * jitter / glm::dvec2(block().viewport.z, block().viewport.w);
    glm::dmat4 shifting(1);
    shifting[3] = {shift, 0, 1};
    const glm::dmat4 projection = shifting * local_.projection();
    block().jitter = shift;
    block().view = local_.view();
    block().projection = projection;
    block().view_projection = projection * local_.view();
    block().clip_to_local = glm::inverse(local_.view()) * glm::inverse(projection);
    block().grid_to_clip = projection * local_.view() * grid_to_local_;
}

void BuiltinRenderer::bind_frame(const DrawContext& context) {
    for (std::size_t which = 0; which < bindings.size(); ++which) {
        bindings[which] = spec_.attributes[which].bind(context.lease);
    }
    if (AttributeBinding& indices = bindings[index_attribute]; indices.format.components == 1) {
        indices.group(spec_.indices_per_element);
    }
    texture_ = {};
    if (const Attribute& colors = spec_.attributes[color_attribute]) {
        const vulkan::Leased leased = context.lease.get(colors.view().array());
        if (leased.image != VK_NULL_HANDLE) {
            texture_ = {.imageView = leased.view, .imageLayout = leased.layout};
        }
    }
    // Instances' vertices are read about zero, and their poses about the origin.
    const Scalar position_scalar =
        spec_.attributes[spec_.attributes[pose_attribute] ? pose_attribute : position_attribute]
            .scalar();
    local_ = LocalFrame(context.matrices, position_scalar, placement().transform);
    if (placement().transform && !context.has_depth) {
        local_.flatten();
    }
    const glm::dmat4& projection = local_.projection();
    const auto [corner, size] = context.area;
    block() = {.local_origin = origin_of(position_scalar, local_.origin(), local_.exponent()),
               .viewport = {corner.x, corner.y, size.width, size.height},
               .scissor = {context.scissor.offset.x - corner.x, context.scissor.offset.y - corner.y,
                           context.scissor.extent.width, context.scissor.extent.height},
               .solid_color = spec_.solid_color,
               .stats_address = glsl::split_address(measurer_.address()),
               .focal = static_cast<float>(std::abs(projection[1][1]) * size.height / 2),
               .pixel_scale = context.pixel_scale,
               .unit_exponent = local_.exponent(),
               .layer_bits = context.layer_number << glsl::id_depth_bits,
               .met_alpha_address =
                   glsl::split_address(host_memory_.address + offsetof(HostMemory, met_alpha)),
               .depths_address = glsl::split_address(context.depths),
               .fragments_address = glsl::split_address(context.fragments),
               .shadows_address = glsl::split_address(context.shadows),
               .target_width = context.target_width};
    set_matrices({});
    set_shared_options();
    variant = 0;
    own_measuring.reset();
}

void BuiltinRenderer::set_shared_options() {
    const std::vector<double>& levels = spec_.contours.levels;
    layer_flags_ = (placement().transform ? glsl::is_transformed : 0U) |
                   (spec_.clip ? glsl::is_clipped : 0U) |
                   (spec_.attributes[pose_attribute] ? glsl::has_instances : 0U) |
                   (spec_.has_contours() ? glsl::has_contours : 0U) |
                   (levels.empty() ? 0U : glsl::lists_contours) |
                   (spec_.has_own_colors() ? glsl::has_own_colors : 0U) |
                   (spec_.has_second_field ? glsl::has_second_field : 0U);
    block().placement = local_.placement();
    block().placement_scale = static_cast<float>(local_.placement_scale());
    block().contour_count = static_cast<std::uint32_t>(spec_.contours.count + std::ssize(levels));
    block().first_position = spec_.has_own_colors() ? bindings[color_attribute].count : 0;
    block().color_corners = spec_.color_on == Location::faces ? 3 : 0;
    if (!spec_.clip) {
        return;
    }
    const glm::dvec3 point = vector_of(spec_.clip->point);
    glm::dvec4 plane = local_.world_plane(point, vector_of(spec_.clip->normal));
    // Planes are often put through nodes. Rounding must not decide their side, so the plane is
    // moved by a fiftieth of a pixel or so, and by what the positions' own type can be off.
    const bool has_floats = spec_.attributes[position_attribute].scalar() == Scalar::f32;
    const double margin =
        2e-5 + (has_floats ? 1.2e-7 * glm::dot(glm::abs(point), glm::abs(glm::dvec3(plane))) /
                                 local_.world_unit()
                           : 0);
    plane.w += spec_.fills_cut ? margin : -margin;
    block().clip_plane = plane;
    block().seen_clip_plane = plane * glm::inverse(local_.view());
}

void BuiltinRenderer::set_grid(const Grid& grid, glm::dvec3 corner, const glm::dmat3& axes,
                               bool needs_knots, glm::dvec3 shift) {
    grid_ = grid;
    grid_to_world_ = axes;
    grid_to_world_[3] = {corner, 1};
    grid_to_local_ =
        glm::dmat3(local_.vector(axes[0]), local_.vector(axes[1]), local_.vector(axes[2]));
    grid_to_local_[3] = {local_.point(corner + axes * shift), 1};
    grid_to_local_ = local_.placement() * grid_to_local_;
    block().grid = grid.counts();
    block().knots = needs_knots ? knots_.plan(grid, shift) : glsl::Knots{.start = {-shift, 0}};
    layer_flags_ |= needs_knots ? glsl::has_knots : 0U;
    set_matrices({});
}

void BuiltinRenderer::set_grid(const Grid& grid, glm::dvec3 shift) {
    const glm::dvec3 unit = grid.unit();
    set_grid(grid, grid.corner(), {unit.x, 0, 0, 0, unit.y, 0, 0, 0, unit.z},
             !grid.has_uniform_cells(), shift);
}

void BuiltinRenderer::plan_measuring(const DrawContext& context) {
    const std::uint32_t first_position = block().first_position;
    if (bindings[position_attribute].count > UINT32_MAX - (1U << 24U) - first_position) {
        throw spec_.error("it has over 4 billion positions and colours; split it");
    }
    const std::uint32_t items = std::max(
        {first_position + bindings[position_attribute].count, bindings[color_attribute].count,
         spec_.needs_longest ? bindings[auxiliary_attribute].count : 0});
    // Of an image, only the region that is shown counts.
    const std::uint32_t pitch = block().row_pitch;
    const glm::uvec3 grid = block().grid;
    const std::uint32_t elements =
        pitch == 0 || spec_.has_own_colors()
            ? items
            : std::min(items / pitch * grid.x + std::min(items % pitch, grid.x),
                       grid.x * grid.y * grid.z);
    // Any attribute's count can change how many items are live in the others.
    block().measuring =
        measurer_.plan(context, last_change(bindings), elements, first_position, pitch > grid.x,
                       marks_variant == glsl::marks_voxels ? 42 : 6, own_measuring, known_whole());
}

bool BuiltinRenderer::has_quads() const noexcept {
    const AttributeBinding& colors = bindings[color_attribute];
    const std::uint32_t row = std::max(block().row_pitch, block().grid.x);
    return colors.buffer != VK_NULL_HANDLE && colors.format.scalar == glsl::f32 &&
           colors.format.components == 1 && !colors.format.is_magnitude && colors.stride == 4 &&
           colors.count > 0 && (colors.addresses[0] | colors.start) % 16 == 0 && row % 4 == 0;
}

std::uint32_t BuiltinRenderer::choose_views(TexelViews::Ranges& views) {
    views[glsl::palette_view] = {measurer_.buffer(), sizeof(Palette)};
    // A coloring's descriptor set has no texel buffers, so its layer reads by address.
    const auto suits = [&](VkDeviceSize bytes, std::uint32_t words) {
        return !coloring_ && TexelViews::suits(gpu, bytes, words);
    };
    std::uint32_t flags = (gpu.is_cpu() ? glsl::on_cpu : 0U) |
                          (suits(sizeof(Palette), 1) ? glsl::palette_has_view : 0U);
    if (has_quads()) {
        const AttributeBinding& colors = bindings[color_attribute];
        flags |= glsl::has_quads;
        if (suits(colors.bytes, 1)) {
            views[glsl::quads_view] = {colors.buffer, colors.bytes, 4};
        }
    }
    for (std::size_t which = 0; which < pose_attribute; ++which) {
        AttributeBinding& binding = bindings[which];
        binding.pack();
        if (binding.buffer != VK_NULL_HANDLE &&
            suits(binding.bytes, std::max(binding.format.packed_words, 1U))) {
            views[which] = {binding.buffer, binding.bytes, binding.read_through_view()};
        }
    }
    const ScratchBuffer* buffers[glsl::scratch_count] = {&splatter.splats(), &splatter.large(),
                                                         own_buffer, table_buffer};
    for (std::uint32_t which = 0; which < glsl::scratch_count; ++which) {
        const ScratchBuffer& buffer = *buffers[which];
        block().scratch[which] = {glsl::split_address(buffer.address()), 0, 0};
        if (suits(buffer.bytes(), buffer.record_words())) {
            flags |= glsl::scratch_has_view << which;
            views[glsl::first_scratch_view + which] = {buffer.handle(), buffer.bytes(),
                                                       buffer.record_words()};
        }
    }
    return flags;
}

void BuiltinRenderer::upload(const DrawContext& context) {
    TexelViews::Ranges views = {};
    const std::uint32_t view_flags = choose_views(views);
    block().positions = bindings[position_attribute].source();
    block().colors = bindings[color_attribute].source();
    block().auxiliary = bindings[auxiliary_attribute].source();
    block().indices = bindings[index_attribute].source();
    block().extra = bindings[extra_attribute].source();
    block().poses = bindings[pose_attribute].source();
    block().rotations = bindings[rotation_attribute].source();

    bindings[position_attribute].format.is_plain =
        is_plain(spec_.attributes[position_attribute].scalar(), local_.exponent());
    const std::optional<int> range_exponent = spec_.color_range().fixed_exponent();
    bindings[color_attribute].format.is_plain =
        range_exponent && is_plain(spec_.value_scalar(), *range_exponent);
    Constants constants = {};
    for (std::size_t which = 0; which < bindings.size(); ++which) {
        constants[which] = glsl::pack_format(bindings[which].format);
    }
    constants[glsl::range_flags_id] = spec_.color_range().flags();
    constants[glsl::variant_id] = variant;
    constants[glsl::pass_flags_id] =
        (context.has_depth ? glsl::pass_has_depth : 0U) |
        (context.has_ids ? glsl::pass_has_ids : 0U) |
        (context.has_strokes && spec_.has_faces ? glsl::pass_has_strokes : 0U) |
        (context.is_translucent ? glsl::pass_is_translucent : 0U) |
        (context.is_transparent ? glsl::pass_is_transparent : 0U);
    constants[glsl::view_flags_id] = view_flags;
    constants[glsl::layer_flags_id] = layer_flags_;
    inputs_.update(context, uniforms_, constants, views, texture_);
}

void BuiltinRenderer::draw_marks(const DrawContext& context) {
    if (marks_variant && measurer_.may_mark(context)) {
        draw_within(context.commands, context.area, context.scissor);
        inputs_.bind_graphics(context, spirv::marks_vert, spirv::marks_frag,
                              {.topology = Topology::triangles}, marks_variant);
        vkCmdDrawIndirect(context.commands, measurer_.buffer(),
                          DataMeasurer::stats_offset + offsetof(glsl::DataStats, marks_draw), 1, 0);
    }
}

bool BuiltinRenderer::finish() {
    measurer_.finish();
    if (measurer_.is_complete()) {
        findings_ = measurer_.findings();
        for (Tally* tally :
             {&findings_.nans, &findings_.positive_infinities, &findings_.negative_infinities,
              &findings_.below, &findings_.above, &findings_.outside}) {
            locate(*tally);
        }
        findings_.left_out = left_out.value_or(findings_.left_out);
    }
    return measurer_.is_searching();
}

void BuiltinRenderer::locate(Tally& tally) const {
    if (tally.count == 0) {
        return;
    }
    const std::size_t index = tally.first[0];
    tally.first = unravel(index);
    if (!spec_.is_measured && has_place) {
        const glm::uvec3 grid = block().grid;
        const std::size_t pitch = std::max(block().row_pitch, grid.x);
        const std::size_t row = index / pitch;
        const std::size_t slab = row / grid.y;
        const Bounds cell = grid_.cell({index % pitch, row % grid.y, slab});
        const std::size_t columns = std::max(block().picture_columns, 1U);
        const glm::dvec3 picture(
            glm::dvec2(slab % columns, slab / columns) * glm::dvec2(block().picture_pitch), 0);
        tally.place = Placement{.transform = grid_to_world_}.in_world(
            Bounds{cell.low + picture, cell.high + picture});
    }
    const bool is_nowhere =
        !has_place || (index < block().first_position && block().color_corners == 0);
    tally.place = is_nowhere ? std::nullopt : placement().in_world(tally.place);
}

bool BuiltinRenderer::has_skipped_measuring(bool has_legends) const {
    return !measurer_.is_complete() && (has_legends || spec_.is_measured || spec_.has_floats());
}

std::optional<Bounds> BuiltinRenderer::with_reach(const std::optional<Bounds>& positions,
                                                  std::uint32_t longest) const {
    if (!positions) {
        return std::nullopt;
    }
    const WholeLayer* whole = known_whole();
    const Key key = whole != nullptr ? whole->maxima.extremes[longest] : 0;
    const double own =
        longest == glsl::longest_vector ? measurer_.longest() : measurer_.longest_of_rest();
    const double beyond = reach(whole != nullptr ? whole->box.value_or(*positions) : *positions,
                                key != 0 ? static_cast<double>(value_of(Scalar::f64, key)) : own);
    return Bounds{positions->low - beyond, positions->high + beyond};
}

std::optional<Bounds> BuiltinRenderer::bounds(const vulkan::Lease*) {
    return with_reach(measurer_.bounds(), glsl::longest_vector);
}

std::optional<Bounds> BuiltinRenderer::bounds_without_strays() const {
    return with_reach(measurer_.rest(), glsl::longest_inside);
}

Report BuiltinRenderer::report() const {
    const std::optional<Ends>& ends = measurer_.ends();
    return {.legend = ends ? spec_.legend(*ends) : std::nullopt,
            .findings = findings_,
            .histogram = measurer_.histogram(),
            .ends = ends,
            .levels = measurer_.second_ends()};
}

std::optional<LayerPart> BuiltinRenderer::part() {
    if (findings_.elements == 0) {
        return std::nullopt;
    }
    LayerPart own = {findings_.elements, !spec_.is_measured ? bounds(nullptr)
                                         : measurer_.rest() ? measurer_.rest()
                                                            : measurer_.bounds()};
    own.rarity = measurer_.rarity();
    own.cell_sides = cell_sides();
    std::array<Key, 5>& extremes = own.maxima.extremes;
    std::ranges::transform(std::span(measurer_.stats().extremes).first(extremes.size()),
                           extremes.begin(), key_from);
    if (!spec_.has_second_field && !measurer_.rest()) {
        extremes[glsl::longest_inside] = extremes[glsl::longest_vector];
    }
    return own;
}

std::vector<std::int64_t> BuiltinRenderer::contribution() const {
    if (whole_layer()->stage != WholeLayer::Stage::digits) {
        return own_contribution();
    }
    std::vector<std::int64_t> counts;
    for (const auto& of_one_end : measurer_.stats().digits) {
        counts.insert(counts.end(), std::begin(of_one_end), std::end(of_one_end));
    }
    return counts;
}

void BuiltinRenderer::bind_and_upload(const DrawContext& context) {
    bind_frame(context);
    configure(context);
    upload(context);
}

void BuiltinRenderer::probe(const DrawContext& context, const IdWindow& ids, bool is_prepared) {
    if (!is_prepared) {
        bind_and_upload(context);
    }
    probe_.record(context, inputs_, ids, index_under(context));
}

std::optional<Pick> BuiltinRenderer::pick() const {
    const std::optional<std::size_t> index = probe_.index();
    if (!index) {
        return std::nullopt;
    }
    const bool has_instances = static_cast<bool>(spec_.attributes[pose_attribute]);
    const std::size_t item =
        has_instances ? *index % block().ids_per_instance + block().first_id : *index;
    const bool is_color = item < block().first_position;
    // Instances are told apart by their colours, or by an index before that of their vertex or
    // face.
    std::vector<std::size_t> along = unravel(item);
    if (has_instances && spec_.color_on != Location::instances) {
        along.insert(along.begin(), *index / block().ids_per_instance);
    }
    return probe_.describe(std::move(along), {.from_texture = reads_texture(),
                                              .has_value = is_color || !spec_.has_own_colors(),
                                              .has_position = !is_color});
}

std::vector<std::size_t> BuiltinRenderer::unravel(std::size_t index) const {
    const bool is_color = index < block().first_position;
    index -= is_color ? 0 : block().first_position;
    const auto* first = is_color
                            ? &bindings[color_attribute]
                            : std::ranges::find_if(bindings, [](const AttributeBinding& binding) {
                                  return !binding.shape.empty();
                              });
    std::vector<std::size_t> along(first->shape.size());
    for (std::size_t axis = along.size(); axis-- > 0; index /= first->shape[axis]) {
        along[axis] = index % first->shape[axis];
    }
    return along;
}

std::uint32_t BuiltinRenderer::trim_to_live_items() {
    const auto is_for_each = [&](AttributeIndex which) {
        // A hexahedron's extra attribute has indices.
        return spec_.attributes[which] && (which != color_attribute || !spec_.has_own_colors()) &&
               (which != extra_attribute || !spec_.color_on);
    };
    constexpr AttributeIndex all[] = {position_attribute, color_attribute, auxiliary_attribute,
                                      extra_attribute};
    std::uint32_t count = UINT32_MAX;
    for (const AttributeIndex which : all) {
        count = is_for_each(which) ? std::min(count, bindings[which].count) : count;
    }
    for (const AttributeIndex which : all) {
        if (is_for_each(which)) {
            bindings[which].set_count(count);
        }
    }
    return count;
}

void BuiltinRenderer::trim_own_colors(std::size_t live) {
    AttributeBinding& colors = bindings[color_attribute];
    colors.set_count(std::min<std::size_t>(live, colors.count));
    block().first_position = colors.count;
}

void BuiltinRenderer::bind(const DrawContext& context, Code vertex, Code fragment, Raster raster,
                           std::optional<std::uint32_t> other_variant) const {
    draw_within(context.commands, context.area, context.scissor);
    if (coloring_) {
        coloring_->bind(context, VK_PIPELINE_BIND_POINT_GRAPHICS);
    } else {
        raster.blend =
            context.is_translucent && raster.blend == Blend::none ? Blend::alpha : raster.blend;
        inputs_.bind_graphics(context, vertex, fragment, raster, other_variant);
    }
}

std::uint32_t BuiltinRenderer::vertices(std::size_t items, std::size_t each) const {
    if (items > INT32_MAX / each) {
        throw spec_.error(
            fmt::format("it would draw {} elements, and the limit is {}; split the array", items,
                        INT32_MAX / each));
    }
    return static_cast<std::uint32_t>(items * each);
}

} // namespace transom::present
