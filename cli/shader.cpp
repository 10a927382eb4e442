// transom shader check, layout and build.
#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "cli/output.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace cli {
namespace {

using transom::Layout;
using transom::ShaderBlock;

const Layout& element_in(const Layout& layout) {
    return layout.kind == Layout::Kind::array ? element_in(layout.members[0]) : layout;
}

const char* kind_name(ShaderBlock::Kind kind) {
    return kind == ShaderBlock::Kind::storage   ? "storage"
           : kind == ShaderBlock::Kind::uniform ? "uniform"
                                                : "push_constant";
}

Json members_json(const Layout& structure) {
    Json members = Json::array();
    for (const Layout& member : structure.members) {
        const Layout& element = element_in(member);
        const bool is_matrix = element.kind == Layout::Kind::matrix;
        members.push_back(
            {{"name", member.name},
             {"type", to_string(member)},
             {"offset", member.offset},
             {"size", member.size},
             {"array_stride", member.kind == Layout::Kind::array ? Json(member.stride) : Json()},
             {"matrix_stride", is_matrix ? Json(element.stride) : Json()},
             {"row_major", is_matrix ? Json(element.row_major) : Json()},
             {"members", members_json(element)}});
    }
    return members;
}

void print_members(const Layout& structure, int depth) {
    for (const Layout& member : structure.members) {
        const Layout& element = element_in(member);
        std::string notes;
        if (member.kind == Layout::Kind::array) {
            notes += fmt::format(", stride {}", member.stride);
        }
        if (element.kind == Layout::Kind::matrix) {
            notes += fmt::format(", {} {} apart", element.row_major ? "rows" : "columns",
                                 element.stride);
        }
        fmt::print("{:>{}}  {}{}{}{}\n", member.offset, 6 + 4 * depth,
                   for_terminal(to_string(member)), member.name.empty() ? "" : " ",
                   for_terminal(member.name), notes);
        print_members(element, depth + 1);
    }
}

transom::ShaderModule load(const ShaderOptions& options) {
    transom::BuildOptions build = options.build;
    build.report = !options.report.empty();
    return transom::build_shader(transom::ShaderSource::file(options.file), build);
}

} // namespace

int shader_check(const ShaderOptions& options) {
    std::string entries;
    for (const transom::EntryPoint& entry : load(options).entry_points) {
        entries += fmt::format("{}{} ({})", entries.empty() ? "" : ", ", entry.name, entry.stage);
    }
    fmt::print("{}: loads; {}\n", options.file, for_terminal(entries));
    return 0;
}

int shader_layout(const ShaderOptions& options) {
    const std::vector<ShaderBlock> blocks = load(options).blocks;
    Json all = Json::array();
    for (const ShaderBlock& block : blocks) {
        const Layout& layout = block.layout;
        if (options.json) {
            all.push_back({{"name", layout.type_name},
                           {"instance", layout.name},
                           {"kind", kind_name(block.kind)},
                           {"set", block.set ? Json(*block.set) : Json()},
                           {"binding", block.binding ? Json(*block.binding) : Json()},
                           {"size", layout.size},
                           {"members", members_json(layout)}});
            continue;
        }
        fmt::print("{} {}{}{}{}\n", kind_name(block.kind), for_terminal(to_string(layout)),
                   layout.name.empty() ? "" : " ", for_terminal(layout.name),
                   block.set ? fmt::format(", set {}, binding {}", *block.set, *block.binding)
                             : "");
        print_members(layout, 0);
    }
    if (options.json) {
        print({{"blocks", all}});
    } else if (blocks.empty()) {
        fmt::print("{} has no blocks\n", options.file);
    }
    return 0;
}

int shader_build(const ShaderOptions& options) {
    const transom::ShaderModule module = load(options);
    for (const std::string& source : module.files) {
        std::error_code missing;
        const bool replaces_module = source.ends_with(".spv");
        if ((std::filesystem::equivalent(source, options.output, missing) && !replaces_module) ||
            std::filesystem::equivalent(source, options.report, missing)) {
            throw transom::Error(source + " is a source, and would be lost; name another output");
        }
    }
    if (options.report == options.output) {
        throw transom::Error(options.output + " is named for both outputs; give each its own");
    }
    write_file(options.output,
               {reinterpret_cast<const char*>(module.words.data()), 4 * module.words.size()});
    if (!options.report.empty()) {
        write_file(options.report, module.report);
    }
    return 0;
}

} // namespace cli
