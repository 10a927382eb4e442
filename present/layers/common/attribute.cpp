#include "present/layers/common/attribute.hpp"

#include "base/wording.hpp"
#include "interop/api/view_window.hpp"
#include "interop/api/view_wording.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace transom::present {
namespace {

/// Shaders count items in 32 bits, and loops need room to step past the last.
constexpr std::size_t most_items = (std::size_t{1} << 32U) - (std::size_t{1} << 24U);

constexpr bool is_scalar(std::uint32_t number, Scalar scalar) {
    return number == static_cast<std::uint32_t>(scalar);
}
static_assert(is_scalar(glsl::u8, Scalar::u8) && is_scalar(glsl::i8, Scalar::i8) &&
              is_scalar(glsl::u16, Scalar::u16) && is_scalar(glsl::i16, Scalar::i16) &&
              is_scalar(glsl::u32, Scalar::u32) && is_scalar(glsl::i32, Scalar::i32) &&
              is_scalar(glsl::u64, Scalar::u64) && is_scalar(glsl::i64, Scalar::i64) &&
              is_scalar(glsl::f16, Scalar::f16) && is_scalar(glsl::f32, Scalar::f32) &&
              is_scalar(glsl::f64, Scalar::f64) && is_scalar(glsl::bf16, Scalar::bf16));

std::size_t product(const std::vector<std::size_t>& extents) {
    return std::reduce(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
}

/// Where a view's elements lie in its array.
struct Spacing {
    std::int64_t origin = 0;
    /// For each of the view's axes.
    std::vector<std::int64_t> strides = {};
};

/// With no `given` strides the array is row-major, and an element takes `element` units.
Spacing spacing_of(const View& view, const Shape& whole, std::size_t element,
                   const std::optional<Strides>& given = std::nullopt) {
    std::array<std::int64_t, Shape::max_rank> along = {};
    for (std::size_t axis = whole.rank(); axis-- > 0; element *= whole[axis]) {
        along[axis] = given ? (*given)[axis] : static_cast<std::int64_t>(element);
    }
    const interop::Window window = interop::window_of(view, whole);
    Spacing spacing;
    for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
        spacing.origin += static_cast<std::int64_t>(window.first[axis]) * along[axis];
    }
    for (const interop::Window::Axis& axis : window.axes) {
        spacing.strides.push_back(axis.step * along[axis.source]);
    }
    return spacing;
}

/// Where the components are among so many axes.
std::ptrdiff_t place_among(Attribute::Axis axis, std::size_t rank) {
    return axis == Attribute::Axis::last     ? static_cast<std::ptrdiff_t>(rank) - 1
           : axis == Attribute::Axis::second ? 1
                                             : 0;
}

/// Takes the axis of the components out, and returns its stride.
std::int64_t take_component_axis(Spacing& spacing, Attribute::Axis axis, std::size_t otherwise) {
    if (axis == Attribute::Axis::none) {
        return static_cast<std::int64_t>(otherwise);
    }
    const auto at = spacing.strides.begin() + place_among(axis, spacing.strides.size());
    const std::int64_t stride = *at;
    spacing.strides.erase(at);
    return stride;
}

} // namespace

std::int64_t AttributeBinding::offset_of(std::size_t item) const noexcept {
    auto offset = static_cast<std::int64_t>(item * stride);
    item += skipped;
    for (int axis = 0; axis < static_cast<int>(format.strided_axes); item /= extents[axis++]) {
        offset += static_cast<std::int64_t>(item % extents[axis]) * strides[axis];
    }
    return offset;
}

std::size_t AttributeBinding::capacity() const noexcept {
    return product(shape);
}

glsl::Source AttributeBinding::source() const noexcept {
    return {.first_two = {glsl::split_address(addresses[0]), glsl::split_address(addresses[1])},
            .last_two = {glsl::split_address(addresses[2]), glsl::split_address(addresses[3])},
            .stride = stride,
            .count = count,
            .skipped = skipped,
            .extents = extents,
            .strides = strides};
}

void AttributeBinding::group(std::uint32_t scalars) noexcept {
    const std::int64_t step = format.strided_axes > 0 ? std::int64_t{strides[0]} : stride;
    for (std::uint32_t component = 1; component < scalars; ++component) {
        addresses[component] = addresses[0] + component * step;
    }
    stride *= scalars;
    strides[0] *= static_cast<std::int32_t>(scalars);
    format.components = scalars;
    format.is_one_word = false;
    format.zero_components = format.zero_components != 0 ? 0b1111 : 0;
    set_count(count / scalars);
}

void AttributeBinding::pack() noexcept {
    const std::size_t size = size_of(static_cast<Scalar>(format.scalar));
    const std::size_t words = format.components * size / 4;
    if (buffer == VK_NULL_HANDLE || format.zero_components != 0 || format.strided_axes > 0 ||
        size < 4 || words < 2 || (format.components > 1 && addresses[1] != addresses[0] + size)) {
        return;
    }
    // A load of three words needs no alignment on a GPU, but a texel buffer counts in whole texels.
    for (const std::uint32_t each : {2U, 4U, 3U}) {
        const std::size_t bytes_of_load = std::size_t{4} * each;
        const bool is_aligned = stride % bytes_of_load == 0 &&
                                (addresses[0] - start) % bytes_of_load == 0 &&
                                (each == 3 || start % bytes_of_load == 0);
        const bool fits = words % each == 0 || (each == 4 && words == 3);
        if (is_aligned && fits && words <= std::size_t{2} * each) {
            format.packed_words = each;
        }
    }
}

std::uint32_t AttributeBinding::read_through_view() noexcept {
    for (VkDeviceAddress& address : addresses) {
        address -= start;
    }
    format.has_view = true;
    if (format.packed_words > 0) {
        addresses[0] /= VkDeviceAddress{4} * format.packed_words;
        stride /= 4 * format.packed_words;
    }
    return std::max(format.packed_words, 1U);
}

void AttributeBinding::skip(std::size_t items) noexcept {
    items = std::min<std::size_t>(items, count);
    // With strided axes `stride` is zero, and shaders add `skipped` to each index instead.
    for (VkDeviceAddress& address : addresses) {
        address += items * stride;
    }
    skipped += static_cast<std::uint32_t>(items);
    set_count(count - items);
}

void AttributeBinding::set_count(std::size_t items) noexcept {
    count = static_cast<std::uint32_t>(items);
    if (count == 0) {
        format = {.scalar = format.scalar,
                  .components = format.components,
                  .is_magnitude = format.is_magnitude,
                  .zero_components = 0b1111};
    }
}

std::uint64_t last_change(const AttributeBindings& bindings) {
    return std::ranges::max_element(bindings, {}, &AttributeBinding::frame)->frame;
}

Attribute::Attribute(const LayerSpec& layer, const char* option, View view, Axis axis)
    : layer_(&layer), option_(option), view_(std::move(view)), axis_(axis) {
    if (!view_) {
        throw layer.error(fmt::format("it has no array for `{}`; give it one {}", option,
                                      base::worded("from bridge.array()", "in place of None")));
    }
    if (const std::optional<int> given = view_.component_axis()) {
        axis_ = *given == 0 ? Axis::first : Axis::last;
    }
    const Element whole = view_.array().element();
    const std::size_t size = size_of(scalar());
    if (size == 0) {
        throw layer.error(fmt::format(
            "the elements of `{}` are structs; pick what to draw {}", option,
            base::worded("with array.member(&Type::member), or where the members are private with "
                         "View(array, offset, element_of<float[3]>()) or the like",
                         "by its field, as in array['position']")));
    }
    for (const View& part : view_.parts().empty() ? std::vector{view_} : view_.parts()) {
        if ((part.offset() | whole.size) % std::min<std::size_t>(size, 4) != 0) {
            throw layer.error(fmt::format(
                "the numbers of `{}` lie at byte {} of {}-byte elements; "
                "both must be multiples of {}, so {}",
                option, part.offset(), whole.size, std::min<std::size_t>(size, 4),
                base::worded("do not pack the struct", "make the dtype with align=True")));
        }
    }
    const Shape all = view_.shape();
    components_ = axis_ == Axis::none ? view_.element().components
                                      : all.begin()[place_among(axis_, all.rank())];
    if (components_ > 4) {
        throw mismatch("an element can have at most 4 components");
    }
    std::ignore = shape();
}

bool Attribute::ends_in_vectors(const View& view) {
    if (!view || view.element().components != 1) {
        return false;
    }
    const Shape shape = view.shape();
    return shape.rank() > 1 && shape[shape.rank() - 1] <= 4;
}

void Attribute::require(ShapeRule rule) {
    rule_ = rule;
    std::ignore = shape();
}

void Attribute::take_from(View given, std::size_t axes) {
    const Shape shape = given.shape();
    last_extents_.assign(shape.end() - axes, shape.end());
    given_ = std::move(given);
}

std::vector<AnyArray> Attribute::arrays() const {
    std::vector<AnyArray> all = {view_.array()};
    for (const View& part : view_.parts()) {
        all.push_back(part.array());
    }
    return all;
}

std::vector<std::size_t> Attribute::shape(const Shape& whole) const {
    if (given_) {
        const Shape now = interop::window_of(given_, whole).shape();
        if (now.rank() <= last_extents_.size() ||
            !std::equal(last_extents_.begin(), last_extents_.end(),
                        now.end() - last_extents_.size())) {
            throw mismatch(whole,
                           fmt::format("it was added with {} numbers for each, which must stay",
                                       fmt::join(last_extents_, " x ")));
        }
    }
    const Shape seen = view_.is_rearranged() ? interop::window_of(view_, whole).shape() : whole;
    std::vector<std::size_t> extents(seen.begin(), seen.end());
    if (axis_ != Axis::none) {
        const auto channels = extents.begin() + place_among(axis_, extents.size());
        if (extents.size() < 2 || *channels != components_) {
            throw mismatch(
                whole, fmt::format("it was added with an axis of {} components, which must stay",
                                   components_));
        }
        extents.erase(channels);
    }
    if (product(extents) > most_items || view_.array().element().size * components_ > UINT32_MAX) {
        throw mismatch(
            whole,
            fmt::format("that is past the limits of {} elements, of under 1 GiB each", most_items));
    }
    if (const std::string fault = rule_ != nullptr ? rule_(extents) : ""; !fault.empty()) {
        throw mismatch(whole, fault);
    }
    return extents;
}

std::size_t Attribute::items() const {
    return product(shape());
}

Error Attribute::mismatch(const Shape& whole, std::string_view expected) const {
    const std::string found = interop::worded(given_ ? given_ : view_, whole);
    return layer_->error(base::language() == base::Language::python
                             ? fmt::format("`{}` is {}; {}", option_, found, expected)
                             : fmt::format("the array is {} (`{}`); {}", found, option_, expected));
}

std::size_t Attribute::scalars_for_each(const Shape& whole) const {
    if (axis_ != Axis::last || !view_.is_rearranged()) {
        return axis_ == Axis::last ? components_ : 1;
    }
    const std::vector<interop::Window::Axis> axes = interop::window_of(view_, whole).axes;
    const std::size_t of_items = axes[axes.size() - 2].source;
    return of_items < axes.back().source ? product({whole.begin() + of_items + 1, whole.end()}) : 1;
}

void Attribute::check_count(const vulkan::Leased& leased) const {
    if (const std::size_t each = scalars_for_each(leased.shape); leased.count % each != 0) {
        throw mismatch(leased.shape,
                       fmt::format("its count is {0}, which ends inside a vector. A count is of "
                                   "scalars, so for {0} vectors give {1}",
                                   leased.count, leased.count * each));
    }
}

std::size_t Attribute::live_items(const vulkan::Leased& leased, std::size_t capacity) const {
    if (axis_ == Axis::second) {
        // Whole pictures, and then as much of the next as its last plane reaches.
        const std::size_t plane = capacity / leased.shape[0];
        const std::size_t rest = leased.count % (components_ * plane);
        return leased.count / (components_ * plane) * plane + rest -
               std::min(rest, (components_ - 1) * plane);
    }
    if (axis_ != Axis::first) {
        return axis_ == Axis::last ? leased.count / components_ : leased.count;
    }
    // With a plane for each component, an item is live once the last plane reaches it.
    const std::size_t earlier_planes = (components_ - 1) * capacity;
    if (view_.component_axis() && leased.count > 0 && leased.count <= earlier_planes) {
        throw mismatch(leased.shape,
                       fmt::format("its count is {0}, which leaves no vector whole. A count is of "
                                   "scalars, so for n vectors give {1} + n",
                                   leased.count, earlier_planes));
    }
    return leased.count - std::min(leased.count, earlier_planes);
}

std::size_t Attribute::live_items(const View& part, const vulkan::Leased& leased) const {
    const std::vector<std::size_t> extents = shape(leased.shape);
    if (leased.count == 0 || leased.count == leased.shape.size()) {
        return leased.count == 0 ? 0 : product(extents);
    }
    Spacing spacing = spacing_of(part, leased.shape, 1);
    const auto last_component = static_cast<std::int64_t>(components_ - 1);
    spacing.origin +=
        last_component * std::max<std::int64_t>(take_component_axis(spacing, axis_, 0), 0);
    // Live items are a run from the first only if each lies after the one before.
    std::int64_t reach = 0;
    for (std::size_t axis = extents.size(); axis-- > 0;) {
        if (extents[axis] > 1 && spacing.strides[axis] <= reach) {
            throw mismatch(leased.shape,
                           fmt::format("its array has a count of {}, and a view that reverses or "
                                       "reorders it cannot follow that; slice off the rest instead",
                                       leased.count));
        }
        reach += static_cast<std::int64_t>(extents[axis] - 1) * spacing.strides[axis];
    }
    std::size_t live = 0;
    auto room = static_cast<std::int64_t>(leased.count) - 1 - spacing.origin;
    const bool has_any = room >= 0;
    for (std::size_t axis = 0; has_any && axis < extents.size(); ++axis) {
        const std::int64_t along = extents[axis] > 1
                                       ? std::min(room / spacing.strides[axis],
                                                  static_cast<std::int64_t>(extents[axis]) - 1)
                                       : 0;
        room -= along * spacing.strides[axis];
        live = live * extents[axis] + static_cast<std::size_t>(along);
    }
    return has_any ? live + 1 : 0;
}

void Attribute::check_in_step(const vulkan::Lease& lease, const vulkan::Leased& leased) const {
    const vulkan::Leased led = lease.get(leader_->view_.array());
    const std::vector<std::size_t> ours = shape(leased.shape);
    const std::vector<std::size_t> theirs = leader_->shape(led.shape);
    if (ours.size() > theirs.size() && product(ours) > product(theirs) &&
        ours.front() == theirs.front()) {
        throw mismatch(
            leased.shape,
            fmt::format(
                "it has gained an axis that `{}` lacks; {}", leader_->option_,
                base::worded("set the layer again to read it in that shape",
                             "remove the layer, and make it again to read it in that shape")));
    }
    // Equal counts on {n, 3} and on {n} were both meant as counts of items.
    const std::size_t each = leader_->scalars_for_each(led.shape);
    if (each > 1 && axis_ == Axis::none && !view_.is_rearranged() && leased.count == led.count &&
        leased.count > 0 && leased.count < product(ours)) {
        throw leader_->mismatch(led.shape,
                                fmt::format("its count is {0}, as is that of `{1}`. A count is of "
                                            "scalars, so for {0} vectors give {2}",
                                            led.count, option_, led.count * each));
    }
}

AttributeBinding Attribute::bind(const vulkan::Lease& lease) const {
    if (!view_) {
        return {};
    }
    const vulkan::Leased first = lease.get(view_.array());
    const std::size_t element = view_.array().element().size;
    AttributeBinding binding = {.shape = shape(first.shape), .frame = first.frame};
    check_count(first);
    std::size_t count =
        view_.is_rearranged() ? live_items(view_, first) : live_items(first, binding.capacity());
    if (leader_ != nullptr) {
        check_in_step(lease, first);
    }
    Spacing spacing = spacing_of(view_, first.shape, element, first.strides);
    const std::int64_t step = take_component_axis(spacing, axis_, size_of(scalar()));
    std::uint32_t zeros = 0;
    for (std::size_t component = 0; component < components_; ++component) {
        const bool is_separate = !view_.parts().empty();
        const View& part = is_separate ? view_.parts()[component] : view_;
        const vulkan::Leased leased = is_separate ? lease.get(part.array()) : first;
        std::int64_t from_start = spacing.origin + static_cast<std::int64_t>(component) * step;
        if (is_separate && (part.is_rearranged() || view_.is_rearranged())) {
            const Spacing own = spacing_of(part, leased.shape, element, leased.strides);
            if (own.strides != spacing.strides ||
                interop::window_of(part, leased.shape).shape() !=
                    interop::window_of(view_, first.shape).shape()) {
                throw layer_->error(
                    fmt::format("the components of `{}` do not lie alike in memory; give their "
                                "arrays one shape, with padding if need be, and slice them with "
                                "the same steps",
                                option_));
            }
            from_start = own.origin;
            count = std::min(count, part.is_rearranged() ? live_items(part, leased) : leased.count);
        } else if (is_separate) {
            if (leased.strides != first.strides || leased.origin != first.origin) {
                throw mismatch(
                    "its components were copied with different strides; copy them alike");
            }
            from_start = 0;
            count = std::min(count, leased.count);
        }
        binding.addresses[component] = leased.address + leased.origin + part.offset() +
                                       static_cast<VkDeviceAddress>(from_start);
        // An array that no frame has written has no memory yet.
        zeros |= leased.address == 0 ? 1U << component : 0;
        binding.frame = std::max(binding.frame, leased.frame);
    }
    binding.format = {.scalar = static_cast<std::uint32_t>(scalar()),
                      .components = static_cast<std::uint32_t>(components_),
                      .is_magnitude = view_.is_magnitude(),
                      .zero_components = zeros};
    set_strides(spacing.strides, binding);
    binding.format.is_one_word = scalar() == Scalar::u8 && view_.parts().empty() && step == 1 &&
                                 binding.format.strided_axes == 0 && binding.stride % 4 == 0 &&
                                 binding.addresses[0] % 4 + components_ <= 4;
    if (!first.strides && view_.parts().empty() && count > 0) {
        binding.buffer = first.buffer;
        binding.start = first.address;
        binding.bytes = first.bytes;
    }
    binding.set_count(count);
    return binding;
}

// Axes that follow on from each other are joined, since each one costs shaders a division.
void Attribute::set_strides(std::span<const std::int64_t> strides,
                            AttributeBinding& binding) const {
    // Each has an extent and a stride, fastest first.
    std::vector<std::pair<std::int64_t, std::int64_t>> runs;
    for (std::size_t axis = strides.size(); axis-- > 0;) {
        const auto extent = static_cast<std::int64_t>(binding.shape[axis]);
        if (!runs.empty() &&
            (extent == 1 || runs.back().first * runs.back().second == strides[axis])) {
            runs.back().first *= extent;
        } else if (extent > 1 || axis == 0) {
            runs.emplace_back(extent, strides[axis]);
        }
    }
    if (runs.size() == 1 && runs[0].second >= 0 && runs[0].second <= UINT32_MAX) {
        binding.stride = static_cast<std::uint32_t>(runs[0].second);
        return;
    }
    for (const auto& [extent, stride] : runs) {
        const auto axis = static_cast<int>(binding.format.strided_axes++);
        if (axis == 4 || std::abs(stride) > INT32_MAX) {
            throw mismatch("that is past the limits of four sliced axes, with steps under 2 GiB");
        }
        binding.extents[axis] = static_cast<std::uint32_t>(extent);
        binding.strides[axis] = static_cast<std::int32_t>(stride);
    }
}

} // namespace transom::present
