#include "main.hpp"

#include <transom/bridge.hpp>

#include <gtest/gtest.h>

#include <cstdio>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (tested_stream().backend() != transom::Backend::host) {
        try {
            const transom::Bridge bridge(tested_stream());
        } catch (const transom::Error& error) {
            std::printf("Skipped, so only compiled: %s\n", error.what());
            return 77;
        }
    }
    return RUN_ALL_TESTS();
}
