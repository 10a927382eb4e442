// The command line and exit status that all examples share.
#pragma once

#include <transom/bridge.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace example {

/// The rate at which a run of a fixed number of frames moves time on.
constexpr int frames_per_second = 60;

/// An example is there for its picture, so that may take more of the device than it does by
/// default.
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
    /// Empty: the program makes up a picture.
    std::string image = {};
    /// The length of a run that has neither --frames nor a window to close.
    int default_frames = 60;
};

/// A flag of one example's own. `value` holds the default, and then what the user gave.
struct IntegerFlag {
    std::string name;
    int* value;
    int min;
    int max;
    std::string help;
};

/// The same for one of several names.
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

/// A shader's file: in `<example>/` beside the program if it has been copied there, and otherwise
/// where the program was built from.
std::string shader_file(const std::string& example, const std::string& name);

/// Says on standard output which devices and transport the bridge used, and what it did.
void print_summary(const transom::Bridge& bridge);

} // namespace example
