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
    /// The secret that a request's query must have.
    std::string token = {};
    /// The names under which proxies pass requests on, and the sites that may frame the page.
    std::vector<std::string> hosts = {};
    std::vector<std::string> frame_origins = {};
    /// Under JupyterHub: the user's server, with a slash at the end. It is a path alone if the
    /// hub's host is not known.
    std::string hub = {};
};

/// From the options, or else from the environment. Throws for an option that makes no sense. Such a
/// variable is logged, and gives nothing.
std::optional<Listening> where_to_serve(const ViewerOptions& options);

/// It is the same for all of a process's viewers.
const std::string& process_token();
std::string new_token();

/// The parts of an HTTP request that decide whether it is let in. A header that it lacks is empty.
struct RequestHeaders {
    std::string_view target;
    std::string_view host;
    std::string_view origin;
};

/// Why it is not let in, with the remedy. Empty if it has the token, is for a name of ours, and
/// comes from no other site's page.
std::string refusal_of(const RequestHeaders& headers, const Listening& listening, bool is_loopback);

std::string machine_name();

} // namespace transom::present
