#pragma once

#include <transom/array.hpp>
#include <transom/camera.hpp>
#include <transom/texels.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace transom {

namespace interop {
class Transaction;
}

/// One transaction on one stream. Arrays that it does not write keep their contents, and a frame
/// destroyed without `publish()` is never shown.
///
/// Pointers from a frame are valid for work enqueued on its stream before `publish()`. Use a frame
/// from one thread at a time. Two open frames may share an array only if both just read it.
class TRANSOM_API Frame {
public:
    Frame(Frame&& other) noexcept;
    Frame& operator=(Frame&& other) noexcept;
    ~Frame();

    /// Memory for the array's next contents. What it holds now is unspecified.
    template <class T>
    T* write(const Array<T>& array) {
        return static_cast<T*>(write_bytes(array));
    }

    /// One level of a texture's next contents. A frame that writes a texture must fill every level.
    template <class T>
    Texels<T> write(const Texture<T>& texture, unsigned level = 0) {
        const Texels<char> raw = write_level(texture, level);
        return {raw.width, raw.height, raw.surface, reinterpret_cast<T*>(raw.data), raw.pitch};
    }

    /// What was last published, in the shape that it had. It never aliases `write()`.
    /// Call it before enqueueing work that writes the array.
    template <class T>
    const T* previous(const Array<T>& array) {
        return static_cast<const T*>(previous_bytes(array));
    }

    /// Memory for the next contents that holds what was last published: in place under `lockstep`,
    /// after one device copy under `latest`. Elements that a `resize` added are zero.
    template <class T>
    T* update(const Array<T>& array) {
        return static_cast<T*>(update_bytes(array));
    }

    /// Enqueues one copy of `count` elements from device or host memory, and sets the count.
    /// `source` must stay valid until the stream has made the copy.
    template <class T>
    void copy(const Array<T>& array, const typename Array<T>::value_type* source,
              std::size_t count) {
        copy_bytes(array, source, count);
    }

    /// Enqueues one copy of a whole array that is transposed, pitched, sliced, reversed or
    /// broadcast. `first` is its element at index zero. Everything from its lowest byte to its
    /// highest is copied as it lies, and the built-in layers read it by the strides. Until the
    /// array is next written, `previous`, `update` and a `Shader` refuse it.
    void copy_strided(const AnyArray& array, const void* first, const Strides& strides);

    /// The calls above, for an element type that is known only at run time.
    void* write_bytes(const AnyArray& array);
    Texels<char> write_level(const AnyArray& texture, unsigned level);
    const void* previous_bytes(const AnyArray& array);
    void* update_bytes(const AnyArray& array);
    void copy_bytes(const AnyArray& array, const void* source, std::size_t count);

    /// Keeps the memory at a pointer from this frame allocated until the result is gone, even past
    /// `Bridge::close`. Later frames still reuse it. Null for any other pointer.
    [[nodiscard]] std::shared_ptr<const void> keep(const void* pointer) const;

    /// How many leading elements are live, from `publish()` on.
    void set_count(const AnyArray& array, std::size_t count);

    /// A new shape, from `publish()` on, with every element live. Grow an array before writing it.
    /// If the frame does not write it, elements keep their place in memory and new ones are zero.
    void resize(const AnyArray& array, const Shape& shape);

    /// Says which camera the images that this frame writes were rendered with. A viewer then draws
    /// the 3D layers beside them with that, by its `view` and its intrinsics, so that they match.
    void set_camera(const Camera& camera);

    /// Makes all of the frame's writes visible together, once its stream has done them, and ends
    /// the frame. Returns its number, counted from 1. Never waits for the viewer.
    std::uint64_t publish();

private:
    friend struct detail::Access;
    explicit Frame(interop::Transaction* transaction) noexcept : transaction_(transaction) {}

    interop::Transaction* transaction_;
};

} // namespace transom
