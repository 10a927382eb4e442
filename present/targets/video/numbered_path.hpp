#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace transom::present {

/// The paths of numbered files. "%d" or "%04d" in the file's name stands for the number, which
/// otherwise goes before the extension. Any other "%" is itself, and may be doubled as for printf.
class NumberedPath {
public:
    /// It ends in an extension of three letters.
    explicit NumberedPath(const std::string& pattern);

    [[nodiscard]] std::string path(std::uint64_t number) const;
    /// Nothing if no number gives a file of this name.
    [[nodiscard]] std::optional<std::uint64_t> number_of(std::string_view name) const;
    /// With its last slash, or empty.
    [[nodiscard]] const std::string& folder() const noexcept { return folder_; }

private:
    std::string folder_;
    std::string before_;
    std::string after_;
    int digits_ = 5;
};

} // namespace transom::present
