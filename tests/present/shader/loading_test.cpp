// Loading shaders: encodings, includes, limits and damaged modules. None of it needs a device.
#include "shaders.hpp"

#include <sys/stat.h>

#include <random>
#include <regex>

namespace support {
namespace {

using transom::build_shader;

class Loading : public testing::Test {
protected:
    [[nodiscard]] std::string verdict(const std::string& name, std::string_view bytes) const {
        return error_of([&] { build_shader(folder.save(name, bytes)); });
    }

    Folder folder;
};

const std::string sample =
    "#version 450\n// Größe\n#include \"größe ü.glsl\"\n#define TWICE(x) \\\n"
    "    (2 * (x))\n" +
    fragment("", "color = vec4(TWICE(half_of(uv.x))); /* é */") + "// end";
const std::string helper = "float half_of(float x) { return x / 2; } // ½";

TEST_F(Loading, EveryWayOfSavingCompilesTheSame) {
    const auto build = [&](const std::string& in,
                           const std::function<std::string(std::string)>& save) {
        folder.save(in + "/größe ü.glsl", save(helper));
        return build_shader(folder.save(in + "/ä.FRAG", save(sample))).words;
    };
    const auto ends = [](const char* with) {
        return [with](const std::string& text) {
            return std::regex_replace(text, std::regex("\n"), with);
        };
    };
    const auto plain = build("plain", [](const std::string& text) { return text + "\n"; });
    EXPECT_EQ(build("no final newline", ends("\n")), plain);
    EXPECT_EQ(build("crlf \"é\" \\", ends("\r\n")), plain);
    EXPECT_EQ(build("cr", ends("\r")), plain);
    EXPECT_EQ(build("bom", [](const std::string& text) { return "\xef\xbb\xbf" + text; }), plain);
    EXPECT_SAYS(verdict("a.frag", "\xff\xfev"), "UTF-16");
    EXPECT_SAYS(verdict("crlf.frag", "\r\n\r\nwrong\r\nthings;"), "crlf.frag:3:");
}

TEST_F(Loading, AnErrorGivesItsFileAndLineAndQuotesIt) {
    folder.save("in/b.glsl", "\n\n  float f() { return nothing; }\n");
    EXPECT_SAYS(verdict("a.frag", "#include \"in/b.glsl\"\nvoid main() {}"),
                folder / "in/b.glsl:3: 'nothing' : undeclared identifier\n    float f() { return");
    EXPECT_SAYS(verdict("a.frag", "float f() { return 1; }"), "a.frag: ", "entry point");
    EXPECT_SAYS(verdict("a.txt", "void main() {}"), "a.txt: this is text", "its stage");
    EXPECT_SAYS(verdict("a.hlsl", "float4 main() {}"), "DXC");
    EXPECT_SAYS(verdict("a.frag", ""), "empty");
    EXPECT_EQ(verdict("a.vert.glsl", "void main() { gl_Position = vec4(0); }"), "");
    EXPECT_REFUSED(build_shader(folder / "none.frag"), "none.frag: there is no such file");
    EXPECT_REFUSED(build_shader(folder / "in"), "it is a folder");
    ASSERT_EQ(mkfifo((folder / "pipe.frag").c_str(), 0600), 0);
    EXPECT_REFUSED(build_shader(folder / "pipe.frag"), "no regular file");
}

TEST_F(Loading, DefinitionsAndIncludeFoldersReachTheText) {
    const std::string inside = folder.save("lib/n.glsl", "uniform U { float x[N + ON]; };");
    const std::string main = folder.save("a.comp", "#include <n.glsl>\nvoid main() {}");
    const transom::ShaderModule module =
        build_shader(main, {.glsl = {{folder / "none", folder / "lib"}, {"N=(2 + 3)", "ON"}}});
    EXPECT_EQ(to_string(module.blocks.at(0).layout.members.at(0)), "float[6]");
    EXPECT_EQ(module.files, (std::vector{main, inside}));
    EXPECT_REFUSED(build_shader(main, {.glsl = {.definitions = {"N=1\n#error"}}}), "on one line");
}

TEST_F(Loading, CyclesAndOversizedFilesAreRefused) {
    folder.save("b.glsl", "#include \"c.glsl\"");
    folder.save("c.glsl", "#include \"./b.glsl\"");
    const std::string main = "#include \"b.glsl\"\nvoid main() {}";
    EXPECT_SAYS(verdict("a.frag", main), "an include cycle", "b.glsl includes", "c.glsl includes");
    for (const char* guarded : {"#pragma once\n#include \"c.glsl\"\nint once;",
                                "#ifndef B\n#define B\n#include \"c.glsl\"\nint once;\n#endif"}) {
        folder.save("b.glsl", guarded);
        EXPECT_EQ(verdict("a.frag", main), "");
    }
    for (int level = 0; level < 40; ++level) {
        const std::string next = "#include \"" + std::to_string(level + 1) + ".glsl\"\n";
        folder.save(std::to_string(level) + ".glsl", level < 39 ? next + next : "");
    }
    EXPECT_SAYS(verdict("a.frag", "#include \"0.glsl\""), "more than 4096 files");

    EXPECT_SAYS(verdict("a.frag", std::string((1 << 20) + 1, ' ')), "larger than 1 MiB");
    std::filesystem::resize_file(folder.save("a.spv", "\x03\x02\x23\x07"),
                                 std::uintmax_t{1} << 36U);
    EXPECT_REFUSED(build_shader(folder / "a.spv"), "larger than 16 MiB");
}

TEST_F(Loading, AVeryDeepExpressionDoesNotOverflowTheStack) {
    std::string sum = "uv.x";
    for (int term = 0; term < 40000; ++term) {
        sum += "+1";
    }
    // Nothing calls the huge function, so it is compiled and checked, but never optimised.
    EXPECT_EQ(verdict("a.frag", fragment("float f() { return " + sum + "; }", "")), "");
    EXPECT_NE(verdict("a.frag", fragment("", "color.x = " + std::string(200000, '('))), "");
}

const std::string rich = "#version 450\n" + fragment(R"(
struct P { vec3 at; mat2 turn[2]; };
layout(binding = 1) buffer B { P all[]; };
layout(binding = 2) uniform sampler2D picture;
layout(push_constant) uniform U { int count; };
layout(constant_id = 1) const int more = 2;
float weigh(P p, inout float sum) { if (p.at.x < 0) { return 0; } return sum += p.turn[1][0].y; })",
                                                     R"(
    float sum[more];
    for (int i = 0; i < count; ++i) {
        switch (i & 3) { case 1: continue; case 2: discard; default: weigh(all[i], sum[i % more]); }
    }
    color = texture(picture, uv) * sum[0];)");

/// Each mutant either loads or is refused. Both must happen, or the mutations prove little.
template <class Source, class Mutate>
void try_mutants(const Source& original, int count, Mutate mutate) {
    std::mt19937 random(17);
    int refused = 0;
    for (int round = 0; round < count; ++round) {
        Source mutant = original;
        mutate(mutant, random);
        refused += error_of([&] { build_shader(mutant, {.stage = "frag"}); }).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, count / 4);
    EXPECT_LT(refused, count - count / 50);
}

TEST_F(Loading, MutatedModulesNeverCrashIt) {
    try_mutants(build_shader(rich, {.stage = "frag"}).words, 1500, [](auto& words, auto& random) {
        std::uint32_t& word = words[random() % words.size()];
        const std::uint32_t choices[] = {word ^ 1U << random() % 32, word + 1,
                                         words[random() % words.size()],
                                         static_cast<std::uint32_t>(random() % 64)};
        word = choices[random() % 4];
    });
}

TEST_F(Loading, MutatedSourcesNeverCrashIt) {
    try_mutants(rich, 600, [](std::string& text, auto& random) {
        const std::size_t at = 13 + random() % (text.size() - 13);
        const std::string choices[] = {"", text.substr(random() % text.size(), random() % 12),
                                       std::string(1, static_cast<char>(random()))};
        text.replace(at, random() % 3, choices[random() % 3]);
    });
}

} // namespace
} // namespace support
