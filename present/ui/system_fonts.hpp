#pragma once

#include <memory>
#include <optional>
#include <string>

namespace transom::present {

/// Asks Fontconfig for fonts. That is loaded at run time, so that a machine can do without it.
class SystemFonts {
public:
    struct Face {
        std::string path;
        /// Within a collection.
        int index;
    };

    SystemFonts();
    SystemFonts(const SystemFonts&) = delete;
    SystemFonts& operator=(const SystemFonts&) = delete;
    ~SystemFonts();

    /// The best font for a character, which may lack it all the same.
    [[nodiscard]] std::optional<Face> find(char32_t character) const;

private:
    struct Fontconfig;
    std::unique_ptr<Fontconfig> fontconfig_;
};

} // namespace transom::present
