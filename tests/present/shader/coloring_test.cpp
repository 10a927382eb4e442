// GLSL in place of a built-in layer's colouring.
#include "shaders.hpp"

namespace support {
namespace {

class Colorings : public ShaderTest {};

std::string spelt(const std::string& declarations, const std::string& expression) {
    return declarations + "\nvec4 color(Cell cell) { return unpackUnorm4x8(uint(" + expression +
           ") | 0xff000000u); }";
}

TEST_F(Colorings, AnImagesColoringSeesValuePlaceAndPosition) {
    const auto data = array_of<float>({1, 3}, {10, 30, 50});
    const auto spelt_by = [&](const std::string& expression) {
        return numbers_in(
            draw(transom::Image{.pixels = data, .coloring = {spelt("", expression)}}, 3, 1));
    };
    EXPECT_EQ(spelt_by("cell.value.x + cell.value.y"), (Numbers{10, 30, 50}));
    EXPECT_EQ(spelt_by("round(100 * cell.place) + round(6 * cell.uv.x)"), (Numbers{1, 53, 105}));
    for (const char* usual : {"cell.color", "vec4(colormap(cell.place), 1)"}) {
        const std::string text = std::string("vec4 color(Cell cell) { return ") + usual + "; }";
        EXPECT_EQ(draw(transom::Image{.pixels = data, .coloring = {text}}, 3, 1),
                  draw(transom::Image{data}, 3, 1));
    }
}

TEST_F(Colorings, ItsParametersCanHaveTheNamesThatTheLayerUses) {
    const auto texture = bridge.texture<float>("data", {1, 1});
    const transom::Layer layer = viewer.add(transom::Image{
        .pixels = texture,
        .coloring = {
            spelt("uniform Constants { float size, range, field, origin, texels, colour; };\n"
                  "layout(constant_id = 1) const int channels = 1;\n"
                  "float advance(float source) { return source + 1; }",
                  "advance(size * channels) + cell.value.x"),
            {{"size", 4}}}});
    EXPECT_EQ(number_in(viewer.capture()), 5);
    const float texel = 100;
    auto frame = bridge.begin_frame();
    queue->copy_level(frame.write(texture), &texel);
    frame.publish();
    layer.set("channels", 3);
    EXPECT_EQ(number_in(viewer.capture()), 113);
}

TEST_F(Colorings, ChangingANumberBuildsNothing) {
    NEEDS_RIG();
    transom::Image image = {.pixels = array_of<float>({1, 1}, {30}),
                            .range = {0, 100},
                            .coloring = {spelt("", "round(100 * cell.place)")}};
    const transom::Layer layer = viewer.add(image);
    EXPECT_EQ(number_in(viewer.capture()), 30);
    const auto built = [] {
        return rig::calls("vkCreateShaderModule") + rig::calls("vkCreateGraphicsPipelines") +
               rig::calls("vkCreateComputePipelines");
    };
    const std::uint64_t before = built();
    image.range = {10, 50};
    layer.set(image);
    EXPECT_EQ(number_in(viewer.capture()), 50);
    EXPECT_EQ(built(), before);
}

TEST_F(Colorings, ASurfaceIsStillLit) {
    const auto heights = array_of<float>({2, 2}, {0, 1, 2, 3});
    const Pixels usual = draw(transom::Surface{heights}, 32, 32);
    EXPECT_EQ(draw(transom::Surface{.height = heights,
                                    .coloring = {"vec4 color(Cell cell) { return cell.color; }"}},
                   32, 32),
              usual);
    // The heights are a plane over uv, so this is red wherever both are right.
    const Pixels pixels =
        draw(transom::Surface{.height = heights,
                              .coloring = {"vec4 color(Cell cell) { return vec4(abs(cell.value.x - "
                                           "cell.uv.x - 2 * cell.uv.y) < 0.01, 0, 0, 1); }"}},
             32, 32);
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        EXPECT_EQ(pixels[index][0] > pixels[index][1] + 70, usual[index] != background) << index;
    }
    EXPECT_LT(std::ranges::max(pixels, {}, [](Rgba pixel) { return pixel[0]; })[0], 255);
}

TEST_F(Colorings, AFileReloadsAndItsErrorsHaveItsOwnLines) {
    const Folder folder;
    const auto data = array_of<float>({1, 1}, {2});
    const transom::Layer layer = viewer.add(transom::Image{
        .pixels = data, .coloring = {folder.save("look.glsl", spelt("", "cell.value.x"))}});
    EXPECT_EQ(number_in(viewer.capture()), 2);
    folder.save("look.glsl", spelt("", "cell.value.x * 4"));
    EXPECT_TRUE(eventually([&] { return number_in(viewer.capture()) == 8; }));
    EXPECT_SAYS(refusal(transom::Image{
                    .pixels = data, .coloring = {folder.save("bad.glsl", spelt("", "nothing"))}}),
                "Image \"data\"", "bad.glsl:2:", "'nothing'");
    EXPECT_SAYS(refusal(transom::Image{.pixels = data, .coloring = {"float f() { return 1; }"}}),
                "color(");
}

} // namespace
} // namespace support
