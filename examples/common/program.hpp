// The command line and exit status that all examples share.
#pragma once

#include <transom/bridge.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace example {

/// In a recording, or a run with --frames, each frame advances time by one over this many seconds.
constexpr int frames_per_second = 60;

/// The share of the device's time that drawing may take. It is above the library's default, since
/// an example is run to be watched.
constexpr double usual_budget = 0.5;

struct Flags {
    bool headless = false;
    int width = 1280;
    int height = 720;
    std::optional<int> frames = std::nullopt;
    transom::Pacing pacing = transom::Pacing::latest;
    bool ui = true;
    std::optional<int> serve = std::nullopt;
    std::optional<double> budget = std::nullopt;
    /// Empty when none is asked for.
    std::string screenshot = {};
    std::string record = {};
    /// If empty, the program generates a picture.
    std::string image = {};
    /// The length of a run that has neither --frames nor a window to close.
    int default_frames = 60;
};

/// A flag that only one example has. `value` holds the default until it is given.
struct IntegerFlag {
    std::string name;
    int* value;
    int min;
    int max;
    std::string help;
};

/// The same, for a flag that takes one of several names.
struct ChoiceFlag {
    std::string name;
    std::string* value;
    std::vector<std::string> choices;
    std::string help;
};

struct Program {
    std::string description;
    std::vector<IntegerFlag> own_flags = {};
    std::vector<ChoiceFlag> own_choices = {};
    bool takes_image = false;
    /// Whether --headless, --no-ui, --record, --serve and --budget apply.
    bool has_viewer = true;
    Flags defaults = {};
};

/// Parses the command line, calls `body`, and returns the exit status: 0, 1 if `body` throws, or 2
/// for bad usage. A failure is one line on standard error.
int run(const Program& program, int argc, char** argv,
        const std::function<void(const Flags&)>& body) noexcept;

/// The path of an example's shader: in `<example>/` beside the program if it has been copied there,
/// and otherwise in the source tree.
std::string shader_file(const std::string& example, const std::string& name);

/// Says on standard output which devices and transport the bridge used, and what it did.
void print_summary(const transom::Bridge& bridge);

} // namespace example
