// The sources of one GLSL compilation, and how `#include` finds them.
#pragma once

#include "present/shader/spirv/file_tracker.hpp"

#include <transom/spirv.hpp>

#include <deque>
#include <functional>
#include <string_view>

namespace transom::present {

/// Returns the text of a generated include, such as <transom/structs.glsl>, or nothing for a name
/// that it does not know.
using IncludeGenerator = std::function<std::optional<std::string>(std::string_view name)>;

struct SourceFile {
    /// For messages.
    std::string name;
    /// Empty unless it was read from a disk.
    std::filesystem::path path;
    /// With "\n" line ends and no byte-order mark.
    std::string source;
    /// The source that included it, or null at the top level.
    const SourceFile* parent;
    /// Its position in the unit.
    std::size_t index;
};

/// The top-level sources of one compilation, followed by one entry for each `#include` so far.
class TranslationUnit {
public:
    TranslationUnit(const GlslOptions& options, const IncludeGenerator& generator,
                    FileTracker& files)
        : options_(options), generator_(generator), files_(files) {}

    const SourceFile& add(std::string name, std::filesystem::path path, std::string_view bytes,
                          const SourceFile* parent = nullptr);

    /// A copy of the sources so far, which reads its includes through `files`.
    [[nodiscard]] TranslationUnit copy_with(FileTracker& files) const;

    /// Looks among the library's own includes, then beside `from`, then in the include folders.
    /// Throws if there is no such file, or if includes form a cycle.
    const SourceFile& include(const std::string& name, const SourceFile& from);

    [[nodiscard]] FileTracker& files() noexcept { return files_; }

    /// Null if `index` is past the last source.
    [[nodiscard]] const SourceFile* find(std::size_t index) const noexcept {
        return index < sources_.size() ? &sources_[index] : nullptr;
    }

private:
    const SourceFile& include_file(const std::filesystem::path& path, std::string_view bytes,
                                   const SourceFile& from);

    const GlslOptions& options_;
    const IncludeGenerator& generator_;
    FileTracker& files_;
    std::deque<SourceFile> sources_;
    /// The sources that say `#pragma once`.
    std::vector<const SourceFile*> only_once_;
    std::size_t total_bytes_ = 0;
};

} // namespace transom::present
