// The texts of one GLSL compilation: the main one, and all that it includes.
#pragma once

#include "present/spirv/files.hpp"

#include <transom/spirv.hpp>

#include <deque>
#include <functional>
#include <string_view>

namespace transom::present {

/// Gives the text of an include that only the layer can make, such as <transom/structs.glsl>.
using Generator = std::function<std::optional<std::string>(std::string_view name)>;

class Texts {
public:
    struct Text {
        /// For messages.
        std::string name;
        /// Empty unless it came from a file.
        std::filesystem::path path;
        /// With plain line ends and no byte-order mark.
        std::string source;
        /// The text that included it.
        const Text* parent;
        std::size_t index;
    };

    Texts(const GlslOptions& options, const Generator& generator, Files& files)
        : options_(options), generator_(generator), files_(files) {}

    const Text& add(std::string name, std::filesystem::path path, std::string_view bytes,
                    const Text* parent = nullptr);

    /// Throws if there is no such file, or for a cycle.
    const Text& include(const std::string& name, const Text& from);

    /// Null for a number that no text has.
    [[nodiscard]] const Text* find(std::size_t index) const noexcept {
        return index < texts_.size() ? &texts_[index] : nullptr;
    }

private:
    const Text& include_file(const std::filesystem::path& path, std::string_view bytes,
                             const Text& from);

    const GlslOptions& options_;
    const Generator& generator_;
    Files& files_;
    std::deque<Text> texts_;
    std::vector<const Text*> only_once_;
    std::size_t total_bytes_ = 0;
};

} // namespace transom::present
