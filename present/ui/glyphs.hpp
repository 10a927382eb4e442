#pragma once

#include "present/render/ui_mesh.hpp"

#include <memory>
#include <string>

namespace transom::present {

/// The font of one ImGui context, which must be current for every call.
///
/// ImGui's atlas is made ahead, and takes characters of 16 bits. So it starts with the European
/// letters of the built-in font. Any other character is looked for there and then in the system's
/// fonts, and is added under a private code when a text first has it.
class Glyphs {
public:
    Glyphs();
    Glyphs(const Glyphs&) = delete;
    Glyphs& operator=(const Glyphs&) = delete;
    ~Glyphs();

    /// The text in the atlas's codes. A character that no font has becomes its number, as
    /// "<U+6E29>".
    std::string legible(const std::string& text);
    /// Outside a frame: makes the atlas again, if it has another size or lacks a character.
    void update(float font_size);
    [[nodiscard]] const std::shared_ptr<const UiMesh::Atlas>& atlas() const noexcept {
        return atlas_;
    }

private:
    class Fonts;
    std::unique_ptr<Fonts> fonts_;
    std::shared_ptr<const UiMesh::Atlas> atlas_;
    float font_size_ = 0;
    std::size_t added_ = 0;
};

} // namespace transom::present
