// Which drivers this process runs on. `--machine=NAME` chooses; see tests/README.md.
#pragma once

#include <transom/bridge.hpp>

#include <string>
#include <vector>

namespace support {

struct Machine {
    std::string name = "host";
    transom::Backend backend = transom::Backend::host;
    /// Whether the stand-in drivers and their layer are in use, so that `rig::` has any effect.
    bool is_rig = true;
};

const Machine& machine();

/// The transports that this machine's back end has, best first.
std::vector<transom::Transport> transports();

/// A function of this machine's CUDA driver or HIP runtime.
void* driver_function(const char* name);

template <class... Arguments>
int driver(const char* name, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(driver_function(name))(arguments...);
}

/// Sets or unsets an environment variable for one scope.
class Environment {
public:
    Environment(const char* name, const char* value);
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    ~Environment();

private:
    const char* name_;
    std::optional<std::string> before_;
};

/// Turns the validation layer off for instances that are made while the result lives. That layer
/// loses track of objects when a device is lost.
Environment without_validation();
/// False if the whole run is without it, as some are under a sanitizer.
[[nodiscard]] bool is_validated();

} // namespace support
