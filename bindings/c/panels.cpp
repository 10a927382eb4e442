// How the panels are linked and arranged.
#include "handles.hpp"

#include <map>

using namespace transom;
using namespace transom::c;

namespace {

/// Comes before the list is read, since a wrong count may be huge.
void check_one_for_each_panel(const void* first, std::uint64_t count, const char* what) {
    constexpr std::uint64_t most_panels = 16;
    if (count > most_panels) {
        throw_invalid(what, "has a count of " + std::to_string(count) +
                                "; a viewer has at most 16 panels, so give at most that many");
    }
    check_list(first, count, what);
}

PanelOptions panel_options_of(const transom_panel_options& given) {
    check_one_for_each_panel(given.titles, given.title_count, "titles");
    std::vector<std::string> titles(given.title_count);
    std::transform(given.titles, given.titles + given.title_count, titles.begin(), text_or_empty);
    return {.rows = given.rows, .columns = given.columns, .titles = titles};
}

} // namespace

transom_status transom_viewer_link_panels(transom_viewer* viewer, const int32_t* groups,
                                          uint64_t count) {
    return guard(__func__, [&] {
        check_one_for_each_panel(groups, count, "groups");
        std::map<std::int32_t, std::vector<int>> by_number;
        for (int panel = 0; panel < static_cast<int>(count); ++panel) {
            by_number[groups[panel]].push_back(panel);
        }
        by_number.erase(0);
        std::vector<std::vector<int>> linked;
        linked.reserve(by_number.size());
        for (const auto& [number, panels] : by_number) {
            linked.push_back(panels);
        }
        viewer_of(viewer).link_panels(linked);
    });
}

transom_status transom_viewer_arrange_panels(transom_viewer* viewer,
                                             const transom_panel_options* options) {
    return guard(__func__, [&] {
        const auto given = read_optional_struct(options, "options");
        viewer_of(viewer).arrange_panels(panel_options_of(given));
    });
}
