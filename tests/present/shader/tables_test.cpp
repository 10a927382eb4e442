// Shaders with large constant arrays, which lavapipe reads from a block.
#include "shaders.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace support {
namespace {

/// `element(at)` for each place, between braces.
template <class Element>
std::string table_of(int count, Element element) {
    std::string text = "{";
    for (int at = 0; at < count; ++at) {
        text += element(at) + ",";
    }
    return text + "}";
}

std::string multiples_of(int step, int count) {
    return table_of(count, [&](int at) { return std::to_string(at * step); });
}

const std::string perlin_noise = R"(
float slope(int hash, vec2 to) {
    return ((hash & 1) == 0 ? to.x : -to.x) + ((hash & 2) == 0 ? to.y : -to.y);
}
float noise(vec2 at) {
    ivec2 cell = ivec2(at) & 255;
    vec2 f = fract(at), w = f * f * f * (f * (f * 6 - 15) + 10);
    int a = p[cell.x] + cell.y, b = p[cell.x + 1] + cell.y;
    return mix(mix(slope(p[a], f), slope(p[b], f - vec2(1, 0)), w.x),
               mix(slope(p[a + 1], f - vec2(0, 1)), slope(p[b + 1], f - 1), w.x), w.y);
})";

/// The same noise, as a sum over the cell's corners.
double noise_at(const std::array<int, 256>& permutation, double x, double y) {
    const auto p = [&](int at) { return permutation[static_cast<std::size_t>(at % 256)]; };
    const auto weight = [](double t) { return 1 - t * t * t * (t * (t * 6 - 15) + 10); };
    double sum = 0;
    for (int corner = 0; corner < 4; ++corner) {
        const int column = static_cast<int>(x) + corner % 2;
        const int row = static_cast<int>(y) + corner / 2;
        const int hash = p(p(column) + row);
        sum += weight(std::abs(x - column)) * weight(std::abs(y - row)) *
               ((hash % 2 == 0 ? x - column : column - x) + (hash % 4 < 2 ? y - row : row - y));
    }
    return sum;
}

using Tables = ShaderTest;

TEST_F(Tables, PerlinNoiseIsRightHoweverItsTableIsDeclared) {
    std::array<int, 256> permutation = {};
    std::iota(permutation.begin(), permutation.end(), 0);
    std::ranges::shuffle(permutation, std::mt19937(1));
    const std::string table = table_of(512, [&](int at) {
        return std::to_string(permutation[static_cast<std::size_t>(at % 256)]);
    });
    const std::string declarations = " int p[512] = " + table + ";" + perlin_noise;
    for (const std::string qualifier : {"const", ""}) {
        const Numbers got =
            numbers_in(draw(Shader{spelling(qualifier + declarations,
                                            "1e4 * (2 + noise(gl_FragCoord.xy * 15.625))")},
                            16, 16));
        ASSERT_EQ(got.size(), 256U);
        auto pixel = got.begin();
        for (int row = 0; row < 16; ++row) {
            for (int column = 0; column < 16; ++column) {
                const double noise =
                    noise_at(permutation, (column + 0.5) * 15.625, (row + 0.5) * 15.625);
                ASSERT_NEAR(static_cast<double>(*pixel++), 1e4 * (2 + noise), 2) << qualifier;
            }
        }
    }
}

TEST_F(Tables, MayHoldArraysStructsAndMatrices) {
    const std::string rows = table_of(256, [](int row) { return multiples_of(row, 16); });
    const std::string items = table_of(200, [](int at) {
        const std::string n = std::to_string(at);
        return "{" + n + " % 2 == 1, vec3(1, 2, " + n + "), mat2(0, 3 * " + n + ", 0, 0)}";
    });
    EXPECT_EQ(spell(Shader{spelling("const int rows[256][16] = " + rows + ";" +
                                        "struct Item { bool is_odd; vec3 v; mat2 m; };"
                                        "const Item items[] = " +
                                        items + ";" +
                                        "float sum(Item item) { return item.v.z + item.m[0].y; }",
                                    "rows[253 + pixel][13 + pixel] * 1000 + sum(items[197 + pixel])"
                                    " + int(items[pixel].is_odd) + items[7].v[pixel]")},
                    3),
              (Numbers{253 * 13000 + 4 * 197 + 1, 254 * 14000 + 4 * 198 + 1 + 2,
                       255 * 15000 + 4 * 199 + 7}));
}

TEST_F(Tables, MayFillSeveralBlocksBesideParameters) {
    const auto matrices = [](int step) {
        return table_of(600, [&](int at) { return "mat4(" + std::to_string(at % 7 * step) + ")"; });
    };
    const transom::Layer layer = viewer.add(
        Shader{spelling("layout(constant_id = 0) const int n = 0; uniform Look { int m; };"
                        "const mat4 a[] = " +
                            matrices(1) + "; const mat4 b[] = " + matrices(10) + ";",
                        "a[n + pixel][3].w + b[m][1].y")});
    layer.set("n", 599);
    layer.set("m", 598);
    EXPECT_EQ(number_in(viewer.capture()), 599 % 7 + 598 % 7 * 10);
}

TEST_F(Tables, OneThatIsWrittenKeepsWhatIsWritten) {
    const std::string table = "float t[] = " + multiples_of(2, 40) + ";";
    for (const std::string write : {"t[1] = 7;", "modf(7.5, t[1]);"}) {
        EXPECT_EQ(
            spell(Shader{fragment(table, write + "color = unpackUnorm4x8(uint(t[pixel]));")}, 3),
            (Numbers{0, 7, 4}));
    }
    EXPECT_EQ(spell(Shader{fragment(table + "const float other[] = " + multiples_of(5, 40) + ";",
                                    "if (pixel == 2) { t = other; }"
                                    "color = unpackUnorm4x8(uint(t[pixel]));")},
                    3),
              (Numbers{0, 2, 10}));
}

} // namespace
} // namespace support
