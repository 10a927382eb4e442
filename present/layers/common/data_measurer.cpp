#include "present/layers/common/data_measurer.hpp"

#include "present/layers/common/measurement.hpp"

#include <spirv/check_indices_comp.hpp>
#include <spirv/contour_levels_comp.hpp>
#include <spirv/histogram_comp.hpp>
#include <spirv/histogram_texture_comp.hpp>
#include <spirv/measure_comp.hpp>
#include <spirv/measure_texture_comp.hpp>
#include <spirv/percentile_comp.hpp>
#include <spirv/percentile_texture_comp.hpp>
#include <spirv/share_scale_comp.hpp>
#include <spirv/summarise_comp.hpp>

#include <algorithm>
#include <bit>
#include <utility>

namespace transom::present {
namespace {

using glsl::DataStats;

static_assert(std::tuple_size_v<Palette> == glsl::palette_entries);

/// Whatever may use the stats next.
constexpr Access users_of_stats = accesses::copying | accesses::computing | accesses::drawing;

/// Each thread reads 64 elements or more, so that the atomics at its end hardly count.
constexpr std::uint32_t least_for_a_group = 64 * glsl::measuring_threads;
constexpr std::size_t most_groups = 2048;
/// Enough for two million elements, so that most layers never allocate again.
constexpr std::size_t least_work_bytes = 65536;

/// For each list: its elements are marked if they are fewer than one in so many.
constexpr std::uint32_t rarer_than[glsl::list_count] = {1000, 1000, 100};

/// The most of so many elements that are rare enough for that list.
template <class Count>
Count most_marked(Count elements, std::size_t list) noexcept {
    return (std::max<Count>(elements, 1) - 1) / rarer_than[list];
}

Code percentile_code(const ShaderInputs& inputs) {
    return inputs.has_texture() ? Code(spirv::percentile_texture_comp)
                                : Code(spirv::percentile_comp);
}

/// The members that the range decides.
glsl::Measuring range_of(const BuiltinSpec& spec) {
    const ColorRange range = spec.color_range();
    const Scalar scalar = spec.value_scalar();
    const Key least = spec.range.scale == Scale::logarithmic ? least_positive_key(scalar) : 0;
    return {
        .fixed_ends = {split(scalar, range.fixed_ends().x), split(scalar, range.fixed_ends().y)},
        .floor_key = glsl::split_address(std::max(floor_key(scalar, spec.limits().x), least)),
        .ceiling_key = glsl::split_address(ceiling_key(scalar, spec.limits().y)),
        .shares = range.shares()};
}

} // namespace

DataMeasurer::DataMeasurer(const VulkanDevice& gpu, const BuiltinSpec& spec,
                           HostSlice<glsl::DataStats> copy)
    : spec_(spec),
      buffer_(interop::make_buffer(gpu, stats_offset + sizeof(DataStats),
                                   layer_buffer_usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                       VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                   interop::Placement::device)),
      work_(gpu), group_(gpu), copy_(copy) {
    gpu.labels().name(buffer_.handle.get(), "layer: data stats");
    *copy_.mapped = {};
}

DataMeasurer::Rooms DataMeasurer::rooms_for(std::uint32_t elements,
                                            const WholeLayer* whole) noexcept {
    Rooms rooms = {};
    for (std::size_t list = 0; list < rooms.size(); ++list) {
        if (whole == nullptr) {
            rooms[list] = most_marked(elements, list);
        } else if (const std::int64_t count = whole->rarity.counts[list];
                   count <= most_marked(whole->rarity.elements, list)) {
            rooms[list] = static_cast<std::uint32_t>(std::min<std::int64_t>(count, elements));
        }
    }
    return rooms;
}

bool DataMeasurer::marks_differ_with(const Rooms& rooms) const noexcept {
    const auto differ = [&](std::size_t list) {
        return (rarity_.counts[list] <= rooms[list]) != (rarity_.counts[list] <= rooms_[list]);
    };
    return differ(glsl::nan_list) || differ(glsl::infinity_list);
}

glsl::Measuring DataMeasurer::plan(const DrawContext& context, std::uint64_t frame,
                                   std::uint32_t elements, std::uint32_t first_position,
                                   bool is_cropped, std::uint32_t vertices_per_mark,
                                   const std::optional<OwnPass>& own_pass,
                                   const WholeLayer* whole) {
    const Rooms rooms = rooms_for(elements, whole);
    // Marks must be of the picture's own data.
    const bool needs_values =
        measured_frame_ != frame && (spec_.color_range().is_measured() || spec_.needs_longest ||
                                     has_marks_ || context.wants_histogram);
    // The list of strays stays from one complete measurement to the next, unless it has to move.
    // But which is the longest vector of the rest can only be told with the positions.
    const bool needs_strays =
        strays_.fence() && (elements != planned_.elements || (needs_values && spec_.needs_longest));
    const bool is_complete =
        is_searching() || needs_strays || (whole != nullptr && marks_differ_with(rooms)) ||
        (complete_frame_ != frame && (context.measures_all || !is_initialised_));
    const std::size_t groups =
        own_pass ? own_pass->threads / glsl::measuring_threads : elements / least_for_a_group;
    planned_ = {.frame = frame,
                .picture_frame = context.lease.frame(),
                .elements = elements,
                .first_position = first_position,
                .groups = static_cast<std::uint32_t>(std::min(groups + 1, most_groups)),
                .is_complete = is_complete || (needs_values && !spec_.is_measured),
                .own_pass = own_pass,
                .is_cropped = is_cropped};
    if (is_complete || needs_values) {
        planned_.variant = (spec_.needs_longest ? glsl::measures_auxiliary : 0U) |
                           (is_complete && spec_.is_measured ? glsl::measures_positions : 0U) |
                           (is_complete && strays_.fence() ? glsl::finds_strays : 0U) |
                           (is_cropped ? glsl::is_cropped : 0U);
    }

    rooms_ = planned_.variant || whole == nullptr ? rooms : rooms_;

    glsl::Measuring measuring = range_of(spec_);
    if (const std::optional<StrayFinder::Fence>& fence = strays_.fence()) {
        measuring.fence_centre = origin_of(spec_.attributes[position_attribute].scalar(),
                                           fence->centre, fence->exponent);
        measuring.fence_exponent = fence->exponent;
        measuring.fence_ring = fence->ring;
    }
    measuring.groups = planned_.groups;
    measuring.elements = elements;
    measuring.vertices_per_mark = vertices_per_mark;
    measuring.shows_strays = context.marks_strays && strays_.fence() ? 1 : 0;
    lay_out(measuring);
    return measuring;
}

void DataMeasurer::lay_out(glsl::Measuring& measuring) {
    std::size_t bytes = std::size_t{planned_.groups} * sizeof(DataStats::extremes);
    std::array<std::size_t, glsl::list_count> starts = {};
    const std::uint32_t strays =
        strays_.fence() ? most_marked(planned_.elements, glsl::stray_list) : 0;
    for (std::uint32_t list = 0; list < glsl::list_count; ++list) {
        measuring.lists[list].z = list == glsl::stray_list ? strays : rooms_[list];
        starts[list] = std::exchange(bytes, bytes + 4 * std::size_t{measuring.lists[list].z});
    }
    // The lists are read until the next measurement, so only that may replace their memory.
    if (planned_.variant) {
        work_.reserve(std::bit_ceil(std::max(bytes, least_work_bytes)));
    }
    measuring.partials_address = glsl::split_address(work_.address());
    for (std::uint32_t list = 0; list < glsl::list_count; ++list) {
        measuring.lists[list] = {glsl::split_address(work_.address() + starts[list]),
                                 measuring.lists[list].z, 0};
    }
}

bool DataMeasurer::measure(const DrawContext& context, const ShaderInputs& inputs,
                           const WholeLayer* whole) {
    if (planned_.variant) {
        measure_own(context, inputs, *planned_.variant, whole == nullptr);
    }
    if (whole != nullptr && whole->is_known()) {
        take_whole(context, inputs, *whole);
    }
    return planned_.variant || planned_.takes_whole;
}

void DataMeasurer::measure_own(const DrawContext& context, const ShaderInputs& inputs,
                               std::uint32_t variant, bool finds_percentiles) {
    const bool is_first = !std::exchange(is_initialised_, true);
    if (is_first) {
        const Palette colors = spec_.make_palette();
        vkCmdUpdateBuffer(context.commands, buffer(), 0, sizeof colors, colors.data());
    }
    vkCmdFillBuffer(context.commands, buffer(),
                    stats_offset + (is_first ? 0 : offsetof(DataStats, counts)), VK_WHOLE_SIZE, 0);
    if (is_first && !spec_.contours.levels.empty()) {
        std::vector<glsl::Split> levels;
        levels.reserve(spec_.contours.levels.size());
        for (const double level : spec_.contours.levels) {
            levels.push_back(split(spec_.value_scalar(), level));
        }
        barrier(context.commands, accesses::copying, accesses::copying);
        vkCmdUpdateBuffer(context.commands, buffer(),
                          stats_offset + offsetof(DataStats, contour_levels),
                          std::span(levels).size_bytes(), levels.data());
    }
    barrier(context.commands, accesses::copying, users_of_stats);
    const OwnPass pass = planned_.own_pass.value_or(OwnPass{
        inputs.has_texture() ? Code(spirv::measure_texture_comp) : Code(spirv::measure_comp),
        variant});
    inputs.dispatch(context, pass.code, accesses::computing, {planned_.groups, 1},
                    pass.variant | (pass.extends_usual ? variant : 0));
    for (std::uint32_t byte = 0; finds_percentiles && byte < spec_.percentiles().bytes; ++byte) {
        count_digits(context, inputs, byte);
        inputs.dispatch(context, percentile_code(inputs), accesses::computing, {1, 1},
                        glsl::picks_digit);
    }
    inputs.dispatch(context, spirv::summarise_comp, users_of_stats, {1, 1}, variant);
}

void DataMeasurer::count_digits(const DrawContext& context, const ShaderInputs& inputs,
                                std::uint32_t byte) const {
    push(context.commands, context.pipelines.layout(), byte);
    inputs.dispatch(context, percentile_code(inputs), accesses::computing | accesses::copying,
                    {planned_.groups, 1}, planned_.is_cropped ? glsl::is_cropped : 0);
}

void DataMeasurer::take_whole(const DrawContext& context, const ShaderInputs& inputs,
                              const WholeLayer& whole) {
    planned_.takes_whole = true;
    auto extremes = whole.maxima.extremes;
    // A rank with no strays of its own must leave out the others' too.
    if (!spec_.has_second_field) {
        extremes[glsl::longest_vector] = extremes[glsl::longest_inside] =
            extremes[context.marks_strays ? glsl::longest_inside : glsl::longest_vector];
    }
    clear(context, offsetof(DataStats, digits), sizeof(DataStats::digits));
    vkCmdUpdateBuffer(context.commands, buffer(), stats_offset + offsetof(DataStats, extremes),
                      sizeof extremes, extremes.data());
    vkCmdUpdateBuffer(context.commands, buffer(), stats_offset + offsetof(DataStats, prefixes),
                      sizeof whole.percentiles, whole.percentiles.data());
    barrier(context.commands, accesses::copying, users_of_stats);
    if (whole.stage == WholeLayer::Stage::digits) {
        count_digits(context, inputs, whole.byte);
    } else {
        inputs.dispatch(context, spirv::summarise_comp, users_of_stats, {1, 1}, glsl::takes_whole);
    }
}

void DataMeasurer::share_scale(const DrawContext& context, const ShaderInputs& inputs,
                               std::span<const DataMeasurer* const> all) {
    std::vector<VkDeviceAddress> addresses(all.size());
    std::ranges::transform(all, addresses.begin(), &DataMeasurer::address);
    const std::size_t bytes = std::span(addresses).size_bytes();
    group_.reserve(bytes);
    vkCmdUpdateBuffer(context.commands, group_.handle(), 0, bytes, addresses.data());
    barrier(context.commands, accesses::copying, accesses::computing);
    push(context.commands, context.pipelines.layout(),
         glm::uvec3(glsl::split_address(group_.address()), all.size()));
    inputs.dispatch(context, spirv::share_scale_comp, users_of_stats, {1, 1}, 0);
}

bool DataMeasurer::count_values(const DrawContext& context, const ShaderInputs& inputs) {
    const bool has_extremes = planned_.variant || measured_frame_ == planned_.frame;
    if (!context.wants_histogram || !has_extremes || counted_frame_ == planned_.frame ||
        spec_.attributes[color_attribute].channels() != 1) {
        return false;
    }
    clear(context, offsetof(DataStats, histogram), sizeof(DataStats::histogram));
    inputs.dispatch(
        context,
        inputs.has_texture() ? Code(spirv::histogram_texture_comp) : Code(spirv::histogram_comp),
        users_of_stats, {planned_.groups, 1}, planned_.is_cropped ? glsl::is_cropped : 0);
    return planned_.counts_values = true;
}

void DataMeasurer::clear(const DrawContext& context, std::size_t offset, std::size_t bytes) const {
    barrier(context.commands, accesses::copying, accesses::copying);
    vkCmdFillBuffer(context.commands, buffer(), stats_offset + offset, bytes, 0);
    barrier(context.commands, accesses::copying, users_of_stats);
}

void DataMeasurer::place_contours(const DrawContext& context, const ShaderInputs& inputs) const {
    if (!spec_.contours.levels.empty()) {
        inputs.dispatch(context, spirv::contour_levels_comp, users_of_stats, {1, 1}, 0);
    }
}

void DataMeasurer::check_indices(const DrawContext& context, const ShaderInputs& inputs,
                                 std::uint32_t elements) const {
    if (is_measuring_all()) {
        clear(context, offsetof(DataStats, left_out), sizeof(DataStats::left_out));
        const std::size_t groups =
            std::min<std::size_t>(elements / least_for_a_group + 1, most_groups);
        inputs.dispatch(context, spirv::check_indices_comp, users_of_stats,
                        {static_cast<std::uint32_t>(groups), 1}, 0);
    }
}

void DataMeasurer::copy_to_host(const DrawContext& context) const {
    const VkBufferCopy all = {stats_offset, copy_.offset, sizeof(DataStats)};
    vkCmdCopyBuffer(context.commands, buffer(), copy_.buffer, 1, &all);
    barrier(context.commands, accesses::copying, accesses::host);
}

bool DataMeasurer::may_mark(const DrawContext& context) const noexcept {
    const bool can_list = rooms_ != Rooms() && spec_.has_floats();
    return has_marks_ || (planned_.variant && can_list) ||
           (context.marks_strays && strays_.fence());
}

void DataMeasurer::finish() {
    if (std::exchange(planned_.counts_values, false)) {
        counted_frame_ = planned_.frame;
        histogram_ = Measurement(spec_, *copy_.mapped).histogram();
    }
    if (std::exchange(planned_.variant, std::nullopt)) {
        // Memory that the device writes can be slow to read, so it is read once.
        const DataStats stats = *copy_.mapped;
        const Measurement measured(spec_, stats);
        measured_frame_ = planned_.frame;
        has_marks_ = stats.marked[glsl::nan_list] + stats.marked[glsl::infinity_list] > 0;
        rarity_ = {planned_.elements, {stats.listed[0], stats.listed[1]}};
        ends_ = measured.ends();
        second_ends_ = measured.second_ends();
        longest_ = measured.longest(glsl::longest_vector);
        longest_of_rest_ = measured.longest(glsl::longest_inside);
        if (planned_.is_complete) {
            complete_frame_ = planned_.frame;
            findings_ = measured.findings(planned_.first_position > 0 ? planned_.first_position
                                                                      : planned_.elements);
            bounds_ = spec_.is_measured ? measured.box(glsl::all_box) : std::nullopt;
            if (bounds_) {
                strays_.update({*bounds_, planned_.elements - planned_.first_position,
                                measured.sample(), measured.box(glsl::inner_box), stats.rings,
                                spec_.stray_rarity});
            } else {
                strays_ = {};
            }
        }
    }
    if (std::exchange(planned_.takes_whole, false)) {
        const DataStats stats = *copy_.mapped;
        const Measurement measured(spec_, stats);
        ends_ = measured.ends();
        second_ends_ = measured.second_ends();
        findings_.share_of_scale = measured.findings(0).share_of_scale;
    }
    if (is_complete()) {
        findings_.frame = planned_.picture_frame;
    }
}

} // namespace transom::present
