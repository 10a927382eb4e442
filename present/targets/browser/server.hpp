#pragma once

#include "present/targets/browser/admission.hpp"

#include <functional>
#include <memory>
#include <span>

namespace transom::present {

/// Serves one page, and WebSockets at the same address, on a thread of its own. It knows nothing of
/// what the messages mean. Thread-safe.
class Server {
public:
    using Client = std::uint64_t;
    using Message = std::shared_ptr<const std::string>;

    static constexpr std::size_t max_clients = 8;
    static constexpr std::size_t max_message_bytes = 64;

    /// Each is called on the server's thread. If one throws, the clients are dropped.
    struct Listener {
        std::function<void(Client)> joined;
        /// False closes that client's connection.
        std::function<bool(Client, std::span<const std::byte>)> received;
        std::function<void(Client)> left;
    };

    /// Throws, with the remedy, if it cannot listen there. If the environment chose the place, it
    /// logs that instead, and takes a free port on loopback.
    Server(const Listening& listening, std::string page, Listener listener);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// Listeners are called from here on.
    void start();

    /// Where it does listen, which may not be where it was asked to.
    [[nodiscard]] const std::string& address() const noexcept;
    [[nodiscard]] int port() const noexcept;
    [[nodiscard]] bool is_loopback() const noexcept;
    /// Whether it listens on all of the machine's addresses.
    [[nodiscard]] bool is_everywhere() const noexcept;

    /// Never blocks. A client that lets more than a few pile up is disconnected.
    void send(Client client, Message message);
    /// Frees the port at once, and drops the clients. Never blocks.
    void close() noexcept;
    /// After `close`, waits until no listener will be called.
    void join() noexcept;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace transom::present
