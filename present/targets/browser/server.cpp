// An HTTP and WebSocket server on Asio and Beast. One thread, "transom-serve", runs every handler,
// so the state needs no lock: `send` posts to that thread, and `close` stops it.
//
// A connection goes accept -> add_connection -> read_request -> handle_request. A request without
// the token is refused, and a plain one is given the page; both then close. A WebSocket upgrade
// makes the connection a client, which from then on has one read pending, and one write while it
// has messages queued. Every failure ends in `drop`. Each handler holds its connection by a shared
// pointer, so a dropped one lives until its handlers have run.
#include "present/targets/browser/server.hpp"

#include "base/file_descriptor.hpp"
#include "base/log.hpp"
#include "base/thread.hpp"
#include "present/targets/browser/asio_socket.hpp"
#include "present/targets/browser/ports.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/format.h>

#include <sys/socket.h>

#include <deque>
#include <map>
#include <mutex>

namespace transom::present {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using Tcp = asio::ip::tcp;
using ErrorCode = boost::system::error_code;
using namespace std::chrono_literals;

/// Connections that are not WebSocket clients yet. A new one pushes out the oldest.
constexpr std::size_t max_pending_connections = 32;
constexpr std::size_t max_queued_messages = 10;
constexpr auto handshake_timeout = 10s;
constexpr auto idle_timeout = 60s;

struct Connection {
    Connection(Server::Client number, asio::io_context& context)
        : id(number), stream(context), deadline(context) {}

    const Server::Client id;
    websocket::stream<TcpSocket, false> stream;
    asio::steady_timer deadline;
    boost::beast::flat_buffer buffer;
    http::request_parser<http::empty_body> request;
    http::response<http::string_body> response;
    std::deque<Server::Message> send_queue;
    /// Whether its upgrade to a WebSocket has begun, and whether that is done and `joined` called.
    bool is_client = false;
    bool has_joined = false;
};
using ConnectionPtr = std::shared_ptr<Connection>;

} // namespace

struct Server::State {
    BindResult bind();
    void run() noexcept;
    void recover(const char* why) noexcept;
    void accept();
    void add_connection(base::FileDescriptor socket);
    void read_request(const ConnectionPtr& connection);
    void handle_request(const ConnectionPtr& connection);
    void respond(const ConnectionPtr& connection, http::status status, const std::string& body);
    void upgrade(const ConnectionPtr& connection);
    void read(const ConnectionPtr& connection);
    void write(const ConnectionPtr& connection);
    void drop(ConnectionPtr connection);
    void drop_all() noexcept;
    [[nodiscard]] std::size_t client_count() const;

    Listening listening;
    std::string page;
    Listener listener;
    /// It gets no concurrency hint of 1, with which other threads' posts could overtake its own.
    asio::io_context context;
    ForkSafe<Tcp::acceptor> acceptor{context};
    /// Whether a handler is waiting to accept, or to try again.
    bool is_accepting = false;
    asio::steady_timer retry_timer{context};
    Tcp::endpoint endpoint;
    /// Oldest first.
    std::map<Client, ConnectionPtr> connections;
    Client last_id = 0;
    std::once_flag closing;
    std::thread thread;
};

BindResult Server::State::bind() {
    try {
        const Tcp::endpoint wanted =
            *Tcp::resolver(context)
                 .resolve(listening.address, std::to_string(listening.port),
                          Tcp::resolver::numeric_service)
                 .begin();
        auto socket = base::FileDescriptor::make([&] {
            return ::socket(wanted.protocol().family(), SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK,
                            0);
        });
        if (socket.get() < 0) {
            throw boost::system::system_error(errno, boost::system::system_category());
        }
        acceptor.adopt(wanted.protocol(), std::move(socket));
        acceptor.set_option(Tcp::acceptor::reuse_address(true));
        acceptor.bind(wanted);
        acceptor.listen();
        endpoint = acceptor.local_endpoint();
        return {.port = endpoint.port()};
    } catch (const boost::system::system_error& error) {
        acceptor.close();
        const ErrorCode code = error.code();
        const bool is_errno = code.category() == boost::system::system_category();
        return {.failure = code.message(), .error_number = is_errno ? code.value() : 0};
    }
}

std::size_t Server::State::client_count() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        connections, [](const auto& each) { return each.second->is_client; }));
}

void Server::State::run() noexcept {
    while (!context.stopped()) {
        try {
            if (!is_accepting) {
                accept();
            }
            context.run();
        } catch (const std::exception& error) {
            recover(error.what());
        } catch (...) {
            recover("an unknown exception");
        }
    }
    drop_all();
}

// The handler that threw has left its connection with nothing to wait for, and we cannot tell which
// that is. Pages connect again by themselves.
void Server::State::recover(const char* why) noexcept {
    const bool had_connections = !connections.empty();
    drop_all();
    try {
        if (had_connections) {
            base::log(
                LogLevel::warning,
                fmt::format("the page's server has dropped its clients, and goes on: {}", why));
        }
    } catch (
        const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): there is no memory for the message
    }
    // With no memory left, trying again at once would spin.
    std::this_thread::sleep_for(100ms);
}

void Server::State::accept() {
    acceptor.async_wait(Tcp::acceptor::wait_read, [this](ErrorCode) {
        is_accepting = false;
        auto socket = base::FileDescriptor::make(
            [&] { return accept4(acceptor.native_handle(), nullptr, nullptr, SOCK_CLOEXEC); });
        if (socket.get() >= 0) {
            add_connection(std::move(socket));
        } else if (errno != EAGAIN) {
            // With no descriptors left, trying again at once would spin.
            retry_timer.expires_after(100ms);
            retry_timer.async_wait([this](ErrorCode) {
                is_accepting = false;
                accept();
            });
            is_accepting = true;
            return;
        }
        accept();
    });
    is_accepting = true;
}

void Server::State::add_connection(base::FileDescriptor socket) {
    if (connections.size() - client_count() >= max_pending_connections) {
        drop(std::ranges::find_if(connections, [](const auto& each) {
                 return !each.second->is_client;
             })->second);
    }
    const ConnectionPtr connection = std::make_shared<Connection>(++last_id, context);
    connection->stream.next_layer().adopt(endpoint.protocol(), std::move(socket));
    ErrorCode ignored;
    connection->stream.next_layer().set_option(Tcp::no_delay(true), ignored);
    connections.emplace(connection->id, connection);
    read_request(connection);
}

void Server::State::read_request(const ConnectionPtr& connection) {
    connection->deadline.expires_after(handshake_timeout);
    connection->deadline.async_wait([this, connection](ErrorCode cancelled) {
        if (!cancelled && !connection->has_joined) {
            drop(connection);
        }
    });
    // Browsers send the cookies of every other program on localhost.
    connection->request.header_limit(32 * 1024);
    http::async_read(connection->stream.next_layer(), connection->buffer, connection->request,
                     [this, connection](ErrorCode error, std::size_t) {
                         error ? drop(connection) : handle_request(connection);
                     });
}

void Server::State::handle_request(const ConnectionPtr& connection) {
    const auto& request = connection->request.get();
    const auto text = [](auto view) { return std::string_view(view.data(), view.size()); };
    const RequestHeaders headers = {text(request.target()), text(request[http::field::host]),
                                    text(request[http::field::origin])};
    const std::string refusal = refusal_of(headers, listening, endpoint.address().is_loopback());
    if (request.method() != http::verb::get || !refusal.empty()) {
        respond(connection, http::status::forbidden, refusal);
    } else if (!websocket::is_upgrade(request)) {
        respond(connection, http::status::ok, page);
    } else if (client_count() >= max_clients) {
        respond(connection, http::status::service_unavailable, "There are too many clients.\n");
    } else {
        upgrade(connection);
    }
}

void Server::State::respond(const ConnectionPtr& connection, http::status status,
                            const std::string& body) {
    auto& response = connection->response = {status, 11, body};
    response.set(http::field::content_type,
                 status == http::status::ok ? "text/html; charset=utf-8" : "text/plain");
    response.set(http::field::cache_control, "no-store");
    response.set("Referrer-Policy", "no-referrer");
    std::string framers = listening.frame_origins.empty() ? " 'none'" : "";
    for (const std::string& origin : listening.frame_origins) {
        framers.append(" ").append(origin == "self" ? "'self'" : origin);
    }
    response.set("Content-Security-Policy",
                 "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                 "img-src data:; connect-src 'self'; frame-ancestors" +
                     framers);
    response.keep_alive(false);
    response.prepare_payload();
    http::async_write(connection->stream.next_layer(), response,
                      [this, connection](ErrorCode, std::size_t) { drop(connection); });
}

void Server::State::upgrade(const ConnectionPtr& connection) {
    connection->is_client = true;
    connection->stream.set_option(
        websocket::stream_base::timeout{handshake_timeout, idle_timeout, true});
    connection->stream.read_message_max(max_message_bytes);
    connection->stream.auto_fragment(false);
    connection->stream.binary(true);
    connection->stream.async_accept(connection->request.get(), [this, connection](ErrorCode error) {
        if (error || !connections.contains(connection->id)) {
            drop(connection);
            return;
        }
        connection->has_joined = true;
        listener.joined(connection->id);
        read(connection);
    });
}

void Server::State::read(const ConnectionPtr& connection) {
    connection->buffer.clear();
    connection->stream.async_read(
        connection->buffer, [this, connection](ErrorCode error, std::size_t size) {
            const std::span bytes(static_cast<const std::byte*>(connection->buffer.data().data()),
                                  size);
            const bool is_good = !error && connections.contains(connection->id) &&
                                 connection->stream.got_binary() &&
                                 listener.received(connection->id, bytes);
            is_good ? read(connection) : drop(connection);
        });
}

void Server::State::write(const ConnectionPtr& connection) {
    connection->stream.async_write(asio::buffer(*connection->send_queue.front()),
                                   [this, connection](ErrorCode error, std::size_t) {
                                       connection->send_queue.pop_front();
                                       if (error) {
                                           drop(connection);
                                       } else if (!connection->send_queue.empty()) {
                                           write(connection);
                                       }
                                   });
}

// The pointer comes by value, as the map may hold the last other copy.
void Server::State::drop(ConnectionPtr connection) { // NOLINT(performance-unnecessary-value-param)
    if (connections.erase(connection->id) == 0) {
        return;
    }
    connection->stream.next_layer().close();
    connection->deadline.cancel();
    if (connection->has_joined) {
        listener.left(connection->id);
    }
}

void Server::State::drop_all() noexcept {
    while (!connections.empty()) {
        try {
            drop(connections.begin()->second);
        } catch (...) { // NOLINT(bugprone-empty-catch): the connection has gone all the same
        }
    }
}

Server::Server(const Listening& listening, std::string page, Listener listener) {
    try {
        state_ = std::make_unique<State>();
    } catch (const boost::system::system_error& error) {
        throw Error(fmt::format("cannot serve: {}; raise `ulimit -n`", error.what()));
    }
    state_->listening = listening;
    state_->page = std::move(page);
    state_->listener = std::move(listener);
    take_port(state_->listening, [this] { return state_->bind(); });
}

Server::~Server() {
    close();
    join();
}

void Server::join() noexcept {
    if (state_->thread.joinable()) {
        state_->thread.join();
    }
}

void Server::start() {
    state_->thread = base::start_thread("transom-serve", [&state = *state_] { state.run(); });
}

const std::string& Server::address() const noexcept {
    return state_->listening.address;
}

int Server::port() const noexcept {
    return state_->endpoint.port();
}

bool Server::is_loopback() const noexcept {
    return state_->endpoint.address().is_loopback();
}

bool Server::is_everywhere() const noexcept {
    return state_->endpoint.address().is_unspecified();
}

void Server::send(Client client, Message message) {
    asio::post(state_->context, [&state = *state_, client, message = std::move(message)] {
        const auto found = state.connections.find(client);
        if (found == state.connections.end()) {
            return;
        }
        const ConnectionPtr connection = found->second;
        connection->send_queue.push_back(message);
        if (connection->send_queue.size() > max_queued_messages) {
            state.drop(connection);
        } else if (connection->send_queue.size() == 1) {
            state.write(connection);
        }
    });
}

void Server::close() noexcept {
    std::call_once(state_->closing, [&] {
        state_->context.stop();
        shutdown(state_->acceptor.native_handle(), SHUT_RDWR);
        release_port(port());
    });
}

} // namespace transom::present
