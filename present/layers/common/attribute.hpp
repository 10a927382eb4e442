// How a layer reads one View: as so many items, each of so many components.
#pragma once

#include "present/layers/layer.hpp"

namespace transom::present {

/// A channel as one lease has it.
struct Feed {
    /// `Source` in data.glsl.
    struct Block {
        std::array<VkDeviceAddress, 4> addresses = {};
        std::uint32_t stride = 0;
        std::uint32_t count = 0;
        std::uint32_t skipped = 0;
        std::uint32_t padding = 0;
        std::array<std::uint32_t, 4> extents = {};
        std::array<std::int32_t, 4> strides = {};
    };

    Block block = {};
    /// The scalar in bits 0 to 3, the components in 4 to 6, magnitude in 7, which components are
    /// zero in 8 to 11, in 12 whether all are bytes of one word, and in 13 to 15 how many axes
    /// are strided, and from 16 on which texel buffer has its words, counted from 1.
    std::uint32_t format = 0;
    /// Of the items.
    std::vector<std::size_t> shape = {};
    /// The last frame that changed it.
    std::uint64_t frame = 0;
    /// Where all of it lies in order in one buffer: that buffer, its address, and its live bytes.
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceAddress start = 0;
    VkDeviceSize bytes = 0;

    [[nodiscard]] bool lies_in_one_word() const noexcept { return (format & 4096U) != 0; }
    /// The items, live or not.
    [[nodiscard]] std::size_t capacity() const noexcept;
    /// Makes shaders read it through a view of `buffer`.
    void read_through(std::size_t view) noexcept;
    /// Leaves out so many leading items.
    void skip(std::size_t items) noexcept;
};

class Channel {
public:
    /// Where an array of scalars has the components of its items.
    enum class Axis { none, last, first };

    Channel() = default;
    /// `role` is the option's name. Throws for an empty view, a struct, or unaligned numbers.
    Channel(const Recipe& layer, const char* role, View view, Axis axis);

    /// Whether its last axis could be the components of a vector.
    static bool ends_in_vectors(const View& view);

    explicit operator bool() const noexcept { return static_cast<bool>(view_); }
    [[nodiscard]] const View& view() const noexcept { return view_; }
    [[nodiscard]] Scalar scalar() const noexcept { return view_.element().scalar; }
    [[nodiscard]] std::size_t components() const noexcept { return components_; }
    /// What is drawn: one for a magnitude, and else the components.
    [[nodiscard]] std::size_t channels() const noexcept {
        return view_.is_magnitude() ? 1 : components_;
    }
    [[nodiscard]] std::vector<AnyArray> arrays() const;

    /// The items' shape, as last published or in a given shape of the array.
    [[nodiscard]] std::vector<std::size_t> shape() const { return shape(view_.array().shape()); }
    [[nodiscard]] std::vector<std::size_t> shape(const Shape& whole) const;
    [[nodiscard]] std::size_t items() const;

    [[nodiscard]] Feed feed(const vulkan::Lease& lease) const;

    /// Says what the array is, and then what was expected.
    [[nodiscard]] Error mismatch(std::string_view expected) const {
        return mismatch(view_.array().shape(), expected);
    }
    [[nodiscard]] Error mismatch(const Shape& whole, std::string_view expected) const;

private:
    void follow_strides(const vulkan::Leased& leased, Feed& feed) const;

    const Recipe* layer_ = nullptr;
    const char* role_ = "";
    View view_;
    Axis axis_ = Axis::none;
    std::size_t components_ = 0;
};

} // namespace transom::present
