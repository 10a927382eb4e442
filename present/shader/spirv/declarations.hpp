// GLSL declarations that lie as C++ structs do.
#pragma once

#include <transom/layout.hpp>

#include <set>

namespace transom::present {

/// Declares each struct once, however many others it is in.
class Declarations {
public:
    explicit Declarations(Packing packing) : packing_(packing) {}

    /// Throws, naming the member, if the packing cannot place it as C++ does.
    void add(const Layout& structure);
    [[nodiscard]] std::string text() const;

private:
    /// A type as GLSL will lay it out.
    struct Declared {
        std::string type;
        std::string lengths;
        std::size_t size;
        std::size_t alignment;
    };

    Declared declare(const Layout& layout, const std::string& path);
    Declared declare_numbers(Scalar scalar, std::size_t count);
    Declared declare_array(const Layout& layout, const std::string& path);
    Declared declare_struct(const Layout& layout, const std::string& path);
    Declared declare_bytes(std::size_t size, bool as_words);
    void pad(std::string& body, std::size_t from, std::size_t to);
    std::string name_struct(const std::string& wanted, const std::string& body);
    [[noreturn]] void refuse(const std::string& path, const std::string& why) const;

    Packing packing_;
    std::set<std::string> extensions_;
    /// Names and bodies, inner structs first.
    std::vector<std::pair<std::string, std::string>> structs_;
};

} // namespace transom::present
