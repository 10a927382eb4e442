// Small shaders that expand to huge ones, and the limits that refuse them.
#include "shaders.hpp"

#include <spirv-tools/libspirv.hpp>

#include <regex>

namespace support {
namespace {

/// `line` for each number from 1 to `count`, with "@" for that and "$" for the one before.
std::string chain(int count, const std::string& line) {
    std::string text;
    for (int at = 1; at <= count; ++at) {
        text += std::regex_replace(std::regex_replace(line, std::regex("@"), std::to_string(at)),
                                   std::regex("\\$"), std::to_string(at - 1)) +
                "\n";
    }
    return text;
}

const std::string doubling_macros = "#define A0\n" + chain(40, "#define A@ A$ A$");

std::string doubling_calls(int depth) {
    return fragment("float f0(float x) { return sin(x); }\n" +
                        chain(depth, "float f@(float x) { return f$(f$(x)); }"),
                    "color = vec4(f" + std::to_string(depth) + "(uv.x));");
}

std::string verdict(const std::string& source, const transom::GlslOptions& options = {}) {
    return error_of([&] { transom::build_shader(source, {"frag", options}); });
}

TEST(Limits, MacrosThatDoubleAreRefused) {
    const auto nested = [](const std::string& name) {
        return chain(30, name + "(") + ";" + std::string(30, ')');
    };
    for (const std::string& source :
         {fragment(doubling_macros, "A40"), fragment("#define D(x) x x", nested("D")),
          fragment(doubling_macros + "#if A40 1\n#endif", ""),
          fragment(doubling_macros + "#define DROP(x)", "DROP(A40)"),
          fragment(doubling_macros + "#define CAT(a, b) a ## b", "CAT(A, 40)"),
          fragment(doubling_macros + "#if 2 * 3 < 5\n#undef A40\n#endif", "A\\\n40"),
          fragment(doubling_macros + "#ifdef GL_ES\n#else\nA40\n#endif", "")}) {
        EXPECT_SAYS(verdict(source), "macros", "1000000 tokens") << source;
    }
    EXPECT_SAYS(verdict(fragment(doubling_macros, "USE"), {.definitions = {"USE=A40"}}), "macros");
    EXPECT_EQ(verdict(fragment(doubling_macros + "#if defined(B) && B > 1\nA40\n#endif",
                               "A10 /* A40 */ // A40")),
              "");
}

TEST(Limits, IncludesThatDoubleAreRefusedUnlessGuarded) {
    const Folder folder;
    const auto with_guard = [&](const std::string& guard, const std::string& end) {
        folder.save("0.glsl", "");
        for (int at = 1; at <= 30; ++at) {
            const std::string name = "G" + std::to_string(at);
            const std::string include = "#include \"" + std::to_string(at - 1) + ".glsl\"\n";
            folder.save(std::to_string(at) + ".glsl",
                        std::regex_replace(guard, std::regex("G"), name)
                            .append(include)
                            .append(include)
                            .append(end));
        }
        return verdict(fragment("#include \"30.glsl\"", ""), {.include_folders = {folder / ""}});
    };
    EXPECT_SAYS(with_guard("", ""), "4096 files");
    EXPECT_EQ(with_guard("#if !defined(G)\n#define G\n", "#endif\n"), "");
    folder.save("macros.glsl", doubling_macros);
    EXPECT_SAYS(verdict(fragment("#include <macros.glsl>", "A40"), {{folder / ""}}), "macros");
}

TEST(Limits, HugeTypesValuesAndCallTreesAreRefused) {
    const std::string big = "const int n = 1 << 28;\n";
    const std::pair<std::string, const char*> cases[] = {
        {doubling_calls(40), "inlined"},
        {fragment("struct S0 { float a; };" + chain(40, "struct S@ { S$ a, b; };") + "S40 s;", ""),
         "16384 members"},
        {fragment("struct S0 { float a; }; const S0 c0 = {1};" +
                      chain(30, "struct S@ { S$ a[2]; }; const S@ c@ = {{c$, c$}};"),
                  ""),
         "500000 numbers"},
        {fragment(big + "readonly buffer B { float one[n], two[n]; };",
                  "color.x = int(one == two);"),
         "500000 numbers"},
        {fragment("float one[int(1e8)], two[int(1e8)];", "color.x = int(one == two);"),
         "500000 numbers"},
        {fragment(big, "float a[n]; a[pixel] = 1; color.x = a[pixel / 2];"), "limit is 65536"},
        {fragment("vec4 a[300][300];", "a[pixel][0].x = 1; color = a[0][pixel];"),
         "limit is 65536"},
        {fragment("layout(constant_id = 0) const int n = 1000; float a[n * n];",
                  "a[pixel] = 1; color.x = a[pixel / 2];"),
         "limit is 65536"}};
    for (const auto& [source, phrase] : cases) {
        EXPECT_SAYS(verdict(source), phrase) << source;
    }
    // A buffer may be of any size, and a member's name may be a swizzle.
    EXPECT_EQ(verdict(fragment(big + "readonly buffer B { float x[n]; };",
                               "color.x = x[pixel] + x.length() + uv.x;")),
              "");
    EXPECT_EQ(verdict(fragment(big + "struct P { vec4 at; } p; readonly buffer B { vec4 at[n]; };",
                               "color = p.at + at[pixel];")),
              "");
    // The optimiser would take gigabytes to inline this one, so it stays as small as it is.
    EXPECT_LT(transom::build_shader(doubling_calls(13), {"frag"}).words.size(), 2000U);
}

TEST(Limits, SoAreModulesThatHaveThem) {
    const auto of_module = [](const std::string& globals) {
        std::vector<std::uint32_t> words;
        EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_2)
                        .Assemble(R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%function = OpTypeFunction %void
%t0 = OpTypeInt 32 0
)" + globals + R"(
%main = OpFunction %void None %function
%start = OpLabel
OpReturn
OpFunctionEnd)",
                                  &words));
        return error_of([&] { transom::build_shader(words); });
    };
    const std::string array = "%n = OpConstant %t0 1000000000\n%array = OpTypeArray %t0 %n\n";
    EXPECT_EQ(of_module(array), "");
    EXPECT_SAYS(of_module(chain(60, "%t@ = OpTypeStruct %t$ %t$")), "16384 members");
    EXPECT_SAYS(of_module(array + "%zeros = OpConstantNull %array"), "its constants take");
    EXPECT_SAYS(of_module(array + "%pointer = OpTypePointer Workgroup %array\n"
                                  "%variable = OpVariable %pointer Workgroup"),
                "shared memory");
}

TEST(Limits, CopiesOfATableAreNotWorkingMemory) {
    const std::string look_up =
        "int look_up(uint at) { int t[] = {" + chain(512, "@,") + "}; return t[at]; }";
    EXPECT_EQ(verdict(fragment(look_up, chain(40, "color.x += look_up(pixel + @);"))), "");
}

using LayerLimits = ShaderTest;

TEST_F(LayerLimits, AConstantCannotMakeAnArrayHuge) {
    const transom::Layer layer = viewer.add(Shader{
        fragment("layout(constant_id = 0) const int n = 4;",
                 "float a[n * 2]; a[pixel] = 1; color = vec4(a[pixel / 2] * n / 255, 0, 0, 1);")});
    EXPECT_REFUSED(layer.set("n", 100000000), "limit is 65536");
    EXPECT_EQ(number_in(viewer.capture()), 4);
}

TEST_F(LayerLimits, ALoopIsNotUnrolledWithoutEnd) {
    const std::string source =
        "#extension GL_EXT_control_flow_attributes : enable\n" + fragment("", R"(color = vec4(0);
        [[unroll]] for (int i = 0; i < 100000000; ++i) {
            if (i > pixel + 2) { break; }
            color.x += 1.0 / 255;
        })");
    EXPECT_EQ(spell(Shader{source}, 2), (Numbers{3, 4}));
}

TEST_F(LayerLimits, WhatLavapipeWouldTakeMinutesOverIsRefusedThere) {
    if (!machine().is_rig && bridge.vulkan_device_name().find("pipe") == std::string::npos) {
        GTEST_SKIP() << "this is another driver";
    }
    EXPECT_SAYS(refusal(Shader{fragment("int t[] = {" + chain(3000, "@,") + "};",
                                        "t[pixel / 2] = 0; color.x = t[pixel];")}),
                "on Mesa's CPU driver is 8192");
    EXPECT_SAYS(refusal(Shader{doubling_calls(13)}), "on Mesa's CPU driver is 150000");
}

} // namespace
} // namespace support
