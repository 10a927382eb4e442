#pragma once

#include <string>
#include <string_view>

namespace transom::present {

/// Receives files one after another, for a folder or a connection. Either call may throw, which
/// ends the save.
class FileSink {
public:
    FileSink() = default;
    FileSink(const FileSink&) = delete;
    FileSink& operator=(const FileSink&) = delete;
    virtual ~FileSink() = default;

    /// `name` is an array's name, which can be any text, so it is not safe to use as a path.
    virtual void begin_file(const std::string& name) = 0;
    virtual void write(std::string_view bytes) = 0;
};

} // namespace transom::present
