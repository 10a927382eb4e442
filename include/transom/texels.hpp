// A kernel's way into a texture. Compiles as C++, CUDA and HIP, and needs nothing linked.
#pragma once

#include <cstddef>

#if defined(__CUDACC__) || defined(__HIP__)
#define TRANSOM_TEXEL_ACCESS __host__ __device__
#else
#define TRANSOM_TEXEL_ACCESS
#endif

namespace transom {

namespace detail {

#ifdef __CUDACC__
// Surface instructions move one of these types, whatever the texel means.
template <std::size_t Bytes>
struct SurfaceWord;
template <>
struct SurfaceWord<1> {
    using Type = unsigned char;
};
template <>
struct SurfaceWord<2> {
    using Type = unsigned short;
};
template <>
struct SurfaceWord<4> {
    using Type = unsigned;
};
template <>
struct SurfaceWord<8> {
    using Type = uint2;
};
template <>
struct SurfaceWord<16> {
    using Type = uint4;
};
#endif

} // namespace detail

/// One mip level of a texture, from `Frame::write`. Pass it to a kernel by value, and use `store`
/// and `load`: it is a surface object or a pitched buffer, as the runtime allows.
template <class T>
struct Texels {
    int width = 0;
    int height = 0;
    /// A cudaSurfaceObject_t, or zero when `data` is set.
    unsigned long long surface = 0;
    T* data = nullptr;
    /// Bytes from one row of `data` to the next.
    std::size_t pitch = 0;

    /// `x` and `y` must lie inside the level.
    TRANSOM_TEXEL_ACCESS void store(int x, int y, const T& value) const {
#ifdef __CUDA_ARCH__
        if (surface != 0) {
            typename detail::SurfaceWord<sizeof(T)>::Type word;
            memcpy(&word, &value, sizeof(T));
            surf2Dwrite(word, surface, x * static_cast<int>(sizeof(T)), y);
            return;
        }
#endif
        row(y)[x] = value;
    }

    /// What an earlier kernel of the same frame stored.
    [[nodiscard]] TRANSOM_TEXEL_ACCESS T load(int x, int y) const {
#ifdef __CUDA_ARCH__
        if (surface != 0) {
            typename detail::SurfaceWord<sizeof(T)>::Type word;
            surf2Dread(&word, surface, x * static_cast<int>(sizeof(T)), y);
            T value;
            memcpy(&value, &word, sizeof(T));
            return value;
        }
#endif
        return row(y)[x];
    }

private:
    [[nodiscard]] TRANSOM_TEXEL_ACCESS T* row(int y) const {
        return reinterpret_cast<T*>(reinterpret_cast<char*>(data) +
                                    static_cast<std::size_t>(y) * pitch);
    }
};

} // namespace transom

#undef TRANSOM_TEXEL_ACCESS
