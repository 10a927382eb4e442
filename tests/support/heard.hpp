#pragma once

#include <transom/log.hpp>

#include <mutex>
#include <string>
#include <vector>

namespace support {

/// Collects the library's messages for one scope.
class Heard {
public:
    Heard() {
        transom::set_log_callback([this](transom::LogLevel, const std::string& message) {
            const std::scoped_lock lock(mutex_);
            lines_.push_back(message);
        });
    }
    Heard(const Heard&) = delete;
    Heard& operator=(const Heard&) = delete;
    ~Heard() { transom::set_log_callback(nullptr); }

    [[nodiscard]] std::vector<std::string> lines() const {
        const std::scoped_lock lock(mutex_);
        return lines_;
    }

private:
    mutable std::mutex mutex_;
    std::vector<std::string> lines_;
};

} // namespace support
