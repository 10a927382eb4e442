// Children of a process that has a bridge.
#include "base/file_descriptor.hpp"
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <set>

namespace support {
namespace {

class Fork : public CheckedTest {};

std::set<int> inheritable_descriptors() {
    std::set<int> numbers;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
        if (const int number = std::stoi(entry.path().filename()); fcntl(number, F_GETFD) == 0) {
            numbers.insert(number);
        }
    }
    return numbers;
}

TEST_F(Fork, AChildIsRefusedTheBridgeAndCanDropIt) {
    const auto queue = open_queue();
    std::optional<transom::Bridge> bridge(std::in_place, queue->stream());
    auto array = bridge->array<std::uint32_t>("a", {16});
    std::optional<transom::interop::Subscription> display(std::in_place, *bridge);
    std::optional frame = bridge->begin_frame();
    queue->fill(frame->write(array), 1, 16);

    // Under AddressSanitizer, a thread that is allocating at the fork leaves the child no heap.
    queue->synchronize();
    const pid_t child = fork();
    if (child == 0) {
        const bool is_refused = refuses([&] { frame->publish(); }, "before fork()") &&
                                refuses([&] { std::ignore = bridge->wants_frame(); }, "fork()");
        frame.reset();
        bridge->close();
        display.reset();
        bridge.reset();
        array = {};
        _exit(is_refused ? 0 : 1);
    }
    int status = -1;
    if (!eventually([&] { return waitpid(child, &status, WNOHANG) == child; })) {
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
    }
    EXPECT_EQ(status, 0);
    EXPECT_EQ(Screen(*bridge, {array}).show(frame->publish()).uniform(), 1);
}

TEST_F(Fork, ExportedDescriptorsDoNotSurviveExec) {
    const auto queue = open_queue();
    transom::Bridge bridge(queue->stream());
    const std::set<int> before = inheritable_descriptors();
    const auto array = bridge.array<std::uint32_t>("a", {16});
    bridge.begin_frame().publish();
    // Vulkan does not say that an export has FD_CLOEXEC, and CUDA may keep the descriptor open.
    const auto exported = transom::base::FileDescriptor::adopt(open("/dev/null", O_RDONLY));
    EXPECT_EQ(inheritable_descriptors(), before);
}

} // namespace
} // namespace support
