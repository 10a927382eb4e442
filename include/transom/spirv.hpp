// Compiling, checking and inspecting shaders. None of it needs a device.
#pragma once

#include <transom/layout.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace transom {

/// Where a shader comes from. A file is watched for as long as a layer uses it.
class ShaderSource {
public:
    enum class Kind { none, file, glsl, spirv };

    ShaderSource() = default;

    /// GLSL if it has a line break or a "{" in it, and otherwise the path of a file.
    ShaderSource(std::string text_or_path)
        : kind_(text_or_path.find_first_of("\n{") == std::string::npos ? Kind::file : Kind::glsl),
          text_(std::move(text_or_path)) {}
    ShaderSource(const char* text_or_path)
        : ShaderSource(std::string(text_or_path != nullptr ? text_or_path : "")) {}

    /// A std::filesystem::path.
    template <class Path, class = decltype(std::declval<Path>().native())>
    ShaderSource(const Path& path) : kind_(Kind::file), text_(path.string()) {}

    /// SPIR-V, such as `transom_add_shaders` embeds.
    ShaderSource(std::vector<std::uint32_t> words) : kind_(Kind::spirv), words_(std::move(words)) {}
    template <std::size_t N>
    ShaderSource(const std::uint32_t (&words)[N]) : kind_(Kind::spirv), words_(words, words + N) {}

    /// SPIR-V if it starts as a module does or is named ".spv", and otherwise GLSL.
    static ShaderSource file(std::string path) {
        ShaderSource source(std::move(path));
        source.kind_ = Kind::file;
        return source;
    }

    /// Picks an entry point, where a module has several for one stage.
    [[nodiscard]] ShaderSource entry(std::string name) const {
        ShaderSource source = *this;
        source.entry_ = std::move(name);
        return source;
    }

    explicit operator bool() const noexcept { return kind_ == Kind::spirv || !text_.empty(); }
    [[nodiscard]] Kind kind() const noexcept { return kind_; }
    /// The GLSL, or the path.
    [[nodiscard]] const std::string& text() const noexcept { return text_; }
    [[nodiscard]] const std::vector<std::uint32_t>& words() const noexcept { return words_; }
    [[nodiscard]] const std::string& entry() const noexcept { return entry_; }

private:
    Kind kind_ = Kind::none;
    std::string text_;
    std::vector<std::uint32_t> words_;
    std::string entry_;
};

struct GlslOptions {
    /// Searched after the including file's own folder.
    std::vector<std::string> include_folders = {};
    /// "NAME" or "NAME=VALUE".
    std::vector<std::string> definitions = {};
};

struct BuildOptions {
    /// Of GLSL, as a file's extension gives it: "vert", "frag", "comp"... Empty: from the name.
    std::string stage = {};
    GlslOptions glsl = {};
    /// Whether to fill in `ShaderModule::report`.
    bool report = false;
};

/// A block of a shader's interface.
struct ShaderBlock {
    enum class Kind { storage, uniform, push_constant };

    Kind kind = Kind::storage;
    /// Unset for push constants.
    std::optional<unsigned> set = std::nullopt;
    std::optional<unsigned> binding = std::nullopt;
    /// Its `type_name` is the block's name, and its `name` the instance's, if it has one.
    Layout layout = {};
};

struct EntryPoint {
    std::string name = {};
    /// "vertex", "fragment", "compute"...
    std::string stage = {};
};

struct ShaderModule {
    /// Valid for Vulkan 1.3, and optimised unless the optimiser failed. Names and the whole
    /// interface are kept.
    std::vector<std::uint32_t> words = {};
    std::vector<EntryPoint> entry_points = {};
    std::vector<ShaderBlock> blocks = {};
    /// The files that were read.
    std::vector<std::string> files = {};
    /// One self-contained HTML page that shows what each pass of the optimiser did.
    std::string report = {};
};

/// Compiles if need be, validates and optimises, as a layer does. Throws with the file and line.
TRANSOM_API ShaderModule build_shader(const ShaderSource& source, const BuildOptions& options = {});

} // namespace transom
