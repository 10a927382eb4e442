#include "present/ui/scales.hpp"

#include "present/ui/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// Cut short if need be, but never the note, without which the labels would be false.
std::string title_with_note(const std::string& title, const Ticks& ticks, float room) {
    const std::string note = note_of(ticks);
    return fitted(title, room - width_of(note)) + note;
}

Ticks ticks_of_labels(std::uint32_t count, float height) {
    const auto apart = static_cast<std::uint32_t>(
        std::ceil(1.1F * ImGui::GetFontSize() * static_cast<float>(count) / height));
    Ticks ticks;
    for (std::uint32_t label = 0; label < count; label += apart) {
        ticks.ticks.push_back({(label + 0.5) / count, std::to_string(label)});
    }
    return ticks;
}

} // namespace

int steps_along(const Area& area, Side side) {
    const float steps =
        (side == Side::bottom ? area.width() / 3.6F : area.height() / 2.6F) / ImGui::GetFontSize();
    return std::clamp(static_cast<int>(steps), 3, 9);
}

void show_scale(const Area& area, Side side, const Ticks& ticks, const std::string& title,
                const Area& room) {
    const float em = ImGui::GetFontSize();
    const float line = line_width();
    const float length = std::round(0.3F * em) + line;
    const float gap = length + 0.25F * em;
    const bool is_level = side == Side::bottom;
    float widest = 0;
    std::optional<std::pair<float, float>> last;
    for (const auto& [position, number] : ticks.ticks) {
        const auto share = static_cast<float>(position);
        const std::string label = typeset(number);
        const float at = is_level ? std::round(area.left - line + share * (area.width() + line))
                                  : std::round(area.bottom - share * (area.height() + line));
        const float reach = is_level ? width_of(label) / 2 + 0.3F * em : 0.45F * em;
        fill(is_level             ? Area{at, area.bottom, at + line, area.bottom + length}
             : side == Side::left ? Area{area.left - length, at, area.left, at + line}
                                  : Area{area.right, at, area.right + length, at + line},
             theme().text);
        // A label that would run into the one before is left out.
        if ((last && std::abs(at - last->first) < reach + last->second) ||
            (is_level && (at - reach < room.left || at + reach > room.right))) {
            continue;
        }
        last = {at, reach};
        widest = std::max(widest, width_of(label));
        if (is_level) {
            draw_text({at, area.bottom + gap}, {0.5F, 0}, label);
        } else {
            draw_text({side == Side::left ? area.left - gap : area.right + gap, at},
                      {side == Side::left ? 1.0F : 0.0F, 0.5F}, label);
        }
    }
    if (is_level) {
        draw_text({(area.left + area.right) / 2, area.bottom + gap + 1.3F * em}, {0.5F, 0},
                  title_with_note(title, ticks, room.width()));
        return;
    }
    // In steps, so that the title does not shake while the numbers change.
    const float aside = gap + 0.35F * em + std::ceil(2 * widest / em) * em / 2;
    const float left = side == Side::left ? std::max(area.left - aside - em, room.left)
                                          : std::min(area.right + aside, room.right - 1.2F * em);
    draw_upright_text({left, (area.top + area.bottom) / 2},
                      title_with_note(title, ticks, room.height()));
}

void show_bar(const Legend& legend, const Area& area, bool wraps) {
    const float em = ImGui::GetFontSize();
    const Area bar = {area.left + std::round(0.8F * em), area.top,
                      area.left + std::round(1.8F * em), area.bottom};
    const auto y_of = [&](float entry) {
        return bar.bottom - bar.height() * std::clamp(entry / 255, 0.0F, 1.0F);
    };
    for (std::size_t entry = 0; entry < legend.palette.size(); ++entry) {
        const auto middle = static_cast<float>(entry);
        fill({bar.left, y_of(middle + 0.5F), bar.right, y_of(middle - 0.5F)},
             legend.palette[entry] | IM_COL32_A_MASK);
    }
    outline(bar, theme().text);
    if (legend.has_labels) {
        const auto count = static_cast<std::uint32_t>(legend.ends.y - legend.ends.x);
        show_scale(bar, Side::right, ticks_of_labels(count, bar.height()),
                   wraps ? fmt::format("{} mod {}", legend.label, count) : legend.label, area);
    } else {
        show_scale(bar, Side::right,
                   ticks_of(legend.ends.x, legend.ends.y, legend.is_logarithmic,
                            steps_along(bar, Side::right)),
                   legend.label, area);
    }
}

} // namespace transom::present
