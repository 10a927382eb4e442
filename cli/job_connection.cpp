#include "cli/job_connection.hpp"

#include "cli/output.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <set>

namespace cli {
namespace {

using namespace std::chrono_literals;
using attach::Message;

volatile std::sig_atomic_t is_interrupted = 0;

void read_status(JobConnection& connection, RunningViewer& viewer,
                 JobConnection::Clock::time_point deadline) {
    while (const std::optional<JobConnection::Reply> reply = connection.next(deadline)) {
        if (reply->message == Message::done) {
            return;
        }
        if (reply->message == Message::counters) {
            viewer.counters = reply->as<attach::Counters>();
        } else if (reply->message == Message::title) {
            viewer.title = reply->bytes;
        } else if (reply->message == Message::layer) {
            viewer.layers.push_back(reply->bytes);
        }
    }
    throw std::runtime_error("it does not answer; it may be stopped, or in a debugger");
}

} // namespace

void catch_interrupts() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // A signal that is ignored, as under `nohup`, stays ignored.
        if (std::signal(number, [](int) { is_interrupted = 1; }) == SIG_IGN && number == SIGHUP) {
            std::signal(number, SIG_IGN);
        }
    }
}

std::optional<JobConnection> JobConnection::open(const std::vector<attach::SocketFolder>& folders,
                                                 const std::string& name) {
    for (const attach::SocketFolder& folder : folders) {
        transom::base::FileDescriptor socket = folder.connect(name);
        if (const std::optional<pid_t> pid = attach::own_peer(socket)) {
            return JobConnection(std::move(socket), *pid);
        }
    }
    return std::nullopt;
}

// If sending fails, `next` finds that the job has hung up.
void JobConnection::ask(const attach::Request& request) const noexcept {
    send(socket_.get(), &request, sizeof request, MSG_NOSIGNAL);
}

bool JobConnection::receive(std::size_t bytes, Clock::time_point deadline) {
    while (received_.size() < bytes) {
        if (is_interrupted != 0) {
            throw Interrupted();
        }
        std::array<char, 1 << 16> piece; // NOLINT(*-member-init)
        const ssize_t count =
            recv(socket_.get(), piece.data(), std::min(piece.size(), bytes - received_.size()), 0);
        if (count > 0) {
            received_.append(piece.data(), static_cast<std::size_t>(count));
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
            throw HungUp("the job has ended, or has closed its viewer");
        } else if (Clock::now() >= deadline) {
            return false;
        } else {
            pollfd news = {socket_.get(), POLLIN, 0};
            poll(&news, 1, 200);
        }
    }
    return true;
}

std::optional<JobConnection::Reply> JobConnection::next(Clock::time_point deadline) {
    attach::Header header = {};
    if (!receive(sizeof header, deadline)) {
        return std::nullopt;
    }
    std::memcpy(&header, received_.data(), sizeof header);
    if (header.bytes > attach::longest_message) {
        throw std::runtime_error("the job's answer makes no sense; use the `transom` command of "
                                 "the release that it runs");
    }
    if (!receive(sizeof header + header.bytes, deadline)) {
        return std::nullopt;
    }
    Reply reply = {header.message, received_.substr(sizeof header)};
    received_.clear();
    if (reply.message == Message::error) {
        throw std::runtime_error(for_terminal(reply.bytes));
    }
    return reply;
}

std::vector<attach::SocketFolder> open_socket_folders() {
    std::string problems;
    std::vector<attach::SocketFolder> folders = attach::SocketFolder::open_all(problems);
    if (folders.empty()) {
        throw std::runtime_error("there is nowhere safe to look for viewers (" + problems +
                                 "); set XDG_RUNTIME_DIR as the job has it");
    }
    return folders;
}

std::vector<RunningViewer> find_viewers(const std::vector<attach::SocketFolder>& folders,
                                        std::optional<pid_t> pid) {
    std::set<std::string> names;
    for (const attach::SocketFolder& folder : folders) {
        for (std::string& name : folder.names()) {
            names.insert(std::move(name));
        }
    }
    std::vector<std::pair<std::string, JobConnection>> connections;
    for (const std::string& name : names) {
        std::optional<JobConnection> connection = JobConnection::open(folders, name);
        if (connection && connection->pid() == pid.value_or(connection->pid())) {
            connection->ask({.wanted = attach::Request::status});
            connections.emplace_back(name, std::move(*connection));
        }
    }
    const JobConnection::Clock::time_point deadline =
        JobConnection::Clock::now() + (pid ? 10s : 2s);
    std::vector<RunningViewer> viewers;
    for (auto& [name, connection] : connections) {
        RunningViewer viewer = {name, connection.pid()};
        try {
            read_status(connection, viewer, deadline);
        } catch (const JobConnection::HungUp&) {
            continue;
        } catch (const std::runtime_error& error) {
            viewer = {.socket = name, .pid = connection.pid(), .problem = error.what()};
        }
        viewers.push_back(std::move(viewer));
    }
    std::ranges::sort(viewers, {}, [](const RunningViewer& viewer) {
        return std::pair(viewer.pid, viewer.counters ? viewer.counters->viewer : 0);
    });
    return viewers;
}

} // namespace cli
