#include "shaders.hpp"

#include <glm/glm.hpp>

#include <future>

namespace support {
namespace {

class Parameters : public ShaderTest {
protected:
    static std::uint64_t pipelines_built() {
        return rig::calls("vkCreateGraphicsPipelines") + rig::calls("vkCreateShaderModule");
    }

    std::int64_t shown() { return number_in(viewer.capture()); }
};

TEST_F(Parameters, ChangingAMemberBuildsNoPipeline) {
    NEEDS_RIG();
    const transom::Layer layer = viewer.add(
        Shader{.fragment = spelling("layout(push_constant) uniform P { float pushed; };\n"
                                    "uniform U { int bound; } u;",
                                    "pushed * 100 + u.bound"),
               .parameters = {{"pushed", 3}}});
    EXPECT_EQ(shown(), 300);
    const std::uint64_t built = pipelines_built();
    EXPECT_GT(built, 0U);
    for (int step = 1; step < 10; ++step) {
        layer.set("pushed", step + 0.5);
        layer.set("bound", -step);
        EXPECT_EQ(shown(), 99 * step + 50);
    }
    EXPECT_EQ(pipelines_built(), built);
    EXPECT_EQ(layer.get("bound"), std::vector<double>{-9});
}

TEST_F(Parameters, AConstantBuildsOnePipelineForEachValue) {
    const transom::Layer layer = viewer.add(
        Shader{spelling("layout(constant_id = 4) const int steps = 2;\n"
                        "layout(constant_id = 0) const bool doubled = false;\n"
                        "layout(constant_id = 1) const float scale = 1;\nfloat room[steps];",
                        "(room[pixel] = 1) * room.length() * scale * (doubled ? 2 : 1)")});
    EXPECT_EQ(shown(), 2);
    layer.set("steps", 7);
    layer.set("scale", 3);
    layer.set("doubled", true);
    EXPECT_EQ(shown(), 42);
    const std::uint64_t built = pipelines_built();
    layer.set("doubled", false);
    EXPECT_EQ(shown(), 21);
    EXPECT_EQ(pipelines_built(), built);
    EXPECT_REFUSED(layer.set("steps", 0), "with these constants it is not valid");
    EXPECT_REFUSED(layer.set("doubled", 2), "it is a bool, and was given 2");
    EXPECT_EQ(layer.get("steps"), std::vector<double>{7});
    EXPECT_EQ(shown(), 21);
}

TEST_F(Parameters, AnArrayThatAnExpressionOfConstantsSizesCannotBeEmpty) {
    const transom::Layer layer =
        viewer.add(Shader{spelling("layout(constant_id = 0) const int steps = 5;\n"
                                   "float room[steps - 1];",
                                   "(room[pixel] = 1) * room.length()")});
    EXPECT_EQ(shown(), 4);
    EXPECT_REFUSED(layer.set("steps", 1), "with these constants it is not valid");
    EXPECT_EQ(shown(), 4);
}

TEST_F(Parameters, AConstantCanSizeTheWorkGroup) {
    const transom::Layer layer =
        viewer.add(Shader{.fragment = spelling("buffer S { uint ran; };", "ran"),
                          .compute = "buffer S { uint ran; };\nlayout(local_size_x_id = 3) in;\n"
                                     "void main() { atomicAdd(ran, 1); }",
                          .scratch = {{"ran"}},
                          .threads = 10});
    EXPECT_EQ(shown(), 10);
    layer.set("constant_3", 8);
    EXPECT_EQ(shown(), 16);
    EXPECT_REFUSED(layer.set("constant_3", 0), "work group is 0 x 1 x 1");
}

TEST_F(Parameters, EveryKindOfMemberLandsWhereTheShaderReadsIt) {
    const Shader shader = {
        .fragment = spelling(R"(
            struct Light { vec3 tint; bool on; };
            uniform U { mat3 columns; layout(row_major) mat2x3 rows; float weights[3];
                        Light lights[2]; double fine; };)",
                             "float[](columns[2][1], rows[1][0], weights[2], lights[1].tint.y, "
                             "float(lights[1].on), float(fine))[pixel]"),
        .parameters = {{"columns", glm::mat3(1, 2, 3, 4, 5, 6, 7, 8, 9)},
                       {"rows", {1, 2, 3, 4, 5, 6}},
                       {"weights", std::array{10, 20, 30}},
                       {"lights[1].tint", glm::vec3(40, 50, 60)},
                       {"lights[1].on", true},
                       {"fine", 70.0}}};
    EXPECT_EQ(spell(shader, 6), (Numbers{8, 4, 30, 50, 1, 70}));
}

TEST_F(Parameters, AWrongNameOrTypeIsRefusedAndChangesNothing) {
    const std::string text =
        spelling("uniform U { uint count; vec3 tint; mat2x3 turn; };", "count + tint.x");
    const transom::Layer layer = viewer.add(Shader{.fragment = text, .parameters = {{"count", 5}}});
    EXPECT_REFUSED(layer.set("cuont", 1), "no parameter \"cuont\"; it has count, tint, turn");
    EXPECT_REFUSED(layer.set("count", 1.0F), "it is a uint, and was given a float");
    EXPECT_REFUSED(layer.set("count", -1), "-1, which it cannot hold");
    EXPECT_REFUSED(layer.set("count", {0.5}), "0.5, which it cannot hold");
    EXPECT_REFUSED(layer.set("tint", {1, 2}), "it is a vec3, and was given 2 numbers");
    EXPECT_REFUSED(layer.set("turn", glm::mat3x2(1)), "it is a mat2x3, and was given a mat3x2");
    EXPECT_REFUSED(layer.set("tint", std::chrono::seconds(1)), "cannot be a struct");
    EXPECT_EQ(shown(), 5);
    EXPECT_SAYS(refusal({.fragment = text, .parameters = {{"tint", 1}}}), "parameter \"tint\"");
    EXPECT_SAYS(refusal({.fragment = text, .parameters = {{"count", 1, 4, 2}}}),
                "ends are 4 and 2");
    EXPECT_REFUSED(viewer.add(transom::Image{bridge.array<float>("a", {1, 1})}).set("count", 1),
                   "only a Shader or a coloring");
    layer.remove();
    layer.set("count", 1);
    EXPECT_TRUE(layer.get("count").empty());
}

TEST_F(Parameters, BlocksThatShareANameAreToldApartByTheirInstances) {
    EXPECT_EQ(spell({.fragment = spelling(
                         "uniform A { float level; } sun;\nuniform B { float level; } sky;",
                         "10 * sun.level + sky.level"),
                     .parameters = {{"sun.level", 1}, {"sky.level", 2}}},
                    1),
              Numbers{12});
}

TEST_F(Parameters, AConstantCannotResizeABlock) {
    EXPECT_SAYS(
        refusal({.fragment = spelling(
                     "layout(constant_id = 0) const int n = 4;\nuniform U { vec4 all[n]; };",
                     "all[pixel].x"),
                 .parameters = {{"n", 16}}}),
        "a block has another size");
}

TEST_F(Parameters, StagesShareANameAndMustAgreeOnIt) {
    const auto with_vertex = [](const std::string& in_vertex, const std::string& in_fragment) {
        return Shader{.fragment = spelling(in_fragment, "gain * uv.x"),
                      .vertex = in_vertex + "\nlayout(location = 0) out vec2 uv;\nvoid main() { uv "
                                            "= vec2(size); gl_PointSize = 1; gl_Position = "
                                            "vec4(0, 0, 0, 1); }",
                      .topology = transom::Topology::points,
                      .vertices = 1};
    };
    const std::string push = "layout(push_constant) uniform P ";
    viewer
        .add(
            with_vertex(push + "{ float size; };", "uniform U { float size; };\n#define gain size"))
        .set("size", 6);
    EXPECT_EQ(shown(), 36);
    EXPECT_SAYS(refusal(with_vertex(push + "{ float size; };", push + "{ float gain; };")),
                "overlap at byte 0");
    EXPECT_SAYS(refusal(with_vertex(push + "{ int size; };", "uniform U { float gain, size; };")),
                "\"size\" is an int in one place and a float in another");
    EXPECT_SAYS(refusal({spelling(push + "{ mat4 many[80]; };", "many[pixel][0][0]")}),
                "make them a uniform block");
}

TEST_F(Parameters, ThreadsMaySetThemWhileTheViewerDrawsAndGoes) {
    std::optional<Viewer> own(std::in_place, bridge, headless(1, 1));
    const transom::Layer layer = own->add(
        Shader{spelling("uniform U { uvec2 both; };\nlayout(constant_id = 0) const uint k = 0;",
                        "both.x - both.y + k")});
    auto setter = std::async(std::launch::async, [&] {
        for (unsigned step = 0; layer; ++step) {
            layer.set("both", glm::uvec2(step + 7, step));
            layer.set("k", step % 2);
        }
    });
    ASSERT_TRUE(eventually([&] { return number_in(own->capture()) >= 7; }));
    for (int round = 0; round < 50; ++round) {
        const std::int64_t number = number_in(own->capture());
        EXPECT_TRUE(number == 7 || number == 8) << number;
    }
    own.reset();
    setter.get();
}

} // namespace
} // namespace support
