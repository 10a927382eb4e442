// Which Vulkan device and which transport a bridge gets, and what it says when something is
// missing.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <transom/survey.hpp>

#include <algorithm>

namespace support {
namespace {

using rig::DeviceType;

rig::VulkanDevice card(int number, DeviceType type) {
    return {"card " + std::to_string(number), type, rig::uuid(number), rig::pci(number)};
}

class Pairing : public CheckedTest {
protected:
    void SetUp() override { NEEDS_RIG(); }

    static void offer(const std::vector<rig::VulkanDevice>& devices) {
        rig::configure([&](rig::Settings& settings) { settings.vulkan_devices = devices; });
    }

    /// A frame must arrive, whatever the bridge has settled for.
    static void expect_route(Transport transport, const std::string& reason,
                             const transom::BridgeOptions& options = {}) {
        const auto queue = open_queue();
        transom::Bridge bridge(queue->stream(), options);
        EXPECT_EQ(bridge.transport(), transport);
        EXPECT_NE(bridge.transport_reason().find(reason), std::string::npos)
            << bridge.transport_reason();
        auto array = bridge.array<std::uint32_t>("a", {100});
        Screen screen(bridge, {array});
        auto frame = bridge.begin_frame();
        queue->fill(frame.write(array), 9, 100);
        EXPECT_EQ(screen.show(frame.publish()).uniform(), 9);
    }
};

TEST_F(Pairing, TheTwinIsOpenedWhateverTheOrder) {
    // The compute device is card 0, an integrated one, so the best-looking device is the wrong one.
    std::vector devices = {card(0, DeviceType::integrated), card(1, DeviceType::discrete),
                           card(2, DeviceType::cpu)};
    const auto queue = open_queue();
    do {
        offer(devices);
        const transom::Bridge bridge(queue->stream());
        const std::string expected = is_gpu() ? "card 0" : "card 1";
        EXPECT_EQ(bridge.vulkan_device_name(), expected);
        EXPECT_EQ(devices.at(rig::opened_vulkan_devices().back()).name, expected);
        EXPECT_EQ(bridge.transport(), transports().front());
    } while (std::ranges::next_permutation(devices, {}, &rig::VulkanDevice::name).found);
}

TEST_F(Pairing, EachComputeOrdinalGetsItsOwnTwin) {
    NEEDS_STREAMS();
    rig::configure([](rig::Settings& settings) {
        settings.compute_devices = {{"first", rig::uuid(2), rig::pci(2)},
                                    {"second", rig::uuid(0), rig::pci(0)}};
    });
    offer({card(0, DeviceType::discrete), card(1, DeviceType::discrete),
           card(2, DeviceType::discrete)});
    const auto first = open_queue(0);
    const auto second = open_queue(1);
    transom::Bridge bridge(first->stream());
    EXPECT_EQ(bridge.vulkan_device_name(), "card 2");
    EXPECT_EQ(transom::Bridge(second->stream()).vulkan_device_name(), "card 0");
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(second->stream()),
                   "device 1 and the bridge on device 0");
}

TEST_F(Pairing, CudaPairsByUuidAndHipByPciAddress) {
    NEEDS_STREAMS();
    offer({{"same UUID", DeviceType::discrete, rig::uuid(0), rig::pci(5)},
           {"same address", DeviceType::discrete, rig::uuid(6), rig::pci(0)}});
    const auto queue = open_queue();
    EXPECT_EQ(transom::Bridge(queue->stream()).vulkan_device_name(),
              is_cuda() ? "same UUID" : "same address");
}

TEST_F(Pairing, WithNoTwinFramesAreStaged) {
    NEEDS_STREAMS();
    offer({card(1, DeviceType::cpu)});
    expect_route(Transport::staged, "is not the card that computes");
    const auto queue = open_queue();
    EXPECT_REFUSED(transom::Bridge(queue->stream(), {.transport = Transport::relayed}),
                   "asks for relayed, but the Vulkan device, card 1, is not the card");
}

TEST_F(Pairing, EachObstacleGivesTheNextTransportAndItsReason) {
    NEEDS_STREAMS();
    if (is_cuda()) {
        expect_route(Transport::shared, "memory and semaphores are shared");
        rig::fail_call("cuImportExternalSemaphore");
        expect_route(Transport::relayed, "CUDA could not import");
        rig::configure([](rig::Settings& settings) { settings.semaphore_export = false; });
        expect_route(Transport::relayed, "exports no timeline semaphores");
        rig::configure([](rig::Settings& settings) {
            settings.semaphore_export = true;
            settings.vulkan_devices[0].hidden_extensions = {"VK_KHR_external_semaphore_fd"};
        });
        expect_route(Transport::relayed, "exports no timeline semaphores");
    } else {
        expect_route(Transport::relayed, "HIP on Linux cannot import semaphores");
        EXPECT_EQ(rig::calls("hipImportExternalSemaphore"), 0U);
    }
    rig::fail_call(is_cuda() ? "cuImportExternalMemory" : "hipImportExternalMemory");
    expect_route(Transport::staged, "could not import Vulkan memory");
    rig::configure([](rig::Settings& settings) {
        settings.vulkan_devices[0].hidden_extensions = {"VK_KHR_external_memory_fd"};
    });
    expect_route(Transport::staged, "lacks VK_KHR_external_memory_fd");
}

TEST_F(Pairing, DedicatedOnlyAndUnifiedMemoryAreShared) {
    rig::configure([](rig::Settings& settings) {
        settings.dedicated_only = true;
        settings.discrete_memory = false;
    });
    expect_route(transports().front(), "shared");
}

TEST_F(Pairing, TheEnvironmentForcesATransportAndTheOptionBeatsIt) {
    const auto queue = open_queue();
    const Environment staged("TRANSOM_TRANSPORT", "staged");
    expect_route(Transport::staged, "TRANSOM_TRANSPORT");
    expect_route(Transport::relayed, "option", {.transport = Transport::relayed});
    const Environment wrong("TRANSOM_TRANSPORT", "fast");
    EXPECT_REFUSED(transom::Bridge(queue->stream()), "TRANSOM_TRANSPORT is \"fast\"");
    if (!is_cuda()) {
        EXPECT_REFUSED(transom::Bridge(queue->stream(), {.transport = Transport::shared}),
                       "asks for shared, but");
    }
}

TEST_F(Pairing, AVulkanDeviceCanBeNamed) {
    offer({card(0, DeviceType::discrete), card(1, DeviceType::cpu)});
    const auto queue = open_queue();
    EXPECT_EQ(transom::Bridge(queue->stream(), {.vulkan_device = 1}).vulkan_device_name(),
              "card 1");
    EXPECT_REFUSED(transom::Bridge(queue->stream(), {.vulkan_device = 2}), "vulkan_device is 2");
}

TEST_F(Pairing, NoVulkanDriverNamesThePackage) {
    const auto queue = open_queue();
    offer({});
    EXPECT_REFUSED(transom::Bridge(queue->stream()), "mesa-vulkan-drivers");
    const Environment none("VK_DRIVER_FILES", "/nonexistent.json");
    EXPECT_REFUSED(transom::Bridge(queue->stream()), "no Vulkan driver; install");
    EXPECT_REFUSED(transom::Bridge(queue->stream()), "Without root: conda create");
    EXPECT_NE(transom::survey().vulkan_problem.find("mesa-vulkan-drivers"), std::string::npos);
}

TEST_F(Pairing, NoGpuNamesTheRemedy) {
    NEEDS_STREAMS();
    rig::configure([](rig::Settings& settings) { settings.compute_devices.clear(); });
    EXPECT_REFUSED(transom::Bridge(transom::Stream(machine().backend, nullptr)), "host back end");
}

TEST_F(Pairing, TheSurveyTellsWhatABridgeGets) {
    offer({card(1, DeviceType::cpu), card(0, DeviceType::discrete)});
    const transom::Survey survey = transom::survey();
    ASSERT_EQ(survey.vulkan_devices.size(), 2U);
    EXPECT_EQ(survey.vulkan_devices[1].pci_address, "0000:1a:00.0");
    const auto& runtime =
        *std::ranges::find(survey.runtimes, machine().backend, &transom::Survey::Runtime::backend);
    ASSERT_EQ(runtime.devices.size(), 1U);
    EXPECT_EQ(runtime.devices[0].vulkan_device, 1);
    EXPECT_EQ(runtime.devices[0].transport, transports().front());
}

} // namespace
} // namespace support
