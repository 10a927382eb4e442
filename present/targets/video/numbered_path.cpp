#include "present/targets/video/numbered_path.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace transom::present {
namespace {

/// With each "%%" as "%". Nothing if a "%" stands alone.
std::optional<std::string> without_doubled_percents(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '%' && !text.substr(at++).starts_with("%%")) {
            return std::nullopt;
        }
        plain += text[at];
    }
    return plain;
}

} // namespace

NumberedPath::NumberedPath(const std::string& pattern)
    : folder_(pattern.substr(0, pattern.rfind('/') + 1)) {
    const std::string name = pattern.substr(folder_.size());
    before_ = name.substr(0, name.size() - 4);
    after_ = name.substr(before_.size());
    before_ = without_doubled_percents(before_).value_or(before_);
    // Of several, as in "50%done_%03d.png", the number is the last one with a width, if any has.
    bool has_width = false;
    for (std::size_t mark = name.find('%'); mark != std::string::npos;
         mark = name.find('%', mark + 1)) {
        const std::size_t end = name.find_first_not_of("0123456789", mark + 1);
        const std::string width = name.substr(mark + 1, end - mark - 1);
        // As in "100%%done.png". With no other character before it, npos + 1 is the name's start.
        const bool is_doubled = (mark - (name.find_last_not_of('%', mark) + 1)) % 2 == 1;
        if (name[end] != 'd' || width.size() > 3 || (width.empty() && (has_width || is_doubled))) {
            continue;
        }
        has_width = !width.empty();
        digits_ = std::max(std::stoi("0" + width), 1);
        before_ = name.substr(0, mark);
        after_ = name.substr(end + 1);
        const auto plain_before = without_doubled_percents(before_);
        const auto plain_after = without_doubled_percents(after_);
        if (plain_before && plain_after) {
            before_ = *plain_before;
            after_ = *plain_after;
            return;
        }
    }
}

std::string NumberedPath::path(std::uint64_t number) const {
    return fmt::format("{}{}{:0{}}{}", folder_, before_, number, digits_, after_);
}

std::optional<std::uint64_t> NumberedPath::number_of(std::string_view name) const {
    if (name.size() <= before_.size() + after_.size()) {
        return std::nullopt;
    }
    std::uint64_t number = 0;
    std::from_chars(name.data() + before_.size(), name.data() + name.size() - after_.size(),
                    number);
    return path(number).substr(folder_.size()) == name ? std::optional(number) : std::nullopt;
}

} // namespace transom::present
