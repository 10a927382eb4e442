// Where the server listens, and whom it lets in.
#pragma once

#include <transom/viewer.hpp>

#include <string_view>

namespace transom::present {

struct Listening {
    std::string address;
    int port;
    /// TRANSOM_SERVE gave the port, which then names one for all of the process's viewers.
    bool is_from_environment;
};

/// From the options, or else from TRANSOM_SERVE. Throws for a value that is neither.
std::optional<Listening> where_to_serve(const ViewerOptions& options);

/// "/?token=...", which is the same for all of a process's viewers.
const std::string& secret_target();

/// A request's words. A header that it lacks is empty.
struct Knock {
    std::string_view target;
    std::string_view host;
    std::string_view origin;
};

/// Whether it has the token, is for this machine, and comes from no other site's page.
bool admits(const Knock& knock, const Listening& listening, bool is_loopback);

std::string machine_name();

} // namespace transom::present
