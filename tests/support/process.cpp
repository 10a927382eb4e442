#include "process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <iterator>

namespace support {
namespace {

std::string take_text(int fd) {
    std::ifstream file("/proc/self/fd/" + std::to_string(fd));
    close(fd);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace

std::filesystem::path bin_folder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

Outcome run(const std::string& program, const std::vector<std::string>& arguments) {
    std::string path = bin_folder() / program;
    std::vector<char*> words = {path.data()};
    for (const std::string& argument : arguments) {
        words.push_back(const_cast<char*>(argument.c_str()));
    }
    words.push_back(nullptr);
    const int out = memfd_create("out", MFD_CLOEXEC);
    const int err = memfd_create("err", MFD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    pid_t child = 0;
    int status = -1;
    if (posix_spawn(&child, path.c_str(), &actions, nullptr, words.data(), environ) == 0) {
        waitpid(child, &status, 0);
    }
    posix_spawn_file_actions_destroy(&actions);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, take_text(out), take_text(err)};
}

} // namespace support
