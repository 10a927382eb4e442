// What transom_add_shaders runs for each shader:
//
//     transom-embed-shader SOURCE HEADER NAMESPACE NAME [-IFOLDER | -DNAME=VALUE]...
//
// It also writes HEADER.d, which lists the files that were read.
#include "cli/output.hpp"

#include <transom/spirv.hpp>

#include <cstdio>
#include <exception>
#include <span>

namespace {

std::string for_make(const std::string& path) {
    std::string escaped;
    for (const char letter : path) {
        escaped += letter == ' ' || letter == '#' ? "\\" : letter == '$' ? "$" : "";
        escaped += letter;
    }
    return escaped;
}

void embed(const std::vector<std::string>& arguments) {
    transom::BuildOptions options;
    for (const std::string& flag : std::span(arguments).subspan(4)) {
        (flag.starts_with("-I") ? options.glsl.include_folders : options.glsl.definitions)
            .push_back(flag.substr(2));
    }
    const transom::ShaderModule module =
        transom::build_shader(transom::ShaderSource::file(arguments[0]), options);
    std::string rule = for_make(arguments[1]) + ":";
    for (const std::string& file : module.files) {
        rule += " " + for_make(file);
    }
    cli::write_file(arguments[1] + ".d", rule + "\n");

    std::string header = "#pragma once\n#include <cstdint>\nnamespace " + arguments[2] +
                         " {\ninline constexpr std::uint32_t " + arguments[3] + "[] = {\n";
    for (const std::uint32_t word : module.words) {
        header += std::to_string(word) + ",\n";
    }
    cli::write_file(arguments[1], header + "};\n}\n");
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 5) {
        std::fputs("This is for CMake's transom_add_shaders. See `transom shader --help`.\n",
                   stderr);
        return 2;
    }
    try {
        embed({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
