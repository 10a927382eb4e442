#pragma once

#include <strings.h>

#include <algorithm>
#include <initializer_list>
#include <optional>

namespace transom::base {

/// Reads an environment variable's value as on or off. Null, for an unset one, is on. Nothing if
/// the value means neither.
inline std::optional<bool> is_switched_on(const char* value) noexcept {
    const auto is_one_of = [&](std::initializer_list<const char*> words) {
        return std::ranges::any_of(words,
                                   [&](const char* word) { return strcasecmp(value, word) == 0; });
    };
    if (value == nullptr || is_one_of({"", "1", "on", "true", "yes"})) {
        return true;
    }
    return is_one_of({"0", "off", "false", "no"}) ? std::optional(false) : std::nullopt;
}

} // namespace transom::base
