#pragma once

#include <nlohmann/json.hpp>

#include <cstdio>
#include <memory>
#include <string>

namespace cli {

using Json = nlohmann::ordered_json;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// To standard output. Bytes that are not UTF-8, as in a driver's name, are replaced.
void print(const Json& document);

/// The same as one line, which is flushed. Throws if it cannot be written.
void write_line(std::FILE& file, const Json& row);

/// The file of `--save`, which gains a line for each result as soon as that is known.
class SavedRows {
public:
    /// With an empty path, nothing is saved. Throws if the file cannot be opened.
    explicit SavedRows(const std::string& path);

    void add(const Json& row) const;

private:
    File file_;
};

} // namespace cli
