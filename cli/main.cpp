#include "bench/bench.hpp"
#include "cli/commands.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>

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

int run(int argc, char** argv) {
    cli::Options options;
    CLI::App app("Tells whether CUDA, HIP and Vulkan can share memory here, and how fast.",
                 "transom");
    app.set_version_flag("--version", "transom " TRANSOM_VERSION);
    app.require_subcommand(0, 1);
    const CLI::App& info = add_command(
        app, "info", "List the devices, their pairings, and the remedy for what is missing",
        options);
    CLI::App& selftest =
        add_command(app, "selftest", "Prove each transport and pacing on this machine", options);
    CLI::App& bench = add_command(app, "bench", "Measure the bridge beside its baselines", options);
    add_device_options(selftest, options);
    add_device_options(bench, options);
    std::vector<std::string> names;
    for (const bench::Benchmark& benchmark : bench::benchmarks()) {
        names.emplace_back(benchmark.name);
    }
    bench.add_option("--only", options.only, "Only these benchmarks")->check(CLI::IsMember(names));
    bench.add_flag("--quick", options.quick, "Short runs on small data, which prove no figure");
    try {
        app.parse(argc, argv);
        if (app.get_subcommands().empty()) {
            throw CLI::RequiredError("One of info, selftest and bench");
        }
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        std::fprintf(stderr, "transom: %s (see --help)\n", error.what());
        return 2;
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
