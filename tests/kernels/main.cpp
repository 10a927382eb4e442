#include "main.hpp"

#include "probe/queue.hpp"

#include <transom/error.hpp>

#include <gtest/gtest.h>

#include <cstdio>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (tested_stream().backend() != transom::Backend::host) {
        try {
            // Not a bridge, as the kernels need no Vulkan.
            probe::Queue::open(tested_stream().backend());
        } catch (const transom::Error& error) {
            std::printf("Skipped, so only compiled: %s\n", error.what());
            return 77;
        }
    }
    return RUN_ALL_TESTS();
}
