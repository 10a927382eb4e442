#pragma once

#include "present/ranks/pixel_pool.hpp"
#include "present/ui/panel_view.hpp"

#include <map>
#include <memory>
#include <variant>

namespace transom::present {

/// What all ranks have drawn together, on rank 0. It has no background and no legends yet.
struct JointPicture {
    VkExtent2D extent = {};
    /// Its rows are padded to an even length.
    PixelList pixels = {};
    /// Without its reports, which are kept by the layers' ids.
    PictureFacts facts = {};
    std::map<std::uint64_t, Report> reports = {};
    std::optional<Pick> pick = std::nullopt;
    /// Whether antialiasing would improve it, and whether a click on it has moved a camera.
    bool is_rough = false;
    bool is_outdated = false;
};

/// The picture, which is null on the other ranks, or why there is none.
using JointAnswer = std::variant<std::shared_ptr<const JointPicture>, Error>;

/// Throws the error.
inline std::shared_ptr<const JointPicture> picture_in(const JointAnswer& answer) {
    if (const Error* refusal = std::get_if<Error>(&answer)) {
        throw Error(refusal->what());
    }
    return std::get<std::shared_ptr<const JointPicture>>(answer);
}

} // namespace transom::present
