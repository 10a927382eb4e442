// A layer that cannot be drawn, and shaders with viewing off or with floating-point traps on.
#include "shaders.hpp"
#include "support/heard.hpp"

#include <cfenv>
#include <cmath>

namespace support {
namespace {

class LayerFaults : public ShaderTest {
protected:
    /// Adds a layer whose pixels spell 9, in front of one whose pixels spell 5.
    transom::Layer add_over_five(Viewer& to, const transom::Count& elements) const {
        to.add(Shader{spelling("", "5")});
        return to.add(
            Shader{.fragment = spelling("buffer S { mat4 s[][64]; };", "9 + s[0][0][0].x"),
                   .scratch = {{"S", elements}},
                   .name = "front"});
    }
};

TEST_F(LayerFaults, LockstepGoesOnWithTheOtherLayersAndTheLayerComesBack) {
    transom::Bridge paced(queue->stream(), {.pacing = transom::Pacing::lockstep});
    const auto array = paced.array<std::uint8_t>("cells", {4});
    const auto resize = [&](std::size_t length) {
        auto frame = paced.begin_frame();
        frame.resize(array, {length});
        frame.publish();
    };
    Viewer own(paced, headless(1, 1));
    const transom::Layer layer = add_over_five(own, array);
    const Heard heard;
    resize(5);
    EXPECT_EQ(number_in(own.capture()), 9);
    for (std::size_t step = 0; step < 3; ++step) {
        resize(2'000'000 + step);
        EXPECT_EQ(number_in(own.capture()), 5);
        EXPECT_EQ(number_in(own.capture(2, 2)), 5);
        EXPECT_SAYS(layer.error(), "Shader \"front\": a scratch buffer of 200000");
    }
    resize(6);
    EXPECT_EQ(number_in(own.capture()), 9);
    EXPECT_EQ(layer.error(), "");
    ASSERT_EQ(heard.lines().size(), 1U);
    EXPECT_SAYS(heard.lines()[0], "a scratch buffer of 2000000");
}

TEST_F(LayerFaults, APictureThatIsTooLargeForALayerShowsItsError) {
    transom::ViewerOptions options = headless(8, 8);
    options.ui = true;
    Viewer own(bridge, options);
    const transom::Layer layer = add_over_five(own, {});
    const Pixels large = pixels_of(own.capture(1100, 1000));
    EXPECT_EQ(number_in(Pixels{large[0]}), 5);
    EXPECT_EQ(number_in(large), -1);
    EXPECT_SAYS(layer.error(), "past this device's limit");
    EXPECT_EQ(number_in(own.capture()), 9);
}

TEST_F(LayerFaults, MemoryAndPipelinesAreAskedForAgainWithNoNewFrame) {
    if (!machine().is_rig) {
        GTEST_SKIP() << "only the rig can make calls fail";
    }
    const auto array = array_of<std::uint8_t>({1, 1}, {7});
    for (const char* call : {"vkAllocateMemory", "vkCreateGraphicsPipelines"}) {
        Viewer own(bridge, headless(1, 1));
        own.add(Shader{spelling("", "5")});
        EXPECT_EQ(number_in(own.capture()), 5);
        const rig::Fault fault = rig::fail_every_call(call);
        const transom::Layer layer = own.add(transom::Image{array});
        EXPECT_EQ(number_in(own.capture()), 5) << call;
        EXPECT_SAYS(layer.error(), "Image \"data\": Vulkan could not");
        fault.disarm();
        EXPECT_TRUE(eventually([&] { return pixels_of(own.capture()) == Pixels{grey(7)}; }));
        EXPECT_EQ(layer.error(), "");
    }
}

using ViewingOff = ShaderTest;

TEST_F(ViewingOff, ShadersAreCheckedAndKeepTheirParameters) {
    const Environment off("TRANSOM_VIEW", "off");
    transom::Bridge blind(queue->stream());
    ASSERT_EQ(blind.transport(), transom::Transport::none);
    Viewer own(blind, headless(1, 1));
    const transom::Layer layer = own.add(Shader{
        .fragment =
            spelling("uniform U { float x; }; layout(constant_id = 0) const int n = 3;", "x + n"),
        .vertex = "layout(location = 0) in vec2 at; layout(location = 0) out vec2 uv;\n"
                  "void main() { uv = at; gl_Position = vec4(at, 0, 1); }",
        .compute = "buffer S { uint s[]; }; void main() { s[0] = 1; }",
        .arrays = {blind.array<float>("at", {3, 2})},
        .parameters = {{"x", 2.0F}},
        .scratch = {{"S", 1}}});
    EXPECT_EQ(layer.get("x"), std::vector<double>{2});
    EXPECT_EQ(layer.get("n"), std::vector<double>{3});
    layer.set("n", 4);
    EXPECT_EQ(layer.get("n"), std::vector<double>{4});
    EXPECT_REFUSED(layer.set("y", 1), "no parameter \"y\"");
    EXPECT_REFUSED(layer.set("n", 0.5F), "it is an int");
    EXPECT_REFUSED(own.add(Shader{spelling("", "wrong")}), "'wrong'");
    const transom::Layer image = own.add(transom::Image{
        .pixels = blind.array<float>("heat", {2, 2}),
        .coloring = {"uniform U { float x; }; vec4 color(Cell cell) { return vec4(x); }"}});
    image.set("x", 5.0F);
    EXPECT_EQ(image.get("x"), std::vector<double>{5});
}

using FloatTraps = ShaderTest;

TEST_F(FloatTraps, ShadersLoadAndTakeAnyValue) {
    const std::string source =
        fragment("uniform U { float x; int whole; }; const float big = 1e30 * 1e30 / 0.0;",
                 "color = vec4(x + whole + big);");
    const transom::Value huge = 1e300;
    const transom::Value nan = std::vector<double>{NAN};
    constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    if (feenableexcept(traps) < 0) {
        GTEST_SKIP() << "this processor has no traps";
    }
    transom::build_shader(source, {.stage = "frag", .report = true});
    const transom::Layer layer = viewer.add(Shader{source});
    layer.set("x", huge);
    const double kept = layer.get("x")[0];
    EXPECT_REFUSED(layer.set("whole", nan), "cannot hold");
    EXPECT_EQ(fedisableexcept(traps), traps);
    EXPECT_EQ(kept, INFINITY);
}

} // namespace
} // namespace support
