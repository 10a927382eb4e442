// What the `transom` command and a running viewer say to each other over a Unix socket. The command
// sends one Request, and the viewer answers with messages, the last of which is `done` or `error`.
// Both are on one machine, so numbers are in its byte order.
#pragma once

#include <array>
#include <cstdint>

namespace transom::present::attach {

/// A job can be weeks older than the command. Raise the number with any change to this file but a
/// new message that an older command may skip. An `error` stays as it is in every version.
constexpr std::array<char, 8> greeting = {'t', 'r', 'a', 'n', 's', 'o', 'm', '1'};

struct Request {
    enum Item : std::uint32_t {
        /// `counters`, `title`, and some `layer`s.
        status = 1,
        /// `address` and `advice`. The page lasts until the command hangs up.
        page = 2,
        /// Either or both, of one frame: `frame`, a `picture`, and a `file` for each array. Each of
        /// the last two is followed by its `data`.
        picture = 4,
        arrays = 8,
    };

    std::array<char, 8> start = greeting;
    std::uint32_t wanted = 0;
    /// For a page. Zero: any free one.
    std::uint32_t port = 0;
};

enum class Message : std::uint32_t {
    error,
    done,
    counters,
    title,
    layer,
    address,
    advice,
    frame,
    picture,
    file,
    data,
};

/// Before each message's bytes.
struct Header {
    Message message;
    std::uint32_t bytes;
};

constexpr std::uint32_t longest_message = 1 << 20;

struct Counters {
    /// Counts the process's viewers from 1.
    std::uint64_t viewer;
    std::uint64_t frames;
    std::uint64_t steps;
    std::uint64_t layers;
    std::uint64_t bytes_allocated;
    /// When these were read, on a steady clock.
    double seconds;
    std::uint64_t is_paused;
};

} // namespace transom::present::attach
