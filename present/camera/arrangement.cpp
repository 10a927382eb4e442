#include "present/camera/arrangement.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::present {

// Left to themselves, up to three panels make a row, and more make a square.
Arrangement::Cells Arrangement::cells_for(std::size_t panels) const noexcept {
    const std::size_t across = columns > 0 ? columns
                               : rows > 0  ? (panels + rows - 1) / rows
                               : panels <= 3
                                   ? panels
                                   : static_cast<std::size_t>(std::ceil(std::sqrt(panels)));
    return {std::max(rows, (panels + across - 1) / across), across};
}

Arrangement checked_arrangement(const PanelOptions& options) {
    constexpr std::size_t longest_title = 256;
    const auto [fewer, more] = std::minmax(options.rows, options.columns);
    if (fewer < 0 || more > most_panels || fewer * more > most_panels) {
        throw Error(fmt::format("the panels cannot have {} rows and {} columns; give numbers that "
                                "make at most {} panels, or 0 for as many as they need",
                                options.rows, options.columns, most_panels));
    }
    Arrangement checked = {static_cast<std::size_t>(options.rows),
                           static_cast<std::size_t>(options.columns)};
    if (options.titles.size() > checked.titles.size()) {
        throw Error(fmt::format(
            "there are over {0} titles, and a viewer has at most {0} panels; give one for each",
            most_panels));
    }
    for (std::size_t panel = 0; panel < options.titles.size(); ++panel) {
        if (const std::size_t bytes = options.titles[panel].size(); bytes > longest_title) {
            throw Error(fmt::format("the title of panel {} has {} bytes; shorten it to {}", panel,
                                    bytes, longest_title));
        }
        checked.titles[panel] = options.titles[panel];
    }
    return checked;
}

} // namespace transom::present
