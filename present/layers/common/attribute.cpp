#include "present/layers/common/channel.hpp"

#include "present/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace transom::present {
namespace {

/// Shaders count items in 32 bits, and loops need room to step past the last.
constexpr std::size_t most_items = (std::size_t{1} << 32U) - (std::size_t{1} << 24U);

std::size_t product(const std::vector<std::size_t>& extents) {
    return std::reduce(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
}

} // namespace

std::size_t Feed::capacity() const noexcept {
    return product(shape);
}

void Feed::read_through(std::size_t view) noexcept {
    for (VkDeviceAddress& address : block.addresses) {
        address -= start;
    }
    format |= static_cast<std::uint32_t>(view + 1) << 16U;
}

void Feed::skip(std::size_t items) noexcept {
    const std::size_t skipped = std::min<std::size_t>(items, block.count);
    for (VkDeviceAddress& address : block.addresses) {
        address += skipped * block.stride;
    }
    block.skipped += static_cast<std::uint32_t>(skipped);
    block.count -= static_cast<std::uint32_t>(skipped);
    format = block.count == 0 ? (format & 0xffU) | 0xf00U : format;
}

Channel::Channel(const Recipe& layer, const char* role, View view, Axis axis)
    : layer_(&layer), role_(role), view_(std::move(view)), axis_(axis) {
    if (!view_) {
        throw layer.error(
            fmt::format("it has no array for `{}`; give it one from bridge.array()", role));
    }
    const Element whole = view_.array().element();
    const std::size_t size = size_of(scalar());
    if (size == 0) {
        throw layer.error(fmt::format("the elements of `{}` are structs; pick what to draw with "
                                      "array.member(&Type::member)",
                                      role));
    }
    for (const View& part : view_.parts().empty() ? std::vector{view_} : view_.parts()) {
        if ((part.offset() | whole.size) % std::min<std::size_t>(size, 4) != 0) {
            throw layer.error(fmt::format("the numbers of `{}` lie at byte {} of {}-byte elements; "
                                          "both must be multiples of {}, so do not pack the struct",
                                          role, part.offset(), whole.size,
                                          std::min<std::size_t>(size, 4)));
        }
    }
    const Shape all = view_.array().shape();
    components_ = axis == Axis::none ? view_.element().components
                                     : all[axis == Axis::last ? all.rank() - 1 : 0];
    if (components_ > 4) {
        throw mismatch("an element can have at most 4 components");
    }
    std::ignore = shape(all);
}

bool Channel::ends_in_vectors(const View& view) {
    if (!view || view.element().components != 1) {
        return false;
    }
    const Shape shape = view.array().shape();
    return shape.rank() > 1 && shape[shape.rank() - 1] <= 4;
}

std::vector<AnyArray> Channel::arrays() const {
    std::vector<AnyArray> all = {view_.array()};
    for (const View& part : view_.parts()) {
        all.push_back(part.array());
    }
    return all;
}

std::vector<std::size_t> Channel::shape(const Shape& whole) const {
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
    return extents;
}

std::size_t Channel::items() const {
    return product(shape());
}

Error Channel::mismatch(const Shape& whole, std::string_view expected) const {
    return layer_->error(fmt::format("the array is {} of {} x {} (`{}`); {}", to_string(whole),
                                     view_.element().components, to_string(scalar()), role_,
                                     expected));
}

Feed Channel::feed(const vulkan::Lease& lease) const {
    if (!view_) {
        return {};
    }
    const vulkan::Leased first = lease.get(view_.array());
    const std::size_t element = view_.array().element().size;
    Feed feed = {.shape = shape(first.shape), .frame = first.frame};
    const std::size_t plane = product(feed.shape);
    const std::size_t earlier_planes = axis_ == Axis::first ? (components_ - 1) * plane : 0;
    std::size_t count = axis_ == Axis::last ? first.count / components_
                                            : first.count - std::min(first.count, earlier_planes);
    const std::size_t step = axis_ == Axis::none   ? size_of(scalar())
                             : axis_ == Axis::last ? element
                                                   : element * plane;
    std::uint32_t zeros = 0;
    for (std::size_t component = 0; component < components_; ++component) {
        const bool is_separate = !view_.parts().empty();
        const View& part = is_separate ? view_.parts()[component] : view_;
        const vulkan::Leased leased = is_separate ? lease.get(part.array()) : first;
        feed.block.addresses[component] =
            leased.address + part.offset() + (is_separate ? 0 : component * step);
        if (is_separate && (leased.strides != first.strides || leased.origin != first.origin)) {
            throw mismatch("its components were copied with different strides; copy them alike");
        }
        zeros |= leased.address == 0 ? 1U << component : 0;
        count = is_separate ? std::min(count, leased.count) : count;
        feed.frame = std::max(feed.frame, leased.frame);
    }
    feed.block.stride =
        static_cast<std::uint32_t>(axis_ == Axis::last ? element * components_ : element);
    feed.block.count = static_cast<std::uint32_t>(count);
    const bool in_one_word = scalar() == Scalar::u8 && view_.parts().empty() && step == 1 &&
                             feed.block.stride % 4 == 0 && view_.offset() % 4 + components_ <= 4;
    feed.format = static_cast<std::uint32_t>(scalar()) |
                  static_cast<std::uint32_t>(components_) << 4U |
                  (view_.is_magnitude() ? 128U : 0) | zeros << 8U | (in_one_word ? 4096U : 0);
    if (first.strides) {
        follow_strides(first, feed);
    } else if (view_.parts().empty() && count > 0) {
        feed.buffer = first.buffer;
        feed.start = first.address;
        feed.bytes = first.bytes;
    }
    feed.skip(0);
    return feed;
}

void Channel::follow_strides(const vulkan::Leased& leased, Feed& feed) const {
    const Strides& strides = *leased.strides;
    const std::size_t axes = feed.shape.size();
    const std::size_t slowest = axis_ == Axis::first ? 1 : 0;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        feed.block.extents[axes - 1 - axis] = static_cast<std::uint32_t>(feed.shape[axis]);
        feed.block.strides[axes - 1 - axis] = static_cast<std::int32_t>(strides[slowest + axis]);
    }
    const VkDeviceAddress start = feed.block.addresses[0];
    for (std::size_t component = 0; component < components_; ++component) {
        VkDeviceAddress& address = feed.block.addresses[component];
        if (axis_ != Axis::none) {
            address = start + component * strides[axis_ == Axis::first ? 0 : axes];
        }
        address += leased.origin;
    }
    feed.block.stride = 0;
    feed.format = (feed.format & ~4096U) | static_cast<std::uint32_t>(axes) << 13U;
}

} // namespace transom::present
