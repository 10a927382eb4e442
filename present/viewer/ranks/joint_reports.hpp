// The collectives that end a joint picture: whether all ranks have finished it, and what they have
// found while drawing.
#pragma once

#include "present/viewer/ranks/joint_segments.hpp"
#include "present/viewer/ranks/joint_survey.hpp"

namespace transom::present {

struct Conclusion {
    Troubles troubles = {};
    /// Whether a layer has turned out to be translucent, and whether any was left out anywhere.
    bool has_met_alpha = false;
    bool has_errors = false;
    /// On rank 0: those of all ranks.
    std::vector<PartPick> picks = {};
};

/// Makes the survey's findings and the layers' errors whole on all ranks, and the rest of the
/// part's reports on rank 0.
Conclusion conclude(PictureChannel& channel, PartRenderer& part, JointSurvey& survey,
                    const Order& order, const Troubles& own, std::vector<PartPick> picks);

} // namespace transom::present
