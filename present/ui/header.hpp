// The strip above a panel's data, with its title and its tags.
#pragma once

#include "present/camera/area.hpp"
#include "present/ui/tags.hpp"

namespace transom::present {

/// Inside a frame of a Ui. The title is centred on `middle` as far as the tags leave room. Returns
/// where the first tags lie; the rest are only counted.
std::vector<Area> show_header(const Area& header, float middle, const std::string& title,
                              const std::vector<Tag>& tags);

} // namespace transom::present
