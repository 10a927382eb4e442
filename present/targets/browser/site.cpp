#include "present/targets/browser/site.hpp"

#include "present/targets/browser/scripts.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace transom::present {

Site::Site(Audience& audience, const Listening& listening)
    : server_(listening, page_html(audience.can_close()),
              {.joined =
                   [this, &audience](Server::Client client) {
                       Audience::ClientId& id = clients_[client];
                       id = audience.join([this, client](Server::Message message) {
                           if (message) {
                               server_.send(client, std::move(message));
                           }
                       });
                   },
               .received =
                   [this, &audience](Server::Client client, std::span<const std::byte> bytes) {
                       return audience.receive(clients_.at(client), bytes);
                   },
               .left =
                   [this, &audience](Server::Client client) {
                       if (const auto joined = clients_.extract(client)) {
                           audience.leave(joined.mapped());
                       }
                   }}) {
    const std::string& given = server_.address();
    const std::string address = given.find(':') == std::string::npos ? given : "[" + given + "]";
    url_ = fmt::format("http://{}:{}/?token={}", server_.is_everywhere() ? machine_name() : address,
                       server_.port(), listening.token);
    const char* user = std::getenv("USER");
    public_url_ = url_;
    advice_ = server_.is_loopback()
                  ? fmt::format("from another machine, first run: ssh -L {0}:{1}:{0} {2}{3}",
                                server_.port(), address,
                                user != nullptr && *user != '\0' ? fmt::format("{}@", user) : "",
                                machine_name())
                  : "other machines can reach it, and nothing is encrypted";
    // The hub's proxy leads to localhost.
    if (!listening.hub.empty() &&
        (server_.is_everywhere() || given == "127.0.0.1" || given == "localhost")) {
        public_url_ = fmt::format("{}proxy/{}/?transom_token={}", listening.hub, server_.port(),
                                  listening.token);
        advice_ = fmt::format("that needs jupyter-server-proxy{}. Without the hub it is at {}; {}",
                              listening.hub.starts_with('/')
                                  ? ", and the hub's host name in TRANSOM_SERVE_HOSTS"
                                  : "",
                              url_, advice_);
    }
}

} // namespace transom::present
