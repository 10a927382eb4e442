// The layout checker against the truth: what a shader really reads of random structs.
#include "shaders.hpp"

#include <fmt/format.h>

#include <bit>
#include <random>

namespace support {
namespace {

using transom::Layout;
using transom::Scalar;

/// A C++ type, laid out by C's rules, with the GLSL that anyone would first write for it.
struct Made {
    Layout layout;
    std::size_t alignment;
    std::string type;
    std::string lengths = {};
};

class Maker {
public:
    explicit Maker(unsigned seed) : random_(seed), favours_fours_(seed % 2 == 0) {}

    Made structure(int depth) {
        Made made = {{.type_name = fmt::format("S{}", ++structs_)}, 4, ""};
        std::string body;
        for (std::size_t index = 0, count = 1 + pick(3); index < count; ++index) {
            Made member = pick(4) == 0 ? array_of(element(depth)) : element(depth);
            member.layout.name = fmt::format("m{}", index);
            member.layout.offset = aligned(made.layout.size, member.alignment);
            made.layout.size = member.layout.offset + member.layout.size;
            made.alignment = std::max(made.alignment, member.alignment);
            made.layout.members.push_back(member.layout);
            body += fmt::format("{} m{}{}; ", member.type, index, member.lengths);
        }
        made.layout.size = aligned(made.layout.size, made.alignment);
        made.type = made.layout.type_name;
        declarations += fmt::format("struct {} {{ {}}};\n", made.type, body);
        return made;
    }

    std::string declarations;

private:
    static std::size_t aligned(std::size_t at, std::size_t to) { return (at + to - 1) / to * to; }
    std::size_t pick(std::size_t count) { return random_() % count; }
    // Structs of vec4s agree with every layout, so both verdicts come up for each.
    std::size_t width(std::size_t least) {
        return favours_fours_ && pick(4) > 0 ? 4 : least + pick(5 - least);
    }

    Made element(int depth) {
        const std::size_t kind = pick(6);
        if (kind == 0 && depth < 2) {
            return structure(depth + 1);
        }
        if (kind == 1) {
            const std::size_t rows = width(2);
            const std::size_t columns = 2 + pick(2);
            return {{.kind = Layout::Kind::matrix,
                     .size = 4 * rows * columns,
                     .scalar = Scalar::f32,
                     .rows = rows,
                     .columns = columns,
                     .stride = 4 * rows},
                    4,
                    fmt::format("mat{}x{}", columns, rows)};
        }
        const std::size_t rows = width(1);
        const std::size_t which = pick(3);
        // CUDA aligns float2 and float4, and GLM does not.
        return {{.kind = rows == 1 ? Layout::Kind::scalar : Layout::Kind::vector,
                 .size = 4 * rows,
                 .scalar = std::array{Scalar::f32, Scalar::i32, Scalar::u32}[which],
                 .rows = rows},
                rows != 3 && pick(2) == 0 ? 4 * rows : 4,
                rows == 1 ? std::array{"float", "int", "uint"}[which]
                          : fmt::format("{}vec{}", std::array{"", "i", "u"}[which], rows)};
    }

    Made array_of(Made each) {
        const std::size_t length = 1 + pick(2);
        each.lengths = fmt::format("[{}]", length);
        each.layout = {.kind = Layout::Kind::array,
                       .size = length * each.layout.size,
                       .length = length,
                       .stride = each.layout.size,
                       .members = {each.layout}};
        return each;
    }

    std::mt19937 random_;
    bool favours_fours_;
    int structs_ = 0;
};

/// Each number in the struct: how a shader names it, and its word in C++.
struct Leaves {
    void add(const Layout& layout, const std::string& path, std::size_t at) {
        for (std::size_t index = 0; index < layout.length; ++index) {
            add(layout.members[0], fmt::format("{}[{}]", path, index), at + index * layout.stride);
        }
        for (std::size_t index = 0; layout.length == 0 && index < layout.members.size(); ++index) {
            const Layout& member = layout.members[index];
            add(member, path + "." + member.name, at + member.offset);
        }
        for (std::size_t n = 0; layout.members.empty() && n < layout.rows * layout.columns; ++n) {
            const std::string number =
                path + (layout.columns > 1 ? fmt::format("[{}]", n / layout.rows) : "") +
                (layout.rows > 1 ? fmt::format("[{}]", n % layout.rows) : "");
            reads += fmt::format("if (pixel == {}) bits = {}({});\n", words.size(),
                                 layout.scalar == Scalar::f32 ? "floatBitsToUint" : "uint", number);
            words.push_back(static_cast<std::int64_t>(at / 4 + n + 1));
        }
    }

    std::string reads;
    Numbers words;
};

class RandomStructs : public ShaderTest {};

TEST_F(RandomStructs, TheVerdictAgreesWithARoundTripInEachLayout) {
    std::vector<std::uint32_t> counting(4096);
    for (std::uint32_t word = 0; word < counting.size(); ++word) {
        counting[word] = std::bit_cast<std::uint32_t>(2.0F) + word + 1;
    }
    const auto data = array_of<std::uint32_t>({counting.size()}, counting);
    std::map<std::string, int> tally;
    for (unsigned seed = 1; seed <= 24; ++seed) {
        Maker maker(seed);
        const Made made = maker.structure(0);
        Leaves leaves;
        leaves.add(made.layout, "data[0]", 0);
        leaves.add(made.layout, "data[1]", made.layout.size);
        for (const auto& [packing, qualifier] : {std::pair(transom::Packing::scalar, "scalar"),
                                                 std::pair(transom::Packing::std430, "std430"),
                                                 std::pair(transom::Packing::std140, "std140")}) {
            const auto shader = [&, name = qualifier](const std::string& structs, bool checked) {
                return Shader{
                    .fragment = fragment(
                        fmt::format("{}layout({}) buffer B {{ S1 data[]; }};", structs, name),
                        "uint bits = 0;\n" + leaves.reads + "color = unpackUnorm4x8(bits);"),
                    .arrays = {{"data", data, made.layout, {.check_layout = checked}}}};
            };
            const auto count = static_cast<int>(leaves.words.size());
            const bool survives = spell(shader(maker.declarations, false), count) == leaves.words;
            const std::string verdict = refusal(shader(maker.declarations, true));
            EXPECT_EQ(verdict.empty(), survives) << qualifier << "\n"
                                                 << maker.declarations << verdict;
            ++tally[qualifier + std::string(survives ? " agrees" : " differs")];

            // What is generated reads right, and exists whenever the plain declaration does.
            std::string generated;
            const std::string impossible = error_of(
                [&, as = packing] { generated = transom::glsl_declaration(made.layout, as); });
            EXPECT_TRUE(impossible.empty() || (!survives && packing != transom::Packing::scalar))
                << impossible << "\n"
                << maker.declarations;
            if (impossible.empty() && !survives) {
                EXPECT_EQ(spell(shader(generated, true), count), leaves.words) << generated;
            }
        }
    }
    EXPECT_EQ(tally.size(), 6U) << testing::PrintToString(tally);
}

} // namespace
} // namespace support
