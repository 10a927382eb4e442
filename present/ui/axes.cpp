#include "present/ui/axes.hpp"

#include "present/ui/axes_box.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/scales.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace transom::present {
namespace {

glm::dvec3 world_at(const PanelView& view, float x, float y) {
    return view.matrices.to_world({x - view.area.left, y - view.area.top}, std::nullopt,
                                  {view.area.width(), view.area.height()});
}

void show_flat_axes(const PanelView& view, const std::array<std::string, 3>& titles,
                    const Area& room) {
    const Area frame = frame_of(view);
    outline(frame, theme().text);
    const glm::dvec3 first = world_at(view, frame.left, frame.bottom);
    const glm::dvec3 last = world_at(view, frame.right, frame.top);
    Bounds ends = {glm::min(first, last), glm::max(first, last)};
    // An image is stretched to whole pixels, and its own ends are on the frame.
    const glm::dvec3 pixel = (ends.high - ends.low) / glm::dvec3(frame.width(), frame.height(), 1);
    for (int axis = 0; axis < 2 && view.box; ++axis) {
        if (std::max(std::abs(view.box->low[axis] - ends.low[axis]),
                     std::abs(view.box->high[axis] - ends.high[axis])) < 1.5 * pixel[axis]) {
            ends.low[axis] = view.box->low[axis];
            ends.high[axis] = view.box->high[axis];
        }
    }
    for (const Side side : {Side::bottom, Side::left}) {
        const int axis = side == Side::bottom ? 0 : 1;
        Ticks ticks = ticks_of(ends.low[axis], ends.high[axis], false, steps_along(frame, side));
        for (Ticks::Tick& tick : ticks.ticks) {
            tick.position = last[axis] < first[axis] ? 1 - tick.position : tick.position;
        }
        show_scale(frame, side, ticks, titles.begin()[axis], room);
    }
}

/// Writes labels round a box, leaving out those that would touch another or leave the room.
class BoxLabels {
public:
    BoxLabels(const PanelView& view, const Bounds& box, const Area& room)
        : view_(view), room_(room), units_(view.units.value_or(Units{box})),
          centre_(on_screen(view, box.low / 2.0 + box.high / 2.0)) {}

    /// Along the lowest edge of the outline, or for an upright axis the one furthest left, unless
    /// much more of another is in view.
    void show_axis(int axis, const std::string& title) {
        std::optional<Seen> best;
        float best_score = -FLT_MAX;
        for (const BoxEdge& edge : edges_of(view_)) {
            const auto part = edge.axis == axis && edge.faces_in_front == 1
                                  ? visible_part(view_, edge)
                                  : std::nullopt;
            const auto from = part ? on_screen(view_, edge.at(part->x)) : std::nullopt;
            const auto to = part ? on_screen(view_, edge.at(part->y)) : std::nullopt;
            if (!part || !from || !to || glm::distance(*from, *to) < 2.2F * em_) {
                continue;
            }
            const glm::vec2 out = outwards(*from, *to);
            const auto shown = static_cast<float>(part->y - part->x);
            if (const float score = out.y - 0.4F * out.x + 3 * shown; score > best_score) {
                best_score = score;
                best = {edge, *part, *from, *to};
            }
        }
        if (best) {
            show_edge(*best, title);
        }
    }

private:
    /// The part of an edge that is in view, and its ends on the screen.
    struct Seen {
        BoxEdge edge;
        glm::dvec2 part;
        glm::vec2 from;
        glm::vec2 to;
    };

    [[nodiscard]] glm::vec2 outwards(glm::vec2 from, glm::vec2 to) const {
        const glm::vec2 across = glm::normalize(glm::vec2(from.y - to.y, to.x - from.x));
        return glm::dot(across, from - centre_.value_or(from)) < 0 ? -across : across;
    }

    /// Where a text lies that keeps `gap` clear of a line through `at`.
    [[nodiscard]] Area place_of(const std::string& text, glm::vec2 at, glm::vec2 out,
                                float gap) const {
        const glm::vec2 half(width_of(text) / 2, em_ / 2);
        const glm::vec2 middle = at + out * (gap + glm::dot(glm::abs(out), half));
        return {middle.x - half.x, middle.y - half.y, middle.x + half.x, middle.y + half.y};
    }

    [[nodiscard]] bool is_free(const Area& place) const {
        const float gap = em_ / 5;
        return room_.contains(place.left, place.top) && room_.contains(place.right, place.bottom) &&
               std::ranges::none_of(taken_, [&](const Area& other) {
                   return place.left < other.right + gap && other.left < place.right + gap &&
                          place.top < other.bottom && other.top < place.bottom;
               });
    }

    void write(const std::string& text, const Area& place) {
        taken_.push_back(place);
        draw_text({place.left, place.top}, {0, 0}, text);
    }

    /// Beside a steep edge, a title that is too wide for the room reads upwards. False if it has no
    /// place.
    bool write_title(const std::string& title, glm::vec2 at, glm::vec2 out, float gap) {
        Area place = place_of(title, at, out, gap);
        const float shift =
            std::max(room_.left - place.left, 0.0F) + std::min(room_.right - 1 - place.right, 0.0F);
        if (shift != 0 && std::abs(out.x) > 0.7F) {
            const glm::vec2 half(em_ / 2, width_of(title) / 2);
            const glm::vec2 middle = at + out * (gap + glm::dot(glm::abs(out), half));
            place = {middle.x - half.x, middle.y - half.y, middle.x + half.x, middle.y + half.y};
            if (!is_free(place)) {
                return false;
            }
            taken_.push_back(place);
            draw_upright_text({place.left, middle.y}, title);
            return true;
        }
        place = {place.left + shift, place.top, place.right + shift, place.bottom};
        if (!is_free(place)) {
            return false;
        }
        write(title, place);
        return true;
    }

    void show_edge(const Seen& seen, const std::string& title) {
        const auto& [edge, part, from, to] = seen;
        const glm::vec2 out = outwards(from, to);
        const int steps =
            std::clamp(static_cast<int>(glm::distance(from, to) / (3.5F * em_)), 3, 7);
        const bool is_logarithmic = edge.axis == 1 && units_.has_logarithmic_y;
        const double low = units_.corners.low[edge.axis];
        const double high = units_.corners.high[edge.axis];
        const auto value_at = [&](double share) {
            return is_logarithmic && share < 1 ? low * std::pow(high / low, share)
                                               : std::lerp(low, high, share);
        };
        const Ticks ticks = ticks_of(value_at(part.x), value_at(part.y), is_logarithmic, steps);
        const float gap = 0.6F * em_;
        float furthest = 0;
        for (const Ticks::Tick& tick : ticks.ticks) {
            furthest = std::max(
                furthest, glm::dot(glm::abs(out), glm::vec2(width_of(typeset(tick.label)), em_)));
        }
        const std::string note = note_of(ticks);
        const std::string whole = fitted(title, 14 * em_) + note;
        if (!write_title(whole, (from + to) / 2.0F, out, gap + furthest + 0.4F * em_) &&
            !note.empty()) {
            // The numbers would be false without it.
            return;
        }
        for (const auto& [position, number] : ticks.ticks) {
            const auto at = on_screen(view_, edge.at(std::lerp(part.x, part.y, position)));
            if (!at) {
                continue;
            }
            const glm::vec2 tip = *at + out * 0.35F * em_;
            // ImGui moves a line by half a pixel.
            ImGui::GetBackgroundDrawList()->AddLine({at->x - 0.5F, at->y - 0.5F},
                                                    {tip.x - 0.5F, tip.y - 0.5F}, theme().text,
                                                    line_width());
            if (const Area label = place_of(typeset(number), *at, out, gap); is_free(label)) {
                write(typeset(number), label);
            }
        }
    }

    const PanelView& view_;
    const Area room_;
    const Units units_;
    const std::optional<glm::vec2> centre_;
    const float em_ = ImGui::GetFontSize();
    std::vector<Area> taken_;
};

/// In the bottom left corner, the furthest arm first.
void show_triad(const PanelView& view, const Area& room) {
    const float em = ImGui::GetFontSize();
    const glm::vec2 centre(room.left + 3 * em, room.bottom - 2.9F * em);
    const std::array<ImU32, 3> colors =
        theme().is_light ? std::array{IM_COL32(200, 40, 40, 255), IM_COL32(20, 130, 50, 255),
                                      IM_COL32(30, 80, 210, 255)}
                         : std::array{IM_COL32(255, 110, 100, 255), IM_COL32(110, 215, 120, 255),
                                      IM_COL32(120, 165, 255, 255)};
    const auto arm = [&](int axis) {
        return glm::vec3(glm::dvec3(view.matrices.view[axis]) /
                         length_of(view.matrices.view[axis]));
    };
    std::array<int, 3> axes = {0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return arm(axis).z; });
    for (const int axis : axes) {
        const glm::vec2 way = glm::vec2(arm(axis)) * glm::vec2(1, -1);
        const glm::vec2 tip = centre + 1.6F * em * way;
        const glm::vec2 letter = tip + 0.6F * em * way / std::max(glm::length(way), 0.1F);
        ImGui::GetBackgroundDrawList()->AddLine({centre.x, centre.y}, {tip.x, tip.y},
                                                colors.begin()[axis], 1.6F * line_width());
        draw_text({letter.x, letter.y}, {0.5F, 0.55F}, {"xyz"[axis]}, colors.begin()[axis]);
    }
}

} // namespace

Area frame_of(const PanelView& view) {
    const std::optional<Bounds>& box = view.box;
    const auto one = box && view.matrices.is_face_on() ? on_screen(view, box->low) : std::nullopt;
    const auto other = box && one ? on_screen(view, box->high) : std::nullopt;
    if (!one || !other) {
        return view.area;
    }
    // As an image rounds its own corners.
    const glm::vec2 exact = glm::abs(*other - *one);
    const glm::vec2 size = glm::max(glm::round(exact), 1.0F);
    const glm::vec2 corner = glm::floor(glm::min(*one, *other) + (exact - size) / 2.0F + 1e-3F);
    const Area frame = {std::max(corner.x, view.area.left), std::max(corner.y, view.area.top),
                        std::min(corner.x + size.x, view.area.right),
                        std::min(corner.y + size.y, view.area.bottom)};
    return frame.is_empty() ? view.area : frame;
}

void show_axes(const PanelView& view, const std::array<std::string, 3>& titles, const Area& room) {
    std::array<std::string, 3> named = titles;
    for (std::size_t axis = 0; axis < named.size(); ++axis) {
        named[axis] = named[axis].empty() ? std::string{"xyz"[axis]} : named[axis];
    }
    if (view.matrices.is_face_on()) {
        show_flat_axes(view, named, room);
        return;
    }
    show_triad(view, room);
    if (view.box) {
        BoxLabels labels(view, *view.box, room);
        for (int axis = 0; axis < 3; ++axis) {
            labels.show_axis(axis, named.begin()[axis]);
        }
    }
}

std::string describe_place(const PanelView& view, glm::dvec3 world) {
    const bool is_flat = view.matrices.is_face_on();
    glm::dvec3 spans(length_of(world_at(view, view.area.left, view.area.top) -
                               world_at(view, view.area.right, view.area.top)));
    if (view.units && view.box && !is_flat) {
        const auto& [low, high] = view.units->corners;
        const glm::dvec3 shares = (world - view.box->low) / (view.box->high - view.box->low);
        spans = high - low;
        world = low + shares * spans;
        world.y =
            view.units->has_logarithmic_y ? low.y * std::pow(high.y / low.y, shares.y) : world.y;
    }
    std::string text;
    for (int axis = 0; axis < (is_flat ? 2 : 3); ++axis) {
        text += (axis == 0 ? "(" : ", ") +
                label_within(world[axis], world[axis], world[axis] + spans[axis]);
    }
    return text + ")";
}

} // namespace transom::present
