#include "cli/benchmark.hpp"
#include "cli/commands.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>
#include <cstdlib>

namespace {

CLI::App& add_command(CLI::App& app, const char* name, const char* help, cli::Options& options) {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_flag("--json", options.json, "Print the results as JSON");
    return command;
}

void add_device_options(CLI::App& command, cli::Options& options) {
    using transom::Backend;
    const auto choose = [&options](const std::string& name) {
        options.backend = name == "cuda"  ? Backend::cuda
                          : name == "hip" ? Backend::hip
                                          : Backend::host;
    };
    command.add_option_function<std::string>("--backend", choose, "Only this back end")
        ->check(CLI::IsMember({"cuda", "hip", "host"}));
    command
        .add_option("--device", options.device, "The GPU's number in `transom info`; 0 by default")
        ->type_name("N")
        ->check(CLI::Range(0, 1023).description(""));
}

void add_row_options(CLI::App& command, cli::Options& options, std::chrono::seconds usual) {
    command.preparse_callback([&options, usual](std::size_t) { options.timeout = usual; });
    command
        .add_option_function<int>(
            "--timeout", [&options](int given) { options.timeout = std::chrono::seconds(given); },
            "How long one result may take before it counts as hung")
        ->type_name("SECONDS")
        ->default_str(std::to_string(usual.count()))
        ->check(CLI::Range(1, 86400).description(""));
    command.add_option("--save", options.save, "Append each result as a line of JSON, at once")
        ->type_name("FILE");
}

void add_transport_option(CLI::App& command, cli::Options& options) {
    using transom::Transport;
    const auto choose = [&options](const std::string& name) {
        options.transport = name == "shared"    ? Transport::shared
                            : name == "relayed" ? Transport::relayed
                                                : Transport::staged;
    };
    command.add_option_function<std::string>("--transport", choose, "Only this transport")
        ->check(CLI::IsMember({"shared", "relayed", "staged"}));
}

CLI::App& add_shader_command(CLI::App& shader, const char* name, const char* help,
                             cli::ShaderOptions& options) {
    CLI::App& command = *shader.add_subcommand(name, help);
    command.add_option("FILE", options.file, "GLSL, or a SPIR-V module from any compiler")
        ->required();
    command.add_option("--stage", options.build.stage,
                       "vert, frag or comp, for GLSL whose extension does not tell");
    command.add_option("-I", options.build.glsl.include_folders, "A folder to search for includes")
        ->allow_extra_args(false);
    command.add_option("-D", options.build.glsl.definitions, "NAME or NAME=VALUE to define")
        ->allow_extra_args(false);
    return command;
}

CLI::App& add_attach_command(CLI::App& app, cli::AttachOptions& options) {
    CLI::App& command = *app.add_subcommand(
        "attach", "Look into a running job: serve its page until Ctrl-C, or write files");
    command.add_option("PID", options.pid, "From `transom ps`")->required();
    command
        .add_option("--viewer", options.viewer,
                    "Its number in `transom ps`, if the job has several")
        ->type_name("N");
    CLI::Option* port =
        command.add_option("--port", options.port, "The page's; any free one by default")
            ->type_name("N");
    command.add_option("--screenshot", options.screenshot, "Write a picture of the newest frame")
        ->type_name("FILE.png")
        ->excludes(port);
    command.add_option("--save", options.save, "Write that frame's arrays as .npy files")
        ->type_name("FOLDER")
        ->excludes(port);
    return command;
}

int run(int argc, char** argv) {
    cli::Options options;
    CLI::App app("Looks into running jobs, and tells whether CUDA, HIP and Vulkan can share memory "
                 "here, and how fast.",
                 "transom");
    app.set_version_flag("--version", "transom " TRANSOM_VERSION);
    app.require_subcommand(0, 1);
    const CLI::App& ps =
        add_command(app, "ps", "List this user's running viewers on this machine", options);
    cli::AttachOptions attaching;
    const CLI::App& attach = add_attach_command(app, attaching);
    const CLI::App& info = add_command(
        app, "info", "List the devices, their pairings, and the remedy for what is missing",
        options);
    CLI::App& selftest =
        add_command(app, "selftest", "Prove each transport and pacing on this machine", options);
    CLI::App& bench = add_command(app, "bench", "Measure the bridge beside its baselines", options);
    add_device_options(selftest, options);
    add_device_options(bench, options);
    add_row_options(selftest, options, cli::check_timeout);
    add_row_options(bench, options, cli::benchmark_timeout);
    add_transport_option(selftest, options);
    std::vector<std::string> names;
    for (const cli::Benchmark& benchmark : cli::benchmarks()) {
        names.emplace_back(benchmark.name);
    }
    bench.add_option("--only", options.only, "Only these benchmarks")->check(CLI::IsMember(names));
    bench.add_option("--skip", options.skip, "All but these")->check(CLI::IsMember(names));
    bench.add_flag("--quick", options.quick, "Short runs on small data, which prove no figure");

    cli::ShaderOptions tool;
    CLI::App& shader = *app.add_subcommand("shader", "Check, inspect and build shaders");
    shader.require_subcommand(0, 1);
    const CLI::App& check =
        add_shader_command(shader, "check", "Tell whether it loads, and if not, why", tool);
    CLI::App& layout =
        add_shader_command(shader, "layout", "List its blocks, with offsets and strides", tool);
    layout.add_flag("--json", tool.json, "Print the results as JSON");
    CLI::App& build =
        add_shader_command(shader, "build", "Compile, validate and optimise it", tool);
    build.add_option("-o,--output", tool.output, "The module to write")->required();
    build.add_option("--dump-passes", tool.report,
                     "An HTML page to write, of the module before and after each pass");
    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("One of ps, attach, info, selftest, bench and shader");
        }
        if (shader && shader.get_subcommands().empty()) {
            throw CLI::RequiredError("One of check, layout and build");
        }
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        std::fprintf(stderr, "transom: %s (see --help)\n", error.what());
        return 2;
    }
    if (ps || attach) {
        return ps ? cli::ps(options) : cli::attach_to(attaching);
    }
    // The rest is about what viewing can do here. Their viewers are nobody's job.
    unsetenv("TRANSOM_VIEW");
    setenv("TRANSOM_ATTACH", "0", 1);
    if (shader) {
        return check    ? cli::shader_check(tool)
               : layout ? cli::shader_layout(tool)
                        : cli::shader_build(tool);
    }
    return info ? cli::info(options) : selftest ? cli::selftest(options) : cli::bench(options);
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "transom: %s\n", error.what());
        return 1;
    }
}
