#include "present/shader/program/draw_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {

std::size_t DrawSizes::count(const Count& count) const {
    if (!count.array) {
        return static_cast<std::size_t>(*count.number);
    }
    const auto [shape, live] = measure_(count.array);
    const std::size_t last = shape.rank() > 1 ? shape[shape.rank() - 1] : 1;
    const auto reads_rows = [&](std::size_t array, std::size_t stride) {
        return shader_.arrays[array].view.array() == count.array &&
               stride == last * count.array.element().size;
    };
    const bool is_grouped =
        std::ranges::any_of(interface_.descriptors,
                            [&](const Descriptor& each) {
                                return each.source == Descriptor::Source::array &&
                                       reads_rows(each.index, each.stride);
                            }) ||
        std::ranges::any_of(interface_.vertex_buffers, [&](const auto& each) {
            return reads_rows(interface_.vertex_arrays[each.binding], each.stride);
        });
    return is_grouped ? live / last : live;
}

std::size_t DrawSizes::scratch_bytes(const Descriptor& descriptor) const {
    const Count& asked = shader_.scratch[descriptor.index].elements;
    const std::size_t elements =
        asked ? count(asked) : std::size_t{picture_.width} * picture_.height;
    const std::size_t limit = limits_.maxStorageBufferRange;
    if (descriptor.bytes > limit ||
        (descriptor.stride > 0 && elements > (limit - descriptor.bytes) / descriptor.stride)) {
        throw Error(fmt::format("a scratch buffer of {} x {} bytes is past this device's limit of "
                                "{} for one block; make it smaller",
                                elements, descriptor.stride, limit));
    }
    return std::max<std::size_t>(descriptor.bytes + elements * descriptor.stride, 1);
}

std::array<std::uint32_t, 2> DrawSizes::groups(const SpecialisedPipelines& specialised) const {
    const Count& asked = shader_.threads;
    const std::array<std::size_t, 2> threads = {asked ? count(asked) : picture_.width,
                                                asked ? 1 : picture_.height};
    std::array<std::uint32_t, 2> groups = {};
    for (std::size_t axis = 0; axis < groups.size(); ++axis) {
        const std::size_t side = specialised.group[axis];
        const std::size_t limit = limits_.maxComputeWorkGroupCount[axis];
        if (threads[axis] > limit * side) {
            throw Error(fmt::format("{} threads are more than this device's {} groups of {}; raise "
                                    "local_size, or loop in each thread",
                                    threads[axis], limit, side));
        }
        groups[axis] = static_cast<std::uint32_t>((threads[axis] + side - 1) / side);
    }
    return groups;
}

void DrawSizes::check_all(const SpecialisedPipelines& specialised) const {
    if (specialised.compute) {
        std::ignore = groups(specialised);
    }
    for (const Descriptor& descriptor : interface_.descriptors) {
        if (descriptor.source == Descriptor::Source::scratch) {
            std::ignore = scratch_bytes(descriptor);
        }
    }
}

} // namespace transom::present
