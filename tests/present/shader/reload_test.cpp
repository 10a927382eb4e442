#include "shaders.hpp"

#include <random>

namespace support {
namespace {

class Reloading : public ShaderTest {
protected:
    bool comes_to_show(std::int64_t number) {
        return eventually([&] { return number_in(viewer.capture()) == number; });
    }

    static bool comes_to_say(const transom::Layer& layer, const std::string& words) {
        return eventually([&] { return layer.error().find(words) != std::string::npos; });
    }

    // Destroy the viewer before the folder, or it would warn that the files are gone.
    void TearDown() override { const Viewer last = std::move(viewer); }

    Folder folder;
};

TEST_F(Reloading, HundredsOfSavesOfEveryKindLeaveTheLastGoodShader) {
    testing::internal::CaptureStderr();
    const std::string path = folder.save("live.frag", spelling("", "1"));
    const transom::Layer layer = viewer.add(Shader{path});
    std::minstd_rand random(5);
    std::int64_t good = 1;
    for (int step = 2; step < 300; ++step) {
        const std::string text = spelling("", std::to_string(step));
        const unsigned kind = random() % 8;
        if (kind == 0) {
            folder.save("live.frag", text.substr(0, random() % (text.size() - 2)));
        } else if (kind == 1) {
            std::filesystem::remove(path);
        } else if (kind == 2) {
            const std::string name = "wrong" + std::to_string(step);
            folder.save("live.frag", spelling("", name));
            ASSERT_TRUE(comes_to_say(layer, "live.frag:6: '" + name + "'")) << layer.error();
        } else if (kind <= 4) {
            std::filesystem::rename(folder.save("live.frag.new", text), path);
        } else {
            folder.save("live.frag", text);
        }
        // Saves that follow each other closely may be passed over, but the picture never goes back.
        const std::int64_t shown = step % 5 == 0 ? number_in(viewer.capture()) : good;
        ASSERT_TRUE(shown >= good && shown <= step) << shown << " at " << step;
        good = shown;
        if (kind > 2 && step % 10 == 0) {
            ASSERT_TRUE(comes_to_show(step));
            EXPECT_TRUE(eventually([&] { return layer.error().empty(); }));
            good = step;
        }
    }
    EXPECT_GT(layer.reloads(), 10U);
    viewer = Viewer(bridge, headless(1, 1));
    EXPECT_SAYS(testing::internal::GetCapturedStderr(), "keeping the last good shader",
                "live.frag:6:");
}

TEST_F(Reloading, IncludesAreFollowedAlsoThoseThatAreMissingOrLinked) {
    folder.save("lib/value.glsl", "const int value = 1;");
    const transom::Layer layer = viewer.add(
        Shader{.fragment = folder.save("a.frag", spelling("#include \"value.glsl\"", "value")),
               .glsl = {.include_folders = {folder / "lib"}}});
    folder.save("lib/value.glsl", "const int value = 2;");
    EXPECT_TRUE(comes_to_show(2));
    folder.save("lib/value.glsl", "\n#include \"later/more.glsl\"");
    EXPECT_TRUE(comes_to_say(layer, "value.glsl:2: there is no \"later/more.glsl\""));
    EXPECT_EQ(number_in(viewer.capture()), 2);
    std::filesystem::create_directory(folder / "lib/later");
    std::filesystem::create_symlink(folder.save("far/real.glsl", "const int value = 3;"),
                                    folder / "lib/later/more.glsl");
    EXPECT_TRUE(comes_to_show(3));
    folder.save("far/real.glsl", "const int value = 4;");
    EXPECT_TRUE(comes_to_show(4));
}

TEST_F(Reloading, AModuleFileReloadsAfterTheWorkingFolderHasChanged) {
    const auto save = [&](const char* number) {
        const auto words = transom::build_shader(spelling("", number), {.stage = "frag"}).words;
        folder.save("a.spv", {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
    };
    save("1");
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(folder / "");
    viewer.add(Shader{"a.spv"});
    std::filesystem::current_path(before);
    save("2");
    EXPECT_TRUE(comes_to_show(2));
}

TEST_F(Reloading, ParametersAndArraysOutliveEditsThatDropOrBreakThem) {
    const std::string whole =
        spelling("uniform U { float gain; };\nbuffer B { float data[]; };", "gain * data[0]");
    const transom::Layer layer = viewer.add(Shader{.fragment = folder.save("a.frag", whole),
                                                   .arrays = {array_of<float>({1}, {3})},
                                                   .parameters = {{"gain", 2.0F}}});
    folder.save("a.frag", spelling("", "1"));
    ASSERT_TRUE(comes_to_show(1));
    layer.set("gain", 5.0F);
    folder.save("a.frag", whole);
    EXPECT_TRUE(comes_to_show(15));
    folder.save("a.frag", spelling("uniform U { ivec2 gain; };", "gain.x"));
    ASSERT_TRUE(comes_to_show(0));
    layer.set("gain", {7, 8});
    EXPECT_EQ(number_in(viewer.capture()), 7);
    layer.set("gain", 5.0F);
    folder.save("a.frag", whole);
    EXPECT_TRUE(comes_to_show(15));
    folder.save("a.frag", spelling("buffer B { int data[]; };", "data[0]"));
    EXPECT_TRUE(comes_to_say(layer, "is float in C++ and int in the shader"));
    layer.set("gain", 6.0F);
    EXPECT_EQ(number_in(viewer.capture()), 18);
}

TEST_F(Reloading, AnEditPastTheDevicesLimitsIsOnlyAnError) {
    const std::string path =
        folder.save("a.comp", "buffer S { float s[]; };\nvoid main() { s[0] = 1; }");
    const transom::Layer layer = viewer.add(
        Shader{.fragment = spelling("", "3"), .compute = path, .scratch = {{"s", 100000}}});
    folder.save("a.comp", "buffer S { mat4 s[][1000]; };\nvoid main() { s[0][0][0][0] = 1; }");
    EXPECT_TRUE(comes_to_say(layer, "100000 x 64000 bytes is past this device's limit"));
    folder.save("a.comp", "shared float big[1000000];\nbuffer S { float s[]; };\nvoid main() { "
                          "big[int(s[1])] = 1; s[0] = big[2]; }");
    EXPECT_TRUE(comes_to_say(layer, "4000000 bytes of shared memory"));
    EXPECT_EQ(number_in(viewer.capture()), 3);
}

TEST_F(Reloading, TheErrorIsDrawnOverTheLastGoodPicture) {
    transom::ViewerOptions options = headless(400, 300);
    options.ui = true;
    viewer = Viewer(bridge, options);
    const transom::Layer layer = viewer.add(Shader{folder.save("a.frag", spelling("", "9"))});
    EXPECT_EQ(number_in(viewer.capture()), 9);
    folder.save("a.frag", spelling("", "%s ## %n"));
    ASSERT_TRUE(comes_to_show(-1));
    const Pixels pixels = pixels_of(viewer.capture());
    EXPECT_EQ(number_in(Pixels(pixels.begin(), pixels.begin() + 40000)), 9);
    EXPECT_GT(std::ranges::count_if(pixels, [](Rgba pixel) { return pixel[1] > 150; }), 200);
    folder.save("a.frag", spelling("", "10"));
    EXPECT_TRUE(comes_to_show(10));
}

TEST_F(Reloading, ItGoesOnWhileTheDisplayHasNothingToDo) {
    NEEDS_RIG();
    const transom::Layer layer = viewer.add(Shader{folder.save("a.frag", spelling("", "1"))});
    viewer.close();
    const std::uint64_t before = rig::calls("vkCreateGraphicsPipelines");
    folder.save("a.frag", spelling("", "2"));
    ASSERT_TRUE(eventually([&] { return layer.reloads() == 1; }));
    EXPECT_EQ(rig::calls("vkCreateGraphicsPipelines"), before + 1);
    // The display finds the pipeline ready.
    EXPECT_EQ(number_in(viewer.capture()), 2);
    EXPECT_EQ(rig::calls("vkCreateGraphicsPipelines"), before + 1);
}

TEST_F(Reloading, ViewersLeaveNoThreadOrDescriptorBehind) {
    const std::string path = folder.save("a.frag", spelling("", "1"));
    std::ignore = draw(Shader{path}, 1, 1);
    const std::size_t files = count_own("fd");
    const std::size_t threads = count_own("task");
    for (int round = 0; round < 5; ++round) {
        Viewer own(bridge, headless(1, 1));
        own.add(Shader{path});
        folder.save("a.frag", spelling("", std::to_string(round)));
    }
    EXPECT_TRUE(
        eventually([&] { return count_own("fd") <= files && count_own("task") <= threads; }));
}

} // namespace
} // namespace support
