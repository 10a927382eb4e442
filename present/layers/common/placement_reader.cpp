#include "present/layers/common/placement_reader.hpp"

#include "base/round_up.hpp"
#include "base/wording.hpp"
#include "interop/api/view_wording.hpp"
#include "present/layers/common/poses.hpp"
#include "present/shader/program/values.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {

struct Placing {
    std::optional<glm::dmat4> fixed;
    /// The coordinates along the three axes, any of which may be empty, and then the transform's.
    std::vector<Attribute> attributes = std::vector<Attribute>(3);
    /// So many more follow those, for `Placement::host_numbers`.
    std::size_t others = 0;
    AnyArray values;
};

namespace {

constexpr const char* coordinate_names[] = {"coordinates[0]", "coordinates[1]", "coordinates[2]"};

Placing& placing_of(LayerSpec& layer) {
    return *(layer.placing ? layer.placing : layer.placing = std::make_shared<Placing>());
}

/// From a matrix's rows, or from a position and a quaternion. All zeros are what an array has
/// before its first frame, and shrink the layer to nothing.
glm::dmat4 transform_from(const LayerSpec& layer, std::span<const double> numbers) {
    if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
        throw layer.error(fmt::format("its transform has the numbers {}; all must be finite",
                                      fmt::join(numbers, ", ")));
    }
    glm::dmat4 matrix(1);
    if (std::ranges::all_of(numbers, [](double number) { return number == 0; })) {
        return glm::dmat3(0);
    }
    if (numbers.size() == 7) {
        const glm::dquat turn(numbers[6], numbers[3], numbers[4], numbers[5]);
        if (!(glm::length(turn) > 0)) {
            throw layer.error(
                "its transform's quaternion is zero; for no rotation give 0, 0, 0, 1");
        }
        matrix = glm::mat4_cast(glm::normalize(turn));
        matrix[3] = {numbers[0], numbers[1], numbers[2], 1};
        return matrix;
    }
    // An inverse that was worked out in floats has some noise there.
    if (numbers.size() == 16 &&
        std::hypot(std::hypot(numbers[12], numbers[13], numbers[14]), numbers[15] - 1) > 1e-5) {
        throw layer.error(
            fmt::format("the last row of its transform is {}, and must be 0, 0, 0, 1. The "
                        "translation goes into the last column, so the matrix may need transposing",
                        fmt::join(numbers.last(4), ", ")));
    }
    for (int index = 0; index < 12; ++index) {
        matrix[index % 4][index / 4] = numbers[static_cast<std::size_t>(index)];
    }
    return matrix;
}

void check_monotonic(const LayerSpec& layer, std::size_t axis, const std::vector<double>& along) {
    for (std::size_t at = 0; at < along.size(); ++at) {
        if (!std::isfinite(along[at] - along[0])) {
            throw layer.error(fmt::format("`{}` has {} at index {}; all must be finite",
                                          coordinate_names[axis], along[at], at));
        }
        if (at > 0 &&
            !(along[1] > along[0] ? along[at] > along[at - 1] : along[at] < along[at - 1])) {
            throw layer.error(fmt::format(
                "`{}` is not monotonic: it goes from {} to {} at index {}; each must be greater "
                "than the one before, or each less",
                coordinate_names[axis], along[at - 1], along[at], at));
        }
    }
}

/// The copies from one array into the host's buffer.
struct Gathering {
    VkBuffer from;
    std::vector<VkBufferCopy> regions = {};
};

/// Takes one component of each item. Those that lie close together are one copy.
Gathering gather(const AttributeBinding& binding, const vulkan::Leased& leased,
                 std::size_t component, std::size_t& end, std::vector<std::int64_t>& offsets) {
    const std::size_t size = size_of(static_cast<Scalar>(binding.format.scalar));
    Gathering gathering = {leased.buffer};
    for (std::size_t item = 0; leased && item < binding.count; ++item) {
        const VkDeviceSize at = binding.addresses[component] - leased.address +
                                static_cast<VkDeviceSize>(binding.offset_of(item));
        VkBufferCopy* last = gathering.regions.empty() ? nullptr : &gathering.regions.back();
        if (last == nullptr || at < last->srcOffset || at > last->srcOffset + last->size + 32) {
            last = &gathering.regions.emplace_back(VkBufferCopy{at, round_up(end, 8), 0});
        }
        last->size = std::max(last->size, at + size - last->srcOffset);
        end = last->dstOffset + last->size;
        offsets[item * binding.format.components + component] =
            static_cast<std::int64_t>(last->dstOffset + at - last->srcOffset);
    }
    return gathering;
}

} // namespace

void add_transform(LayerSpec& layer, const Transform& transform) {
    if (transform.matrix && transform.view) {
        throw layer.error("its transform has both a matrix and an array; leave one unset");
    }
    if (transform.matrix) {
        std::vector<double> numbers;
        for (const std::array<double, 4>& row : *transform.matrix) {
            numbers.insert(numbers.end(), row.begin(), row.end());
        }
        placing_of(layer).fixed = transform_from(layer, numbers);
    }
    if (!transform.view) {
        return;
    }
    const std::optional<PoseViews> poses = poses_in(transform.view);
    if (!poses || poses->count != 1) {
        throw layer.error(fmt::format(
            "`transform` is {}; it must be one matrix, as {} or {}, or seven numbers: a position "
            "and a quaternion",
            interop::worded(transform.view, transform.view.array().shape()),
            base::worded_axes("4, 4"), base::worded_axes("3, 4")));
    }
    for (const View& part :
         poses->rows.empty() ? std::vector{poses->positions, poses->quaternions} : poses->rows) {
        const Attribute& attribute = placing_of(layer).attributes.emplace_back(
            layer, "transform", part, Attribute::Axis::none);
        std::ranges::copy(attribute.arrays(), std::back_inserter(layer.arrays));
    }
}

void add_coordinates(LayerSpec& layer, const std::vector<View>& coordinates,
                     const AnyArray& values) {
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
        const View& view = coordinates[axis];
        if (!view) {
            continue;
        }
        Attribute& attribute = placing_of(layer).attributes[axis] =
            Attribute(layer, coordinate_names[axis], view, Attribute::Axis::none);
        if (attribute.components() != 1 || view.is_magnitude() || view.array().levels() > 0) {
            throw attribute.mismatch("it must be an array of scalars");
        }
        attribute.require([](const std::vector<std::size_t>& items) {
            return items.size() != 1 ? "it must have one axis. Give a curvilinear grid `positions`"
                   : items[0] > most_coordinates
                       ? fmt::format("that is past the limit of {} coordinates", most_coordinates)
                       : "";
        });
        layer.arrays.push_back(view.array());
        layer.placing->values = values;
    }
}

Attribute& add_host_numbers(LayerSpec& layer, const char* option, const View& view) {
    Placing& placing = placing_of(layer);
    Attribute& attribute =
        placing.attributes.emplace_back(layer, option, view, Attribute::Axis::none);
    ++placing.others;
    std::ranges::copy(attribute.arrays(), std::back_inserter(layer.arrays));
    return attribute;
}

void PlacementReader::ask(const VulkanDevice& gpu, const LayerSpec& layer,
                          const vulkan::Lease& lease, Inquiry& inquiry) {
    const std::vector<Attribute>& attributes = layer.placing->attributes;
    std::vector<AttributeBinding> bindings;
    asked_.clear();
    asked_frame_ = 0;
    for (const Attribute& attribute : attributes) {
        asked_frame_ = std::max(asked_frame_, bindings.emplace_back(attribute.bind(lease)).frame);
    }
    const bool had_values = has_values_;
    has_values_ = layer.placing->values && lease.get(layer.placing->values);
    if (placement_ && asked_frame_ == frame_ && had_values == has_values_) {
        return;
    }
    placement_.reset();
    std::vector<Gathering> gatherings;
    std::size_t end = 0;
    for (std::size_t which = 0; which < attributes.size(); ++which) {
        const AttributeBinding& binding = bindings[which];
        const View& view = attributes[which].view();
        Copied& copied = asked_.emplace_back(Copied{
            std::vector<std::int64_t>(std::size_t{binding.count} * binding.format.components, -1),
            view && lease.get(view.array())});
        for (std::size_t component = 0; component < binding.format.components; ++component) {
            const View& part = view.parts().empty() ? view : view.parts()[component];
            gatherings.push_back(
                gather(binding, lease.get(part.array()), component, end, copied.offsets));
        }
    }
    if (end > bytes_) {
        buffer_ = interop::make_buffer(gpu, end, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                       interop::Placement::host);
        gpu.labels().name(buffer_.handle.get(), "layer: placement");
        bytes_ = end;
    }
    for (const auto& [from, regions] : gatherings) {
        if (!regions.empty()) {
            vkCmdCopyBuffer(inquiry.open(lease), from, buffer_.handle.get(),
                            static_cast<std::uint32_t>(regions.size()), regions.data());
        }
    }
}

std::vector<double> PlacementReader::numbers(const Attribute& attribute,
                                             const Copied& copied) const {
    std::vector<double> all(copied.offsets.size());
    const Layout one = detail::numbers(size_of(attribute.scalar()), attribute.scalar(), 1);
    std::ranges::transform(copied.offsets, all.begin(), [&](std::int64_t offset) {
        return offset < 0 ? 0
                          : static_cast<double>(read_numbers(
                                one, static_cast<const std::byte*>(buffer_.mapped) + offset)[0]);
    });
    return all;
}

std::shared_ptr<const Placement> PlacementReader::take(const LayerSpec& layer) {
    if (placement_) {
        return placement_;
    }
    const std::vector<Attribute>& attributes = layer.placing->attributes;
    Placement placement = {.transform = layer.placing->fixed};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (attributes[axis] && asked_[axis].is_written) {
            placement.coordinates[axis] = numbers(attributes[axis], asked_[axis]);
            check_monotonic(layer, axis, placement.coordinates[axis]);
        }
        if (attributes[axis] && has_values_ && placement.coordinates[axis].empty()) {
            throw layer.error(fmt::format("`{}` has no numbers yet; write them in a frame",
                                          coordinate_names[axis]));
        }
    }
    const std::size_t first_other = attributes.size() - layer.placing->others;
    for (std::size_t which = first_other; which < attributes.size(); ++which) {
        placement.host_numbers.push_back(numbers(attributes[which], asked_[which]));
    }
    std::vector<double> pose;
    for (std::size_t which = 3; which < first_other; ++which) {
        const std::vector<double> part = numbers(attributes[which], asked_[which]);
        if (part.size() != (first_other == 5 && which == 3 ? 3 : 4)) {
            throw layer.error("its transform is no longer one whole matrix or pose; keep its "
                              "array's shape and count");
        }
        pose.insert(pose.end(), part.begin(), part.end());
    }
    if (!pose.empty()) {
        placement.transform = transform_from(layer, pose);
    }
    frame_ = asked_frame_;
    return placement_ = std::make_shared<const Placement>(std::move(placement));
}

} // namespace transom::present
