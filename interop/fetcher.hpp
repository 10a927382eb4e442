#pragma once

#include "interop/relay.hpp"

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace transom::interop {

class Core;

/// Brings single numbers from the device to the host, without making the caller wait for its
/// stream. They are no steps of a lane, so they do not count towards how far the host has run
/// ahead. Thread-safe. Call it without the bridge's mutex.
class Fetcher {
public:
    /// Is given the bytes, on the fetcher's thread. It is dropped if the device fails.
    using Receiver = std::function<void(std::uint64_t bits)>;

    explicit Fetcher(Core& core);
    Fetcher(const Fetcher&) = delete;
    Fetcher& operator=(const Fetcher&) = delete;
    /// Waits for all of them.
    ~Fetcher();

    /// At most eight bytes. Waits only while `room` of them are under way.
    void fetch(compute::StreamHandle stream, const void* source, std::size_t bytes,
               Receiver receiver);

private:
    static constexpr std::size_t room = 512;

    struct Entry {
        std::unique_ptr<compute::Event> event;
        Receiver receiver;
    };
    /// Drivers lock whole pages.
    struct alignas(4096) Page {
        std::array<std::uint64_t, room> bits = {};
    };

    void run();

    Core& core_;
    const std::unique_ptr<Page> page_ = std::make_unique<Page>();
    std::unique_ptr<compute::Object> pinned_;
    Relay relay_;
    std::array<Entry, room> ring_;
    /// Taken before the bridge's mutex, which guards the rest.
    std::mutex order_;
    bool stopping_ = false;
    std::condition_variable work_;
    std::thread thread_;
};

} // namespace transom::interop
