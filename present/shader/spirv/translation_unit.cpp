#include "present/shader/spirv/translation_unit.hpp"

#include <transom/error.hpp>

#include <text/math_h.hpp>
#include <text/view_glsl.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::size_t most_includes = 4096;
constexpr std::size_t deepest_include = 64;
constexpr std::size_t most_bytes = 4 * largest_glsl;

/// Removes a byte-order mark and makes all line ends "\n". Throws for UTF-16 and for binary data.
std::string normalise_text(const std::string& name, std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        throw Error(fmt::format("{}: it is in UTF-16; save it as UTF-8", name));
    }
    if (bytes.find('\0') != std::string_view::npos) {
        throw Error(fmt::format("{}: it is binary, but no SPIR-V module; name a GLSL or a .spv "
                                "file",
                                name));
    }
    bytes.remove_prefix(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
    std::string source;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (!bytes.substr(at).starts_with("\r\n")) {
            source += bytes[at] == '\r' ? '\n' : bytes[at];
        }
    }
    return source + '\n';
}

bool says_pragma_once(std::string_view source) {
    return source.starts_with("#pragma once") ||
           source.find("\n#pragma once") != std::string_view::npos;
}

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code missing;
    return a.filename() == b.filename() && std::filesystem::equivalent(a, b, missing);
}

} // namespace

const SourceFile& TranslationUnit::add(std::string name, std::filesystem::path path,
                                       std::string_view bytes, const SourceFile* parent) {
    total_bytes_ += bytes.size();
    if (bytes.size() > largest_glsl) {
        throw source_too_large(name, false);
    }
    if (sources_.size() > most_includes || total_bytes_ > most_bytes) {
        throw Error(fmt::format("the includes come to more than {} files or {} MiB; give each a "
                                "#pragma once",
                                most_includes, most_bytes >> 20U));
    }
    std::string source = normalise_text(name, bytes);
    const SourceFile& file = sources_.emplace_back(
        SourceFile{std::move(name), std::move(path), std::move(source), parent, sources_.size()});
    if (says_pragma_once(file.source)) {
        only_once_.push_back(&file);
    }
    return file;
}

TranslationUnit TranslationUnit::copy_with(FileTracker& files) const {
    TranslationUnit copy(options_, generator_, files);
    for (const SourceFile& file : sources_) {
        copy.add(file.name, file.path, std::string_view(file.source).substr(0, largest_glsl));
    }
    return copy;
}

const SourceFile& TranslationUnit::include(const std::string& name, const SourceFile& from) {
    const std::optional<std::string> builtin =
        name == "transom/view.glsl" ? std::string(text::view_glsl)
        : name == "transom/math.h"  ? std::string(text::math_h)
        : generator_                ? generator_(name)
                                    : std::nullopt;
    if (builtin) {
        return add("<" + name + ">", {}, *builtin, &from);
    }
    if (name == "transom/structs.glsl") {
        throw Error("<transom/structs.glsl> is made from a layer's arrays, so only GLSL that a "
                    "layer compiles has it; elsewhere include what glsl_declaration() writes");
    }
    std::vector<std::filesystem::path> folders = {from.path.parent_path()};
    folders.insert(folders.end(), options_.include_folders.begin(), options_.include_folders.end());
    for (const std::filesystem::path& folder : folders) {
        if (const std::optional<std::string> bytes = files_.read(folder / name)) {
            return include_file(folder / name, *bytes, from);
        }
    }
    throw Error(fmt::format("there is no \"{}\" beside this file or in an include folder", name));
}

const SourceFile& TranslationUnit::include_file(const std::filesystem::path& path,
                                                std::string_view bytes, const SourceFile& from) {
    const std::string name = path.lexically_normal().string();
    const bool is_done = std::ranges::any_of(
        only_once_, [&](const SourceFile* file) { return is_same_file(file->path, path); });
    if (is_done) {
        return add(name, {}, "", &from);
    }
    // A file may be included from within itself once, since an include guard ends the cycle there.
    std::string cycle = name;
    int visits = 0;
    std::size_t depth = 0;
    for (const SourceFile* outer = &from; outer != nullptr; outer = outer->parent) {
        if (++depth > deepest_include) {
            throw Error(fmt::format("includes are nested more than {} deep; flatten them",
                                    deepest_include));
        }
        cycle.insert(0, visits == 0 ? outer->name + " includes " : "");
        if (is_same_file(outer->path, path) && ++visits == 2) {
            throw Error(fmt::format("an include cycle: {}; give each a #pragma once", cycle));
        }
    }
    return add(name, path, bytes, &from);
}

} // namespace transom::present
