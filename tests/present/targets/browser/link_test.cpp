// The page's flow control, on a simulated link with a simulated clock.
#include "present/targets/browser/link.hpp"
#include "present/targets/browser/quality.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace transom::present {
namespace {

struct Stream {
    int pictures = 0;
    double longest_wait = 0;
    JpegQuality quality = {};
};

/// The last of four seconds, in which a picture of 150 kB at best is ready every 20 ms.
Stream simulate(double bytes_a_second, double round_trip) {
    const auto at = [](double seconds) {
        return Link::Clock::time_point(std::chrono::microseconds(std::lround(1e6 * seconds)));
    };
    Link link;
    link.note_round_trip(Link::Seconds(round_trip));
    QualityChooser chooser;
    std::deque<double> arrivals;
    double free_at = 0;
    double ready_at = 0;
    Stream stream;
    for (int tick = 0; tick < 4000; ++tick) {
        const double now = tick / 1000.0;
        for (; !arrivals.empty() && arrivals.front() <= now; arrivals.pop_front()) {
            EXPECT_TRUE(link.note_arrived(at(now)));
        }
        if (now >= ready_at && link.has_room()) {
            const auto bytes = static_cast<std::size_t>(150'000 * chooser.quality().share);
            chooser.follow(bytes, link.picture_bytes());
            link.note_sent(bytes, at(now));
            free_at = std::max(free_at, now) + static_cast<double>(bytes) / bytes_a_second;
            arrivals.push_back(free_at + round_trip);
            ready_at = now + 0.02;
            if (now >= 3) {
                stream = {stream.pictures + 1, std::max(stream.longest_wait, free_at - now),
                          chooser.quality()};
            }
        }
    }
    return stream;
}

TEST(Link, PicturesFitItAndDoNotQueueInIt) {
    for (const double bytes_a_second : {4e5, 1.25e6, 4e6, 1e9}) {
        for (const double round_trip : {0.001, 0.05, 0.2}) {
            SCOPED_TRACE(testing::Message() << bytes_a_second << " " << round_trip);
            const Stream stream = simulate(bytes_a_second, round_trip);
            EXPECT_GE(stream.pictures, 24);
            EXPECT_LT(stream.longest_wait, 0.09);
            EXPECT_GT(150'000 * stream.quality.share, std::min(bytes_a_second / 80, 149'999.0));
        }
    }
}

TEST(Link, OneThatHasNotBeenMeasuredTakesTwoOfAnySize) {
    Link link;
    EXPECT_FALSE(link.note_arrived(std::nullopt));
    for (int sent = 0; sent < 2; ++sent) {
        EXPECT_TRUE(link.has_room());
        link.note_sent(1000, {});
    }
    EXPECT_FALSE(link.has_room());
    EXPECT_TRUE(link.note_arrived(std::nullopt));
    EXPECT_GT(link.picture_bytes(), 100'000'000);
}

} // namespace
} // namespace transom::present
