#include "present/ui/header.hpp"

#include "present/ui/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace transom::present {
namespace {

/// Dark shades of the colours that the layers draw these in, so that the text stands out.
ImU32 color_of(Tag::Kind kind) {
    return kind == Tag::Kind::nan        ? IM_COL32(150, 0, 150, 255)
           : kind == Tag::Kind::infinity ? IM_COL32(0, 115, 125, 255)
           : kind == Tag::Kind::outside  ? IM_COL32(165, 80, 0, 255)
                                         : IM_COL32(58, 62, 74, 255);
}

/// With its padding, and the gap to the next.
float pitch_of(const std::string& text) {
    return std::round(width_of(text) + 1.3F * ImGui::GetFontSize());
}

float pitch_of(const std::vector<std::string>& texts) {
    float sum = 0;
    for (const std::string& text : texts) {
        sum += pitch_of(text);
    }
    return sum;
}

/// The last tags are shortened first. If their shortest wordings do not fit, the last text counts
/// those that are left out. Also gives how many are not.
std::pair<std::vector<std::string>, std::size_t> word_tags(const std::vector<Tag>& tags,
                                                           float wanted_room, float room) {
    constexpr std::size_t most_shown = 12;
    std::size_t shown = std::min(tags.size(), most_shown);
    std::vector<std::string> texts;
    for (const Tag& tag : std::span(tags).first(shown)) {
        texts.push_back(tag.wordings.front());
    }
    for (std::size_t at = shown; at-- > 0;) {
        for (const std::string& wording : tags[at].wordings) {
            texts[at] = pitch_of(texts) > wanted_room ? wording : texts[at];
        }
    }
    while (shown > 1 && (pitch_of(texts) > room || (shown == most_shown && shown < tags.size()))) {
        texts.resize(--shown);
        texts.push_back(fmt::format("{} more", tags.size() - shown));
    }
    texts.resize(pitch_of(texts) > room ? shown : texts.size());
    return {texts, shown};
}

} // namespace

std::vector<Area> show_header(const Area& header, float middle, const std::string& title,
                              const std::vector<Tag>& tags) {
    const float em = ImGui::GetFontSize();
    const float left = header.left + 0.4F * em;
    // Above the middle, since a colour bar's top label reaches into the header.
    const float level = (header.top + header.bottom) / 2 - std::round(0.2F * em);
    const float room = header.right - left;
    const auto [texts, shown] = word_tags(tags, room - std::min(width_of(title), room / 2), room);
    std::vector<Area> areas;
    float right = header.right;
    for (std::size_t at = 0; at < texts.size(); ++at) {
        right -= pitch_of(texts[at]);
        const Area area = {right, level - 0.7F * em, right + pitch_of(texts[at]) - 0.4F * em,
                           level + 0.7F * em};
        fill(area, color_of(tags[at].kind), em / 4);
        draw_text({(area.left + area.right) / 2, level}, {0.5F, 0.5F}, texts[at], IM_COL32_WHITE);
        areas.push_back(area);
    }
    areas.resize(shown);
    right -= 0.4F * em;
    const std::string line = fitted(title, right - left);
    const float width = width_of(line);
    draw_text({std::max(std::min(middle - width / 2, right - width), left), level}, {0, 0.5F},
              line);
    return areas;
}

} // namespace transom::present
