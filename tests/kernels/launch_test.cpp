#include "kernels/launch.hpp"
#include "kernels/memory.hpp"
#include "kernels/random.hpp"
#include "main.hpp"

#include <gtest/gtest.h>

#include <numeric>

transom::Stream tested_stream() {
    return kernels::default_stream;
}

namespace launch_test {

using namespace kernels;

struct Visit {
    int* visits;
    int width;
    KERNEL_FUNCTION void operator()(int x, int y) const { atomic_add(&visits[y * width + x], 1); }
};

/// Each thread takes its neighbour's number, with or without a barrier before that.
struct Rotate {
    static constexpr int threads = 64;
    struct Shared {
        int numbers[threads];
    };
    int* out;
    bool barrier;

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        const auto give = [&](int thread) { shared.numbers[thread] = thread; };
        const auto take = [&](int thread) { out[thread] = shared.numbers[most(thread - 1, 0)]; };
        if (barrier) {
            block.phase(give);
            block.phase(take);
        } else {
            block.phase([&](int thread) {
                give(thread);
                take(thread);
            });
        }
    }
};

TEST(Launch, VisitsEachCellOnce) {
    for (const auto& [width, height] : {std::pair(1, 1), {2500, 1}, {1025, 3}, {7, 300}}) {
        const Buffer<int> visits(default_stream, std::size_t{1} * width * height);
        launch(default_stream, width, height, Visit{visits.data(), width});
        EXPECT_EQ(visits.read(default_stream), std::vector<int>(visits.size(), 1)) << width;
    }
}

TEST(Launch, AMissingBarrierShowsOnTheHost) {
    std::vector<int> expected(Rotate::threads);
    std::iota(expected.begin() + 1, expected.end(), 0);
    const Buffer<int> out(default_stream, expected.size());
    launch_blocks(default_stream, 1, 1, Rotate{out.data(), true});
    EXPECT_EQ(out.read(default_stream), expected);
#ifndef KERNELS_GPU
    launch_blocks(default_stream, 1, 1, Rotate{out.data(), false});
    EXPECT_NE(out.read(default_stream), expected);
#endif
}

TEST(Random, IsUniformAndUnrelatedBetweenSequences) {
    constexpr int count = 100000;
    double sum = 0;
    double products = 0;
    for (int index = 0; index < count; ++index) {
        const float number = Random(1, index).uniform();
        sum += number;
        products += (number - 0.5) * (Random(1, index + 1).uniform() - 0.5);
    }
    EXPECT_NEAR(sum / count, 0.5, 0.004);
    EXPECT_NEAR(products / count, 0, 0.001);
}

} // namespace launch_test
