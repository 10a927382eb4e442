// Writes GLSL struct declarations whose members have the same offsets as in C++, for
// `glsl_declaration` and <transom/structs.glsl>. Where C++ leaves a gap that GLSL would not, the
// struct gets a member called "padding_at_<offset>".
#pragma once

#include <transom/layout.hpp>

#include <set>

namespace transom::present {

/// Collects the declarations of structs. A struct that several others contain is declared once.
class GlslDeclarations {
public:
    explicit GlslDeclarations(Packing packing) : packing_(packing) {}

    /// Throws, naming the member, if the packing rules cannot give a member its C++ offset.
    void add(const Layout& structure);
    [[nodiscard]] std::string text() const;

private:
    /// A type as GLSL will lay it out.
    struct GlslType {
        std::string type;
        /// The array suffix that follows a member's name, such as "[3][2]".
        std::string lengths;
        std::size_t size;
        std::size_t alignment;
    };

    GlslType declare(const Layout& layout, const std::string& path);
    GlslType declare_numbers(Scalar scalar, std::size_t count);
    GlslType declare_array(const Layout& layout, const std::string& path);
    GlslType declare_struct(const Layout& layout, const std::string& path);
    GlslType declare_bytes(std::size_t size, bool as_words);
    void pad(std::string& body, std::size_t from, std::size_t to);
    std::string name_struct(const std::string& wanted, const std::string& body);
    [[noreturn]] void refuse(const std::string& path, const std::string& why) const;

    Packing packing_;
    /// The suffixes of the GL_EXT_shader_explicit_arithmetic_types extensions that are needed.
    std::set<std::string> extensions_;
    /// Names and bodies, inner structs first.
    std::vector<std::pair<std::string, std::string>> structs_;
};

} // namespace transom::present
