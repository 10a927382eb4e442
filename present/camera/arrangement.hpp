// The rows, columns and titles that the program has given its panels.
#pragma once

#include "present/camera/view_matrices.hpp"

#include <transom/panels.hpp>

#include <array>
#include <string>

namespace transom::present {

/// As `PanelOptions`, checked.
struct Arrangement {
    struct Cells {
        std::size_t rows;
        std::size_t columns;
    };

    std::size_t rows = 0;
    std::size_t columns = 0;
    std::array<std::string, most_panels> titles = {};

    bool operator==(const Arrangement&) const = default;
    /// A grid that has room for so many panels.
    [[nodiscard]] Cells cells_for(std::size_t panels) const noexcept;
};

/// Throws past the limits.
Arrangement checked_arrangement(const PanelOptions& options);

} // namespace transom::present
