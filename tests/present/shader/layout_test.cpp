// The layout checker, on C++ structs against their declarations in shaders.
#include "shaders.hpp"

#include <glm/glm.hpp>

// As CUDA has it.
// NOLINTNEXTLINE(readability-identifier-naming)
struct __nv_bfloat16 {
    std::uint16_t bits;
};

namespace sim {

struct Short {
    float gain;
    __nv_bfloat16 weight;
};
struct Float3 {
    float x, y, z;
};
struct alignas(8) Float2 {
    float x, y;
};
struct alignas(16) Wide3 {
    float x, y, z;
};
struct Vertex {
    Float3 position;
    Float3 normal;
    Float2 uv;
};
struct Frame3 {
    glm::mat3 turn;
    float mass;
};
struct Rows {
    float at[2][3];
};
TRANSOM_MATRIX(Rows, float, 2, 3, row_major)
struct Skew {
    Rows rows;
};
TRANSOM_STRUCT(Skew, rows)
struct Weights {
    float weights[4];
    float total;
};
enum class Kind : std::int16_t { fluid = 7 };
struct Odd {
    bool active;
    Kind kind;
    double energy;
    Wide3 corners[2];
    std::array<Vertex, 2> edge;
    Skew skew;
    const float* elsewhere;
    std::chrono::seconds age;
    glm::u8vec3 tint;
};
#pragma pack(push, 1)
struct Packed {
    std::uint8_t tag;
    float value;
    std::uint16_t id;
};
#pragma pack(pop)

} // namespace sim

TRANSOM_STRUCT(sim::Short, gain, weight)
TRANSOM_STRUCT(sim::Vertex, position, normal, uv)
TRANSOM_STRUCT(sim::Frame3, turn, mass)
TRANSOM_STRUCT(sim::Weights, total, weights)
TRANSOM_STRUCT(sim::Odd, active, kind, energy, corners, edge, skew, elsewhere, age, tint)
TRANSOM_STRUCT(sim::Packed, tag, value, id)

namespace support {
namespace {

class Layouts : public ShaderTest {
protected:
    /// The refusal of an array of two T that is read as a struct with these members.
    template <class T>
    std::string read_as(const std::string& qualifiers, const std::string& members) {
        return read_as<T>(qualifiers + ") buffer B { S data[]; };", "struct S { " + members + " };",
                          0);
    }

    template <class T>
    std::string read_as(const std::string& block, const std::string& before, int) {
        return refusal({.fragment = spelling(before + "\nlayout(" + block, "0"),
                        .arrays = {bridge.array<T>("data", {2, 6})}});
    }

    template <class T>
    std::string read_items_as(const std::string& qualifiers, const std::string& type) {
        return read_as<T>(qualifiers + ") buffer B { " + type + " data[]; };", "", 0);
    }
};

TEST_F(Layouts, TwoFloat3sAreRefusedAsStd430AndReadRightAsScalar) {
    const std::string members = "vec3 position; vec3 normal; vec2 uv;";
    EXPECT_SAYS(read_as<sim::Vertex>("std430", members), "array \"data\" does not fit",
                "\"normal\" is at offset 12 in C++ and 16 in the shader",
                "C++: sim::Vertex, 32 bytes  | shader: S, 48 bytes",
                "   12  vec3 normal          |    16  vec3 normal", "Fix:", "layout(scalar)",
                "struct Vertex {\n    vec3 position;\n    vec3 normal;\n    vec2 uv;\n};");
    const auto data = array_of<sim::Vertex>({2}, {{}, {{1, 2, 3}, {4, 5, 6}, {7, 8}}});
    EXPECT_EQ(spell({.fragment = spelling("struct S { " + members +
                                              " };\nlayout(scalar) buffer B { S data[]; };",
                                          "data[1].normal.x * 10 + data[1].uv.y"),
                     .arrays = {data}},
                    1),
              Numbers{48});
    EXPECT_EQ(read_as<sim::Vertex>("std430", "float position[3]; float normal[3]; vec2 uv;"), "");
}

TEST_F(Layouts, StridesAndMatrixOrderAreNamed) {
    EXPECT_SAYS(read_as<sim::Frame3>("std430", "mat3 turn; float mass;"),
                "\"turn\" has a matrix stride of 12 in C++ and 16 in the shader");
    EXPECT_EQ(read_as<sim::Frame3>("scalar", "mat3 turn; float mass;"), "");
    EXPECT_SAYS(read_as<sim::Frame3>("scalar, row_major", "mat3 turn; float mass;"),
                "\"turn\" is column-major in C++ and row-major in the shader",
                "Fix: declare the block row_major or");
    EXPECT_SAYS(read_as<sim::Skew>("scalar", "mat3x2 rows;"),
                "is row-major in C++ and column-major");
    EXPECT_EQ(read_as<sim::Skew>("scalar, row_major", "mat3x2 rows;"), "");
    EXPECT_SAYS(read_as<sim::Skew>("scalar, row_major", "mat2x3 rows;"),
                "mat3x2 in C++ and mat2x3");
    EXPECT_SAYS(read_as<sim::Weights>("std140", "float weights[4]; float total;"),
                "\"weights\" has an array stride of 4 in C++ and 16 in the shader");
    EXPECT_SAYS(read_items_as<glm::mat4[2]>("std430, row_major", "mat4[2]"),
                "row-major in the shader");
    EXPECT_SAYS(read_items_as<float[9]>("std430", "mat3"), "matrix stride of 12 in C++ and 16");
}

TEST_F(Layouts, TypesNamesAndTheElementsStrideAreChecked) {
    EXPECT_SAYS(read_as<sim::Weights>("std430", "float weights[4]; int total;"),
                "\"total\" is float in C++ and int in the shader");
    EXPECT_SAYS(read_as<sim::Weights>("std430", "float total; float weights[4];"),
                "\"total\" is at offset 16 in C++ and 0");
    EXPECT_SAYS(read_as<sim::Weights>("std430", "float weights[4]; float sum;"),
                "\"sum\" at offset 16 has no member of that name");
    EXPECT_SAYS(read_as<sim::Weights>("std430", "vec4 weights; float total;"),
                "has a stride of 20 in C++ and 32");
}

TEST_F(Layouts, TheOrderOfDeclarationDoesNotMatter) {
    EXPECT_EQ(read_as<sim::Weights>("std430) buffer B { layout(offset = 16) float total; "
                                    "layout(offset = 0) float weights[4]; } data;",
                                    "", 0),
              "");
    EXPECT_SAYS(read_as<sim::Weights>("std430) buffer B { layout(offset = 20) float total; "
                                      "layout(offset = 0) float weights[4]; } data;",
                                      "", 0),
                "\"total\" is at offset 16 in C++ and 20");
}

TEST_F(Layouts, ABlockMayWrapTheStruct) {
    const std::string block = ") uniform U { S data; };";
    const std::string declared = "struct S { float weights[4]; float total; };";
    EXPECT_EQ(read_as<sim::Weights>("scalar" + block, declared, 0), "");
    EXPECT_SAYS(read_as<sim::Weights>("std140" + block, declared, 0), "array stride of 4 in C++");
}

TEST_F(Layouts, AnUndescribedStructStillHasItsStrideChecked) {
    struct Plain {
        sim::Float3 a, b;
    };
    EXPECT_SAYS(read_as<Plain>("std430", "vec3 p; vec3 q;"), "24 in C++", "TRANSOM_STRUCT");
    EXPECT_SAYS(read_as<Plain>("scalar", "vec3 p; vec2 q;"), "stride of 24 in C++ and 20");
    EXPECT_EQ(read_as<Plain>("scalar", "vec3 p; vec3 q;"), "");
}

TEST_F(Layouts, PlainNumbersMayBeRegroupedButNotMisread) {
    EXPECT_EQ(read_items_as<float>("scalar", "vec3"), "");
    EXPECT_EQ(read_items_as<sim::Float3>("std430", "float"), "");
    EXPECT_EQ(read_items_as<sim::Wide3>("std430", "vec3"), "");
    EXPECT_EQ(read_items_as<glm::u8vec4>("std430", "uint"), "");
    EXPECT_SAYS(read_items_as<sim::Float3>("std430", "vec3"), "stride of 12 in C++ and 16");
    EXPECT_SAYS(read_items_as<float>("std140", "float"), "stride of 4 in C++ and 16");
    EXPECT_SAYS(read_items_as<float>("std430", "vec4"), "float in C++ and vec4");
    EXPECT_SAYS(read_items_as<bool>("std430", "bool"), "bool in C++ and uint");
    EXPECT_SAYS(read_items_as<double>("std430", "float"), "double in C++ and float");
    EXPECT_SAYS(read_as<float>("std430) buffer data { uint n; float items[]; };", "", 0),
                "must be its only member");
}

TEST_F(Layouts, TheGeneratedDeclarationReadsAnyStruct) {
    sim::Odd odd = {.active = true, .kind = sim::Kind::fluid, .energy = 3, .tint = {0, 0, 8}};
    odd.corners[1].z = 4;
    odd.edge[1].uv.x = 5;
    odd.skew.rows.at[1][2] = 6;
    const Shader shader = {
        .fragment = spelling("#include <transom/structs.glsl>\n"
                             "layout(scalar) buffer A { Odd odd[]; };\n"
                             "layout(scalar) buffer B { Packed tight[]; };",
                             "uint[](uint(odd[1].active_), uint(odd[1].kind), uint(odd[1].energy), "
                             "uint(odd[1].corners[1].z), uint(odd[1].edge[1].uv.x), "
                             "uint(odd[1].skew.rows[1].z), uint(odd[1].tint.z), "
                             "uint(tight[1].tag), uint(tight[1].id[1]))[pixel]"),
        .arrays = {{"odd", array_of<sim::Odd>({2}, {{}, odd})},
                   {"tight", array_of<sim::Packed>({2}, {{}, {9, 0, 0x0a00}})}}};
    EXPECT_EQ(spell(shader, 9), (Numbers{1, 7, 3, 4, 5, 6, 8, 9, 10}));
}

TEST_F(Layouts, ABfloat16IsDeclaredAsItsBits) {
    EXPECT_EQ(
        spell({.fragment = spelling(
                   "#include <transom/structs.glsl>\nlayout(scalar) buffer B { Short data[]; };",
                   "uintBitsToFloat(uint(data[1].weight) << 16)"),
               .arrays = {{"data", array_of<sim::Short>({2}, {{}, {1, {0x4228}}})}}},
              1),
        (Numbers{42}));
}

TEST(Declarations, StandardLayoutsAreGivenOnlyWhereTheyAgree) {
    using transom::glsl_declaration;
    using transom::Packing;
    EXPECT_EQ(glsl_declaration<sim::Weights>(Packing::std430),
              "struct Weights {\n    float weights[4];\n    float total;\n};\n");
    EXPECT_REFUSED(glsl_declaration<sim::Weights>(Packing::std140),
                   "\"sim::Weights.weights\" as C++ does: its stride would be 16 and is 4");
    EXPECT_REFUSED(glsl_declaration<sim::Vertex>(Packing::std430), "offset would be 16 and is 12");
    EXPECT_REFUSED(glsl_declaration<std::chrono::seconds>(), "TRANSOM_STRUCT");
    transom::Layout broken = transom::layout_of<sim::Vertex>();
    broken.size = 30;
    EXPECT_REFUSED(glsl_declaration(broken), "does not add up");
    transom::Layout twins = transom::layout_of<sim::Weights>();
    twins.members[0].name = "in";
    twins.members[1].name = "in_";
    EXPECT_REFUSED(glsl_declaration(twins), "would be called \"in_\" in GLSL; rename one");
}

} // namespace
} // namespace support
