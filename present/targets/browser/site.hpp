#pragma once

#include "present/targets/browser/audience.hpp"
#include "present/targets/browser/server.hpp"

namespace transom::present {

/// A viewer's web page: a server whose clients join the audience. Thread-safe.
class Site {
public:
    /// Throws if it cannot listen. The audience must outlive it.
    Site(Audience& audience, const Listening& listening);

    /// Lets clients in.
    void start() { server_.start(); }
    void close() noexcept { server_.close(); }
    /// Where it listens.
    [[nodiscard]] const std::string& url() const noexcept { return url_; }
    /// What to tell the user, which under JupyterHub leads through its proxy.
    [[nodiscard]] const std::string& public_url() const noexcept { return public_url_; }
    /// How to reach it otherwise.
    [[nodiscard]] const std::string& advice() const noexcept { return advice_; }

private:
    /// Only the server's thread uses it.
    std::map<Server::Client, Audience::ClientId> clients_;
    std::string url_;
    std::string public_url_;
    std::string advice_;
    Server server_;
};

} // namespace transom::present
