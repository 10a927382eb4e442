// Makes an entry point hang or crash, for programs that cannot call `rig::configure`. A file in the
// folder that RIG_ACCIDENTS names asks for it. ../../README.md lists the files' names.
#include "drivers/core/core.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace rig {

void core::have_accident(std::string_view entry_point) {
    static const char* const folder = std::getenv("RIG_ACCIDENTS");
    if (folder == nullptr) {
        return;
    }
    const auto is_due = [&](const char* kind) {
        const std::string file = std::string(folder) + "/" + std::string(entry_point) + kind;
        // Of all the processes that get here, only one can remove the file.
        return unlink(file.c_str()) == 0 || access((file + "-always").c_str(), F_OK) == 0;
    };
    if (is_due(".crash")) {
        std::signal(SIGSEGV, SIG_DFL);
        std::raise(SIGSEGV);
        // The signal does not arrive on the library's threads, which block all signals.
        std::abort();
    }
    if (is_due(".hang")) {
        for (;;) {
            pause();
        }
    }
}

} // namespace rig
