// How a layer reads one View: as so many items, each of so many components. An Attribute is that
// reading, checked once when the layer is added. An AttributeBinding is where the items lie in one
// leased frame, and is made anew for each picture.
#pragma once

#include "present/layers/common/blocks.h"
#include "present/layers/common/constants.h"
#include "present/layers/common/format.h"
#include "present/layers/layer.hpp"

#include <array>
#include <vector>

namespace transom::present {

/// Which of a built-in layer's attributes is meant. constants.h explains them.
enum AttributeIndex : std::size_t {
    position_attribute = glsl::position_attribute,
    color_attribute = glsl::color_attribute,
    auxiliary_attribute = glsl::auxiliary_attribute,
    index_attribute = glsl::index_attribute,
    extra_attribute = glsl::extra_attribute,
    pose_attribute = glsl::pose_attribute,
    rotation_attribute = glsl::rotation_attribute
};

struct AttributeBinding {
    glsl::Format format = {};
    /// The next six are what `glsl::Source` explains.
    std::array<VkDeviceAddress, 4> addresses = {};
    std::uint32_t stride = 0;
    std::uint32_t count = 0;
    std::uint32_t skipped = 0;
    glm::uvec4 extents = {};
    glm::ivec4 strides = {};
    /// Of the items.
    std::vector<std::size_t> shape = {};
    /// The last frame that changed any of its arrays.
    std::uint64_t frame = 0;
    /// Set if all items lie in the live part of one buffer: that buffer, its address, and its live
    /// bytes.
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceAddress start = 0;
    VkDeviceSize bytes = 0;

    [[nodiscard]] glsl::Source source() const noexcept;
    /// The bytes from the first item to that one.
    [[nodiscard]] std::int64_t offset_of(std::size_t item) const noexcept;
    /// The items, live or not.
    [[nodiscard]] std::size_t capacity() const noexcept;
    /// Makes each so many scalars that follow each other one item.
    void group(std::uint32_t scalars) noexcept;
    /// Chooses the widest loads that suit where the items now lie.
    void pack() noexcept;
    /// After `pack`: makes shaders read it through its texel buffer, which must view `buffer`.
    /// Returns the words of a texel.
    std::uint32_t read_through_view() noexcept;
    /// Leaves out so many leading items.
    void skip(std::size_t items) noexcept;
    /// With no live item, shaders read zeros and touch no memory.
    void set_count(std::size_t items) noexcept;
};

/// By their indices.
using AttributeBindings = std::array<AttributeBinding, glsl::attribute_count>;

/// The last frame that changed any of them.
std::uint64_t last_change(const AttributeBindings& bindings);

class Attribute {
public:
    /// Where an array of scalars has the components of its items. `second` is for a batch of
    /// pictures, which has four axes.
    enum class Axis { none, last, first, second };

    /// Says what is wrong with a shape of items, or nothing if it will do.
    using ShapeRule = std::string (*)(const std::vector<std::size_t>& items);

    Attribute() = default;
    /// `option` names it in errors. `axis` applies unless the view has one of its own. Throws for
    /// an empty view, a struct, or unaligned numbers.
    Attribute(const LayerSpec& layer, const char* option, View view, Axis axis);

    /// Whether the view's last axis could be the components of a vector.
    static bool ends_in_vectors(const View& view);

    /// Makes `shape` throw for what breaks the rule, now and after every resize.
    void require(ShapeRule rule);
    /// Says that it has an item for each of the leader's, so that `bind` can tell when a resize or
    /// a count has put the two out of step. The leader must outlive it.
    void follow(const Attribute& leader) noexcept { leader_ = &leader; }
    /// Says that it is a part of each item of the user's view, such as a row of a matrix. Errors
    /// then name that view, and so many of its last axes must stay as they are.
    void take_from(View given, std::size_t axes);

    explicit operator bool() const noexcept { return static_cast<bool>(view_); }
    [[nodiscard]] const View& view() const noexcept { return view_; }
    [[nodiscard]] Scalar scalar() const noexcept { return view_.element().scalar; }
    [[nodiscard]] std::size_t components() const noexcept { return components_; }
    /// How many numbers of an item are drawn: one for a magnitude, and else all its components.
    [[nodiscard]] std::size_t channels() const noexcept {
        return view_.is_magnitude() ? 1 : components_;
    }
    [[nodiscard]] std::vector<AnyArray> arrays() const;

    /// The items' shape, as last published or in a given shape of the array.
    [[nodiscard]] std::vector<std::size_t> shape() const { return shape(view_.array().shape()); }
    [[nodiscard]] std::vector<std::size_t> shape(const Shape& whole) const;
    [[nodiscard]] std::size_t items() const;

    [[nodiscard]] AttributeBinding bind(const vulkan::Lease& lease) const;

    /// An error that says what the array is, and then what was expected.
    [[nodiscard]] Error mismatch(std::string_view expected) const {
        return mismatch(view_.array().shape(), expected);
    }
    [[nodiscard]] Error mismatch(const Shape& whole, std::string_view expected) const;

private:
    /// How many of the array's scalars there are to each item, if its components are the last axis.
    [[nodiscard]] std::size_t scalars_for_each(const Shape& whole) const;
    /// Throws for a count of scalars that ends inside an item.
    void check_count(const vulkan::Leased& leased) const;
    /// How many items are live. Throws for a count of scalars that cannot have been meant.
    [[nodiscard]] std::size_t live_items(const vulkan::Leased& leased, std::size_t capacity) const;
    void check_in_step(const vulkan::Lease& lease, const vulkan::Leased& leased) const;
    /// The same for a view that is sliced or reordered.
    [[nodiscard]] std::size_t live_items(const View& part, const vulkan::Leased& leased) const;
    /// Sets the binding's stride, or its strided axes.
    void set_strides(std::span<const std::int64_t> strides, AttributeBinding& binding) const;

    const LayerSpec* layer_ = nullptr;
    const char* option_ = "";
    View view_;
    /// What `take_from` was given, and the extents of those axes.
    View given_;
    std::vector<std::size_t> last_extents_;
    Axis axis_ = Axis::none;
    std::size_t components_ = 0;
    ShapeRule rule_ = nullptr;
    const Attribute* leader_ = nullptr;
};

/// `last` if the view `ends_in_vectors`.
inline Attribute::Axis axis_of_vectors(const View& view) {
    return Attribute::ends_in_vectors(view) ? Attribute::Axis::last : Attribute::Axis::none;
}

} // namespace transom::present
