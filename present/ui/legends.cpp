#include "present/ui/legends.hpp"

#include "present/ui/axes.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/header.hpp"
#include "present/ui/plot_strip.hpp"
#include "present/ui/scales.hpp"

#include <algorithm>
#include <sstream>

namespace transom::present {

std::vector<std::string> error_lines_of(const Layers& layers, const std::vector<Report>& reports) {
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const std::shared_ptr<Program>& program = layers[index].instance->program();
        for (const std::string& error : {reports[index].error, program ? program->error() : ""}) {
            if (!error.empty()) {
                std::istringstream text(error);
                for (std::string line; std::getline(text, line);) {
                    lines.push_back(line);
                }
            }
        }
    }
    return lines;
}

Legends::Legends(const Layers& layers, const PictureFacts& picture, const Controls& controls,
                 const ViewerOptions& options)
    : panels_(most_panels), plots_(controls.plots().snapshot()),
      errors_(error_lines_of(layers, picture.reports)),
      caption_(controls.caption_of(picture.frame)),
      axis_titles_(options.axes ? std::optional(options.axis_labels) : std::nullopt) {
    has_title_ = !picture.layout.panels.empty() && !picture.layout.panels[0].title.empty();
    add_bars(layers, picture.reports);
    std::size_t used = std::max<std::size_t>(picture.panels.size(), 1);
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const LayerSpec& spec = *layers[index].spec;
        used = std::max(used, static_cast<std::size_t>(spec.panel) + 1);
        Panel& panel = panels_.begin()[spec.panel];
        panel.title = panel.title.empty() && layers[index].is_visible() ? spec.name : panel.title;
        const Report& report = picture.reports[index];
        if (report.chart) {
            panel.charts.push_back({spec.name, report.chart, report.ends});
        }
        // The gravest come first, as a narrow panel has no room for all.
        const bool is_logarithmic =
            report.chart ? report.chart->is_logarithmic : spec.style().scale == Scale::logarithmic;
        for (Tag& tag : tags_of(spec.name, report.findings, is_logarithmic)) {
            const auto place = std::ranges::upper_bound(panel.tags, tag.kind, {}, &Tag::kind);
            panel.tags.insert(place, std::move(tag));
        }
    }
    panels_.resize(used);
    for (std::size_t panel = 0; panel < picture.panels.size(); ++panel) {
        panels_[panel].view = picture.panels[panel];
    }
}

void Legends::add_bars(const Layers& layers, const std::vector<Report>& reports) {
    for (const BarPlace& place : bars_of(layers)) {
        Bar& bar = (place.panel ? panels_.begin()[*place.panel].bars : shared_bars_).emplace_back();
        for (const std::size_t layer : place.layers) {
            const Report& report = reports[layer];
            if (report.legend && report.ends) {
                bar.legend = report.legend;
                bar.legend->ends = *report.ends;
                bar.wraps = bar.wraps || report.findings.min < report.ends->x ||
                            report.findings.max > report.ends->y;
            }
        }
    }
}

bool Legends::is_empty() const noexcept {
    return panels_.size() == 1 && plots_.empty() && errors_.empty() && caption_.empty() &&
           !has_title_ && !axis_titles_ && panels_[0].bars.empty() && panels_[0].tags.empty() &&
           panels_[0].charts.empty();
}

// Bars stay beside the axes, and as high as those, where they are smaller than the data's area.
// Returns the top of the highest, or else that of the frame.
float Legends::show_bars(const std::vector<Bar>& bars, const std::vector<Area>& areas,
                         const Area& data, const Area& frame) {
    const float least =
        std::min(11 * ImGui::GetFontSize() * static_cast<float>(areas.size()), data.height());
    const float share = std::max(frame.height(), least) / data.height();
    const float middle = (data.top + data.bottom) / 2;
    const auto y_of = [&](float y) {
        return share * data.height() == frame.height() ? frame.top + (y - data.top) * share
                                                       : middle + (y - middle) * share;
    };
    for (std::size_t at = 0; at < std::min(bars.size(), areas.size()); ++at) {
        const Area& area = areas[at];
        const float shift = frame.right - data.right;
        if (const std::optional<Legend>& legend = bars[at].legend) {
            show_bar(*legend,
                     {area.left + shift, std::round(y_of(area.top)), area.right + shift,
                      std::round(y_of(area.bottom))},
                     bars[at].wraps);
        }
    }
    return areas.empty() ? frame.top : std::min(frame.top, std::round(y_of(data.top)));
}

std::vector<Legends::Link> Legends::show(const PictureLayout& layout) const {
    std::vector<Link> links;
    Area all_data = layout.panels[0].data;
    Area all_frames = {FLT_MAX, FLT_MAX, 0, 0};
    for (std::size_t index = 0; index < std::min(panels_.size(), layout.panels.size()); ++index) {
        const Panel& panel = panels_[index];
        const PictureLayout::Panel& place = layout.panels[index];
        Area frame = place.data;
        if (!panel.charts.empty()) {
            // A chart has axes of its own, so it takes the margins that are there for the panel's.
            show_array_charts(panel.charts,
                              !layout.has_axes
                                  ? place.data
                                  : Area{place.cell.left, place.data.top,
                                         place.bars.empty() ? place.cell.right : place.data.right,
                                         place.cell.bottom});
        } else if (layout.has_axes && axis_titles_ && panel.view) {
            frame = frame_of(*panel.view);
            show_axes(
                *panel.view, *axis_titles_,
                {place.cell.left, place.header.bottom,
                 place.bars.empty() ? place.cell.right : place.data.right + ImGui::GetFontSize(),
                 place.cell.bottom});
        }
        const float top = show_bars(panel.bars, place.bars, place.data, frame);
        for (auto [all, one] : {std::pair(&all_data, place.data), {&all_frames, frame}}) {
            *all = {std::min(all->left, one.left), std::min(all->top, one.top),
                    std::max(all->right, one.right), std::max(all->bottom, one.bottom)};
        }
        if (place.header.is_empty()) {
            continue;
        }
        Area header = place.header;
        header.top += top - place.data.top;
        header.bottom += top - place.data.top;
        const std::string& usual = layout.panels.size() > 1 ? panel.title : caption_;
        const std::vector<Area> tags =
            show_header(header, (frame.left + frame.right) / 2,
                        place.title.empty() ? usual : place.title, panel.tags);
        for (std::size_t tag = 0; tag < tags.size(); ++tag) {
            if (const std::optional<Bounds>& where = panel.tags[tag].place) {
                links.push_back({tags[tag], index, *where});
            }
        }
    }
    const ImGuiIO& io = ImGui::GetIO();
    for (const Link& link : links) {
        if (link.area.contains(io.MousePos.x, io.MousePos.y) && !io.WantCaptureMouse &&
            !ImGui::IsAnyMouseDown()) {
            outline(link.area, theme().text);
        }
    }
    show_bars(shared_bars_, layout.shared_bars, all_data, all_frames);
    if (!layout.caption.is_empty()) {
        show_header(layout.caption, (all_frames.left + all_frames.right) / 2, caption_, {});
    }
    for (std::size_t plot = 0; plot < std::min(plots_.size(), layout.plots.size()); ++plot) {
        show_plot(plots_[plot], layout.plots[plot]);
    }
    show_errors(layout.errors);
    return links;
}

void Legends::show_errors(const Area& area) const {
    if (errors_.empty() || area.is_empty()) {
        return;
    }
    const float em = ImGui::GetFontSize();
    std::string text;
    for (const std::string& line : errors_) {
        text += legible(line) + "\n";
    }
    fill(area, IM_COL32(107, 15, 20, 255));
    const ImVec4 clip = {area.left, area.top, area.right, area.bottom};
    ImGui::GetBackgroundDrawList()->AddText(
        nullptr, 0, {std::round(area.left + 0.7F * em), std::round(area.top + em / 2)},
        IM_COL32_WHITE, text.c_str(), nullptr, std::max(area.width() - 1.4F * em, em), &clip);
}

} // namespace transom::present
