// Which port a server takes, and what the user is told when it cannot have the one it asked for.
#pragma once

#include "present/targets/browser/admission.hpp"

#include <functional>
#include <string>

namespace transom::present {

/// The outcome of one attempt to listen.
struct BindResult {
    int port = 0;
    /// Why it failed; empty if it did not.
    std::string failure = {};
    /// The failure's errno, or zero if it has none.
    int error_number = 0;
};

/// Has `bind` listen where `listening` says, and counts that port as this process's until
/// `release_port`. If TRANSOM_SERVE chose a place that cannot be had, it changes `listening` to a
/// free port, on loopback if need be, and logs that. Any other failure throws, with the remedy.
void take_port(Listening& listening, const std::function<BindResult()>& bind);
void release_port(int port) noexcept;

} // namespace transom::present
