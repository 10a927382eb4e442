#include "present/targets/browser/ports.hpp"

#include "base/log.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <mutex>
#include <set>

namespace transom::present {
namespace {

/// The ports of this process's servers. Two can have the same one on different addresses.
struct Ports {
    std::mutex mutex;
    std::multiset<int> taken;
};

/// Never destroyed, as a viewer can still be open when the process exits.
Ports& ports() {
    static auto* const instance = new Ports;
    return *instance;
}

bool is_our_port(int port) {
    const std::scoped_lock lock(ports().mutex);
    return ports().taken.contains(port);
}

const char* remedy_for(const BindResult& result, int port) {
    switch (result.error_number) {
    case EADDRINUSE:
        return is_our_port(port)
                   ? "another viewer of this process has that port, so close it, or give another "
                     "port, or 0 for any free one"
                   : "stop what has that port, or give another, or 0 for any free one";
    case EACCES:
        return "give a port above 1023";
    case EMFILE:
        return "raise `ulimit -n`";
    default:
        return "give an address of this machine";
    }
}

} // namespace

void take_port(Listening& listening, const std::function<BindResult()>& bind) {
    const auto attempt = [&] {
        BindResult result = bind();
        if (result.failure.empty()) {
            const std::scoped_lock lock(ports().mutex);
            ports().taken.insert(result.port);
        }
        return result;
    };
    // TRANSOM_SERVE names one port for all of the process's viewers, and the first has taken it.
    if (listening.is_from_environment && is_our_port(listening.port)) {
        listening.port = 0;
    }
    const BindResult first = attempt();
    if (first.failure.empty()) {
        return;
    }
    const std::string problem = fmt::format("cannot serve on port {} of {}: {}", listening.port,
                                            listening.address, first.failure);
    if (listening.is_from_environment) {
        listening.port = 0;
        BindResult retry = attempt();
        if (!retry.failure.empty()) {
            listening.address = "127.0.0.1";
            retry = attempt();
        }
        if (retry.failure.empty()) {
            base::log(LogLevel::warning,
                      fmt::format("TRANSOM_SERVE: {}; taking the free port {} of {} instead",
                                  problem, retry.port, listening.address));
            return;
        }
    }
    throw Error(fmt::format("{}; {}", problem, remedy_for(first, listening.port)));
}

void release_port(int port) noexcept {
    const std::scoped_lock lock(ports().mutex);
    ports().taken.erase(ports().taken.find(port));
}

} // namespace transom::present
