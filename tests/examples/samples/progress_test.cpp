#include "examples.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace support {
namespace {

// The other tests show that nothing is written where standard error is a file.
TEST_F(Examples, ALongHeadlessRunShowsProgressOnATerminal) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (terminal < 0 || unlockpt(terminal) != 0) {
        GTEST_SKIP() << "there are no pseudo-terminals here";
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ptsname(terminal),
                                     O_WRONLY | O_NOCTTY, 0);
    const std::string path = bin_folder() / program("wave");
    const std::array<const char*, 5> words = {path.c_str(), "--headless", "--size=8x8",
                                              "--frames=2000000000", nullptr};
    pid_t child = 0;
    ASSERT_EQ(posix_spawn(&child, path.c_str(), &actions, nullptr,
                          const_cast<char* const*>(words.data()), environ),
              0);
    std::string shown;
    char letter = 0;
    for (pollfd ready = {terminal, POLLIN, 0}; !shown.ends_with("left") &&
                                               poll(&ready, 1, 60000) == 1 &&
                                               read(terminal, &letter, 1) == 1;) {
        shown += letter;
    }
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(terminal);
    EXPECT_TRUE(shown.starts_with("\rframe ")) << shown;
    EXPECT_NE(shown.find(" of 2000000000, "), std::string::npos) << shown;
}

} // namespace
} // namespace support
