// The tests' own Gate, which must not deadlock with a driver that waits for the stream.
#include "support/fixture.hpp"

#include <gtest/gtest-spi.h>

namespace support {
namespace {

using Gates = CheckedTest;

TEST_F(Gates, OneThatTheTestWaitsBehindGivesWayAndFailsIt) {
    NEEDS_STREAMS();
    const auto queue = open_queue();
    Gate gate(*queue, 50ms);
    queue->synchronize();
    EXPECT_NONFATAL_FAILURE(gate.open(), "the gate gave way");
}

} // namespace
} // namespace support
