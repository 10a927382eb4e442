// bench_calls: each call of the hand-off on the host back end, for profiling.
#include <transom/transom.hpp>

#include <benchmark/benchmark.h>

#include <cstring>

namespace {

void publish_arrays(benchmark::State& state) {
    transom::Bridge bridge(transom::host);
    std::vector<transom::Array<float>> arrays;
    while (std::ssize(arrays) < state.range(0)) {
        arrays.push_back(bridge.array<float>("field", {256, 256}));
    }
    for ([[maybe_unused]] const auto turn : state) {
        auto frame = bridge.begin_frame();
        for (const auto& array : arrays) {
            benchmark::DoNotOptimize(frame.write(array));
        }
        frame.publish();
    }
}
BENCHMARK(publish_arrays)->RangeMultiplier(8)->Range(1, 512);

void wants_frame(benchmark::State& state) {
    transom::Bridge bridge(transom::host);
    for ([[maybe_unused]] const auto turn : state) {
        benchmark::DoNotOptimize(bridge.wants_frame());
    }
}
BENCHMARK(wants_frame);

void baseline_copy_one_array(benchmark::State& state) {
    const std::vector<float> from(std::size_t{256} * 256, 1);
    std::vector<float> to(from.size());
    for ([[maybe_unused]] const auto turn : state) {
        benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), sizeof(float) * from.size()));
        benchmark::ClobberMemory();
    }
}
BENCHMARK(baseline_copy_one_array);

} // namespace

BENCHMARK_MAIN();
