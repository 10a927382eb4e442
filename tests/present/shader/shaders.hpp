#pragma once

#include "support/folder.hpp"
#include "support/pictures.hpp"

namespace support {

using transom::Shader;
using transom::Viewer;

/// A full-screen shader with `uv`, `color`, and `pixel` for the pixel's column.
inline std::string fragment(const std::string& declarations, const std::string& body) {
    return "layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n" +
           declarations + "\nvoid main() {\n    uint pixel = uint(gl_FragCoord.x);\n" + body +
           "\n}\n";
}

/// A full-screen shader whose pixels "spell" an expression: they hold its value, from 0 to 2^24, in
/// their red, green and blue bytes.
inline std::string spelling(const std::string& declarations, const std::string& expression) {
    return fragment(declarations, "color = unpackUnorm4x8(uint(" + expression + "));");
}

using Numbers = std::vector<std::int64_t>;

inline Numbers numbers_in(const Pixels& pixels) {
    Numbers numbers;
    for (const Rgba& pixel : pixels) {
        numbers.push_back(number_in(Pixels{pixel}));
    }
    return numbers;
}

class ShaderTest : public PictureTest {
protected:
    /// What the first `count` pixels spell.
    Numbers spell(const Shader& shader, int count) { return numbers_in(draw(shader, count, 1)); }

    /// Why `add` refuses it; empty if it does not.
    template <class Options = Shader>
    std::string refusal(const Options& options) {
        return error_of([&] { viewer.add(options).remove(); });
    }

    Viewer viewer{bridge, headless(1, 1)};
};

inline testing::AssertionResult says(const std::string& message,
                                     std::initializer_list<std::string_view> phrases) {
    for (const std::string_view phrase : phrases) {
        if (message.find(phrase) == std::string::npos) {
            return testing::AssertionFailure() << "no \"" << phrase << "\" in: " << message;
        }
    }
    return testing::AssertionSuccess();
}
#define EXPECT_SAYS(message, ...) EXPECT_TRUE(support::says(message, {__VA_ARGS__}))

} // namespace support
