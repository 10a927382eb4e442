// Each struct that the layers share between C++ and GLSL must lie alike in both. This compares the
// compiler's layout with that in the SPIR-V of every shader that the library embeds.
#include "present/render/spirv_words.hpp"
#include "present/shader/spirv/layout_check.hpp"
#include "present/shader/spirv/shader_types.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

struct SharedStruct {
    /// The folder in present/layers/ that declares it.
    std::string folder;
    transom::Layout layout;
};

struct LayerShader {
    std::string folder;
    std::string name;
};

// shared_structs() and layer_shaders(), which DescribeStructs.cmake writes.
#include <shared_structs.inc>

namespace {

using transom::Layout;
using namespace transom::present;

/// The structs that a shader has in memory, whether in a block or behind an address.
std::vector<Layout> structs_in(const std::string& shader) {
    const std::string path = SPIRV_FOLDER "/" + shader + ".spv";
    Words words(std::filesystem::file_size(path) / 4);
    std::ifstream(path, std::ios::binary)
        .read(reinterpret_cast<char*>(words.data()), 4 * std::ssize(words));
    const ParsedModule module(words);
    ShaderTypes types(module, {});
    std::vector<Layout> structs;
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpTypeStruct &&
            module.has_member_decoration(operands[0], 0, spv::DecorationOffset)) {
            structs.push_back(types.describe(module.get_type(operands[0])));
        }
    });
    return structs;
}

/// The first difference, in words; empty if there is none.
std::string difference(const Layout& cpp, const Layout& shader) {
    // The checker lets a shader leave members out, or have more in C++'s padding.
    return cpp.members.size() != shader.members.size() ? "the members differ in number"
                                                       : find_mismatch(cpp, shader).value_or("");
}

TEST(SharedStructs, LieAlikeInCppAndInEveryShader) {
    const std::vector<SharedStruct> shared = shared_structs();
    std::vector<int> uses(shared.size());
    for (const LayerShader& shader : layer_shaders()) {
        for (const Layout& theirs : structs_in(shader.name)) {
            const auto ours = std::ranges::find_if(shared, [&](const SharedStruct& each) {
                return each.layout.type_name == theirs.type_name &&
                       (each.folder == shader.folder || each.folder == "common");
            });
            if (ours == shared.end()) {
                EXPECT_NE(theirs.type_name, "Parameters")
                    << shader.name << " has parameters, and its folder has no parameters.h";
                continue;
            }
            ++uses[static_cast<std::size_t>(ours - shared.begin())];
            EXPECT_EQ(difference(ours->layout, theirs), "")
                << theirs.type_name << " of " << ours->folder << "/, in " << shader.name;
        }
    }
    ASSERT_FALSE(shared.empty());
    for (std::size_t index = 0; index < shared.size(); ++index) {
        EXPECT_GT(uses[index], 0) << "no shader has " << shared[index].layout.type_name << " of "
                                  << shared[index].folder << "/, so nothing was checked";
    }
}

TEST(SharedStructs, AMemberThatDiffersIsNamed) {
    const std::vector<Layout> structs = structs_in("measure_comp");
    const auto theirs = std::ranges::find(structs, "DrawBlock", &Layout::type_name);
    ASSERT_NE(theirs, structs.end());
    const auto difference_after = [&](auto change) {
        Layout ours = transom::layout_of<glsl::DrawBlock>();
        change(*std::ranges::find(ours.members, "focal", &Layout::name));
        return difference(ours, *theirs);
    };
    EXPECT_TRUE(difference_after([](Layout& member) {
                    member.offset -= 4;
                }).starts_with("\"focal\" is at offset"));
    EXPECT_EQ(difference_after([](Layout& member) { member.scalar = transom::Scalar::u32; }),
              "\"focal\" is uint in C++ and float in the shader");
}

} // namespace
