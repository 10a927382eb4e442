#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace transom::present {

/// A line of UTF-8 with a caret and a selection. Places are offsets in bytes.
class LineEditor {
public:
    /// All of it starts selected. Typing never makes it longer than `most_bytes`.
    LineEditor(std::string text, std::size_t most_bytes)
        : text_(std::move(text)), most_bytes_(most_bytes), caret_(text_.size()) {}

    /// Replaces the selection. It ignores control characters, and numbers that are no character.
    void type(char32_t character);
    /// Takes one of `key_names`, and ignores those that edit nothing.
    void press(std::string_view key, bool has_shift, bool has_control);
    void move_to(std::size_t place, bool selects) noexcept;
    void select_all() noexcept;

    [[nodiscard]] const std::string& text() const noexcept { return text_; }
    [[nodiscard]] std::size_t caret() const noexcept { return caret_; }
    /// The selection lies between this and the caret.
    [[nodiscard]] std::size_t anchor() const noexcept { return anchor_; }
    /// The end of the character that starts at `place`.
    [[nodiscard]] std::size_t after(std::size_t place) const noexcept;

private:
    [[nodiscard]] std::size_t before(std::size_t place) const noexcept;
    [[nodiscard]] bool is_inside_character(std::size_t place) const noexcept;
    void replace_selection(const std::string& with);

    std::string text_;
    std::size_t most_bytes_;
    std::size_t caret_;
    std::size_t anchor_ = 0;
};

} // namespace transom::present
