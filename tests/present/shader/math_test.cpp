#include "shaders.hpp"
#include "shapes.h"

#include <text/shapes_h.hpp>

#include <random>

namespace support {
namespace {

using transom::math::vec3;

class Maths : public ShaderTest {};

TEST_F(Maths, OneHeaderGivesTheSameResultsOnTheCpuAndInAShader) {
    constexpr int count = 40;
    std::mt19937 random(11);
    const auto coordinate = [&] { return static_cast<float>(random() % 4000) / 1000 - 1.9993F; };
    std::vector<vec3> points(count);
    for (vec3& point : points) {
        point = vec3{coordinate(), coordinate(), coordinate()};
    }
    const Folder folder;
    folder.save("shapes.h", text::shapes_h);
    // Each pixel spells one component, in steps of 2^-16 from -128.
    const Shader shader = {
        .fragment = folder.save(
            "a.frag",
            spelling("#include \"shapes.h\"\nlayout(scalar) buffer B { vec3 data[]; };",
                     "(probe(int(gl_FragCoord.y), data[pixel / 3])[pixel % 3] + 128) * 65536")),
        .arrays = {array_of({count}, points)}};
    const Numbers results = numbers_in(draw(shader, 3 * count, shapes::probes));
    for (int at = 0; at < std::ssize(results); ++at) {
        const int which = at / 3 / count;
        EXPECT_NEAR(static_cast<double>(results[at]) / 65536 - 128,
                    shapes::probe(which, points[at / 3 % count])[at % 3], 2e-3)
            << "probe " << which;
    }
}

} // namespace
} // namespace support
