#include "present/targets/browser/admission.hpp"

#include "base/log.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <arpa/inet.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

namespace transom::present {
namespace {

constexpr int highest_port = 65535;

std::string_view without_brackets(std::string_view address) {
    return address.starts_with('[') && address.ends_with(']')
               ? address.substr(1, address.size() - 2)
               : address;
}

bool is_numeric_address(const std::string& name) {
    in6_addr parsed = {};
    return inet_pton(AF_INET, name.c_str(), &parsed) == 1 ||
           inet_pton(AF_INET6, name.c_str(), &parsed) == 1;
}

bool is_same_name(std::string_view a, std::string_view b) {
    return std::ranges::equal(
        a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

/// Compares in constant time, so that timing does not give the secret away.
bool is_same_secret(std::string_view given, std::string_view secret) {
    unsigned difference = given.size() == secret.size() ? 0 : 1;
    for (std::size_t at = 0; at < std::min(given.size(), secret.size()); ++at) {
        difference |= static_cast<unsigned char>(given[at] ^ secret[at]);
    }
    return difference == 0;
}

std::vector<std::string> split_at(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    boost::split(parts, text, boost::is_any_of(separators));
    std::erase(parts, "");
    return parts;
}

/// Jupyter has a parameter called `token` too, so there is a second name, and any may be the one.
bool has_token(std::string_view target, const std::string& token) {
    const std::size_t query = std::min(target.find('?'), target.size());
    return std::ranges::any_of(split_at(target.substr(query), "?&"), [&](const std::string& pair) {
        return is_same_secret(pair, "token=" + token) ||
               is_same_secret(pair, "transom_token=" + token);
    });
}

/// Without a port.
std::string name_in(std::string_view host) {
    return std::string(
        without_brackets(host.substr(0, host.ends_with(']') ? host.size() : host.rfind(':'))));
}

/// Empty unless it starts with http:// or https://.
std::string_view host_in(std::string_view url) {
    const std::size_t start = url.starts_with("http://")    ? 7
                              : url.starts_with("https://") ? 8
                                                            : url.size();
    return url.substr(start, url.find('/', start) - start);
}

bool is_host(std::string_view host) {
    const std::string_view port = host.substr(std::min(host.rfind(':'), host.size()));
    return !host.empty() && host.size() <= 255 &&
           (host.ends_with(']') ||
            port.find_first_not_of(":0123456789") == std::string_view::npos) &&
           std::ranges::all_of(host, [](char each) {
               return (each > 0 && std::isalnum(each) != 0) ||
                      std::string_view(".-_:[]").find(each) != std::string_view::npos;
           });
}

/// An address bar ends one with a slash.
bool is_frame_origin(std::string_view origin) {
    origin.remove_suffix(origin.ends_with('/') ? 1 : 0);
    const std::string_view host = host_in(origin);
    return origin == "self" || (is_host(host) && origin.substr(origin.find("//") + 2) == host);
}

std::string_view variable_named(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

struct ListSetting {
    const char* option;
    const char* variable;
    bool (*is_valid)(std::string_view);
    const char* remedy;
};

std::vector<std::string> read_list(const std::string& given, const ListSetting& setting) {
    constexpr std::size_t most_entries = 32;
    std::vector<std::string> entries =
        split_at(given.empty() ? variable_named(setting.variable) : given, ", ");
    const auto wrong = std::ranges::find_if_not(entries, setting.is_valid);
    if (wrong == entries.end() && entries.size() <= most_entries) {
        return entries;
    }
    const std::string message =
        fmt::format("{} has {}; give up to {} {}, with commas between them",
                    given.empty() ? setting.variable : setting.option,
                    wrong != entries.end() ? fmt::format("\"{:.80}\"", *wrong) : "too many entries",
                    most_entries, setting.remedy);
    if (!given.empty()) {
        throw Error(message);
    }
    base::log(LogLevel::warning, message + ". It is ignored");
    return {};
}

/// The hub's own name counts as ours if the hub has said what that is.
void find_hub(Listening& listening) {
    const std::string_view prefix = variable_named("JUPYTERHUB_SERVICE_PREFIX");
    if (!prefix.starts_with('/')) {
        return;
    }
    std::string origin = listening.hosts.empty() ? "" : "https://" + listening.hosts[0];
    for (const char* name : {"JUPYTERHUB_PUBLIC_URL", "JUPYTERHUB_HOST"}) {
        const std::string_view url = variable_named(name);
        if (const std::string_view host = host_in(url); is_host(host)) {
            origin = url.substr(0, url.find("//") + 2 + host.size());
            listening.hosts.emplace_back(host);
            break;
        }
    }
    listening.hub = fmt::format("{}{}{}", origin, prefix, prefix.ends_with('/') ? "" : "/");
}

std::optional<Listening> where_to_listen(const ViewerOptions& options) {
    const std::string address(
        options.serve_address.empty() ? "127.0.0.1" : without_brackets(options.serve_address));
    if (options.serve) {
        if (*options.serve < 0 || *options.serve > highest_port) {
            throw Error(fmt::format("serve is {}; give a port from 1 to {}, or 0 for any free one",
                                    *options.serve, highest_port));
        }
        return Listening{address, *options.serve, false};
    }
    const std::string_view text = variable_named("TRANSOM_SERVE");
    if (text.empty()) {
        return std::nullopt;
    }
    const std::size_t colon = text.rfind(':');
    const std::string_view digits = text.substr(colon + 1);
    int port = -1;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
    if (error != std::errc{} || end != digits.end() || port < 0 || port > highest_port ||
        colon == 0) {
        base::log(LogLevel::warning,
                  fmt::format("TRANSOM_SERVE is \"{}\", so no page is served; give a port from 0 "
                              "to {}, or ADDRESS:PORT",
                              text, highest_port));
        return std::nullopt;
    }
    return Listening{colon == std::string_view::npos
                         ? address
                         : std::string(without_brackets(text.substr(0, colon))),
                     port, true};
}

} // namespace

std::optional<Listening> where_to_serve(const ViewerOptions& options) {
    std::optional<Listening> listening = where_to_listen(options);
    if (listening) {
        listening->hosts =
            read_list(options.serve_hosts, {"serve_hosts", "TRANSOM_SERVE_HOSTS", is_host,
                                            "host names such as hub.example.org"});
        listening->frame_origins =
            read_list(options.serve_frame_origins,
                      {"serve_frame_origins", "TRANSOM_SERVE_FRAME_ORIGINS", is_frame_origin,
                       "origins such as https://hub.example.org, or self"});
        find_hub(*listening);
    }
    return listening;
}

std::string new_token() {
    std::array<std::uint64_t, 2> bits = {};
    if (getentropy(bits.data(), sizeof bits) != 0) {
        throw Error("the system gives no random numbers for the page's token; leave serve unset");
    }
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

const std::string& process_token() {
    // Never destroyed, as a viewer can be made while the process exits.
    static const auto* const token = new std::string(new_token());
    return *token;
}

std::string refusal_of(const RequestHeaders& headers, const Listening& listening,
                       bool is_loopback) {
    if (!has_token(headers.target, listening.token)) {
        return "Open the address that the program printed, with its token.\n";
    }
    const auto is_named = [&](std::string_view host) {
        return std::ranges::any_of(listening.hosts, [&](const std::string& allowed) {
            return is_same_name(name_in(allowed), name_in(host));
        });
    };
    // A tunnel may change the port. Another site can point a name of its own at this machine, but
    // it cannot be one of these.
    const std::string name = name_in(headers.host);
    const bool is_ours =
        is_same_name(name, "localhost") || name == "127.0.0.1" || name == "::1" ||
        is_same_name(name, listening.address) || is_named(headers.host) ||
        (!is_loopback && (is_numeric_address(name) || is_same_name(name, machine_name())));
    // Some proxies replace the host, and leave the origin.
    const std::string_view page = host_in(headers.origin);
    const bool is_own_page =
        headers.origin.empty() || (!page.empty() && (page == headers.host || is_named(page)));
    return is_ours && is_own_page
               ? ""
               : "The viewer does not know this host name. If it is your proxy's, "
                 "start the program with that name in TRANSOM_SERVE_HOSTS.\n";
}

std::string machine_name() {
    std::array<char, 256> name = {};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

} // namespace transom::present
