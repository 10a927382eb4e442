#include "present/ui/line_editor.hpp"

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>

namespace transom::present {

bool LineEditor::is_inside_character(std::size_t place) const noexcept {
    return place > 0 && place < text_.size() &&
           (static_cast<unsigned char>(text_[place]) & 0xc0U) == 0x80;
}

std::size_t LineEditor::before(std::size_t place) const noexcept {
    place -= place > 0 ? 1 : 0;
    while (is_inside_character(place)) {
        --place;
    }
    return place;
}

std::size_t LineEditor::after(std::size_t place) const noexcept {
    place += place < text_.size() ? 1 : 0;
    while (is_inside_character(place)) {
        ++place;
    }
    return place;
}

void LineEditor::move_to(std::size_t place, bool selects) noexcept {
    caret_ = place;
    anchor_ = selects ? anchor_ : place;
}

void LineEditor::select_all() noexcept {
    anchor_ = 0;
    caret_ = text_.size();
}

void LineEditor::replace_selection(const std::string& with) {
    const std::size_t first = std::min(caret_, anchor_);
    const std::size_t count = std::max(caret_, anchor_) - first;
    if (text_.size() - count + with.size() <= most_bytes_) {
        text_.replace(first, count, with);
        move_to(first + with.size(), false);
    }
}

void LineEditor::type(char32_t character) {
    const bool is_control = character < 0x20 || (character >= 0x7f && character < 0xa0);
    // The conversion skips surrogates, and what lies beyond Unicode.
    const std::string bytes = boost::locale::conv::utf_to_utf<char>(std::u32string(1, character));
    if (!is_control && !bytes.empty()) {
        replace_selection(bytes);
    }
}

void LineEditor::press(std::string_view key, bool has_shift, bool has_control) {
    const bool has_selection = caret_ != anchor_;
    const bool collapses = has_selection && !has_shift;
    if (key == "left") {
        move_to(collapses ? std::min(caret_, anchor_) : before(caret_), has_shift);
    } else if (key == "right") {
        move_to(collapses ? std::max(caret_, anchor_) : after(caret_), has_shift);
    } else if (key == "home" || key == "end") {
        move_to(key == "home" ? 0 : text_.size(), has_shift);
    } else if (key == "backspace" || key == "delete") {
        if (!has_selection) {
            move_to(key == "delete" ? after(caret_) : before(caret_), true);
        }
        replace_selection("");
    } else if (key == "a" && has_control) {
        select_all();
    }
}

} // namespace transom::present
