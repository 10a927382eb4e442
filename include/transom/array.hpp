// Handles to shared memory. They are cheap to copy and safe to use from any thread. The memory
// lives until its last handle is gone and all enqueued work on it has finished.
#pragma once

#include <transom/element.hpp>
#include <transom/shape.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace transom {

namespace interop {
struct ArrayState;
}

/// An array or a texture of any element type. On an empty handle, all but the conversion to bool
/// and the comparisons throw.
class TRANSOM_API AnyArray {
public:
    AnyArray() = default;

    explicit operator bool() const noexcept { return state_ != nullptr; }
    bool operator==(const AnyArray& other) const noexcept { return state_ == other.state_; }
    bool operator!=(const AnyArray& other) const noexcept { return state_ != other.state_; }

    [[nodiscard]] const std::string& name() const;
    [[nodiscard]] Element element() const;

    /// As last published.
    [[nodiscard]] Shape shape() const;

    /// How many leading elements are live, as last published.
    [[nodiscard]] std::size_t count() const;

    /// A texture's mip levels; zero for an array.
    [[nodiscard]] unsigned levels() const;

private:
    friend struct detail::Access;
    std::shared_ptr<interop::ArrayState> state_;
};

/// What a view keeps of one axis, by Python's rules: a negative index counts from the end, and an
/// unset one is that end. `{}` is all of it, and `{2, -2}` all but two at each end.
struct Slice {
    Slice() = default;
    /// One index, which takes the axis away.
    Slice(std::ptrdiff_t index) : start(index), is_index(true) {}
    Slice(std::optional<std::ptrdiff_t> from, std::optional<std::ptrdiff_t> before,
          std::ptrdiff_t every = 1)
        : start(from), stop(before), step(every) {}

    std::optional<std::ptrdiff_t> start = std::nullopt;
    std::optional<std::ptrdiff_t> stop = std::nullopt;
    std::ptrdiff_t step = 1;
    bool is_index = false;
};

/// What a layer reads of each element of an array: all of it, one member, or a vector's length.
/// It can also put a vector together from separate arrays, or from along an axis, and it can leave
/// out elements or reorder the axes. It copies nothing, and follows the array through resizes.
class TRANSOM_API View {
public:
    View() = default;

    /// The whole of each element.
    View(const AnyArray& array);

    /// The `element` that starts `offset` bytes into each of the array's. Throws if it does not
    /// fit.
    View(const AnyArray& array, std::size_t offset, Element element);

    /// Vectors from two to four scalars of one type, in arrays of one shape and
    /// element size. Throws for anything else.
    explicit View(std::vector<View> components);

    /// Vectors whose two to four components lie along one axis of an array of scalars: 0 for the
    /// first, as in `{3, n}`, or -1 for the last. Throws for any other axis, or for vectors.
    View(View scalars, int axis);

    /// Each vector's Euclidean length, as a scalar.
    [[nodiscard]] View magnitude() const;

    // These three throw for a texture, or for what does not suit the shape. They pass over an axis
    // that has been named as that of the components.
    /// A part of each axis, slowest first. Axes that have no slice stay whole.
    [[nodiscard]] View slice(std::vector<Slice> slices) const;
    /// Leaves out so many ghost layers at both ends of each axis. A last axis of up to four scalars
    /// is taken for components, and stays whole.
    [[nodiscard]] View interior(std::size_t ghosts) const;
    /// Its axis k is axis `order[k]` of this one. Empty: all in reverse, for column-major data.
    [[nodiscard]] View transposed(std::vector<int> order = {}) const;

    /// The array's, as last published, after any slices and reordering.
    [[nodiscard]] Shape shape() const;
    /// Whether it has been sliced or reordered.
    [[nodiscard]] bool is_rearranged() const noexcept { return !steps_.empty(); }

    explicit operator bool() const noexcept { return static_cast<bool>(array_); }
    [[nodiscard]] const AnyArray& array() const noexcept { return array_; }
    [[nodiscard]] std::size_t offset() const noexcept { return offset_; }
    /// What is stored at `offset()`, before any `magnitude()`.
    [[nodiscard]] Element element() const noexcept { return element_; }
    [[nodiscard]] bool is_magnitude() const noexcept { return magnitude_; }
    /// Empty unless it was put together. The rest then describes the first, but for `element()`,
    /// which counts them all.
    [[nodiscard]] const std::vector<View>& parts() const noexcept { return parts_; }
    /// 0 or -1, if it was made with the axis of its components.
    [[nodiscard]] std::optional<int> component_axis() const noexcept { return component_axis_; }

private:
    friend struct detail::Access;

    /// One call of `slice` or of `transposed`.
    struct Step {
        std::vector<Slice> slices;
        std::vector<int> order;
    };

    [[nodiscard]] View with(const Step& step) const;

    AnyArray array_;
    std::vector<Step> steps_;
    std::vector<View> parts_;
    std::size_t offset_ = 0;
    Element element_;
    bool magnitude_ = false;
    std::optional<int> component_axis_;
};

/// Vectors from separate arrays, or members: `components(x, y, z)`.
template <class... More>
View components(const View& x, const View& y, const More&... more) {
    return View(std::vector<View>{x, y, View(more)...});
}

/// Vectors from along the first or the last axis: `components(positions, 0)` for `{3, n}`.
inline View components(const View& scalars, int axis) {
    return {scalars, axis};
}

/// Row-major shared memory with no padding. `Bridge::array` makes one.
template <class T>
class Array : public AnyArray {
public:
    using value_type = T;

    Array() = default;

    /// `particles.member(&Particle::velocity)`
    template <class Member, class Owner>
    [[nodiscard]] View member(Member Owner::*pointer) const {
        // A member pointer tells its offset only on an object, which need not be constructed.
        alignas(T) static const char room[sizeof(T)] = {};
        const auto& found = reinterpret_cast<const T*>(room)->*pointer;
        const auto offset = &reinterpret_cast<const char&>(found) - room;
        return View(*this, static_cast<std::size_t>(offset), element_of<Member>());
    }

    // As View's.
    [[nodiscard]] View magnitude() const { return View(*this).magnitude(); }
    [[nodiscard]] View slice(std::vector<Slice> slices) const {
        return View(*this).slice(std::move(slices));
    }
    [[nodiscard]] View interior(std::size_t ghosts) const { return View(*this).interior(ghosts); }
    [[nodiscard]] View transposed(std::vector<int> order = {}) const {
        return View(*this).transposed(std::move(order));
    }

private:
    friend class Bridge;
    explicit Array(AnyArray array) : AnyArray(std::move(array)) {}
};

/// A 2D image with mip levels, which kernels write and Vulkan samples. `Bridge::texture` makes one.
template <class T>
class Texture : public AnyArray {
public:
    using value_type = T;

    Texture() = default;

private:
    friend class Bridge;
    explicit Texture(AnyArray array) : AnyArray(std::move(array)) {}
};

} // namespace transom
