// What only CUDA has: green contexts, and fatal errors that are no kernel's fault.
#include "support/fixture.hpp"

namespace support {
namespace {

class Cuda : public CheckedTest {
protected:
    void SetUp() override {
        if (!machine().is_rig || !is_cuda()) {
            GTEST_SKIP() << "only the CUDA stand-in can stage this";
        }
    }
};

TEST_F(Cuda, EveryErrorThatNeedsANewProcessLastsAndGivesItsRemedy) {
    const std::pair<int, const char*> errors[] = {{226, "hardware error"},
                                                  {721, "compute-sanitizer"},
                                                  {810, "the MPS server"},
                                                  {911, "a device that CUDA waited for"}};
    for (const auto& [code, remedy] : errors) {
        rig::reset();
        const auto queue = open_queue();
        transom::Bridge bridge(queue->stream());
        rig::enqueue_kernel_fault(static_cast<CUstream_st*>(queue->stream().handle()), code);
        EXPECT_NE(error_of([&] { queue->synchronize(); }), "");
        const std::string first = error_of([&] { std::ignore = bridge.begin_frame(); });
        EXPECT_NE(first.find(remedy), std::string::npos) << first;
        EXPECT_EQ(error_of([&] { bridge.array<float>("a", {1}); }), first);
    }
}

TEST_F(Cuda, AGreenContextsStreamsAreRefusedByThatName) {
    int version = 0;
    driver("cuDriverGetVersion", &version);
    if (version < 12040) {
        GTEST_SKIP() << "the stand-in was built against a CUDA without green contexts";
    }
    transom::Bridge bridge(transom::cuda, {.device = 0});
    constexpr unsigned with_default_stream = 1;
    void* green = nullptr;
    void* context = nullptr;
    void* handle = nullptr;
    ASSERT_EQ(driver("cuGreenCtxCreate", &green, nullptr, 0, with_default_stream), 0);
    driver("cuCtxFromGreenCtx", &context, green);
    driver("cuCtxSetCurrent", context);
    driver("cuStreamCreate", &handle, 1U);
    const transom::Stream stream(transom::Backend::cuda, handle);

    // While it is current, the default streams are its own.
    EXPECT_REFUSED(transom::Bridge{transom::cuda}, "a green context");
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(), "a green context");
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(transom::cuda), "a green context");

    driver("cuCtxSetCurrent", nullptr);
    EXPECT_REFUSED(transom::Bridge{stream}, "a green context");
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(stream), "a green context");
    EXPECT_EQ(bridge.begin_frame().publish(), 1U);

    driver("cuCtxSetCurrent", context);
    driver("cuStreamDestroy_v2", handle);
    driver("cuCtxSetCurrent", nullptr);
    driver("cuGreenCtxDestroy", green);
}

} // namespace
} // namespace support
