#include "present/targets/browser/server.hpp"

#include "interop/thread.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/format.h>

#include <fcntl.h>

#include <deque>
#include <map>
#include <mutex>
#include <set>

namespace transom::present {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using Tcp = asio::ip::tcp;
using Failure = boost::system::error_code;
using namespace std::chrono_literals;

/// Connections that have not shown the token yet. A new one pushes out the oldest.
constexpr std::size_t most_strangers = 32;
constexpr std::size_t most_unsent = 4;
constexpr auto greeting_time = 10s;
constexpr auto silence_time = 60s;

/// The ports of this process's servers.
struct Ports {
    std::mutex mutex;
    std::multiset<int> taken;
};

Ports& ports() {
    static auto* const instance = new Ports;
    return *instance;
}

template <class Socket>
void keep_from_children(Socket& socket) {
    fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
}

struct Connection {
    Connection(Server::Client number, Tcp::socket socket)
        : id(number), stream(std::move(socket)), deadline(stream.get_executor()) {}

    const Server::Client id;
    websocket::stream<Tcp::socket, false> stream;
    asio::steady_timer deadline;
    boost::beast::flat_buffer buffer;
    http::request_parser<http::empty_body> request;
    http::response<http::string_body> response;
    std::deque<Server::Message> unsent;
    /// Whether it counts as a client, and whether the listener has heard of it.
    bool is_client = false;
    bool has_joined = false;
};
using Link = std::shared_ptr<Connection>;

} // namespace

struct Server::State {
    void listen();
    void accept();
    void greet(const Link& link);
    void answer(const Link& link);
    void respond(const Link& link, http::status status, const std::string& body);
    void upgrade(const Link& link);
    void read(const Link& link);
    void write(const Link& link);
    void drop(Link link);
    [[nodiscard]] std::size_t clients() const;

    Listening listening;
    std::string page;
    Listener listener;
    /// A hint that one thread runs it would let other threads' posts overtake that one's.
    asio::io_context context;
    Tcp::acceptor acceptor{context};
    asio::steady_timer pause{context};
    Tcp::endpoint endpoint;
    /// Oldest first.
    std::map<Client, Link> links;
    Client last_id = 0;
    std::once_flag closing;
    std::thread thread;
};

void Server::State::listen() {
    const std::scoped_lock lock(ports().mutex);
    const int port = listening.is_from_environment && ports().taken.contains(listening.port)
                         ? 0
                         : listening.port;
    try {
        const Tcp::endpoint wanted =
            *Tcp::resolver(context)
                 .resolve(listening.address, std::to_string(port), Tcp::resolver::numeric_service)
                 .begin();
        acceptor.open(wanted.protocol());
        keep_from_children(acceptor);
        acceptor.set_option(Tcp::acceptor::reuse_address(true));
        acceptor.bind(wanted);
        acceptor.listen();
        endpoint = acceptor.local_endpoint();
    } catch (const boost::system::system_error& error) {
        const char* remedy = error.code() == asio::error::address_in_use
                                 ? "stop what has that port, or give another, or 0 for any free one"
                             : error.code() == asio::error::access_denied
                                 ? "give a port above 1023"
                                 : "give an address of this machine";
        throw Error(fmt::format("cannot serve on port {} of {}: {}; {}", port, listening.address,
                                error.code().message(), remedy));
    }
    ports().taken.insert(endpoint.port());
}

std::size_t Server::State::clients() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(links, [](const auto& each) { return each.second->is_client; }));
}

void Server::State::accept() {
    acceptor.async_accept([this](Failure failure, Tcp::socket socket) {
        if (failure) {
            // With no descriptors left, trying again at once would spin.
            pause.expires_after(100ms);
            pause.async_wait([this](Failure) { accept(); });
            return;
        }
        if (links.size() - clients() >= most_strangers) {
            drop(std::ranges::find_if(links, [](const auto& each) {
                     return !each.second->is_client;
                 })->second);
        }
        keep_from_children(socket);
        socket.set_option(Tcp::no_delay(true), failure);
        ++last_id;
        greet(links[last_id] = std::make_shared<Connection>(last_id, std::move(socket)));
        accept();
    });
}

void Server::State::greet(const Link& link) {
    link->deadline.expires_after(greeting_time);
    link->deadline.async_wait([this, link](Failure cancelled) {
        if (!cancelled && !link->has_joined) {
            drop(link);
        }
    });
    // Browsers send the cookies of every other program on localhost.
    link->request.header_limit(32 * 1024);
    http::async_read(
        link->stream.next_layer(), link->buffer, link->request,
        [this, link](Failure failure, std::size_t) { failure ? drop(link) : answer(link); });
}

void Server::State::answer(const Link& link) {
    const auto& request = link->request.get();
    const auto text = [](auto view) { return std::string_view(view.data(), view.size()); };
    const Knock knock = {text(request.target()), text(request[http::field::host]),
                         text(request[http::field::origin])};
    if (request.method() != http::verb::get ||
        !admits(knock, listening, endpoint.address().is_loopback())) {
        respond(link, http::status::forbidden,
                "Open the address that the program printed, with its token.\n");
    } else if (!websocket::is_upgrade(request)) {
        respond(link, http::status::ok, page);
    } else if (clients() >= most_clients) {
        respond(link, http::status::service_unavailable, "There are too many clients.\n");
    } else {
        upgrade(link);
    }
}

void Server::State::respond(const Link& link, http::status status, const std::string& body) {
    auto& response = link->response = {status, 11, body};
    response.set(http::field::content_type,
                 status == http::status::ok ? "text/html; charset=utf-8" : "text/plain");
    response.set(http::field::cache_control, "no-store");
    response.set("Referrer-Policy", "no-referrer");
    response.set("Content-Security-Policy",
                 "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
                 "img-src data:; connect-src 'self'; frame-ancestors 'none'");
    response.keep_alive(false);
    response.prepare_payload();
    http::async_write(link->stream.next_layer(), response,
                      [this, link](Failure, std::size_t) { drop(link); });
}

void Server::State::upgrade(const Link& link) {
    link->is_client = true;
    link->stream.set_option(websocket::stream_base::timeout{greeting_time, silence_time, true});
    link->stream.read_message_max(longest_message);
    link->stream.auto_fragment(false);
    link->stream.binary(true);
    link->stream.async_accept(link->request.get(), [this, link](Failure failure) {
        if (failure || !links.contains(link->id)) {
            drop(link);
            return;
        }
        link->has_joined = true;
        listener.joined(link->id);
        read(link);
    });
}

void Server::State::read(const Link& link) {
    link->buffer.clear();
    link->stream.async_read(link->buffer, [this, link](Failure failure, std::size_t size) {
        const std::span bytes(static_cast<const std::byte*>(link->buffer.data().data()), size);
        const bool is_good = !failure && links.contains(link->id) && link->stream.got_binary() &&
                             listener.received(link->id, bytes);
        is_good ? read(link) : drop(link);
    });
}

void Server::State::write(const Link& link) {
    link->stream.async_write(asio::buffer(*link->unsent.front()),
                             [this, link](Failure failure, std::size_t) {
                                 link->unsent.pop_front();
                                 if (failure) {
                                     drop(link);
                                 } else if (!link->unsent.empty()) {
                                     write(link);
                                 }
                             });
}

// The link comes by value, as the map may hold the last other copy.
void Server::State::drop(Link link) { // NOLINT(performance-unnecessary-value-param)
    if (links.erase(link->id) == 0) {
        return;
    }
    Failure ignored;
    // A forked child has the socket too, so closing it would not end the connection.
    link->stream.next_layer().shutdown(Tcp::socket::shutdown_both, ignored);
    link->stream.next_layer().close(ignored);
    link->deadline.cancel();
    if (link->has_joined) {
        listener.left(link->id);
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
    state_->listen();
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
    state_->accept();
    state_->thread = interop::start_thread("transom-serve", [&state = *state_] {
        state.context.run();
        while (!state.links.empty()) {
            state.drop(state.links.begin()->second);
        }
    });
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
        const auto found = state.links.find(client);
        if (found == state.links.end()) {
            return;
        }
        const Link link = found->second;
        link->unsent.push_back(message);
        if (link->unsent.size() > most_unsent) {
            state.drop(link);
        } else if (link->unsent.size() == 1) {
            state.write(link);
        }
    });
}

void Server::close() noexcept {
    std::call_once(state_->closing, [&] {
        state_->context.stop();
        const std::scoped_lock lock(ports().mutex);
        shutdown(state_->acceptor.native_handle(), SHUT_RDWR);
        ports().taken.erase(ports().taken.find(port()));
    });
}

} // namespace transom::present
