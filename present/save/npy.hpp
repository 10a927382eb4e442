// NumPy's .npy format: a header that is a Python dictionary, and then the elements in order.
#pragma once

#include <transom/layout.hpp>
#include <transom/shape.hpp>

#include <optional>
#include <string>
#include <vector>

namespace transom::present {

/// How one element is written. Vectors, matrices and fixed arrays become trailing axes, in the
/// order that they have in memory and without their padding. Structs keep their fields' offsets,
/// unless a bfloat16 in them has grown to a float32.
class NpyElement {
public:
    /// A struct with no layout, or with one that NumPy cannot express, is written as plain bytes.
    NpyElement(const Element& element, const std::optional<Layout>& layout);

    /// The header for an array's first `count` elements. If those are not a whole number of rows,
    /// the file has one dimension.
    [[nodiscard]] std::string header(const Shape& shape, std::size_t count) const;
    /// Whether elements need no conversion, so that an array's bytes can be written as they are.
    [[nodiscard]] bool is_verbatim() const noexcept;
    void append(const char* element, std::string& to) const;

private:
    /// A range of an element's bytes that goes into the file.
    struct ByteRange {
        std::size_t offset;
        std::size_t bytes;
        bool is_bfloat16;
    };
    /// A NumPy dtype as a Python literal, and the trailing axes that it adds to the shape.
    struct Type {
        std::string descr;
        std::vector<std::size_t> axes = {};
    };

    // Each appends to `ranges_` the bytes of the value at `offset`, and returns its dtype, or
    // nothing if the layout overlaps itself or does not fit its size.
    std::optional<Type> describe(const Layout& layout, std::size_t offset);
    std::optional<Type> describe_numbers(const Layout& layout, std::size_t offset);
    std::optional<Type> describe_array(const Layout& layout, std::size_t offset);
    std::optional<Type> describe_struct(const Layout& layout, std::size_t offset);
    Type describe_bytes(std::size_t offset, std::size_t bytes);
    void add_range(const ByteRange& range);
    [[nodiscard]] std::size_t end_of_ranges() const noexcept;

    std::size_t size_;
    std::vector<ByteRange> ranges_;
    Type type_;
};

} // namespace transom::present
