#include "present/layers/common/knot_table.hpp"

#include "present/layers/common/placement_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace transom::present {

glsl::Knots KnotTable::plan(const Grid& grid, glm::dvec3 shift) {
    if (planned_ && planned_->first == grid && planned_->second == shift) {
        return knots_;
    }
    std::vector<glm::uvec2> records;
    for (int index = 0; index < 3; ++index) {
        const GridAxis& axis = grid.axes[static_cast<std::size_t>(index)];
        if (axis.count > most_coordinates) {
            throw Error(fmt::format("it has {} values along an axis, and with coordinates or nodes "
                                    "the limit is {}; show a slice of it",
                                    axis.count, most_coordinates));
        }
        std::vector<double> knots(2 * axis.count + 1);
        for (std::size_t which = 0; which < knots.size(); ++which) {
            knots[which] = axis.knot(which);
        }
        const auto bits_of = [&](std::size_t which) {
            return std::bit_cast<std::uint32_t>(
                static_cast<float>(knots[std::min(which, knots.size() - 1)] - shift[index]));
        };
        knots_.first_knot[index] = static_cast<std::int32_t>(records.size());
        for (std::size_t which = 0; which < knots.size(); ++which) {
            records.emplace_back(bits_of(which), bits_of(which + 2));
        }
        const std::size_t buckets = std::min<std::size_t>(8 * axis.count, 65536);
        const double per_unit = static_cast<double>(buckets) / static_cast<double>(axis.count);
        const auto half_at = [&](double bucket) {
            return std::upper_bound(knots.begin() + 1, knots.end() - 1, bucket / per_unit) -
                   knots.begin() - 1;
        };
        knots_.first_bucket[index] = static_cast<std::int32_t>(records.size());
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
            // A little wider than the bucket, for the shader's rounding.
            records.emplace_back(half_at(static_cast<double>(bucket) - 0.05),
                                 half_at(static_cast<double>(bucket) + 1.05));
        }
        knots_.last_bucket[index] = static_cast<std::int32_t>(buckets - 1);
        knots_.buckets_per_unit[index] = static_cast<float>(per_unit);
        knots_.start[index] = static_cast<float>(-shift[index]);
    }
    pending_bytes_ = std::span(records).size_bytes();
    table_.reserve(pending_bytes_, 2);
    if (staging_bytes_ < pending_bytes_) {
        staging_ = interop::make_buffer(gpu_, pending_bytes_, VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                        interop::Placement::host);
        gpu_.labels().name(staging_.handle.get(), "layer: knots");
        staging_bytes_ = pending_bytes_;
    }
    std::memcpy(staging_.mapped, records.data(), pending_bytes_);
    planned_ = {grid, shift};
    return knots_;
}

void KnotTable::upload(const DrawContext& context) {
    if (const VkBufferCopy all = {.size = std::exchange(pending_bytes_, 0)}; all.size > 0) {
        vkCmdCopyBuffer(context.commands, staging_.handle.get(), table_.handle(), 1, &all);
        barrier(context.commands, accesses::copying, accesses::shading);
    }
}

} // namespace transom::present
