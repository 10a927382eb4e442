#include "present/camera/picture_layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace transom::present {
namespace {

constexpr float least_scale = 0.7F;
constexpr float most_scale = 8;
constexpr float least_share_of_data = 1.0F / 3;

// In font sizes.
constexpr float padding = 0.7F;
constexpr float header_height = 2;
constexpr float controls_width = 17.5F;
constexpr float folded_width = 2.2F;
constexpr float bar_width = 7.2F;
constexpr float least_bar_height = 4;
constexpr float stacked_bar_height = 11;
constexpr float least_plot_width = 14;
constexpr float most_plot_width = 34;
constexpr float least_plot_height = 7;
constexpr float most_plot_height = 12;
constexpr float axes_left = 6;
constexpr float axes_bottom = 3.3F;
constexpr float axes_right = 2;

Area cut_left(Area& from, float width) {
    const float left = std::exchange(from.left, from.left + std::round(width));
    return {left, from.top, from.left, from.bottom};
}

Area cut_right(Area& from, float width) {
    const float right = std::exchange(from.right, from.right - std::round(width));
    return {from.right, from.top, right, from.bottom};
}

Area cut_top(Area& from, float height) {
    const float top = std::exchange(from.top, from.top + std::round(height));
    return {from.left, top, from.right, from.top};
}

Area cut_bottom(Area& from, float height) {
    const float bottom = std::exchange(from.bottom, from.bottom - std::round(height));
    return {from.left, from.bottom, from.right, bottom};
}

/// One of a grid's equal cells.
Area cell_in(const Area& whole, glm::vec2 cell, glm::vec2 cells) {
    const auto x = [&](float column) {
        return whole.left + std::floor(whole.width() * column / cells.x);
    };
    const auto y = [&](float row) {
        return whole.top + std::floor(whole.height() * row / cells.y);
    };
    return {x(cell.x), y(cell.y), x(cell.x + 1), y(cell.y + 1)};
}

/// One try at a layout, with one size of text.
class Divider {
public:
    Divider(const Furnishing& wanted, float scale)
        : wanted_(wanted), em_(font_size(scale)), layout_{scale, wanted.has_axes} {}

    /// False if the data has too little room.
    bool divide(Area room, std::size_t panels, bool has_headers);
    PictureLayout take() { return std::move(layout_); }

private:
    [[nodiscard]] bool has_titles(std::size_t panels) const noexcept {
        return panels > 1 || !wanted_.arrangement.titles[0].empty();
    }
    void cut_errors(Area& room);
    void cut_plots(Area& room);
    [[nodiscard]] float bar_columns(std::size_t count, float height) const;
    std::vector<Area> cut_bars(Area& room, std::size_t count, float columns);
    void add_panels(const Area& room, std::size_t panels, bool has_headers);
    void require_share(const Area& part, const Area& whole);

    const Furnishing& wanted_;
    const float em_;
    PictureLayout layout_;
    bool fits_ = true;
};

void Divider::require_share(const Area& part, const Area& whole) {
    fits_ = fits_ && part.width() >= least_share_of_data * whole.width() &&
            part.height() >= least_share_of_data * whole.height();
}

void Divider::cut_errors(Area& room) {
    const float per_line = std::max(room.width() / em_ - 2 * padding, 1.0F) / 0.56F;
    float lines = 0;
    for (const std::size_t length : wanted_.error_lines) {
        lines += std::floor(static_cast<float>(length) / per_line) + 1;
    }
    if (lines > 0) {
        layout_.errors =
            cut_bottom(room, std::min((lines + 1) * em_, std::floor(room.height() / 2)));
    }
}

void Divider::cut_plots(Area& room) {
    if (wanted_.plots == 0) {
        return;
    }
    const auto count = static_cast<float>(wanted_.plots);
    const float rows =
        std::ceil(count / std::max(std::floor(room.width() / (least_plot_width * em_)), 1.0F));
    const glm::vec2 cells(std::ceil(count / rows), rows);
    const float height =
        std::clamp(0.35F * room.height() / rows, least_plot_height * em_, most_plot_height * em_);
    Area strip = cut_bottom(room, rows * height);
    strip.right = std::min(strip.right, strip.left + cells.x * most_plot_width * em_);
    fits_ = fits_ && room.width() >= 10 * em_;
    const auto columns = static_cast<std::size_t>(cells.x);
    for (std::size_t plot = 0; plot < wanted_.plots; ++plot) {
        const std::size_t row = plot / columns;
        layout_.plots.push_back(cell_in(strip, {plot % columns, row}, cells));
    }
}

// They are stacked as far as each stays easy to read.
float Divider::bar_columns(std::size_t count, float height) const {
    return std::ceil(static_cast<float>(count) /
                     std::max(std::floor(height / (stacked_bar_height * em_)), 1.0F));
}

std::vector<Area> Divider::cut_bars(Area& room, std::size_t count, float columns) {
    std::vector<Area> bars;
    if (count == 0) {
        return bars;
    }
    const glm::vec2 cells(columns, std::ceil(static_cast<float>(count) / columns));
    const Area strip = cut_right(room, columns * bar_width * em_);
    fits_ = fits_ && strip.height() >= least_bar_height * em_;
    const auto rows = static_cast<std::size_t>(cells.y);
    for (std::size_t bar = 0; bar < count; ++bar) {
        const std::size_t column = bar / rows;
        Area& area = bars.emplace_back(cell_in(strip, {column, bar % rows}, cells));
        cut_top(area, bar % rows > 0 ? 0.8F * em_ : 0);
        cut_bottom(area, bar % rows + 1 < rows ? 0.8F * em_ : 0);
    }
    return bars;
}

// Panels are there to be compared, so their data gets the same size, whichever of them have bars.
void Divider::add_panels(const Area& room, std::size_t panels, bool has_headers) {
    const std::span wanted = std::span(wanted_.panels).first(panels);
    const auto [rows, columns] = wanted_.arrangement.cells_for(panels);
    const bool has_axes = wanted_.has_axes;
    const bool has_bars = std::ranges::max(wanted, {}, &Furnishing::Panel::bars).bars > 0;
    const float pad = has_bars || wanted_.shared_bars > 0 ? padding : 0;
    const float left = std::round((has_axes ? axes_left : pad) * em_);
    const float bottom = std::round((has_axes ? axes_bottom : pad) * em_);
    // Tags come and go, so a panel that has margins anyway keeps room for them.
    const bool has_header = has_headers && (has_titles(panels) || rows * columns > 1 || has_bars ||
                                            wanted[0].has_tags || has_axes || wanted_.has_caption);
    const float top = has_header ? std::round(header_height * em_) : 0;
    const glm::vec2 cells(columns, rows);
    const float height = room.height() / cells.y - top - bottom;
    const auto width_of_bars = [&](const Furnishing::Panel& panel) {
        return std::round(bar_columns(panel.bars, height) * bar_width * em_);
    };
    std::vector<float> rights(columns, has_axes ? std::round(axes_right * em_) : 0);
    for (std::size_t index = 0; index < panels; ++index) {
        rights[index % columns] = std::max(rights[index % columns], width_of_bars(wanted[index]));
    }
    Area inner = room;
    cut_right(inner, std::reduce(rights.begin(), rights.end()));
    float shift = 0;
    for (std::size_t index = 0; index < panels; ++index) {
        const std::size_t column = index % columns;
        const std::size_t row = index / columns;
        Area cell = cell_in(inner, {column, row}, cells);
        shift = column == 0 ? 0 : shift + rights[column - 1];
        cell.left += shift;
        cell.right += shift + rights[column];
        PictureLayout::Panel& panel = layout_.panels.emplace_back(PictureLayout::Panel{cell, cell});
        panel.header = has_header ? cut_top(panel.data, top) : Area{};
        panel.title = has_header ? wanted_.arrangement.titles[index] : "";
        cut_left(panel.data, left);
        cut_bottom(panel.data, bottom);
        cut_right(panel.data, rights[column] - width_of_bars(wanted[index]));
        panel.bars =
            cut_bars(panel.data, wanted[index].bars, bar_columns(wanted[index].bars, height));
        if (panel.data != cell) {
            require_share(panel.data, cell_in(room, {column, row}, cells));
        }
        // A picture may have fewer pixels than panels.
        panel.data.right = std::max(panel.data.right, panel.data.left + 1);
        panel.data.bottom = std::max(panel.data.bottom, panel.data.top + 1);
    }
}

bool Divider::divide(Area room, std::size_t panels, bool has_headers) {
    if (wanted_.controls != Furnishing::Controls::none) {
        const float width =
            wanted_.controls == Furnishing::Controls::open ? controls_width : folded_width;
        layout_.controls = cut_left(room, std::min(width * em_, std::floor(0.6F * room.width())));
    }
    cut_errors(room);
    const Area whole = room;
    if (wanted_.has_caption && has_titles(panels) && has_headers) {
        layout_.caption = cut_top(room, header_height * em_);
    }
    cut_plots(room);
    // Shared bars are as high as the data beside them.
    Area beside = room;
    cut_top(beside, header_height * em_);
    cut_bottom(beside, (wanted_.has_axes ? axes_bottom : padding) * em_);
    layout_.shared_bars =
        cut_bars(beside, wanted_.shared_bars, bar_columns(wanted_.shared_bars, beside.height()));
    room.right = beside.right;
    require_share(room, whole);
    add_panels(room, panels, has_headers);
    return fits_;
}

} // namespace

float font_size(float scale) noexcept {
    return std::round(15 * scale);
}

PictureLayout lay_out(const Furnishing& furnishing, std::size_t panels, VkExtent2D picture,
                      float pixel_scale) {
    Furnishing wanted =
        furnishing.has_ui ? furnishing : Furnishing{.arrangement = furnishing.arrangement};
    const float usual = std::clamp(pixel_scale, least_scale, most_scale);
    float scale = usual;
    bool has_headers = furnishing.has_ui;
    while (true) {
        if (Divider divider(wanted, scale);
            divider.divide(area_of({{}, picture}), panels, has_headers)) {
            return divider.take();
        }
        if (const float least = std::max(least_scale * usual, least_scale); scale > least) {
            scale = std::max(scale - 0.1501F * usual, least);
        } else if (wanted.plots > 0) {
            --wanted.plots;
        } else if (wanted.has_axes) {
            wanted.has_axes = false;
        } else if (auto* most =
                       std::ranges::max_element(wanted.panels, {}, &Furnishing::Panel::bars);
                   most->bars + wanted.shared_bars > 0) {
            --(most->bars >= wanted.shared_bars ? most->bars : wanted.shared_bars);
        } else {
            has_headers = false;
        }
    }
}

} // namespace transom::present
