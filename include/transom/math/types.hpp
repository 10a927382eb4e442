// GLSL's vectors and square matrices for C++, CUDA and HIP. Include <transom/math.h> instead.
#pragma once

#include <type_traits>

#if defined(__HIP__) || defined(__CUDACC__)
#define TRANSOM_DETAIL_ANYWHERE __attribute__((host)) __attribute__((device))
#else
#define TRANSOM_DETAIL_ANYWHERE
#endif

namespace transom::math {

template <class T, int N>
struct Components;
template <class T>
struct Components<T, 2> {
    T x, y;
};
template <class T>
struct Components<T, 3> {
    T x, y, z;
};
template <class T>
struct Components<T, 4> {
    T x, y, z, w;
};

template <class T, int N>
struct Vector;

namespace detail {

/// A scalar counts as a vector of one. Other types have no traits, so nothing here takes them.
template <class T, class = void>
struct Traits {};
template <class T>
struct Traits<T, std::enable_if_t<std::is_arithmetic_v<T>>> {
    // GLSL's 1.0 is a float.
    using Scalar = std::conditional_t<std::is_floating_point_v<T>, float, T>;
    static constexpr int size = 1;
};
template <class T, int N>
struct Traits<Vector<T, N>> {
    using Scalar = T;
    static constexpr int size = N;
};

template <class T>
constexpr int size = Traits<T>::size;

/// What a function gives that works on the components of these, one by one.
template <class A, class B = A, class C = A,
          class T = std::common_type_t<typename Traits<A>::Scalar, typename Traits<B>::Scalar,
                                       typename Traits<C>::Scalar>,
          int N = (size<A> > 1   ? size<A>
                   : size<B> > 1 ? size<B>
                                 : size<C>),
          class =
              std::enable_if_t<(size<B> == 1 || size<B> == N) && (size<C> == 1 || size<C> == N)>>
using Common = std::conditional_t<N == 1, T, Vector<T, N>>;

template <class A, class B>
using CommonVector = std::enable_if_t<(size<Common<A, B>> > 1), Common<A, B>>;

template <class T>
TRANSOM_DETAIL_ANYWHERE auto& at(T& value, [[maybe_unused]] int index) {
    if constexpr (std::is_arithmetic_v<T>) {
        return value;
    } else {
        return value[index];
    }
}

template <class Result, class Function, class... Arguments>
TRANSOM_DETAIL_ANYWHERE Result each(Function function, const Arguments&... arguments) {
    using Scalar = typename Traits<Result>::Scalar;
    Result result{};
    for (int index = 0; index < size<Result>; ++index) {
        at(result, index) = function(static_cast<Scalar>(at(arguments, index))...);
    }
    return result;
}

} // namespace detail

template <class T, int N>
struct Vector : Components<T, N> {
    Vector() = default;

    /// From one scalar, a vector that is at least as long, or parts that add up.
    template <class First, class... Rest, class = typename detail::Traits<First>::Scalar>
    TRANSOM_DETAIL_ANYWHERE explicit Vector(const First& first, const Rest&... rest) {
        constexpr int given = (detail::size<First> + ... + detail::size<Rest>);
        static_assert(given == N || (sizeof...(Rest) == 0 && (given == 1 || given > N)),
                      "the parts do not add up to this vector");
        int filled = 0;
        append(filled, first, sizeof...(Rest) == 0 ? N : detail::size<First>);
        (append(filled, rest, detail::size<Rest>), ...);
    }

    TRANSOM_DETAIL_ANYWHERE T& operator[](int index) { return pick(*this, index); }
    TRANSOM_DETAIL_ANYWHERE const T& operator[](int index) const { return pick(*this, index); }

private:
    template <class Self>
    TRANSOM_DETAIL_ANYWHERE static auto& pick(Self& self, int index) {
        if constexpr (N == 4) {
            return index == 0 ? self.x : index == 1 ? self.y : index == 2 ? self.z : self.w;
        } else if constexpr (N == 3) {
            return index == 0 ? self.x : index == 1 ? self.y : self.z;
        } else {
            return index == 0 ? self.x : self.y;
        }
    }

    template <class Part>
    TRANSOM_DETAIL_ANYWHERE void append(int& filled, const Part& part, int count) {
        for (int index = 0; index < count; ++index) {
            (*this)[filled++] = static_cast<T>(detail::at(part, index));
        }
    }
};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TRANSOM_DETAIL_OPERATOR(op, result)                                                        \
    template <class A, class B, class Result = detail::CommonVector<A, B>>                         \
    TRANSOM_DETAIL_ANYWHERE Result operator op(const A& a, const B& b) {                           \
        return detail::each<Result>([](auto x, auto y) { return result; }, a, b);                  \
    }                                                                                              \
    template <class T, int N, class B>                                                             \
    TRANSOM_DETAIL_ANYWHERE Vector<T, N>& operator op##=(Vector<T, N>& a, const B& b) {            \
        return a = a op b;                                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)
TRANSOM_DETAIL_OPERATOR(+, (x + y))
TRANSOM_DETAIL_OPERATOR(-, (x - y))
TRANSOM_DETAIL_OPERATOR(*, (x * y))
TRANSOM_DETAIL_OPERATOR(/, (x / y))
TRANSOM_DETAIL_OPERATOR(%, (x % y))
TRANSOM_DETAIL_OPERATOR(&, (x & y))
TRANSOM_DETAIL_OPERATOR(|, (x | y))
TRANSOM_DETAIL_OPERATOR(^, (x ^ y))
// GLSL can shift a negative number, and C++17 cannot.
TRANSOM_DETAIL_OPERATOR(<<, static_cast<decltype(x)>(std::make_unsigned_t<decltype(x)>(x) << y))
TRANSOM_DETAIL_OPERATOR(>>, (x >> y))
#undef TRANSOM_DETAIL_OPERATOR

template <class T, int N>
TRANSOM_DETAIL_ANYWHERE Vector<T, N> operator-(const Vector<T, N>& a) {
    return detail::each<Vector<T, N>>([](T x) { return -x; }, a);
}

/// N by N floats, column by column.
template <int N>
struct Matrix {
    /// GLM's name, by which `layout_of` knows a matrix.
    using col_type = Vector<float, N>;

    Matrix() = default;

    /// From a diagonal, from N columns, or from all the numbers.
    template <class First, class... Rest, class = typename detail::Traits<First>::Scalar>
    TRANSOM_DETAIL_ANYWHERE explicit Matrix(const First& first, const Rest&... rest) : columns{} {
        constexpr int given = 1 + sizeof...(Rest);
        if constexpr (detail::size<First> > 1) {
            static_assert(given == N, "give all the columns");
            const col_type all[] = {first, rest...};
            for (int column = 0; column < N; ++column) {
                columns[column] = all[column];
            }
        } else {
            static_assert(given == 1 || given == N * N, "give one number, or all");
            const float all[] = {static_cast<float>(first), static_cast<float>(rest)...};
            for (int index = 0; index < N * N; index += given == 1 ? N + 1 : 1) {
                columns[index / N][index % N] = all[index % given];
            }
        }
    }

    TRANSOM_DETAIL_ANYWHERE col_type& operator[](int column) { return columns[column]; }
    TRANSOM_DETAIL_ANYWHERE const col_type& operator[](int column) const { return columns[column]; }

    col_type columns[N];
};

template <int N>
TRANSOM_DETAIL_ANYWHERE Matrix<N> transpose(const Matrix<N>& m) {
    Matrix<N> result(0);
    for (int index = 0; index < N * N; ++index) {
        result[index / N][index % N] = m[index % N][index / N];
    }
    return result;
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Vector<float, N> operator*(const Matrix<N>& m, const Vector<float, N>& v) {
    Vector<float, N> sum(0);
    for (int column = 0; column < N; ++column) {
        sum += m[column] * v[column];
    }
    return sum;
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Vector<float, N> operator*(const Vector<float, N>& v, const Matrix<N>& m) {
    return transpose(m) * v;
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Matrix<N> operator*(const Matrix<N>& a, Matrix<N> b) {
    for (int column = 0; column < N; ++column) {
        b[column] = a * b[column];
    }
    return b;
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Matrix<N> operator*(const Matrix<N>& m, float factor) {
    return m * Matrix<N>(factor);
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Matrix<N> operator*(float factor, const Matrix<N>& m) {
    return m * factor;
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Matrix<N> operator+(Matrix<N> a, const Matrix<N>& b) {
    for (int column = 0; column < N; ++column) {
        a[column] += b[column];
    }
    return a;
}

using uint = unsigned;
using vec2 = Vector<float, 2>;
using vec3 = Vector<float, 3>;
using vec4 = Vector<float, 4>;
using ivec2 = Vector<int, 2>;
using ivec3 = Vector<int, 3>;
using ivec4 = Vector<int, 4>;
using uvec2 = Vector<uint, 2>;
using uvec3 = Vector<uint, 3>;
using uvec4 = Vector<uint, 4>;
using mat2 = Matrix<2>;
using mat3 = Matrix<3>;
using mat4 = Matrix<4>;

} // namespace transom::math
