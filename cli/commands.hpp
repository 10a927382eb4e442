// Each command prints its results, and returns the exit status.
#pragma once

#include <transom/spirv.hpp>
#include <transom/survey.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace cli {

constexpr std::chrono::seconds check_timeout{20};
constexpr std::chrono::seconds benchmark_timeout{300};

struct Options {
    bool json = false;
    /// Unset: every back end that the machine has.
    std::optional<transom::Backend> backend;
    int device = 0;
    /// How long one check or one benchmark may take.
    std::chrono::seconds timeout = check_timeout;
    /// A file that gains each result as it comes. Empty: none.
    std::string save;
    /// For `selftest` alone. Unset: each in turn.
    std::optional<transom::Transport> transport;
    // For `bench` alone.
    bool quick = false;
    std::vector<std::string> only;
    std::vector<std::string> skip;
};

int info(const Options& options);
int selftest(const Options& options);
int bench(const Options& options);

int ps(const Options& options);

struct AttachOptions {
    int pid = 0;
    /// Unset: the process's only one.
    std::optional<std::uint64_t> viewer;
    std::uint16_t port = 0;
    /// With either, there is no page.
    std::optional<std::string> screenshot;
    std::optional<std::string> save;
};

int attach_to(const AttachOptions& options);

struct ShaderOptions {
    std::string file;
    transom::BuildOptions build;
    bool json = false;
    std::string output;
    /// Empty: none.
    std::string report;
};

int shader_check(const ShaderOptions& options);
int shader_layout(const ShaderOptions& options);
int shader_build(const ShaderOptions& options);

/// One back end's device, as the options pick it.
struct SelectedDevice {
    transom::Backend backend;
    int ordinal = 0;
    std::string compute_device = {};
    std::string vulkan_device = {};
    /// The transport that it gets, or else the problem.
    std::optional<transom::Transport> transport = std::nullopt;
    std::string reason = {};
    /// Whether a problem is a failure: the device is there, or the user asked for it.
    bool expected = true;
    /// How the first attempt to open the devices hung or crashed. `transport` is then the best one
    /// that could be opened afterwards.
    std::string startup_failure = {};
};

/// The devices that the options ask for. It uses no driver in the calling process.
std::vector<SelectedDevice> select_devices(const Options& options);

} // namespace cli
