#include "present/layers/common/attribute.hpp"

#include "base/wording.hpp"
#include "interop/api/view_wording.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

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

} // namespace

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
    if (buffer == VK_NULL_HANDLE || format.zero_components != 0 || size < 4 || words < 2 ||
        (format.components > 1 && addresses[1] != addresses[0] + size)) {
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
    const Shape all = view_.array().shape();
    components_ = axis_ == Axis::none ? view_.element().components
                                      : all[axis_ == Axis::last ? all.rank() - 1 : 0];
    if (components_ > 4) {
        throw mismatch("an element can have at most 4 components");
    }
    std::ignore = shape(all);
}

bool Attribute::ends_in_vectors(const View& view) {
    if (!view || view.element().components != 1) {
        return false;
    }
    const Shape shape = view.array().shape();
    return shape.rank() > 1 && shape[shape.rank() - 1] <= 4;
}

void Attribute::require(ShapeRule rule) {
    rule_ = rule;
    std::ignore = shape();
}

std::vector<AnyArray> Attribute::arrays() const {
    std::vector<AnyArray> all = {view_.array()};
    for (const View& part : view_.parts()) {
        all.push_back(part.array());
    }
    return all;
}

std::vector<std::size_t> Attribute::shape(const Shape& whole) const {
    std::vector<std::size_t> extents(whole.begin(), whole.end());
    if (axis_ != Axis::none) {
        const auto channels = axis_ == Axis::last ? extents.end() - 1 : extents.begin();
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
    const std::string found = interop::worded(view_, whole);
    return layer_->error(base::language() == base::Language::python
                             ? fmt::format("`{}` is {}; {}", option_, found, expected)
                             : fmt::format("the array is {} (`{}`); {}", found, option_, expected));
}

std::size_t Attribute::live_items(const vulkan::Leased& leased, std::size_t capacity) const {
    if (axis_ == Axis::last && leased.count % components_ != 0) {
        throw mismatch(leased.shape,
                       fmt::format("its count is {0}, which ends inside a vector. A count is of "
                                   "scalars, so for {0} vectors give {1}",
                                   leased.count, leased.count * components_));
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
    if (leader_->axis_ == Axis::last && leader_->components_ > 1 && axis_ == Axis::none &&
        leased.count == led.count && leased.count > 0 && leased.count < product(ours)) {
        throw leader_->mismatch(led.shape,
                                fmt::format("its count is {0}, as is that of `{1}`. A count is of "
                                            "scalars, so for {0} vectors give {2}",
                                            led.count, option_, led.count * leader_->components_));
    }
}

AttributeBinding Attribute::bind(const vulkan::Lease& lease) const {
    if (!view_) {
        return {};
    }
    const vulkan::Leased first = lease.get(view_.array());
    const std::size_t element = view_.array().element().size;
    AttributeBinding binding = {.shape = shape(first.shape), .frame = first.frame};
    const std::size_t plane = product(binding.shape);
    std::size_t count = live_items(first, plane);
    if (leader_ != nullptr) {
        check_in_step(lease, first);
    }
    const std::size_t step = axis_ == Axis::none   ? size_of(scalar())
                             : axis_ == Axis::last ? element
                                                   : element * plane;
    std::uint32_t zeros = 0;
    for (std::size_t component = 0; component < components_; ++component) {
        const bool is_separate = !view_.parts().empty();
        const View& part = is_separate ? view_.parts()[component] : view_;
        const vulkan::Leased leased = is_separate ? lease.get(part.array()) : first;
        binding.addresses[component] =
            leased.address + part.offset() + (is_separate ? 0 : component * step);
        if (is_separate && (leased.strides != first.strides || leased.origin != first.origin)) {
            throw mismatch("its components were copied with different strides; copy them alike");
        }
        // An array that no frame has written has no memory yet.
        zeros |= leased.address == 0 ? 1U << component : 0;
        count = is_separate ? std::min(count, leased.count) : count;
        binding.frame = std::max(binding.frame, leased.frame);
    }
    binding.stride =
        static_cast<std::uint32_t>(axis_ == Axis::last ? element * components_ : element);
    const bool in_one_word = scalar() == Scalar::u8 && view_.parts().empty() && step == 1 &&
                             binding.stride % 4 == 0 && view_.offset() % 4 + components_ <= 4;
    binding.format = {.scalar = static_cast<std::uint32_t>(scalar()),
                      .components = static_cast<std::uint32_t>(components_),
                      .is_magnitude = view_.is_magnitude(),
                      .zero_components = zeros,
                      .is_one_word = in_one_word};
    if (first.strides) {
        follow_strides(first, binding);
    } else if (view_.parts().empty() && count > 0) {
        binding.buffer = first.buffer;
        binding.start = first.address;
        binding.bytes = first.bytes;
    }
    binding.set_count(count);
    return binding;
}

void Attribute::follow_strides(const vulkan::Leased& leased, AttributeBinding& binding) const {
    const Strides& strides = *leased.strides;
    const std::size_t axes = binding.shape.size();
    const std::size_t slowest = axis_ == Axis::first ? 1 : 0;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const auto from_fastest = static_cast<int>(axes - 1 - axis);
        binding.extents[from_fastest] = static_cast<std::uint32_t>(binding.shape[axis]);
        binding.strides[from_fastest] = static_cast<std::int32_t>(strides[slowest + axis]);
    }
    const VkDeviceAddress start = binding.addresses[0];
    for (std::size_t component = 0; component < components_; ++component) {
        VkDeviceAddress& address = binding.addresses[component];
        if (axis_ != Axis::none) {
            address = start + component * strides[axis_ == Axis::first ? 0 : axes];
        }
        address += leased.origin;
    }
    binding.stride = 0;
    binding.format.is_one_word = false;
    binding.format.strided_axes = static_cast<std::uint32_t>(axes);
}

} // namespace transom::present
