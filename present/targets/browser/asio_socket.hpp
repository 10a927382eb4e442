// Asio's sockets, with descriptors that a forked child does not keep. Asio is slow to compile, so
// only server.cpp includes this.
#pragma once

#include "base/file_descriptor.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/bind_handler.hpp>
#include <boost/beast/core/role.hpp>

#include <sys/socket.h>

#include <utility>

namespace transom::present {

/// A socket or an acceptor whose descriptor a FileDescriptor owns. Asio must never close it.
template <class Base>
class ForkSafe : public Base {
public:
    explicit ForkSafe(boost::asio::io_context& context) : Base(context) {}
    ForkSafe(const ForkSafe&) = delete;
    ForkSafe& operator=(const ForkSafe&) = delete;
    ~ForkSafe() { close(); }

    void adopt(const boost::asio::ip::tcp& protocol, base::FileDescriptor descriptor) {
        this->assign(protocol, descriptor.get());
        descriptor_ = std::move(descriptor);
    }

    void close() noexcept {
        if (descriptor_.get() >= 0) {
            // A child that was made without fork handlers may have the descriptor too.
            ::shutdown(descriptor_.get(), SHUT_RDWR);
            boost::system::error_code ignored;
            this->release(ignored);
            descriptor_.reset();
        }
    }

private:
    base::FileDescriptor descriptor_;
};

using TcpSocket = ForkSafe<boost::asio::ip::tcp::socket>;

// Beast finds these two by their names, and would otherwise have Asio close the socket.
inline void beast_close_socket(TcpSocket& socket) {
    socket.close();
}

template <class Handler>
void async_teardown(boost::beast::role_type, TcpSocket& socket, Handler&& handler) {
    ::shutdown(socket.native_handle(), SHUT_WR);
    boost::asio::post(socket.get_executor(),
                      boost::beast::bind_front_handler(std::forward<Handler>(handler),
                                                       boost::system::error_code()));
}

} // namespace transom::present
