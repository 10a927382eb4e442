// transom shader, as a user runs it.
#include "support/folder.hpp"
#include "support/process.hpp"

#include <nlohmann/json.hpp>

#include <sys/stat.h>

#include <fstream>
#include <future>
#include <set>

namespace support {
namespace {

class ShaderCommand : public testing::Test {
protected:
    static Outcome shader(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "shader");
        return run("transom", arguments);
    }

    /// What follows each `mark`, up to a quote.
    static std::multiset<std::string> after_each(const std::string& text, const std::string& mark) {
        std::multiset<std::string> found;
        for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
            at += mark.size();
            found.insert(text.substr(at, text.find('"', at) - at));
        }
        return found;
    }

    Folder folder;
    std::string source = folder.save("a.frag", R"(#version 450
struct P { vec3 at; mat3 turn[2]; };
layout(set = 1, binding = 2) readonly buffer Many { uint count; P all[]; } many;
layout(push_constant) uniform Look { layout(offset = 8) vec2 gain; };
layout(location = 0) out vec4 color;
float doubled(float x) { float y = x; return 2 * y; }
void main() { color = vec4(doubled(many.all[0].at.x), gain, 1); }
)");
};

TEST_F(ShaderCommand, BuildWaitsForANamedPipesReader) {
    const std::string pipe = source + ".pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    auto building = std::async(std::launch::async, [&] {
        return shader({"build", source, "-o", pipe});
    });
    ASSERT_EQ(building.wait_for(std::chrono::milliseconds(500)), std::future_status::timeout);
    std::ifstream reader(pipe);
    const std::string words(std::istreambuf_iterator<char>(reader), {});
    EXPECT_TRUE(words.starts_with("\x03\x02\x23\x07"));
    EXPECT_EQ(building.get().status, 0);
}

TEST_F(ShaderCommand, CheckSaysWhetherItLoads) {
    EXPECT_EQ(shader({"check", source}).out, source + ": loads; main (fragment)\n");
    const std::string odd = folder.save("odd", "\nvoid main() { X; }");
    EXPECT_EQ(shader({"check", "--stage", "comp", "-D", "X=1", odd}).status, 0);
    const Outcome outcome = shader({"check", "--stage", "comp", odd});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(outcome.err.starts_with("transom: " + odd + ":2: 'X'")) << outcome.err;
    for (const Outcome& usage : {shader({}), shader({"check"}), shader({"build", source})}) {
        EXPECT_EQ(usage.status, 2);
    }
}

TEST_F(ShaderCommand, LayoutGivesOffsetsWithinEachParent) {
    const auto blocks = nlohmann::json::parse(shader({"layout", "--json", source}).out)["blocks"];
    ASSERT_EQ(blocks.size(), 2U);
    const auto facts = [](const nlohmann::json& of, std::initializer_list<const char*> keys) {
        std::string text;
        for (const char* key : keys) {
            text += of.at(key).dump() + " ";
        }
        return text;
    };
    const auto member = [&](const nlohmann::json& of) {
        return facts(of, {"name", "type", "offset", "array_stride", "matrix_stride"});
    };
    EXPECT_EQ(facts(blocks[0], {"name", "set", "binding"}), R"("Many" 1 2 )");
    EXPECT_EQ(member(blocks[0]["members"][1]), R"("all" "P[]" 16 112 null )");
    EXPECT_EQ(member(blocks[0]["members"][1]["members"][1]), R"("turn" "mat3[2]" 16 48 16 )");
    EXPECT_EQ(facts(blocks[1], {"name", "set", "binding"}), R"("Look" null null )");
    EXPECT_EQ(member(blocks[1]["members"][0]), R"("gain" "vec2" 8 null null )");
    EXPECT_NE(shader({"layout", source}).out.find("16  P[] all, stride 112"), std::string::npos);
}

TEST_F(ShaderCommand, BuildWritesAModuleOrLosesNothing) {
    ASSERT_EQ(shader({"build", source, "-o", folder / "a.spv"}).status, 0);
    EXPECT_EQ(shader({"layout", folder / "a.spv"}).out, shader({"layout", source}).out);
    const std::string built = folder.read("a.spv");
    const std::string text = folder.read("a.frag");
    EXPECT_EQ(built.find("doubled"), std::string::npos);
    EXPECT_EQ(shader({"build", folder.save("b.frag", "wrong"), "-o", folder / "a.spv"}).status, 1);
    EXPECT_EQ(shader({"build", source, "-o", source}).status, 1);
    EXPECT_NE(shader({"build", source, "-o", folder / "no/a.spv"}).err.find("No such file"),
              std::string::npos);
    EXPECT_EQ(folder.read("a.spv"), built);
    EXPECT_EQ(folder.read("a.frag"), text);
}

TEST_F(ShaderCommand, TheReportLinksEveryUseAndKeepsTheShadersTextAsText) {
    ASSERT_EQ(shader({"build", source, "-o", folder / "a.spv"}).status, 0);
    std::string module = folder.read("a.spv");
    module.replace(module.find("color"), 5, "<b>\"\n");
    const std::string named = folder.save("<script>&.spv", module);
    for (const std::string& input : {source, named}) {
        ASSERT_EQ(
            shader({"build", input, "-o", folder / "b.spv", "--dump-passes", folder / "r.html"})
                .status,
            0);
        const std::string page = folder.read("r.html");
        const auto targets = after_each(page, " id=\"");
        const auto links = after_each(page, "href=\"#");
        EXPECT_GT(links.size(), 1000U);
        EXPECT_EQ(after_each(page, "href=").size(), links.size());
        for (const std::string& link : std::set(links.begin(), links.end())) {
            ASSERT_EQ(targets.count(link), 1U) << link;
        }
        EXPECT_EQ(page.find("<script"), std::string::npos);
        EXPECT_EQ(page.find("<b>"), std::string::npos);
        EXPECT_NE(page.find(input == source ? "class=\"gone\"" : "&#60;b&#62;"), std::string::npos);
        EXPECT_NE(page.find("inline-entry-points-exhaustive"), std::string::npos);
    }
}

} // namespace
} // namespace support
