// Modules as compilers other than glslang write them.
#include "shaders.hpp"

#include <spirv-tools/libspirv.hpp>

namespace other {

struct Cell {
    float weight;
    std::int32_t kind;
};
TRANSOM_STRUCT(Cell, weight, kind)
struct Swapped {
    std::int32_t kind;
    float weight;
};
TRANSOM_STRUCT(Swapped, kind, weight)
struct Columns {
    float at[4][4];
};
TRANSOM_MATRIX(Columns, float, 4, 4, column_major)

} // namespace other

namespace support {
namespace {

using Words = std::vector<std::uint32_t>;

Words assemble(const std::string& text) {
    Words words;
    EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_5).Assemble(text, &words));
    return words;
}

/// Sets the first operand of the first instruction with this opcode.
Words patched(Words words, std::uint32_t opcode, std::uint32_t operand) {
    std::size_t at = 5;
    while ((words.at(at) & 0xffffU) != opcode) {
        at += words[at] >> 16U;
    }
    words[at + 1] = operand;
    return words;
}

// No names, the Vulkan memory model, and two fragment entry points, neither of them "main". One
// shows the first cell's weight plus a push constant, and the other is white.
const std::string nameless = R"(
    OpCapability Shader
    OpCapability VulkanMemoryModel
    OpMemoryModel Logical Vulkan
    OpEntryPoint Fragment %weigh "shade::weigh" %out %cells %push
    OpEntryPoint Fragment %white "white" %out
    OpExecutionMode %weigh OriginUpperLeft
    OpExecutionMode %white OriginUpperLeft
    OpSource Unknown 1
    OpDecorate %out Location 0
    OpDecorate %cells DescriptorSet 3
    OpDecorate %cells Binding 5
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %Cells ArrayStride 8
    OpMemberDecorate %Cell 0 Offset 4
    OpMemberDecorate %Cell 1 Offset 0
    OpDecorate %Push Block
    OpMemberDecorate %Push 0 Offset 0
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %float = OpTypeFloat 32
    %int = OpTypeInt 32 1
    %vec4 = OpTypeVector %float 4
    %Cell = OpTypeStruct %int %float
    %Cells = OpTypeRuntimeArray %Cell
    %Block = OpTypeStruct %Cells
    %Push = OpTypeStruct %float
    %to_block = OpTypePointer StorageBuffer %Block
    %to_stored = OpTypePointer StorageBuffer %float
    %to_push = OpTypePointer PushConstant %Push
    %to_pushed = OpTypePointer PushConstant %float
    %to_out = OpTypePointer Output %vec4
    %cells = OpVariable %to_block StorageBuffer
    %push = OpVariable %to_push PushConstant
    %out = OpVariable %to_out Output
    %zero = OpConstant %int 0
    %one = OpConstant %int 1
    %full = OpConstant %float 1
    %ones = OpConstantComposite %vec4 %full %full %full %full
    %weigh = OpFunction %void None %fn
    %1 = OpLabel
    %2 = OpAccessChain %to_stored %cells %zero %zero %one
    %3 = OpLoad %float %2
    %4 = OpAccessChain %to_pushed %push %zero
    %5 = OpLoad %float %4
    %6 = OpFAdd %float %3 %5
    %7 = OpVectorTimesScalar %vec4 %ones %6
    OpStore %out %7
    OpReturn
    OpFunctionEnd
    %white = OpFunction %void None %fn
    %8 = OpLabel
    OpStore %out %ones
    OpReturn
    OpFunctionEnd
)";

constexpr std::uint32_t op_source = 3;
constexpr std::uint32_t op_capability = 17;

class Foreign : public ShaderTest {};

TEST_F(Foreign, AModuleWithNoNamesAndANewLanguageDraws) {
    const auto cells = array_of<other::Cell>({1}, {{0.2F, 9}});
    // Slang, Zig, rust-gpu, and one that is still to come.
    for (const std::uint32_t language : {11, 12, 13, 99}) {
        const transom::ShaderSource source = patched(assemble(nameless), op_source, language);
        EXPECT_EQ(draw(Shader{.fragment = source.entry("shade::weigh"),
                              .arrays = {{{3, 5}, cells}},
                              .parameters = {{"push.0", 0.2}}},
                       1, 1),
                  Pixels{grey(102)});
    }
}

TEST_F(Foreign, WithNoNamesMembersAreCheckedByPosition) {
    EXPECT_SAYS(
        refusal({.fragment = transom::ShaderSource(assemble(nameless)).entry("shade::weigh"),
                 .arrays = {{{3, 5}, bridge.array<other::Swapped>("cells", {1})}}}),
        "set 3, binding 5", "\"kind\" is int in C++ and float in the shader");
}

TEST_F(Foreign, EntryPointsArePickedByStageAndName) {
    const transom::ShaderSource source = assemble(nameless);
    EXPECT_EQ(draw(Shader{source.entry("white")}, 1, 1), Pixels{grey(255)});
    EXPECT_SAYS(refusal({source}), "several fragment entry points",
                "shade::weigh (fragment), white");
    EXPECT_SAYS(refusal({source.entry("black")}), "no fragment entry point \"black\"");
    EXPECT_SAYS(refusal({.fragment = source.entry("white"), .compute = source}),
                "no compute entry point");
    EXPECT_EQ(transom::build_shader(source).blocks.size(), 2U);
}

TEST_F(Foreign, HlslsColumnMajorIsSpirvsRowMajor) {
    const auto data = bridge.array<other::Columns>("data", {1});
    const Words glsl =
        transom::build_shader(spelling("layout(row_major) uniform U { mat4 data; };", "data[0][0]"),
                              {.stage = "frag"})
            .words;
    EXPECT_SAYS(refusal({.fragment = glsl, .arrays = {data}}), "row-major in the shader");
    EXPECT_EQ(refusal({.fragment = patched(glsl, op_source, 5), .arrays = {data}}), "");
    const Words slang = transom::build_shader(patched(glsl, op_source, 11)).words;
    EXPECT_EQ(refusal({.fragment = slang, .arrays = {data}}), "");
}

TEST_F(Foreign, SlangsWrappersAreSeenThrough) {
    const transom::Layout block =
        transom::build_shader("struct _Array_std140_float3 { float data[3]; };\n"
                              "struct _MatrixStorage_float3x2_ColMajorstd140 { vec3 data[2]; };\n"
                              "uniform U { _Array_std140_float3 a; "
                              "_MatrixStorage_float3x2_ColMajorstd140 m; };\nvoid main() {}",
                              {.stage = "comp"})
            .blocks.at(0)
            .layout;
    EXPECT_EQ(std::pair(to_string(block.members.at(0)), block.members[0].stride),
              std::pair(std::string("float[3]"), std::size_t{16}));
    EXPECT_EQ(std::pair(to_string(block.members.at(1)), block.size),
              std::pair(std::string("mat2x3"), std::size_t{80}));
}

TEST(BadModules, EachKindHasItsOwnMessage) {
    const Folder folder;
    const auto verdict = [&](std::string_view bytes) {
        return error_of([&] { transom::build_shader(folder.save("a.spv", bytes)); });
    };
    const auto bytes_of = [](const Words& words) {
        return std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size());
    };
    const std::string good = bytes_of(assemble(nameless));
    EXPECT_SAYS(verdict("#version 450\nvoid main() {}\n"), "a.spv: this is text");
    EXPECT_SAYS(verdict(""), "a.spv: the file is empty");
    for (const std::size_t size :
         {std::size_t{4}, std::size_t{28}, good.size() / 2, good.size() - 4, good.size() - 1}) {
        EXPECT_SAYS(verdict(good.substr(0, size)), "a.spv: the module is truncated");
    }
    EXPECT_SAYS(verdict(bytes_of(assemble(R"(
        OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %f "saxpy"
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %f = OpFunction %void None %fn
        %1 = OpLabel
        OpReturn
        OpFunctionEnd)"))),
                "OpenCL kernel module", "spirv-unknown-vulkan1.3");
    EXPECT_SAYS(verdict(bytes_of(patched(assemble(nameless), op_capability, 99999))),
                "capability 99999, which is newer than this build's validator");
    EXPECT_SAYS(verdict(bytes_of(patched(assemble(nameless), op_capability, 0))),
                "not valid SPIR-V");

    std::string big_endian = good;
    for (auto word = big_endian.begin(); word != big_endian.end(); word += 4) {
        std::reverse(word, word + 4);
    }
    EXPECT_EQ(verdict(big_endian), "");
}

TEST_F(Foreign, ABadModuleNeverReachesTheDriver) {
    NEEDS_RIG();
    Words truncated = assemble(nameless);
    truncated.pop_back();
    for (const Words& words : {Words(), Words(9, 0x20202020), truncated,
                               patched(assemble(nameless), op_capability, 6)}) {
        EXPECT_NE(refusal({words}), "");
    }
    EXPECT_EQ(rig::calls("vkCreateShaderModule"), 0U);
}

} // namespace
} // namespace support
