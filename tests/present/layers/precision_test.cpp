// A picture must not depend on where the data lies or on its unit. Each test shifts and scales some
// data, rounds it to a type, and compares its picture with that of the same rounded data moved
// back.
#include "support/pictures.hpp"

#include <cmath>
#include <functional>
#include <random>

namespace support {
namespace {

using namespace transom;

/// Takes a number of about 0 to 1 to `(number + shift) * scale`, with a shift for each axis.
struct Move {
    std::array<long double, 3> shift;
    long double scale;
};

class Precision : public PictureTest {
protected:
    /// Gives the array for some numbers from 0 to 1. The last axis of `shape` has `axes` of them.
    using Source = std::function<View(const Shape& shape, const std::vector<double>& numbers,
                                      std::size_t axes)>;
    /// Adds a layer. `unit` is how long 1 has become.
    using Scene = std::function<Layer(const Source& data, double unit)>;

    static constexpr int side = 96;

    std::vector<double> noise(std::size_t count) {
        std::vector<double> numbers(count);
        std::ranges::generate(numbers, [&] { return uniform(0, 1); });
        return numbers;
    }

    /// The first move goes to the limits, and the second is anywhere within them.
    template <class T>
    std::vector<Move> moves() {
        const bool is_float = std::is_same_v<T, float>;
        const double digits = is_float ? 5 : 12;
        const auto shift = [&](double least) {
            return std::pow(10.0L, uniform(least, digits)) * (uniform(0, 1) < 0.5 ? -1 : 1);
        };
        const auto shifts = [&](double least) {
            return std::array{shift(least), shift(least), shift(least)};
        };
        if (std::is_integral_v<T>) {
            return {{shifts(digits), 1000}};
        }
        return {{shifts(digits), is_float ? 1e-41L : 1e-100L},
                {shifts(digits), is_float ? 1e33L : 1e100L},
                {shifts(1), std::pow(10.0L, is_float ? uniform(-30, 30) : uniform(-100, 100))}};
    }

    template <class T>
    void expect_alike(const char* name, const Scene& scene) {
        for (const Move& move : moves<T>()) {
            const auto moved = [&](const std::vector<double>& numbers, std::size_t axes) {
                std::vector<T> rounded;
                rounded.reserve(numbers.size());
                for (const double number : numbers) {
                    rounded.push_back(
                        static_cast<T>((number + move.shift[rounded.size() % axes]) * move.scale));
                }
                return rounded;
            };
            const Pixels far = picture_of(
                scene([&](const Shape& shape, const std::vector<double>& numbers,
                          std::size_t axes) { return View(array_of(shape, moved(numbers, axes))); },
                      static_cast<double>(move.scale)));
            const Pixels near = picture_of(scene(
                [&](const Shape& shape, const std::vector<double>& numbers, std::size_t axes) {
                    std::vector<double> back;
                    for (const T number : moved(numbers, axes)) {
                        back.push_back(static_cast<double>(number / move.scale -
                                                           move.shift[back.size() % axes]));
                    }
                    return View(array_of(shape, back));
                },
                1));
            SCOPED_TRACE(testing::Message()
                         << name << " of " << sizeof(T) << "-byte numbers, shifted by "
                         << move.shift[0] << " and scaled by " << move.scale);
            expect_same(far, near);
        }
    }

    /// The camera is in doubles, so at 1e12 it may be a hundredth of a pixel off. That moves a few
    /// pixels at edges.
    static void expect_same(const Pixels& one, const Pixels& other) {
        const auto drawn = std::ssize(other) - std::ranges::count(other, background);
        ASSERT_GT(drawn, 150);
        std::ptrdiff_t unlike = 0;
        for (std::size_t at = 0; at < one.size(); ++at) {
            const auto differs = [&](std::size_t channel) {
                return std::abs(one[at][channel] - other[at][channel]) > 6;
            };
            unlike += differs(0) || differs(1) || differs(2) ? 1 : 0;
        }
        EXPECT_LE(unlike, drawn / 25);
    }

    Pixels picture_of(const Layer& layer) {
        Pixels pixels = pixels_of(viewer.capture());
        EXPECT_EQ(layer.error(), "");
        layer.remove();
        return pixels;
    }

    /// The colours of 256 values, in an image of its own size.
    template <class T>
    Pixels ramp(const std::function<T(int)>& value, const Range& range = {}) {
        std::vector<T> values(256);
        for (int step = 0; step < 256; ++step) {
            values[step] = value(step);
        }
        return draw(Image{array_of({1, 256}, values), Colormap::grey, range}, 256, 1);
    }

    static Pixels all_greys() {
        Pixels pixels(256);
        std::ranges::generate(pixels, [level = 0]() mutable { return grey(level++); });
        return pixels;
    }

    double uniform(double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / std::mt19937::max();
    }

    std::mt19937 random{18};
    Viewer viewer{bridge, headless(side, side)};
};

TEST_F(Precision, PositionsMayLieAnywhere) {
    const std::vector<double> flat = noise(1200);
    const std::vector<double> solid = noise(90);
    const auto vectors = array_of({30, 3}, noise(90));
    const std::pair<const char*, Scene> scenes[] = {
        {"specks",
         [&](const Source& data, double) {
             return viewer.add(Points{.positions = data({600, 2}, flat, 2), .pixels = 1});
         }},
        {"spheres",
         [&](const Source& data, double unit) {
             return viewer.add(Points{.positions = data({30, 3}, solid, 3), .radius = unit / 10});
         }},
        {"densities",
         [&](const Source& data, double) {
             return viewer.add(
                 Points{.positions = data({600, 2}, flat, 2), .style = PointStyle::density});
         }},
        {"lines",
         [&](const Source& data, double) {
             return viewer.add(Lines{data({30, 3}, solid, 3)});
         }},
        {"a mesh",
         [&](const Source& data, double) {
             return viewer.add(Mesh{data({30, 3}, solid, 3)});
         }},
        {"arrows", [&](const Source& data, double unit) {
             return viewer.add(Arrows{.vectors = vectors,
                                      .positions = data({30, 3}, solid, 3),
                                      .scale = unit,
                                      .spacing = 0});
         }}};
    for (const auto& [name, scene] : scenes) {
        expect_alike<double>(name, scene);
        expect_alike<float>(name, scene);
    }
    expect_alike<std::int64_t>("specks", scenes[0].second);
}

TEST_F(Precision, ScalarsMayHaveAnyOffsetAndUnit) {
    const std::vector<double> values = noise(216);
    const auto places = array_of({216, 3}, noise(648));
    const auto volume = [&](VolumeMode mode) -> Scene {
        return [&, mode](const Source& data, double) {
            return viewer.add(Volume{data({6, 6, 6}, values, 1), mode});
        };
    };
    const std::pair<const char*, Scene> scenes[] = {
        {"an image",
         [&](const Source& data, double) {
             return viewer.add(Image{data({12, 18}, values, 1)});
         }},
        {"a surface",
         [&](const Source& data, double) {
             return viewer.add(Surface{data({12, 18}, values, 1)});
         }},
        {"points",
         [&](const Source& data, double) {
             return viewer.add(
                 Points{.positions = places, .color = data({216}, values, 1), .pixels = 2});
         }},
        {"lines",
         [&](const Source& data, double) {
             return viewer.add(Lines{places, data({216}, values, 1)});
         }},
        {"a mesh",
         [&](const Source& data, double) {
             return viewer.add(Mesh{places, {}, data({216}, values, 1)});
         }},
        {"arrows",
         [&](const Source& data, double) {
             return viewer.add(Arrows{.vectors = places,
                                      .positions = places,
                                      .color = data({216}, values, 1),
                                      .spacing = 0});
         }},
        {"a fog", volume(VolumeMode::ray_march)},
        {"an isosurface", volume(VolumeMode::isosurface)}};
    for (const auto& [name, scene] : scenes) {
        expect_alike<double>(name, scene);
        expect_alike<float>(name, scene);
    }
    expect_alike<std::int64_t>("an image", scenes[0].second);
}

TEST_F(Precision, BoxesMayLieAnywhere) {
    const auto field = array_of({8, 8}, noise(64));
    const auto cube = array_of({6, 6, 6}, noise(216));
    const auto vectors = array_of({4, 4, 2}, noise(32));
    const auto pictures = [&](double x, double y, double z, double size) {
        const Box flat = {{x, y}, {x + size, y + size}};
        const Box solid = {{x, y, z}, {x + size, y + size, z + size}};
        return std::array{
            picture_of(viewer.add(Image{.pixels = field, .box = flat})),
            picture_of(viewer.add(Surface{.height = field, .box = solid})),
            picture_of(viewer.add(Volume{.values = cube, .box = solid})),
            picture_of(viewer.add(Arrows{.vectors = vectors, .spacing = 0, .box = flat}))};
    };
    const auto near = pictures(0, 0, 0, 1);
    for (const double size : {0x1p-330, 0.5, 0x1p330}) {
        const auto far = pictures(1e12 * size, -6371000 * size, 5e11 * size, size);
        for (std::size_t layer = 0; layer < near.size(); ++layer) {
            SCOPED_TRACE(testing::Message() << "layer " << layer << " of size " << size);
            expect_same(far[layer], near[layer]);
        }
    }
}

TEST_F(Precision, VectorsRadiiAndLevelsMayHaveAnyUnit) {
    const std::vector<double> numbers = noise(216);
    const auto pictures = [&](double unit) {
        std::vector<double> scaled = numbers;
        std::ranges::for_each(scaled, [&](double& number) { number *= unit; });
        const auto first = [&](std::ptrdiff_t count) {
            return std::vector(scaled.begin(), scaled.begin() + count);
        };
        return std::array{
            picture_of(viewer.add(Arrows{.vectors = array_of({4, 4, 2}, first(32)), .spacing = 0})),
            picture_of(viewer.add(Points{.positions = array_of({4, 3}, first(12)),
                                         .radius = array_of({4}, first(4))})),
            picture_of(viewer.add(Volume{.values = array_of({6, 6, 6}, scaled),
                                         .mode = VolumeMode::isosurface,
                                         .level = 0.7 * unit}))};
    };
    const auto near = pictures(1);
    for (const double unit : {1e-100, 1e100}) {
        const auto far = pictures(unit);
        for (std::size_t layer = 0; layer < near.size(); ++layer) {
            SCOPED_TRACE(testing::Message() << "layer " << layer << " in units of " << unit);
            expect_same(far[layer], near[layer]);
        }
    }
}

TEST_F(Precision, AFillValueDoesNotSpoilAnIsosurface) {
    std::vector<float> field(512);
    for (std::size_t at = 0; at < field.size(); ++at) {
        const auto from_middle = [](std::size_t along) {
            return static_cast<float>(along % 8) - 3.5F;
        };
        field[at] = 2 - std::hypot(from_middle(at), from_middle(at / 8), from_middle(at / 64));
    }
    for (const double level : {0.0, 0.3}) {
        const auto ball = [&](float corner) {
            field[0] = corner;
            Pixels pixels = picture_of(viewer.add(Volume{.values = array_of({8, 8, 8}, field),
                                                         .mode = VolumeMode::isosurface,
                                                         .level = level}));
            // The colour follows the range.
            std::ranges::replace_if(
                pixels, [](Rgba pixel) { return pixel != background; }, cyan);
            return pixels;
        };
        expect_same(ball(-1e30F), ball(-4));
    }
}

TEST_F(Precision, TheLastBitsOfEveryWideTypeAreTheWholeRamp) {
    EXPECT_EQ(ramp<double>([](int step) { return 1 + (step - 100) * 0x1p-52; }), all_greys());
    EXPECT_EQ(ramp<double>([](int step) { return (step - 99) * 0x1p-1074; }), all_greys());
    EXPECT_EQ(ramp<double>([](int step) { return (step - 127.5) * 0x1p1017; }), all_greys());
    EXPECT_EQ(ramp<std::int32_t>([](int step) { return INT32_MIN + step; }), all_greys());
    EXPECT_EQ(ramp<std::uint32_t>([](int step) { return UINT32_MAX - 255 + step; }), all_greys());
    EXPECT_EQ(ramp<std::int64_t>([](int step) { return INT64_MIN + step; }), all_greys());
    EXPECT_EQ(ramp<std::int64_t>([](int step) { return (1LL << 42) - 100 + step; }), all_greys());
    EXPECT_EQ(ramp<std::uint64_t>([](int step) { return UINT64_MAX - 255 + step; }), all_greys());
}

TEST_F(Precision, FixedAndLogarithmicRangesKeepTheirDigits) {
    const auto pressure = [](int step) { return 101325 + 1e-6 * step; };
    EXPECT_EQ(ramp<double>(pressure, {pressure(0), pressure(255)}), all_greys());
    for (const float unit : {0x1p-149F, 0x1p-68F, 1.0F, 0x1p100F}) {
        const auto level = [&](int step) { return static_cast<float>(step + 8000000) * unit; };
        EXPECT_EQ(ramp<float>(level, {level(0), level(255)}), all_greys());
    }
    EXPECT_EQ(ramp<double>(pressure, {.scale = Scale::logarithmic}), all_greys());
    EXPECT_EQ(ramp<double>([](int step) { return std::pow(10.0, 2 * step - 255); },
                           {.scale = Scale::logarithmic}),
              all_greys());
    EXPECT_EQ(
        ramp<double>([](int step) { return std::pow(1.002, step); }, {.scale = Scale::logarithmic}),
        all_greys());
    EXPECT_EQ(
        ramp<double>([](int step) { return (step - 127.5) * 1e-200; }, {.scale = Scale::symmetric}),
        all_greys());
    EXPECT_EQ(
        ramp<std::int64_t>([](int step) { return -1000000000000 + step; }, {-1e12, -1e12 + 255}),
        all_greys());
}

TEST_F(Precision, TheMagnitudeOfDoublesHasMoreDigitsThanAFloat) {
    std::vector<double> vectors;
    for (int step = 0; step < 256; ++step) {
        const double size = 1e-80 * (1 + 1e-9 * (step - 100));
        vectors.insert(vectors.end(), {size * std::cos(step), size * std::sin(step)});
    }
    EXPECT_EQ(draw(Image{array_of({1, 256, 2}, vectors).magnitude(), Colormap::grey}, 256, 1),
              all_greys());
}

TEST_F(Precision, ALineKeepsItsPlaceAndColourWhenItsEndsAreFarOutOfView) {
    viewer.set_camera({.target = {{0, 0, 0}}, .mode = CameraMode::pan_zoom, .span = side});
    const auto line = [&](double reach) {
        return picture_of(viewer.add(
            Lines{.positions = array_of<double>({2, 2}, {10, 5, 10 + reach, 5 + reach / 2}),
                  .color = array_of<float>({2, 3}, {1, 0, 0, 0, 0, 1}),
                  .width = 6}));
    };
    expect_same(line(1e15), line(1e4));
}

TEST_F(Precision, AUsersShaderLinesUpWithTheLayersAwayFromTheOrigin) {
    // A wall at z = 3000, over the left half of the picture.
    const Shader wall = {.fragment = R"(
        layout(location = 0) out vec4 color;
        void main() { color = vec4(0, 1, 0, 1); })",
                         .vertex = R"(
        #include <transom/view.glsl>
        void main() {
            vec2 corner = vec2(gl_VertexIndex == 1 ? -50 : 0, gl_VertexIndex == 2 ? 50 : -20);
            gl_Position = transom.view_projection * vec4(corner + vec2(1000, 2000), 3000, 1);
        })",
                         .vertices = 3};
    viewer.set_camera({.position = {{1000, 2000, 3004}}, .target = {{1000, 2000, 3000}}});
    viewer.add(wall);
    const auto middle_row = [&](double z) {
        const auto corners = array_of<double>({3, 3}, {990, 1990, z, 1010, 1990, z, 1000, 2010, z});
        const Pixels pixels = picture_of(viewer.add(Mesh{corners, {}, {1, 0, 0}}));
        const auto row = pixels.begin() + std::ptrdiff_t{side} * side / 2;
        return std::count(row, row + side, Rgba{0, 255, 0, 255});
    };
    EXPECT_EQ(middle_row(2999.95), side / 2);
    EXPECT_EQ(middle_row(3000.05), 0);
}

} // namespace
} // namespace support
