// A viewer as the `transom` command finds it. tests/bindings/python/test_attach.py runs the command
// itself.
#include "cli/job_connection.hpp"
#include "support/npy.hpp"
#include "support/pictures.hpp"

#include <stb_image.h>

#include <sys/socket.h>
#include <unistd.h>

namespace support {
namespace {

using cli::attach::Message;
using cli::attach::Request;

std::string own_socket() {
    return cli::find_viewers(cli::open_socket_folders(), getpid()).at(0).socket;
}

cli::JobConnection ask(std::uint32_t wanted) {
    cli::JobConnection connection =
        cli::JobConnection::open(cli::open_socket_folders(), own_socket()).value();
    connection.ask({.wanted = wanted});
    return connection;
}

/// The files that come, with the picture last.
std::vector<std::string> fetch(std::uint32_t wanted) {
    cli::JobConnection connection = ask(wanted);
    std::vector<std::string> files;
    for (auto reply = connection.next(); reply->message != Message::done;
         reply = connection.next()) {
        if (reply->message == Message::file || reply->message == Message::picture) {
            files.emplace_back();
        } else if (reply->message == Message::data) {
            files.back() += reply->bytes;
        }
    }
    return files;
}

std::int64_t number_in_png(const std::string& png) {
    int width = 0;
    int height = 0;
    unsigned char* rgba =
        stbi_load_from_memory(reinterpret_cast<const unsigned char*>(png.data()),
                              static_cast<int>(png.size()), &width, &height, nullptr, 4);
    const auto* first = reinterpret_cast<const Rgba*>(rgba);
    const Pixels pixels(first, first + static_cast<std::ptrdiff_t>(width) * height);
    stbi_image_free(rgba);
    return number_in(pixels);
}

class Attaching : public BridgeTest {
protected:
    transom::Bridge bridge = make_bridge();
    transom::Viewer viewer{bridge, headless(8, 8)};

    /// Publishes on another thread for as long as `look` takes.
    void beside_frames(const transom::Array<Rgba>& array, const std::function<void()>& look) {
        std::atomic<bool> goes_on = true;
        auto producer = std::async(std::launch::async, [&] {
            for (std::uint32_t number = 1; goes_on; ++number) {
                paint(bridge, *queue, array, number, 200us);
            }
        });
        EXPECT_TRUE(eventually([&] { return bridge.stats().last_frame_finished > 0; }));
        EXPECT_NO_THROW(look());
        goes_on = false;
        producer.get();
    }
};

TEST_P(Attaching, APictureAndTheArraysAreOfOneFrameAndLeaveNoMemoryBehind) {
    const auto array = bridge.array<Rgba>("a", {512, 512});
    viewer.add(transom::Image{array});
    beside_frames(array, [] {
        for (int round = 0; round < 2; ++round) {
            const std::vector<std::string> files = fetch(Request::picture | Request::arrays);
            ASSERT_EQ(files.size(), 2U);
            EXPECT_GT(number_in_png(files[1]), 0);
            EXPECT_EQ(number_in(Npy(files[0]).values<Rgba>()), number_in_png(files[1]));
        }
    });
    // Two slots, with their mirrors or a copy on the device, and the viewer's own small picture.
    EXPECT_TRUE(eventually([&] {
        return bridge.stats().bytes_allocated < (is_staged() ? 4.5 : 2.5) * 512 * 512 * 4;
    })) << bridge.stats().bytes_allocated;
}

TEST_P(Attaching, ACommandThatStallsOrVanishesDoesNotStopTheFrames) {
    const auto array = bridge.array<Rgba>("a", {1024, 1024});
    beside_frames(array, [&] {
        cli::JobConnection stalled = ask(Request::arrays);
        EXPECT_EQ(stalled.next()->message, Message::frame);
        ask(Request::picture | Request::arrays);
        const std::uint64_t before = bridge.stats().frames_published;
        EXPECT_TRUE(eventually([&] { return bridge.stats().frames_published > before + 3; }, 9s));
        // It has not been given up on meanwhile.
        while (stalled.next()->message != Message::done) {
        }
    });
}

FOR_ALL_CONFIGS(Attaching);

class Listening : public PictureTest {};

TEST_F(Listening, MalformedAndUnfinishedRequestsKeepNobodyOut) {
    const transom::Viewer viewer(bridge, headless(8, 8));
    const auto folders = cli::open_socket_folders();
    std::vector<transom::base::FileDescriptor> silent;
    for (int count = 0; count < 40; ++count) {
        send(silent.emplace_back(folders[0].connect(own_socket())).get(), "tran", 4, MSG_NOSIGNAL);
    }
    for (const Request& request : {Request{.start = {'G', 'E', 'T'}, .wanted = Request::status},
                                   Request{}, Request{.wanted = Request::page | Request::arrays},
                                   Request{.wanted = Request::page, .port = 65536}}) {
        cli::JobConnection connection = cli::JobConnection::open(folders, own_socket()).value();
        connection.ask(request);
        EXPECT_THROW(connection.next(), std::runtime_error);
    }
    EXPECT_EQ(cli::find_viewers(folders, getpid()).at(0).title, "Transom");
}

TEST_F(Listening, ClosingEndsAPageAndLeavesNothingBehind) {
    const auto array = array_of<float>({2, 2}, {1, 2, 3, 4});
    const auto look = [&] {
        transom::Viewer viewer(bridge, headless(8, 8));
        viewer.add(transom::Image{array});
        cli::JobConnection page = ask(Request::page);
        EXPECT_TRUE(page.next()->bytes.starts_with("http://127.0.0.1:"));
        EXPECT_EQ(page.next()->message, Message::advice);
        viewer.close();
        EXPECT_THROW(page.next(), cli::JobConnection::HungUp);
        EXPECT_TRUE(cli::find_viewers(cli::open_socket_folders(), getpid()).empty());
    };
    look();
    const auto before = std::pair(count_own("fd"), count_own("task"));
    look();
    EXPECT_TRUE(
        eventually([&] { return std::pair(count_own("fd"), count_own("task")) <= before; }));
}

TEST_F(Listening, WithNoMemoryAttachingFailsAndTheJobGoesOn) {
    NEEDS_RIG();
    transom::Viewer viewer(bridge, headless(1, 1));
    viewer.add(transom::Image{array_of<std::uint8_t>({1, 1}, {10})});
    const rig::Fault fault = rig::fail_every_call("vkAllocateMemory");
    for (const std::uint32_t wish : {Request::page, Request::picture}) {
        try {
            ask(wish).next();
            ADD_FAILURE() << "it attached";
        } catch (const std::runtime_error& error) {
            EXPECT_NE(std::string(error.what()).find("memory"), std::string::npos) << error.what();
        }
    }
    fault.disarm();
    EXPECT_EQ(pixels_of(viewer.capture()), Pixels{grey(10)});
}

} // namespace
} // namespace support
