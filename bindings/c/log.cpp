#include "boundary.hpp"

#include <transom/log.hpp>

using namespace transom;
using namespace transom::c;

static_assert(static_cast<int>(LogLevel::info) == TRANSOM_LOG_INFO &&
              static_cast<int>(LogLevel::warning) == TRANSOM_LOG_WARNING &&
              static_cast<int>(LogLevel::error) == TRANSOM_LOG_ERROR);

transom_status transom_set_log_callback(transom_log_callback callback, void* context) {
    return guard(__func__, [&] {
        const auto pass_on = [callback, context](LogLevel level, const std::string& message) {
            callback(context, static_cast<transom_log_level>(level), message.c_str());
        };
        set_log_callback(callback != nullptr ? LogCallback(pass_on) : nullptr);
    });
}
