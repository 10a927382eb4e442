#include "present/ui/glyphs.hpp"

#include "present/ui/system_fonts.hpp"

#include <text/ui_font.hpp>

#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>
#include <imgui.h>
#include <stb_truetype.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

namespace transom::present {
namespace {

constexpr char32_t first_private_code = 0xe000;
constexpr std::size_t most_added = 2048;

/// Latin, Greek and Cyrillic, and what numbers are written with.
constexpr ImWchar usual_characters[] = {0x20,   0x17f,  0x370,  0x45f,  0x2026, 0x2026,
                                        0x2070, 0x207b, 0x2212, 0x2212, 0};

} // namespace

class Glyphs::Fonts {
public:
    struct Added {
        const stbtt_fontinfo* font;
        int glyph;
    };

    Fonts() {
        stbtt_InitFont(&builtin, reinterpret_cast<const unsigned char*>(text::ui_font.data()), 0);
    }

    /// Its private code, or zero if there is none to be had.
    char32_t code_of(char32_t character) {
        const auto [known, is_new] = codes_.try_emplace(character, 0);
        if (is_new && added.size() < most_added) {
            const auto number = static_cast<int>(character);
            const stbtt_fontinfo* font =
                stbtt_FindGlyphIndex(&builtin, number) != 0 ? &builtin : from_system(character);
            if (const int glyph = font != nullptr ? stbtt_FindGlyphIndex(font, number) : 0;
                glyph != 0) {
                known->second = first_private_code + static_cast<char32_t>(added.size());
                added.push_back({font, glyph});
            }
        }
        return known->second;
    }

    stbtt_fontinfo builtin = {};
    /// In the order of their codes.
    std::vector<Added> added;

private:
    struct File {
        std::string bytes;
        stbtt_fontinfo font = {};
        bool is_readable = false;
    };

    const stbtt_fontinfo* from_system(char32_t character) {
        const std::optional<SystemFonts::Face> face =
            (system_ ? *system_ : system_.emplace()).find(character);
        if (!face) {
            return nullptr;
        }
        const auto [known, is_new] = files_.try_emplace({face->path, face->index});
        File& file = known->second;
        if (is_new) {
            std::ostringstream whole;
            whole << std::ifstream(face->path, std::ios::binary).rdbuf();
            file.bytes = std::move(whole).str();
            const auto* bytes = reinterpret_cast<const unsigned char*>(file.bytes.data());
            const int start =
                file.bytes.size() > 64 ? stbtt_GetFontOffsetForIndex(bytes, face->index) : -1;
            file.is_readable = start >= 0 && stbtt_InitFont(&file.font, bytes, start) != 0;
        }
        return file.is_readable ? &file.font : nullptr;
    }

    std::map<char32_t, char32_t> codes_;
    std::optional<SystemFonts> system_;
    std::map<std::pair<std::string, int>, File> files_;
};

Glyphs::Glyphs() : fonts_(std::make_unique<Fonts>()) {}
Glyphs::~Glyphs() = default;

std::string Glyphs::legible(const std::string& text) {
    using boost::locale::conv::utf_to_utf;
    if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
        return text;
    }
    std::u32string shown;
    for (const char32_t character : utf_to_utf<char32_t>(text)) {
        const bool is_usual =
            character < first_private_code &&
            ImGui::GetFont()->FindGlyphNoFallback(static_cast<ImWchar>(character)) != nullptr;
        if (const char32_t code =
                is_usual || character == '\n' ? character : fonts_->code_of(character);
            code != 0) {
            shown += code;
        } else {
            shown += utf_to_utf<char32_t>(fmt::format("<U+{:04X}>", std::uint32_t{character}));
        }
    }
    return utf_to_utf<char>(shown);
}

void Glyphs::update(float font_size) {
    if (font_size == font_size_ && fonts_->added.size() == added_) {
        return;
    }
    font_size_ = font_size;
    added_ = fonts_->added.size();
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = config.OversampleV = 1;
    config.PixelSnapH = true;
    atlas.Clear();
    ImFont* font = atlas.AddFontFromMemoryTTF(const_cast<char*>(text::ui_font.data()),
                                              static_cast<int>(text::ui_font.size()), font_size,
                                              &config, usual_characters);

    // Other fonts get the built-in one's em and baseline.
    const stbtt_fontinfo* builtin = &fonts_->builtin;
    const float own_scale = stbtt_ScaleForPixelHeight(builtin, font_size);
    const float em = own_scale / stbtt_ScaleForMappingEmToPixels(builtin, 1);
    int ascent = 0;
    stbtt_GetFontVMetrics(builtin, &ascent, nullptr, nullptr);
    std::vector<int> places;
    for (const auto& [from, glyph] : fonts_->added) {
        const float scale = stbtt_ScaleForMappingEmToPixels(from, em);
        int advance = 0;
        int left = 0;
        int top = 0;
        int right = 0;
        int bottom = 0;
        stbtt_GetGlyphHMetrics(from, glyph, &advance, nullptr);
        stbtt_GetGlyphBitmapBox(from, glyph, scale, scale, &left, &top, &right, &bottom);
        const int most = 4 * static_cast<int>(font_size);
        places.push_back(atlas.AddCustomRectFontGlyph(
            font, static_cast<ImWchar>(first_private_code + places.size()),
            std::clamp(right - left, 1, most), std::clamp(bottom - top, 1, most),
            std::round(scale * static_cast<float>(advance)),
            {static_cast<float>(left),
             std::ceil(own_scale * static_cast<float>(ascent)) + static_cast<float>(top)}));
    }
    unsigned char* coverage = nullptr;
    int width = 0;
    int height = 0;
    atlas.GetTexDataAsAlpha8(&coverage, &width, &height);
    for (std::size_t index = 0; index < places.size(); ++index) {
        const auto& [from, glyph] = fonts_->added[index];
        const ImFontAtlasCustomRect& place = *atlas.GetCustomRectByIndex(places[index]);
        const float scale = stbtt_ScaleForMappingEmToPixels(from, em);
        if (place.IsPacked()) {
            stbtt_MakeGlyphBitmap(from, coverage + std::ptrdiff_t{place.Y} * width + place.X,
                                  place.Width, place.Height, width, scale, scale, glyph);
        }
    }
    atlas_ = std::make_shared<UiMesh::Atlas>(
        UiMesh::Atlas{static_cast<std::uint32_t>(width),
                      static_cast<std::uint32_t>(height),
                      {coverage, coverage + std::ptrdiff_t{width} * height}});
}

} // namespace transom::present
