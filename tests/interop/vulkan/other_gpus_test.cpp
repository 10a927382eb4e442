// Vulkan devices that are not the one that computes: whose they are, and what their failure ends.
#include "support/fixture.hpp"
#include "support/heard.hpp"
#include "support/screen.hpp"

#include <transom/survey.hpp>

namespace support {
namespace {

class OtherGpus : public CheckedTest {
protected:
    void SetUp() override { NEEDS_RIG(); }

    /// The compute device is card 0. Card 9 is the CPU.
    static void offer_cards(std::initializer_list<int> numbers) {
        rig::configure([&](rig::Settings& settings) {
            settings.vulkan_devices.clear();
            for (const int number : numbers) {
                settings.vulkan_devices.push_back(
                    {"card " + std::to_string(number),
                     number == 9 ? rig::DeviceType::cpu : rig::DeviceType::discrete,
                     rig::uuid(number), rig::pci(number)});
            }
        });
    }

    [[nodiscard]] std::string chosen(const transom::BridgeOptions& options = {}) const {
        return transom::Bridge(queue->stream(), options).vulkan_device_name();
    }

    /// Publishes and resizes until the display has failed, and for a while after.
    void expect_only_the_display_to_end(Pacing pacing, const std::function<void()>& strike,
                                        std::string_view words) const {
        transom::Bridge bridge(queue->stream(), {.pacing = pacing});
        auto array = bridge.array<std::uint32_t>("a", {16});
        Screen screen(bridge, {array});
        strike();
        screen.start([](const Shot& shot) { EXPECT_EQ(shot.uniform(), shot.frame); });
        std::uint32_t step = 0;
        const auto advance = [&] {
            auto frame = bridge.begin_frame();
            queue->fill(frame.write(array), ++step, 16);
            frame.publish();
            return screen.has_failed();
        };
        EXPECT_TRUE(eventually(advance));
        const std::string failure = screen.stop();
        EXPECT_NE(failure.find(words), std::string::npos) << failure;
        EXPECT_REFUSED(Screen(bridge, {}), words);

        advance();
        auto growing = bridge.begin_frame();
        growing.resize(array, {1000});
        std::uint32_t word = 0;
        queue->copy(&word, growing.update(array), 4);
        growing.publish();
        queue->synchronize();
        EXPECT_EQ(word, step);
    }

    std::unique_ptr<probe::Queue> queue = open_queue();
};

TEST_F(OtherGpus, AJobThatHasSomeOfTheNodeDrawsOnNoOtherGpuUnasked) {
    offer_cards({1, 2, 9});
    for (const char* name : {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                             "GPU_DEVICE_ORDINAL", "SLURM_JOB_ID"}) {
        const Environment restricted(name, "0");
        const Heard heard;
        EXPECT_EQ(chosen(), "card 9");
        EXPECT_EQ(heard.lines(), std::vector{"drawing on the CPU: " + std::string(name) +
                                             " is set, so card 1 may be another job's; if it is "
                                             "yours, set vulkan_device to 0"});
    }
    const std::string second = "GPU-" + transom::survey().vulkan_devices[1].uuid;
    const Heard quiet;
    const Environment none("CUDA_VISIBLE_DEVICES", "");
    EXPECT_EQ(chosen({.vulkan_device = 0}), "card 1");
    offer_cards({1, 0, 9});
    EXPECT_EQ(chosen(), is_gpu() ? "card 0" : "card 9");
    offer_cards({1, 2});
    EXPECT_REFUSED(std::ignore = chosen(), "no Vulkan device is known to be this job's");
    EXPECT_EQ(chosen({.optional = true}), "none");
    const Environment named("CUDA_VISIBLE_DEVICES", second.c_str());
    EXPECT_EQ(chosen(), "card 2");
}

TEST_F(OtherGpus, HostCodeStillFindsAGpuThatIsTheJobsOwn) {
    const Environment first("CUDA_VISIBLE_DEVICES", "0");
    const auto for_host = [] { return transom::Bridge(transom::host).vulkan_device_name(); };
    offer_cards({9, 2});
    EXPECT_EQ(for_host(), "card 2");
    if (is_gpu()) {
        offer_cards({2, 0});
        const std::uint64_t contexts = rig::calls("cuDevicePrimaryCtxRetain");
        EXPECT_EQ(for_host(), "card 0");
        EXPECT_EQ(rig::calls("cuDevicePrimaryCtxRetain"), contexts);
    }
}

TEST_F(OtherGpus, TheirLossEndsOnlyTheDisplays) {
    NEEDS_STREAMS();
    const auto lenient = without_validation();
    offer_cards({9});
    for (const Pacing pacing : {Pacing::latest, Pacing::lockstep}) {
        for (const rig::Moment moment : {rig::Moment::submit, rig::Moment::wait}) {
            for (int nth = 1; nth <= 3; ++nth) {
                expect_only_the_display_to_end(
                    pacing, [&] { rig::lose_device(moment, nth); }, "device was lost");
            }
        }
    }
}

TEST_F(OtherGpus, AFailedStagingCopyEndsOnlyTheDisplays) {
    NEEDS_STREAMS();
    offer_cards({9});
    for (const Pacing pacing : {Pacing::latest, Pacing::lockstep}) {
        expect_only_the_display_to_end(
            pacing, [] { rig::fail_call(is_cuda() ? "cuMemcpyAsync" : "hipMemcpyAsync", 1, 1); },
            "could not copy memory");
    }
}

} // namespace
} // namespace support
