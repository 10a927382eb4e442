#include "cli/commands.hpp"
#include "cli/job_connection.hpp"
#include "cli/output.hpp"
#include "present/save/npy_folder.hpp"

#include <fmt/format.h>

#include <strings.h>
#include <unistd.h>

#include <cstdio>

namespace cli {
namespace {

using attach::Message;
using attach::Request;

JobConnection connect_to_job(const AttachOptions& options) {
    const std::vector<attach::SocketFolder> folders = open_socket_folders();
    std::vector<RunningViewer> viewers = find_viewers(folders, options.pid);
    std::string listed;
    for (const RunningViewer& viewer : viewers) {
        if (!viewer.counters) {
            throw std::runtime_error(fmt::format("process {}: {}", options.pid, viewer.problem));
        }
        listed += fmt::format("{}{} (\"{}\")", listed.empty() ? "" : ", ", viewer.counters->viewer,
                              for_terminal(viewer.title));
    }
    std::erase_if(viewers, [&](const RunningViewer& viewer) {
        return options.viewer && viewer.counters && viewer.counters->viewer != *options.viewer;
    });
    if (viewers.size() != 1 && !listed.empty()) {
        throw std::runtime_error(fmt::format("the viewers of process {} are {}; choose one with "
                                             "--viewer",
                                             options.pid, listed));
    }
    std::optional<JobConnection> connection =
        viewers.empty() ? std::nullopt : JobConnection::open(folders, viewers[0].socket);
    if (!connection) {
        throw std::runtime_error(fmt::format(
            "process {} has no viewer to attach to; `transom ps` lists those of this user's on "
            "this machine, but for jobs that run with TRANSOM_ATTACH=0 or TRANSOM_VIEW=off",
            options.pid));
    }
    return std::move(*connection);
}

/// Waits for the next reply. If the first is slow to come, it tells the user why.
JobConnection::Reply await_reply(JobConnection& connection, bool is_first) {
    std::optional<JobConnection::Reply> reply =
        connection.next(JobConnection::Clock::now() + std::chrono::seconds(5));
    if (!reply && is_first) {
        std::fputs("transom: waiting for the job to finish a frame, and to draw it\n", stderr);
    }
    while (!reply) {
        reply = connection.next();
    }
    return std::move(*reply);
}

int show_page(const AttachOptions& options) {
    JobConnection connection = connect_to_job(options);
    connection.ask({.wanted = Request::page, .port = options.port});
    bool is_open = false;
    try {
        for (auto reply = await_reply(connection, true); reply.message != Message::done;
             reply = await_reply(connection, false)) {
            if (reply.message == Message::address) {
                fmt::print("serving at {}\n", for_terminal(reply.bytes));
            } else if (reply.message == Message::advice) {
                fmt::print("{}\nCtrl-C ends the page, and the job goes on.\n",
                           for_terminal(reply.bytes));
                is_open = std::fflush(stdout) == 0;
            }
        }
    } catch (const JobConnection::HungUp&) {
        if (!is_open) {
            throw;
        }
    } catch (const Interrupted&) {
        return 0;
    }
    fmt::print("The job has ended, or has closed its viewer.\n");
    return 0;
}

/// `coming` is a folder that will be made first.
void check_folder_of(const std::string& path, const std::filesystem::path& coming) {
    const std::filesystem::path folder = std::filesystem::absolute(path).remove_filename();
    const bool is_coming =
        !coming.empty() &&
        folder.lexically_normal() == (std::filesystem::absolute(coming) / "").lexically_normal();
    if (!is_coming && access(folder.c_str(), W_OK) != 0) {
        throw std::system_error(errno, std::generic_category(), path + " cannot be written");
    }
}

int write_files(const AttachOptions& options) {
    if (const auto& path = options.screenshot;
        path && strcasecmp(std::filesystem::path(*path).extension().c_str(), ".png") != 0) {
        throw std::runtime_error(fmt::format(
            "cannot save \"{}\": screenshots are PNG files; end the name in .png", *path));
    }
    if (options.screenshot) {
        check_folder_of(*options.screenshot, options.save.value_or(""));
    }
    std::optional<transom::present::NpyFolder> folder;
    if (options.save) {
        folder.emplace(*options.save);
    }
    JobConnection connection = connect_to_job(options);
    connection.ask({.wanted = (options.screenshot ? Request::picture : 0U) |
                              (options.save ? Request::arrays : 0U)});
    std::uint64_t frame = 0;
    std::optional<std::string> png;
    for (auto reply = await_reply(connection, true); reply.message != Message::done;
         reply = await_reply(connection, false)) {
        if (reply.message == Message::frame) {
            frame = reply.as<std::uint64_t>();
        } else if (reply.message == Message::picture) {
            png.emplace();
        } else if (reply.message == Message::data && png) {
            *png += reply.bytes;
        } else if (reply.message == Message::file && folder) {
            folder->begin_file(reply.bytes);
        } else if (reply.message == Message::data && folder) {
            folder->write(reply.bytes);
        }
    }
    if (folder) {
        if (const std::string warning = folder->commit(); !warning.empty()) {
            fmt::print(stderr, "transom: {}\n", for_terminal(warning));
        }
        if (frame == 0) {
            std::fputs("transom: the job has published no frame, so there are no arrays\n", stderr);
        }
        for (const std::string& name : folder->file_names()) {
            fmt::print("frame {}: {}\n", frame,
                       for_terminal(std::filesystem::path(options.save.value_or("")) / name));
        }
    }
    if (options.screenshot && png) {
        write_file(*options.screenshot, *png);
        fmt::print("frame {}: {}\n", frame, for_terminal(*options.screenshot));
    }
    return 0;
}

} // namespace

int attach_to(const AttachOptions& options) {
    catch_interrupts();
    try {
        return options.screenshot || options.save ? write_files(options) : show_page(options);
    } catch (const Interrupted&) {
        throw std::runtime_error("interrupted; nothing was written");
    }
}

} // namespace cli
