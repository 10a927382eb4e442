// The `transom` command links this too.
#pragma once

#include "base/file_descriptor.hpp"
#include "present/save/file_sink.hpp"

#include <filesystem>
#include <vector>

namespace transom::present {

/// Writes ".npy" files into a hidden temporary folder. `commit` moves them to the real folder once
/// all are complete, so a save that fails earlier leaves nothing behind. Errors name the folder.
class NpyFolder final : public FileSink {
public:
    /// Throws at once if the folder cannot be written.
    explicit NpyFolder(const std::string& path);
    ~NpyFolder() override;

    void begin_file(const std::string& name) override;
    void write(std::string_view bytes) override;
    /// Returns a warning if the folder also has ".npy" files from before, or else an empty string.
    std::string commit();

    [[nodiscard]] const std::vector<std::string>& file_names() const noexcept { return names_; }

private:
    [[noreturn]] void fail(const std::error_code& reason) const;
    void close_file();
    [[nodiscard]] std::string describe_others() const;

    const std::string given_path_;
    std::filesystem::path folder_;
    /// The temporary folder. It is inside `folder_`, or else inside its nearest existing ancestor,
    /// because renaming works only within one file system.
    std::filesystem::path scratch_;
    std::filesystem::path staging_;
    std::vector<std::string> names_;
    base::FileDescriptor file_;
};

} // namespace transom::present
