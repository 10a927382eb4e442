#include "present/ui/legends.hpp"

#include "present/layers/common/builtin_spec.hpp"
#include "present/ui/axis_labels.hpp"
#include "present/ui/theme.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// The least height that a colour bar needs, with its title and margins, in units of the font size.
constexpr float least_bar_room = 10;

/// Draws a colour bar that ends at `right`, in the middle of the panel as far as it can stay below
/// `top`. Returns its left edge. It is left out if that would lie beyond `limit`.
std::optional<float> show_bar(const Legend& legend, float limit, float right, float top,
                              const Area& panel) {
    const float em = ImGui::GetFontSize();
    const auto [ticks, offset] = ticks_of(legend.low, legend.high, legend.is_logarithmic);
    const std::string subtitle = offset.empty() ? "" : offset + " +";
    const float heading = (offset.empty() ? 2.3F : 3.4F) * em;
    const float height = std::round(std::min(16 * em, panel.bottom - top - heading - 2.7F * em));
    float labels = 0;
    for (const auto& [position, label] : ticks) {
        labels = std::max(labels, width_of(label));
    }
    const float width =
        std::max({1.6F * em + labels, width_of(legend.label), width_of(subtitle)}) + 1.2F * em;
    if (right - width < limit) {
        return std::nullopt;
    }
    const float centred = (panel.top + panel.bottom - height + heading) / 2 - 0.45F * em;
    const ImVec2 corner = {std::round(right - width + 0.6F * em),
                           std::round(std::max(centred, top + heading))};
    draw_backdrop({right - width, corner.y - heading}, {right, corner.y + height + em});
    draw_text({corner.x, corner.y - heading + 0.4F * em}, {0, 0}, legend.label);
    draw_text({corner.x, corner.y - 1.9F * em}, {0, 0}, subtitle);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float edge = corner.x + std::round(em);
    for (int row = 0; row < static_cast<int>(height); ++row) {
        const float y = static_cast<float>(row);
        const ImU32 color =
            legend.palette[static_cast<std::size_t>(255.5F - 255 * y / (height - 1))] |
            IM_COL32_A_MASK;
        list.AddRectFilled({corner.x, corner.y + y}, {edge, corner.y + y + 1}, color);
    }
    float labelled = FLT_MAX;
    for (const auto& [position, label] : ticks) {
        const float y = corner.y + std::round((height - 1) * static_cast<float>(1 - position));
        // On a short bar, a label that would run into the one below is left out.
        if (labelled - y >= 0.85F * em) {
            list.AddRectFilled({edge, y}, {edge + std::round(0.3F * em), y + std::ceil(em / 20)},
                               dim_text_color);
            draw_text({edge + 0.6F * em, y}, {0, 0.5F}, label);
            labelled = y;
        }
    }
    return right - width;
}

float tag_padding() {
    return 0.35F * ImGui::GetFontSize();
}

/// From the top of one tag to the top of the next.
float tag_pitch() {
    return ImGui::GetFontSize() + 3 * tag_padding();
}

/// Where one line of text and its backdrop lie. `anchor` is 1 if `at` is the top right corner, and
/// a half if it is the middle of the top.
Area area_of_tag(ImVec2 at, float anchor, const std::string& text) {
    const float width = width_of(text) + 3 * tag_padding();
    const float left = at.x - anchor * width;
    return {left, at.y, left + width, at.y + tag_pitch() - tag_padding()};
}

void show_tag(const Area& area, const std::string& text, ImU32 behind) {
    draw_backdrop({area.left, area.top}, {area.right, area.bottom}, behind);
    draw_text({area.left + 1.5F * tag_padding(), area.top + tag_padding()}, {0, 0}, text);
}

/// Dark shades of the colours that the layers draw these in, so that the text stands out.
ImU32 color_of(Tag::Kind kind) {
    return kind == Tag::Kind::nan        ? IM_COL32(150, 0, 150, 235)
           : kind == Tag::Kind::infinity ? IM_COL32(0, 115, 125, 235)
           : kind == Tag::Kind::outside  ? IM_COL32(165, 80, 0, 235)
                                         : IM_COL32(58, 62, 74, 235);
}

/// Stacks the tags from the top right corner of `room`, each in the longest wording that fits. If
/// there are too many, the last row counts the rest.
void show_tags(const std::vector<Tag>& tags, const Area& room, std::size_t panel,
               std::vector<Legends::Link>& links) {
    const auto rows = static_cast<std::size_t>(
        std::max((room.bottom - room.top + tag_padding()) / tag_pitch(), 1.0F));
    const ImGuiIO& io = ImGui::GetIO();
    for (std::size_t row = 0; row < std::min(rows, tags.size()); ++row) {
        const ImVec2 at = {room.right, room.top + static_cast<float>(row) * tag_pitch()};
        const Tag& tag = tags[row];
        if (row > 0 && row + 1 == rows && rows < tags.size()) {
            const std::string more = fmt::format("{} more", tags.size() - row);
            show_tag(area_of_tag(at, 1, more), more, color_of(tag.kind));
            break;
        }
        const std::string& text =
            *std::find_if(tag.wordings.begin(), tag.wordings.end() - 1, [&](const auto& wording) {
                return area_of_tag(at, 1, wording).left >= room.left;
            });
        const Area area = area_of_tag(at, 1, text);
        show_tag(area, text, color_of(tag.kind));
        if (!tag.place) {
            continue;
        }
        links.push_back({area, panel, *tag.place});
        if (area.contains(io.MousePos.x, io.MousePos.y) && !io.WantCaptureMouse &&
            !ImGui::IsAnyMouseDown()) {
            ImGui::GetBackgroundDrawList()->AddRect(
                {std::round(area.left), std::round(area.top)},
                {std::round(area.right), std::round(area.bottom)}, text_color,
                ImGui::GetStyle().WindowRounding);
        }
    }
}

/// A layer has no legend if none of its values is on its scale, so the spec is asked too.
bool has_logarithmic_scale(const LayerSpec& spec, const Report& report) {
    const auto* builtin = dynamic_cast<const BuiltinSpec*>(&spec);
    return report.legend ? report.legend->is_logarithmic
                         : builtin != nullptr && builtin->range.scale == Scale::logarithmic;
}

} // namespace

Legends::Legends(const Layers& layers, const std::vector<Report>& reports, std::size_t panels,
                 std::vector<Curve> curves)
    : panels_(panels), curves_(std::move(curves)) {
    std::vector<Legend> bars;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const LayerInstance& layer = *layers[index];
        const LayerSpec& spec = layer.spec();
        const Report& report = reports[index];
        if (!report.error.empty()) {
            errors_.push_back(report.error);
        }
        if (std::string error = layer.program() ? layer.program()->error() : ""; !error.empty()) {
            errors_.push_back(std::move(error));
        }
        if (static_cast<std::size_t>(spec.panel) >= panels) {
            continue;
        }
        Panel& panel = panels_[static_cast<std::size_t>(spec.panel)];
        if (panels > 1 && panel.title.empty()) {
            panel.title = spec.name;
        }
        // Layers that share a scale share its bar.
        if (report.legend && std::ranges::find(bars, *report.legend) == bars.end()) {
            bars.push_back(*report.legend);
            panel.bars.push_back(*report.legend);
        }
        // The gravest come first, as a low panel has no room for all.
        for (Tag& tag : tags_of(spec.name, report.findings, has_logarithmic_scale(spec, report))) {
            const auto place = std::ranges::upper_bound(panel.tags, tag.kind, {}, &Tag::kind);
            panel.tags.insert(place, std::move(tag));
        }
    }
}

bool Legends::is_empty() const noexcept {
    return panels_.size() == 1 && curves_.empty() && errors_.empty() && panels_[0].bars.empty() &&
           panels_[0].tags.empty();
}

std::vector<Legends::Link> Legends::show(const Area& covered) const {
    std::vector<Link> links;
    show_curves(curves_);
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        show_panel(panel, covered, links);
    }
    if (!errors_.empty()) {
        show_errors();
    }
    return links;
}

void Legends::show_panel(std::size_t index, const Area& covered, std::vector<Link>& links) const {
    const auto& [title, bars, tags] = panels_[index];
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const auto [corner, size] =
        panel_area(index, panels_.size(),
                   {static_cast<std::uint32_t>(screen.x), static_cast<std::uint32_t>(screen.y)});
    const glm::vec2 low(corner.x, corner.y);
    const glm::vec2 high = low + glm::vec2(size_of(size));
    const Area panel = {low.x, low.y, high.x, high.y};
    const float middle = (low.x + high.x) / 2;
    const float em = ImGui::GetFontSize();
    const float margin = std::round(0.66F * em);
    Area room = {low.x + margin, low.y + margin, high.x - margin, high.y - margin};
    if (!title.empty()) {
        show_tag(area_of_tag({middle, room.top}, 0.5F, title), title, backdrop_color);
        room.top += tag_pitch();
    }
    // The tags go above the colour bars if both fit, and otherwise to their left. Where that is too
    // narrow as well, the bars give way.
    const float under_tags = room.top + static_cast<float>(tags.size()) * tag_pitch();
    const bool is_stacked = !tags.empty() && high.y - under_tags > least_bar_room * em;
    const float limit = tags.empty() || is_stacked ? -FLT_MAX : room.left + 9 * em;
    float right = room.right;
    for (const Legend& bar : bars) {
        // Bars are also left out of a low panel, and once they would fill its right half.
        if (high.y - low.y <= least_bar_room * em || right - 4 * em <= middle) {
            break;
        }
        if (const auto left = show_bar(bar, limit, right, is_stacked ? under_tags : low.y, panel)) {
            right = *left - margin / 2;
        }
    }
    room.right = is_stacked ? room.right : right;
    if (covered.top < under_tags && covered.bottom > room.top &&
        covered.right + margin + 4 * em < room.right) {
        room.left = std::max(room.left, covered.right + margin);
    }
    show_tags(tags, room, index, links);
}

void Legends::show_errors() const {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float margin = ImGui::GetFontSize() * 2 / 3;
    ImGui::SetNextWindowPos({margin, screen.y - margin}, ImGuiCond_Always, {0, 1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, {0.42F, 0.06F, 0.08F, 0.95F});
    if (ImGui::Begin("errors", nullptr,
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoDecoration |
                         ImGuiWindowFlags_NoInputs)) {
        ImGui::PushTextWrapPos(std::max(screen.x - 3 * margin, 1.0F));
        for (const std::string& error : errors_) {
            ImGui::TextUnformatted(error.c_str());
        }
        ImGui::PopTextWrapPos();
    }
    ImGui::End();
    ImGui::PopStyleColor();
}

} // namespace transom::present
