// What a viewer does for `transom ps` and `transom attach`.
//
// A page or a screenshot comes from a guest: a second viewer of the same bridge, which mirrors the
// job's layers and has its own size, cameras and thread. The job's own viewer is asked only
// for the picture that it has, when `lockstep` has overwritten that frame.
#pragma once

#include "present/targets/attach/client.hpp"
#include "present/viewer/viewer_core.hpp"

namespace transom::present {

void answer_attached(const std::shared_ptr<ViewerCore>& job, const attach::Request& request,
                     attach::Client& client);

} // namespace transom::present
