#include "present/targets/browser/admission.hpp"

#include "base/log.hpp"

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

} // namespace

std::optional<Listening> where_to_serve(const ViewerOptions& options) {
    const std::string address(
        options.serve_address.empty() ? "127.0.0.1" : without_brackets(options.serve_address));
    if (options.serve) {
        if (*options.serve < 0 || *options.serve > highest_port) {
            throw Error(fmt::format("serve is {}; give a port from 1 to {}, or 0 for any free one",
                                    *options.serve, highest_port));
        }
        return Listening{address, *options.serve, false};
    }
    const char* variable = std::getenv("TRANSOM_SERVE");
    const std::string_view text = variable != nullptr ? variable : "";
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

std::string new_secret_target() {
    std::array<std::uint64_t, 2> bits = {};
    if (getentropy(bits.data(), sizeof bits) != 0) {
        throw Error("the system gives no random numbers for the page's token; leave serve unset");
    }
    return fmt::format("/?token={:016x}{:016x}", bits[0], bits[1]);
}

const std::string& secret_target() {
    // Never destroyed, as a viewer can be made while the process exits.
    static const auto* const target = new std::string(new_secret_target());
    return *target;
}

bool admits(const RequestHeaders& headers, const Listening& listening, bool is_loopback) {
    // A tunnel may change the port. Another site can point a name of its own at this machine, but
    // it cannot be one of these.
    const std::size_t colon =
        headers.host.ends_with(']') ? headers.host.size() : headers.host.rfind(':');
    const std::string name(without_brackets(headers.host.substr(0, colon)));
    const bool is_ours =
        is_same_name(name, "localhost") || name == "127.0.0.1" || name == "::1" ||
        is_same_name(name, listening.address) ||
        (!is_loopback && (is_numeric_address(name) || is_same_name(name, machine_name())));
    const bool is_own_page = headers.origin.empty() ||
                             headers.origin == fmt::format("http://{}", headers.host) ||
                             headers.origin == fmt::format("https://{}", headers.host);
    return is_same_secret(headers.target, listening.target) && is_ours && is_own_page;
}

std::string machine_name() {
    std::array<char, 256> name = {};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

} // namespace transom::present
