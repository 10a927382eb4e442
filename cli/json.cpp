#include "cli/json.hpp"

#include <cstdio>

namespace cli {

void print(const Json& document) {
    std::puts(document.dump(2, ' ', false, Json::error_handler_t::replace).c_str());
    std::fflush(stdout);
}

} // namespace cli
