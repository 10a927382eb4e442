#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace support {

/// A temporary folder.
class Folder {
public:
    Folder() { EXPECT_NE(mkdtemp(path_.data()), nullptr); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(path_); }

    [[nodiscard]] std::string operator/(const std::string& name) const {
        return path_ + "/" + name;
    }

    /// Writes a file in place, and returns its path.
    std::string save(const std::string& name, std::string_view bytes) const {
        std::filesystem::create_directories(std::filesystem::path(*this / name).parent_path());
        std::ofstream(*this / name, std::ios::binary) << bytes;
        return *this / name;
    }

    [[nodiscard]] std::string read(const std::string& name) const {
        return (std::ostringstream() << std::ifstream(*this / name, std::ios::binary).rdbuf())
            .str();
    }

private:
    std::string path_ = testing::TempDir() + "transom-XXXXXX";
};

} // namespace support
