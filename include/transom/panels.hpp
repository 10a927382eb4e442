#pragma once

#include <string>
#include <vector>

namespace transom {

/// Panels fill the rows from the top left, in the order of their numbers.
struct PanelOptions {
    /// Zero: as many as the panels need. Each is at most 16, and so is their product. Panels that
    /// do not fit get more rows.
    int rows = 0;
    int columns = 0;
    /// For each panel from 0 on: at most 16, of 256 bytes each. They need the viewer's `ui`. Empty:
    /// the name of the panel's first visible layer, if there are several panels.
    std::vector<std::string> titles = {};
};

} // namespace transom
