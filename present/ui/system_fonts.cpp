#include "present/ui/system_fonts.hpp"

#include "base/library.hpp"

namespace transom::present {

/// Declared here, so that building needs no headers. All its objects are opaque, and zero is
/// success.
struct SystemFonts::Fontconfig {
    void* (*load_config)() = nullptr;
    void (*destroy_config)(void* config) = nullptr;
    void* (*parse)(const char* name) = nullptr;
    int (*substitute)(void* config, void* pattern, int kind) = nullptr;
    void (*add_defaults)(void* pattern) = nullptr;
    void* (*match)(void* config, void* pattern, int* result) = nullptr;
    int (*get_text)(const void* pattern, const char* key, int which, const char** text) = nullptr;
    int (*get_number)(const void* pattern, const char* key, int which, int* number) = nullptr;
    void (*destroy_pattern)(void* pattern) = nullptr;

    /// One of our own, which leaves the program's alone.
    void* config = nullptr;
};

SystemFonts::SystemFonts() : fontconfig_(std::make_unique<Fontconfig>()) {
    Fontconfig& api = *fontconfig_;
    std::string absence;
    const auto library = base::Library::open("libfontconfig.so.1", absence);
    if (library && library->find("FcInitLoadConfigAndFonts", api.load_config) &&
        library->find("FcConfigDestroy", api.destroy_config) &&
        library->find("FcNameParse", api.parse) &&
        library->find("FcConfigSubstitute", api.substitute) &&
        library->find("FcDefaultSubstitute", api.add_defaults) &&
        library->find("FcFontMatch", api.match) &&
        library->find("FcPatternGetString", api.get_text) &&
        library->find("FcPatternGetInteger", api.get_number) &&
        library->find("FcPatternDestroy", api.destroy_pattern)) {
        api.config = api.load_config();
    }
}

SystemFonts::~SystemFonts() {
    if (fontconfig_->config != nullptr) {
        fontconfig_->destroy_config(fontconfig_->config);
    }
}

std::optional<SystemFonts::Face> SystemFonts::find(char32_t character) const {
    const Fontconfig& api = *fontconfig_;
    if (api.config == nullptr) {
        return std::nullopt;
    }
    using Pattern = std::unique_ptr<void, void (*)(void*)>;
    const std::string name =
        fmt::format("sans-serif:color=false:outline=true:charset={:x}", std::uint32_t{character});
    const Pattern wanted(api.parse(name.c_str()), api.destroy_pattern);
    if (!wanted) {
        return std::nullopt;
    }
    api.substitute(api.config, wanted.get(), 0);
    api.add_defaults(wanted.get());
    int result = 0;
    const Pattern found(api.match(api.config, wanted.get(), &result), api.destroy_pattern);
    const char* path = nullptr;
    int index = 0;
    if (!found || api.get_text(found.get(), "file", 0, &path) != 0 ||
        api.get_number(found.get(), "index", 0, &index) != 0) {
        return std::nullopt;
    }
    // The upper bits choose an instance of a variable font.
    return Face{path, index & 0xffff};
}

} // namespace transom::present
