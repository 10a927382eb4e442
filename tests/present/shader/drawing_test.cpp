// The Shader layer: what it can bind and draw, and what it refuses.
#include "shaders.hpp"

#include <glm/glm.hpp>

namespace support {
namespace {

using transom::Topology;

class Drawing : public ShaderTest {};

constexpr Rgba red = {255, 0, 0, 255};
constexpr Rgba green = {0, 255, 0, 255};

const std::string tinted = "layout(location = 0) in vec4 shade;\n"
                           "layout(location = 0) out vec4 color;\nvoid main() { color = shade; }";

/// One point in the middle of a pixel of a 4 x 1 picture.
std::string dots(const std::string& declarations, const std::string& column,
                 const std::string& shade, const std::string& depth = "0.5") {
    return declarations + "\nlayout(location = 0) out vec4 shade;\nvoid main() {\n" +
           "gl_PointSize = 1;\ngl_Position = vec4((" + column + " + 0.5) / 2 - 1, 0, " + depth +
           ", 1);\nshade = " + shade + ";\n}";
}

TEST_F(Drawing, AFragmentShaderAloneCoversThePictureFromTheTopLeft) {
    const Shader shader = {spelling("#include <transom/view.glsl>",
                                    "10 * floor(uv.y * transom.viewport.y) + uv.x * 3")};
    EXPECT_EQ(numbers_in(draw(shader, 3, 2)), (Numbers{0, 1, 2, 10, 11, 12}));
}

TEST_F(Drawing, ArraysBindByAnyOfTheirNamesOrByNumber) {
    const auto data = array_of<float>({3}, {5, 6, 7});
    const std::string text =
        spelling("layout(set = 2, binding = 9) buffer Block { float data[]; } instance;",
                 "instance.data[pixel]");
    for (const transom::Binding& binding :
         std::vector<transom::Binding>{data, {"Block", data}, {"instance", data}, {{2, 9}, data}}) {
        EXPECT_EQ(spell({.fragment = text, .arrays = {binding}}, 3), (Numbers{5, 6, 7}));
    }
    EXPECT_SAYS(refusal({.fragment = text, .arrays = {{"blok", data}}}), "nothing at \"blok\"",
                "they have \"instance\"");
    EXPECT_SAYS(refusal({.fragment = text}), "\"instance\" has no array");
    EXPECT_SAYS(refusal({.fragment = text, .arrays = {data, {"Block", data}}}), "given twice");
}

TEST_F(Drawing, ABlockFollowsItsArraysCountAndShapeAndIsZeroUntilWritten) {
    const auto data = bridge.array<std::uint32_t>("data", {2, 3});
    viewer.add(Shader{
        .fragment = spelling("buffer B { uint data[]; };\nuniform U { uvec3 data_shape; };",
                             "data.length() * 10000 + dot(vec3(data_shape), vec3(1000, 100, 10)) + "
                             "(data.length() > 0 ? data[0] : 0)"),
        .arrays = {data}});
    EXPECT_EQ(number_in(viewer.capture()), 62310);
    for (const std::size_t count : {20, 0}) {
        auto frame = bridge.begin_frame();
        frame.resize(data, {5, 7});
        queue->fill(frame.write(data), 4, 35);
        frame.set_count(data, count);
        frame.publish();
        EXPECT_EQ(number_in(viewer.capture()), count == 0 ? 5710 : 205714);
    }
}

TEST_F(Drawing, AnArrayCanBeAUniformBlock) {
    const auto data = array_of<glm::vec4>({2}, {{1, 2, 3, 4}, {5, 6, 7, 8}});
    EXPECT_EQ(spell({.fragment = spelling("uniform U { vec4 data[2]; };", "data[pixel].z"),
                     .arrays = {data}},
                    2),
              (Numbers{3, 7}));
    EXPECT_SAYS(refusal({.fragment = spelling("uniform U { vec4 data[3]; };", "data[pixel].z"),
                         .arrays = {data}}),
                "takes 48 bytes, and the array has only 32");
}

TEST_F(Drawing, AWildIndexDoesNoHarm) {
    const auto data = array_of<float>({1}, {0});
    EXPECT_EQ(spell({.fragment = spelling("buffer B { float data[]; };", "data[pixel + 400000000]"),
                     .arrays = {data}},
                    1),
              Numbers{0});
}

TEST_F(Drawing, TexturesAreFilteredAndWrappedAsAsked) {
    const auto texture = bridge.texture<std::uint8_t>("ramp", {1, 2});
    const auto sample = [&](const std::string& declared, const std::string& sampler,
                            transom::BindingOptions options) {
        return spell({.fragment = spelling(declared, "round(255 * texture(" + sampler +
                                                         ", vec2(0.5 + 0.625 * pixel, 0)).r)"),
                      .arrays = {{"ramp", texture, options}}},
                     2);
    };
    EXPECT_EQ(sample("uniform sampler2D ramp;", "ramp", {}), (Numbers{0, 0}));
    const std::uint8_t texels[] = {100, 200};
    auto frame = bridge.begin_frame();
    queue->copy_level(frame.write(texture), texels);
    frame.publish();
    EXPECT_EQ(sample("uniform sampler2D ramp;", "ramp", {}), (Numbers{150, 200}));
    EXPECT_EQ(sample("uniform texture2D ramp;\nuniform sampler how;", "sampler2D(ramp, how)",
                     {.filter = transom::Filter::nearest, .wrap = transom::Wrap::repeat}),
              (Numbers{200, 100}));
}

struct Dot {
    float column;
    glm::u8vec4 tint;
};

TEST_F(Drawing, MembersAreVertexInputsAndOnlyLiveOnesAreDrawn) {
    const auto all = array_of<Dot>({3}, {{2, {255, 0, 0, 255}}, {0, {0, 255, 0, 255}}});
    const Shader shader = {
        .fragment = tinted,
        .vertex = dots("layout(location = 0) in float column;\nlayout(location = 3) in vec4 tint;",
                       "column", "tint"),
        .arrays = {{"column", all.member(&Dot::column)},
                   {transom::location(3), all.member(&Dot::tint)}},
        .topology = Topology::points,
        .vertices = 100};
    EXPECT_EQ(draw(shader, 4, 1), (Pixels{green, background, red, background}));
}

TEST_F(Drawing, IndicesAndInstancesPickTheVertices) {
    const Shader shader = {
        .fragment = tinted,
        .vertex = dots("layout(location = 0) in float column;\nlayout(location = 1) in vec3 tint;",
                       "column + 2 * gl_InstanceIndex", "vec4(tint, 1)"),
        .arrays = {{"column", array_of<float>({2}, {0, 1})},
                   {"tint", array_of<float>({2, 3}, {1, 0, 0, 0, 1, 0}), {.per_instance = true}}},
        .topology = Topology::points,
        .indices = array_of<std::uint16_t>({1}, {1})};
    EXPECT_EQ(draw(shader, 4, 1), (Pixels{background, red, background, green}));
}

TEST_F(Drawing, RowsOfFloatsCountAsVectorsAndMatricesAreInputs) {
    const auto rows = array_of<float>({2, 3}, {1, 0, 0, 2, 0, 0});
    glm::mat4 shift(1);
    shift[3].x = 1;
    const Shader shader = {
        .fragment = tinted,
        .vertex = dots("layout(scalar) buffer Rows { vec3 at[]; };\nuniform U { uvec2 at_shape; "
                       "};\nlayout(location = 0) in mat4 model;",
                       "(model * vec4(at[gl_VertexIndex], 1)).x", "vec4(at_shape.y / 3, 0, 0, 1)"),
        .arrays = {{"Rows", rows},
                   {"model", array_of<glm::mat4>({1}, {shift}), {.per_instance = true}}},
        .topology = Topology::points,
        .vertices = rows};
    EXPECT_EQ(draw(shader, 4, 1), (Pixels{background, background, red, red}));
}

TEST_F(Drawing, EachTopologyJoinsItsVertices) {
    // The corners of the picture, in a Z; for lines, along its middle row.
    const auto covered = [&](Topology topology, const std::string& place) {
        const Pixels pixels =
            draw(Shader{.fragment = tinted,
                        .vertex = "layout(location = 0) out vec4 shade;\nvoid main() { int i = "
                                  "gl_VertexIndex; shade = vec4(1, 0, 0, 1); gl_Position = vec4(" +
                                  place + ", 0, 1); }",
                        .topology = topology,
                        .vertices = 4},
                 12, 5);
        return std::ranges::count(pixels, red);
    };
    EXPECT_EQ(covered(Topology::triangle_strip, "2 * vec2(i & 1, i >> 1) - 1"), 60);
    EXPECT_EQ(covered(Topology::triangles, "2 * vec2(i & 1, i >> 1) - 1"), 30);
    EXPECT_EQ(covered(Topology::line_strip, "i / 1.5 - 1, 0"), 12);
    EXPECT_EQ(covered(Topology::lines, "i / 1.5 - 1, 0"), 8);
}

TEST_F(Drawing, DepthHoldsAcrossLayersAndBlendsAddUp) {
    const auto dot = [](const std::string& shade, const std::string& depth) {
        return Shader{.fragment = tinted,
                      .vertex = dots("", "1.5", shade, depth),
                      .topology = Topology::points,
                      .vertices = 1};
    };
    const auto wash = [](const std::string& colour, transom::Blend blend) {
        return Shader{.fragment = fragment("", "color = " + colour + " / 255;"), .blend = blend};
    };
    viewer.add(dot("vec4(1, 0, 0, 1)", "0.3"));
    viewer.add(wash("vec4(0, 0, 100, 255)", transom::Blend::additive));
    const transom::Layer behind = viewer.add(dot("vec4(0, 1, 0, 1)", "0.6"));
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{{255, 0, 100, 255}}));
    Shader untested = dot("vec4(0, 1, 0, 1)", "0.6");
    untested.depth = false;
    behind.set(untested);
    EXPECT_EQ(pixels_of(viewer.capture()), Pixels{green});
    const transom::Layer over = viewer.add(wash("vec4(100, 0, 0, 51)", transom::Blend::alpha));
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{{20, 204, 0, 255}}));
    over.set(wash("vec4(100, 0, 0, 51)", transom::Blend::premultiplied));
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{{100, 204, 0, 255}}));
}

TEST_F(Drawing, AComputePassFillsScratchThatStartsEachPictureAtZero) {
    const auto data = array_of<std::uint32_t>({100}, std::vector<std::uint32_t>(70, 2));
    const std::string sums = "buffer Sums { uint sums[]; };\n";
    Viewer wide(bridge, headless(3, 1));
    const transom::Layer layer = wide.add(
        Shader{.fragment = spelling(sums + "layout(push_constant) uniform P { uint more; };",
                                    "sums[pixel] + more + 1000 * sums.length()"),
               .compute = sums + "buffer D { uint data[]; };\nlayout(local_size_x = 32) in;\n"
                                 "layout(push_constant) uniform P { uint weight; };\n"
                                 "void main() { uint i = gl_GlobalInvocationID.x;\n"
                                 "if (i < data.length()) atomicAdd(sums[data[i]], weight); }",
               .arrays = {data},
               .parameters = {{"weight", 2}},
               .scratch = {{"sums"}},
               .threads = data});
    EXPECT_EQ(numbers_in(pixels_of(wide.capture())), (Numbers{3000, 3000, 3140}));
    layer.set("more", 1);
    EXPECT_EQ(numbers_in(pixels_of(wide.capture())), (Numbers{3001, 3001, 3141}));
}

TEST_F(Drawing, TheCameraLooksAtTheOriginAndTimeAndFramesMoveOn) {
    const std::string view = "#include <transom/view.glsl>";
    const Shader aim = {fragment(view, R"(
        vec4 origin = transom.view_projection * vec4(0, 0, 0, 1);
        vec4 eye = transom.view * vec4(transom.eye, 1);
        vec4 up = transom.projection * transom.view * vec4(0, 1, 0, 1);
        color = vec4(length(origin.xy) < 1e-4 && length(eye.xyz) < 1e-4, up.y < 0,
                     distance(transom_ray(vec2(0.5)), -normalize(transom.eye)) < 1e-3, 1);)")};
    EXPECT_EQ(draw(aim, 1, 1), Pixels{grey(255)});

    const transom::Layer layer = viewer.add(Shader{spelling(view, "transom.time * 1000")});
    const std::int64_t first = number_in(viewer.capture());
    std::this_thread::sleep_for(20ms);
    EXPECT_GE(number_in(viewer.capture()), first + 19);
    layer.set(Shader{spelling(view, "transom.frame")});
    bridge.begin_frame().publish();
    const auto frame = static_cast<std::int64_t>(bridge.begin_frame().publish());
    EXPECT_EQ(number_in(viewer.capture()), frame);
}

TEST_F(Drawing, WhatCannotBeDrawnIsRefusedAtAdd) {
    const auto data = array_of<float>({4}, {1, 2, 3, 4});
    const auto texture = bridge.texture<float>("data", {2, 2});
    const std::string plain = spelling("", "0");
    const std::string point = dots("layout(location = 0) in int data;", "data", "vec4(1)");
    const std::pair<Shader, const char*> cases[] = {
        {{}, "no fragment shader"},
        {{.fragment = plain, .vertices = 3}, "need a vertex shader"},
        {{.fragment = plain, .arrays = {transom::Array<float>()}}, "has no array"},
        {{.fragment = tinted}, "reads a vec4 at location 0, where a full-screen shader has only"},
        {{.fragment = "void main() {}"}, "must have one output"},
        {{.fragment = fragment("buffer B { float data[]; };", "data[0] = 1;"), .arrays = {data}},
         "the shader writes it"},
        {{.fragment = spelling("buffer B { uint data[]; };", "atomicOr(data[0], 1u)"),
          .arrays = {data}},
         "the shader writes it"},
        {{.fragment = spelling("buffer B { float data[]; };", "modf(2.5, data[0])"),
          .arrays = {data}},
         "the shader writes it"},
        {{.fragment = spelling("uniform L { float gain; };", "gain"),
          .compute = "layout(binding = 0) buffer A { float a[]; };\nvoid main() {}",
          .arrays = {{{0, 0}, data}}},
         "is both \"gain\" and \"a\""},
        {{.fragment = spelling("buffer B { float data[]; };", "data[0]"), .arrays = {texture}},
         "it is a texture"},
        {{.fragment = fragment("uniform sampler2D data;", "color = texture(data, uv);"),
          .arrays = {data}},
         "bridge.texture()"},
        {{.fragment = fragment("uniform samplerCube sky;", "color = texture(sky, uv.xyy);")},
         "\"sky\" is not a plain 2D texture"},
        {{.fragment = spelling("layout(set = 7) uniform U { float x; };", "x")}, "set 7 is kept"},
        {{.fragment = spelling("#extension GL_EXT_shader_realtime_clock : require",
                               "clockRealtime2x32EXT().x")},
         "needs the capability ShaderClockKHR"},
        {{.fragment = tinted, .vertex = point, .arrays = {data}},
         "1 x f32 cannot be read as an int"},
        {{.fragment = tinted, .vertex = point}, "vertex input \"data\" has no array"},
        {{.fragment = tinted, .vertex = dots("", "0", "vec4(1)")}, "how many vertices"},
        {{.fragment = tinted, .vertex = dots("", "0", "vec4(1)"), .vertices = -1}, "a count is -1"},
        {{.fragment = tinted, .vertex = dots("", "0", "vec4(1)"), .indices = data}, "its indices"},
        {{.fragment = tinted, .vertex = "void main() {}", .vertices = 3}, "writes nothing"},
        {{.fragment = tinted,
          .vertex = "void main() {}",
          .topology = Topology::points,
          .vertices = 3},
         "gl_PointSize"},
        {{.fragment = spelling("buffer S { vec3 s[]; };", "s[0].x"),
          .compute = "layout(scalar) buffer S { vec3 s[]; };\nvoid main() { s[0].x = 1; }",
          .scratch = {{"s"}}},
         "lay out the scratch buffer \"s\" differently"},
        {{.fragment = plain,
          .compute = "layout(local_size_x = 1024, local_size_y = 64) in;\nvoid main() {}"},
         "work group is 1024 x 64 x 1"}};
    for (const auto& [shader, words] : cases) {
        EXPECT_SAYS(refusal(shader), "Shader", words);
    }
    EXPECT_EQ(pixels_of(viewer.capture()), Pixels{background});
}

TEST_F(Drawing, AnArrayPastTheLimitOfABlockIsNamed) {
    if (bridge.vulkan_device_name().find("pipe") == std::string::npos) {
        GTEST_SKIP() << "only lavapipe's limit is small enough to try";
    }
    const auto data = bridge.array<float>("data", {(32 << 20) + 1});
    EXPECT_SAYS(
        refusal({.fragment = spelling("buffer B { float data[]; };", "data[0]"), .arrays = {data}}),
        "limit for one block is 134217728");
}

TEST_F(Drawing, EachFailedCreationIsAnErrorThatLeaksNothing) {
    NEEDS_RIG();
    const Shader shader = {
        .fragment =
            spelling("buffer S { uint s[]; };\nuniform sampler2D t;\nuniform U { uint u; };",
                     "s[0] + u + texture(t, uv).r"),
        .compute = "buffer S { uint s[]; };\nvoid main() { s[0] = 7; }",
        .arrays = {bridge.texture<float>("t", {1, 1})},
        .scratch = {{"s", 1}}};
    viewer.close();
    bool fired = true;
    for (int nth = 1; fired; ++nth) {
        const rig::Fault fault = rig::fail_creation(nth);
        Numbers numbers;
        std::string of_layer;
        const std::string thrown = error_of([&] {
            Viewer own(bridge, headless(1, 1));
            const transom::Layer layer = own.add(shader);
            numbers = numbers_in(pixels_of(own.capture()));
            of_layer = layer.error();
        });
        const std::string error = thrown + of_layer;
        fired = fault.fired();
        fault.disarm();
        EXPECT_EQ(error.find("Vulkan could not") != std::string::npos ||
                      error.starts_with("there is no memory for a picture"),
                  fired)
            << nth << error;
        EXPECT_TRUE(fired || numbers == Numbers{7});
    }
}

} // namespace
} // namespace support
