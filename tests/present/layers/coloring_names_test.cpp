// A coloring is compiled together with its layer's own GLSL, whose names must stay out of its way.
#include "support/pictures.hpp"

#include <string>

namespace support {
namespace {

class ColoringNames : public PictureTest {
protected:
    /// Of each kind in the layers' text: types, blocks, members, constants, functions, their
    /// parameters, and locals.
    const std::vector<std::string> names = {
        "Parameters",      "Uniforms",   "DrawBlock", "Source",    "Format",    "DataStats",
        "Probe",           "parameters", "params",    "draw",      "positions", "colors",
        "auxiliary",       "indices",    "palette",   "stats",     "grid",      "origin",
        "spacing",         "components", "padding",   "mip_level", "f32",       "variant",
        "color_attribute", "color_at",   "read",      "format",    "word",      "fraction",
        "measured",        "range",      "level",     "height"};

    /// A coloring that gives the usual colour only if each of the names stands for 1.
    [[nodiscard]] std::string source() const {
        std::string sum = "0";
        for (const std::string& name : names) {
            sum += " + " + name;
        }
        return "vec4 color(Cell cell) { return " + sum + " == " + std::to_string(names.size()) +
               " ? cell.color : vec4(1); }";
    }
};

TEST_F(ColoringNames, ItsParametersCanHaveTheLayersNames) {
    transom::Coloring coloring;
    std::string members;
    for (const std::string& name : names) {
        members += "int " + name + ";\n";
        coloring.parameters.push_back({name, 1});
    }
    coloring.source = "uniform Look {\n" + members + "};\n" + source();
    const auto data = array_of<float>({2, 2}, {0, 1, 2, 3});
    EXPECT_EQ(draw(transom::Image{.pixels = data, .coloring = coloring}, 2, 2),
              draw(transom::Image{data}, 2, 2));
}

// A definition replaces a name wherever it stands, so compiling is proof enough.
TEST_F(ColoringNames, ItsDefinitionsCanHaveTheLayersNames) {
    transom::Coloring coloring = {source()};
    for (const std::string& name : names) {
        coloring.glsl.definitions.push_back(name + "=1");
    }
    const auto data = bridge.array<float>("data", {2, 2});
    transom::Viewer viewer(bridge, headless(1, 1));
    EXPECT_NO_THROW(viewer.add(transom::Image{.pixels = data, .coloring = coloring}).remove());
    EXPECT_NO_THROW(viewer.add(transom::Surface{.height = data, .coloring = coloring}).remove());
}

} // namespace
} // namespace support
