// Where the server listens, and whom it lets in.
#pragma once

#include <transom/viewer.hpp>

#include <string_view>

namespace transom::present {

struct Listening {
    std::string address;
    int port;
    /// TRANSOM_SERVE gave the port, so a free one on loopback will do if that cannot be had.
    bool is_from_environment;
    /// The request target, with its secret token, that a client must ask for.
    std::string target = {};
};

/// From the options, or else from TRANSOM_SERVE. Throws for an option that is no port. A
/// variable that makes no sense is logged, and gives nothing.
std::optional<Listening> where_to_serve(const ViewerOptions& options);

/// "/?token=...", which is the same for all of a process's viewers.
const std::string& secret_target();
std::string new_secret_target();

/// The parts of an HTTP request that decide whether it is let in. A header that it lacks is empty.
struct RequestHeaders {
    std::string_view target;
    std::string_view host;
    std::string_view origin;
};

/// Whether it has the token, is for this machine, and comes from no other site's page.
bool admits(const RequestHeaders& headers, const Listening& listening, bool is_loopback);

std::string machine_name();

} // namespace transom::present
