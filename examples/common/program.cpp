#include "examples/common/program.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <limits>
#include <string_view>

namespace example {
namespace {

constexpr int max_side = 16384;

bool parse_side(std::string_view text, int& side) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, side);
    return error == std::errc{} && stop == end && side >= 1 && side <= max_side;
}

void parse_size(std::string_view text, Flags& flags) {
    const auto cross = text.find('x');
    if (cross == std::string_view::npos || !parse_side(text.substr(0, cross), flags.width) ||
        !parse_side(text.substr(cross + 1), flags.height)) {
        throw CLI::ValidationError(
            "--size", fmt::format("\"{}\" is not WIDTHxHEIGHT, each 1 to {}", text, max_side));
    }
}

// Checked at the start, so that a long run does not fail at its very end.
std::string check_screenshot(const std::string& path) {
    return path.ends_with(".png") ? "" : fmt::format("\"{}\" does not end in .png", path);
}

void check_folder_of(const std::string& path) {
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    if (access(folder.c_str(), W_OK | X_OK) != 0) {
        throw std::runtime_error(
            fmt::format("cannot write \"{}\": {}; check its folder", path, std::strerror(errno)));
    }
}

// Strips leading zeros, since CLI11 would read "010" as octal.
std::string in_decimal(const std::string& number) {
    return number.substr(
        std::min(number.find_first_not_of('0'), std::max<std::size_t>(number.size(), 1) - 1));
}

void declare(CLI::App& app, const Program& program, Flags& flags) {
    app.option_defaults()->take_last();
    if (program.has_viewer) {
        app.add_flag("--headless", flags.headless, "Draw without a window");
        app.add_flag_callback(
            "--no-ui", [&flags] { flags.ui = false; }, "Draw the bare picture");
        app.add_option("--record", flags.record, "Record every frame: .mp4, .gif or numbered .png")
            ->type_name("FILE");
        app.add_option_function<int>(
               "--serve", [&flags](int port) { flags.serve = port; },
               "Show it in a browser; 0 takes any free port")
            ->type_name("PORT")
            ->transform(in_decimal)
            ->check(CLI::Range(0, 65535).description(""));
        app.add_option_function<double>(
               "--budget", [&flags](double share) { flags.budget = share; },
               "The share of a busy device that watching may take; 1 for no limit")
            ->type_name("SHARE")
            ->default_str(fmt::format("{}", usual_budget))
            ->check(CLI::Range(0.001, 1.0).description(""));
    }
    app.add_option_function<std::string>(
           "--size", [&flags](const std::string& text) { parse_size(text, flags); },
           "The picture's size")
        ->type_name("WxH")
        ->default_str(fmt::format("{}x{}", flags.width, flags.height));
    app.add_option_function<int>(
           "--frames", [&flags](int frames) { flags.frames = frames; },
           fmt::format("Stop after N frames, each 1/{} s of simulated time (with no window: {})",
                       frames_per_second, flags.default_frames))
        ->type_name("N")
        ->transform(in_decimal)
        ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
    app.add_option_function<std::string>(
           "--pacing",
           [&flags](const std::string& name) {
               flags.pacing =
                   name == "lockstep" ? transom::Pacing::lockstep : transom::Pacing::latest;
           },
           "Let the simulation run free, or draw every frame")
        ->type_name("latest|lockstep")
        ->default_str(transom::to_string(flags.pacing))
        ->check(CLI::IsMember({"latest", "lockstep"}).description(""));
    app.add_option("--screenshot", flags.screenshot, "Save the last frame")
        ->type_name("FILE.png")
        ->capture_default_str()
        ->check(check_screenshot);
    for (const IntegerFlag& flag : program.own_flags) {
        app.add_option(flag.name, *flag.value, flag.help)
            ->type_name("N")
            ->capture_default_str()
            ->transform(in_decimal)
            ->check(CLI::Range(flag.min, flag.max).description(""));
    }
    for (const ChoiceFlag& flag : program.own_choices) {
        app.add_option(flag.name, *flag.value, flag.help)
            ->type_name(fmt::format("{}", fmt::join(flag.choices, "|")))
            ->capture_default_str()
            ->check(CLI::IsMember(flag.choices).description(""));
    }
    if (program.takes_image) {
        app.add_option("IMAGE", flags.image,
                       "A PNG, JPEG or PPM file; without one, it makes a picture")
            ->type_name("")
            ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
            ->check(
                [](const std::string& path) { return path.empty() ? "the name is empty" : ""; });
    }
}

} // namespace

int run(const Program& program, int argc, char** argv,
        const std::function<void(const Flags&)>& body) noexcept {
    const char* slash = std::strrchr(argv[0], '/');
    const char* name = slash != nullptr ? slash + 1 : argv[0];
    try {
        Flags flags = program.defaults;
        CLI::App app(program.description, name);
        declare(app, program, flags);
        try {
            app.parse(argc, argv);
        } catch (const CLI::Success& help) {
            return app.exit(help);
        } catch (const CLI::ParseError& error) {
            std::fprintf(stderr, "%s: %s (see --help)\n", name, error.what());
            return 2;
        }
        if (!flags.screenshot.empty()) {
            check_folder_of(flags.screenshot);
        }
        body(flags);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", name, error.what());
        return 1;
    }
}

std::string shader_file(const std::string& example, const std::string& name) {
    const auto beside = std::filesystem::canonical("/proc/self/exe").parent_path() / example / name;
    return exists(beside) ? beside : std::filesystem::path(EXAMPLES_FOLDER) / example / name;
}

void print_summary(const transom::Bridge& bridge) {
    const transom::Stats stats = bridge.stats();
    fmt::print("{} ({}) to {}, {} transport, {} pacing\n", bridge.compute_device_name(),
               to_string(bridge.backend()), bridge.vulkan_device_name(),
               to_string(bridge.transport()), to_string(bridge.pacing()));
    fmt::print("watching took {:.2f} s of the device\n", stats.watching_seconds);
    fmt::print("{} frames published, {} shown, {} bytes copied\n", stats.frames_published,
               stats.frames_shown, stats.bytes_copied);
}

} // namespace example
