#include "drivers/core/exports.hpp"

#include "drivers/core/core.hpp"

#include <sys/stat.h>

#include <mutex>

namespace rig::core {
namespace {

using FileId = std::pair<dev_t, ino_t>;

struct Registry {
    std::mutex mutex;
    std::map<FileId, std::weak_ptr<Export>> exports;
    std::map<int, FileId> fds;
    std::size_t prune_at = 0;
};

Registry& registry() {
    return immortal<Registry>();
}

// Uses stat on the path, since another thread may have reused the number, and fstat would race.
FileId identify(int fd) {
    struct stat status = {};
    if (stat(("/proc/self/fd/" + std::to_string(fd)).c_str(), &status) != 0) {
        return {};
    }
    return {status.st_dev, status.st_ino};
}

} // namespace

void add_export(int fd, const std::shared_ptr<Export>& exported) {
    const FileId file = identify(fd);
    const std::lock_guard lock(registry().mutex);
    auto& exports = registry().exports;
    if (exports.size() >= registry().prune_at) {
        std::erase_if(exports, [](const auto& entry) { return entry.second.expired(); });
        registry().prune_at = 2 * exports.size() + 16;
    }
    exports[file] = exported;
    registry().fds[fd] = file;
}

std::shared_ptr<Export> find_export(int fd) {
    const FileId file = identify(fd);
    const std::lock_guard lock(registry().mutex);
    const auto found = registry().exports.find(file);
    return found == registry().exports.end() ? nullptr : found->second.lock();
}

std::size_t open_exported_fds() {
    const std::lock_guard lock(registry().mutex);
    std::erase_if(registry().fds,
                  [](const auto& entry) { return identify(entry.first) != entry.second; });
    return registry().fds.size();
}

void forget_exported_fds() {
    const std::lock_guard lock(registry().mutex);
    registry().fds.clear();
}

} // namespace rig::core
