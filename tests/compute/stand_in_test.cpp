// The stand-ins must notice each broken rule, or passing on them would mean nothing.
#include "compute/cuda/api.hpp"
#include "probe/device.hpp"
#include "support/fixture.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace support {
namespace {

// HIP's descriptors are laid out as CUDA's are.
using namespace transom::compute::cuda;

class StandIn : public CheckedTest {
protected:
    static constexpr std::size_t bytes = 4096;

    template <class... Arguments>
    static int call(const char* cuda, const char* hip, Arguments... arguments) {
        return driver(is_cuda() ? cuda : hip, arguments...);
    }

    static testing::AssertionResult breached(std::string_view words) {
        const std::vector<std::string> breaches = rig::take_breaches();
        if (breaches.size() == 1 && breaches[0].find(words) != std::string::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << testing::PrintToString(breaches);
    }

    template <class Function, class Info>
    int get_fd(const char* name, const Info& info) const {
        int fd = -1;
        reinterpret_cast<Function>(vkGetDeviceProcAddr(context.device, name))(context.device, &info,
                                                                              &fd);
        return fd;
    }

    int export_memory(std::uint32_t type = 1) {
        constexpr auto kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
        const VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                     nullptr, kind};
        memory = context.create(vkAllocateMemory, vkFreeMemory,
                                {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, bytes, type});
        return get_fd<PFN_vkGetMemoryFdKHR>(
            "vkGetMemoryFdKHR", VkMemoryGetFdInfoKHR{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                                     nullptr, memory.get(), kind});
    }

    static void* import(int fd, std::size_t size = bytes, unsigned flags = 0) {
        const MemoryHandleDesc desc = {.type = 1, .handle = {fd}, .size = size, .flags = flags};
        void* imported = nullptr;
        call("cuImportExternalMemory", "hipImportExternalMemory", &imported, &desc);
        return imported;
    }

    std::unique_ptr<probe::Queue> queue = open_queue();
    const CurrentContext current{*queue};
    probe::Device device{queue->stream()};
    const probe::Context& context = device.context();
    probe::Owned<VkDeviceMemory> memory;
};

TEST_F(StandIn, AWrongImport) {
    int fd = export_memory();
    EXPECT_EQ(import(fd, bytes - 16), nullptr);
    EXPECT_TRUE(breached("is not the allocation's size"));
    EXPECT_EQ(import(fd, bytes, 1), nullptr);
    EXPECT_TRUE(breached("the allocation is not dedicated"));
    close(fd);
    EXPECT_EQ(import(fd), nullptr);
    EXPECT_TRUE(breached("is closed"));
    EXPECT_EQ(import(fd = export_memory(2)), nullptr);
    EXPECT_TRUE(breached("not device-local"));
    close(fd);
}

TEST_F(StandIn, CudaTakesTheDescriptorAndHipLeavesIt) {
    const int fd = export_memory();
    void* imported = import(fd);
    ASSERT_NE(imported, nullptr);
    EXPECT_EQ(rig::live_objects().contains("exported fd"), !is_cuda());
    EXPECT_EQ(close(fd), is_cuda() ? -1 : 0);
    call("cuDestroyExternalMemory", "hipDestroyExternalMemory", imported);
}

TEST_F(StandIn, TheWrongTeardownForThisVersion) {
    const int fd = export_memory();
    void* imported = import(fd);
    if (!is_cuda()) {
        close(fd);
    }
    const BufferDesc whole = {.size = bytes};
    void* data = nullptr;
    call("cuExternalMemoryGetMappedBuffer", "hipExternalMemoryGetMappedBuffer", &data, imported,
         &whole);
    call("cuDestroyExternalMemory", "hipDestroyExternalMemory", imported);
    EXPECT_EQ(rig::take_breaches().empty(), machine().name == "hip5");
    call("cuMemFree_v2", "hipFree", data);
    EXPECT_EQ(rig::take_breaches().empty(), machine().name != "hip5");
}

TEST_F(StandIn, AFreeUnderPendingWork) {
    const int fd = export_memory();
    void* imported = import(fd);
    const BufferDesc whole = {.size = bytes};
    void* data = nullptr;
    call("cuExternalMemoryGetMappedBuffer", "hipExternalMemoryGetMappedBuffer", &data, imported,
         &whole);
    queue->pause(200ms);
    queue->fill(data, 1, 4);
    if (machine().name != "hip5") {
        call("cuMemFree_v2", "hipFree", data);
    }
    call("cuDestroyExternalMemory", "hipDestroyExternalMemory", imported);
    if (!is_cuda()) {
        close(fd);
    }
    // hipFree waits for the whole device instead.
    EXPECT_TRUE(machine().name == "hip6" ? rig::counters().device_synchronizations == 1
                                         : bool(breached("pending")));
}

TEST_F(StandIn, FreeingAndUnpinningWaitForEveryStream) {
    alignas(4096) static std::array<char, bytes> page;
    std::array held = {queue->allocate(bytes), queue->pin(page.data(), bytes)};
    for (probe::Queue::Memory& each : held) {
        std::atomic<bool> finished = false;
        queue->pause(100ms);
        queue->call([&] { finished = true; });
        each.reset();
        EXPECT_TRUE(finished);
        queue->synchronize();
    }
}

TEST_F(StandIn, OnlyAnUploadFromPageableMemoryDrainsItsStream) {
    const auto target = queue->allocate(bytes);
    const auto pinned = queue->allocate_pinned(bytes);
    const std::vector<char> pageable(bytes);
    std::atomic<bool> finished = false;
    Gate gate(*queue);
    queue->pause(100ms);
    queue->call([&] { finished = true; });
    queue->copy(target.get(), pinned.get(), bytes);
    gate.open();
    queue->copy(target.get(), pageable.data(), bytes);
    EXPECT_TRUE(finished);
    queue->synchronize();
}

TEST_F(StandIn, AllocatingOrPinningRuinsAnotherThreadsCapture) {
    alignas(4096) static std::array<char, bytes> page;
    void* stream = queue->stream().handle();
    void* data = nullptr;
    const auto ruins_capture = [&](const std::function<int()>& unsafe_call) {
        void* graph = nullptr;
        call("cuStreamBeginCapture_v2", "hipStreamBeginCapture", stream, 0);
        std::thread([&] {
            const CurrentContext here(*queue);
            EXPECT_NE(unsafe_call(), 0);
        }).join();
        EXPECT_TRUE(breached("without the relaxed capture mode"));
        EXPECT_NE(call("cuStreamEndCapture", "hipStreamEndCapture", stream, &graph), 0);
        EXPECT_EQ(unsafe_call(), 0);
    };
    ruins_capture([&] { return call("cuMemAlloc_v2", "hipMalloc", &data, bytes); });
    ruins_capture([&] { return call("cuMemFree_v2", "hipFree", data); });
    ruins_capture(
        [&] { return call("cuMemHostRegister_v2", "hipHostRegister", page.data(), bytes, 0U); });
    ruins_capture([&] { return call("cuMemHostUnregister", "hipHostUnregister", page.data()); });
}

TEST_F(StandIn, SynchronisingAHipEvent) {
    if (is_cuda()) {
        GTEST_SKIP() << "CUDA's call sleeps";
    }
    constexpr unsigned release_to_system = 0x80000000;
    void* event = nullptr;
    driver("hipEventCreateWithFlags", &event, release_to_system);
    driver("hipEventSynchronize", event);
    EXPECT_TRUE(breached("poll hipEventQuery"));
    driver("hipEventDestroy", event);
}

TEST_F(StandIn, ALeak) {
    void* event = nullptr;
    call("cuEventCreate", "hipEventCreateWithFlags", &event, 0U);
    const char* kind = is_cuda() ? "CUevent" : "hipEvent_t";
    EXPECT_EQ(rig::live_objects()[kind], 1U);
    call("cuEventDestroy_v2", "hipEventDestroy", event);
    EXPECT_FALSE(rig::live_objects().contains(kind));
}

TEST_F(StandIn, NoCurrentContextOrAnyHipSemaphore) {
    void* made = nullptr;
    if (is_cuda()) {
        driver("cuCtxSetCurrent", nullptr);
        EXPECT_NE(driver("cuMemAlloc_v2", &made, bytes), 0);
        EXPECT_TRUE(breached("no context is current"));
    } else {
        const SemaphoreHandleDesc desc = {};
        EXPECT_NE(driver("hipImportExternalSemaphore", &made, &desc), 0);
        EXPECT_TRUE(breached("hipImportExternalSemaphore"));
    }
}

TEST_F(StandIn, AWaitBeforeItsSignal) {
    if (!is_cuda()) {
        GTEST_SKIP() << "HIP imports no semaphores";
    }
    constexpr auto kind = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkExportSemaphoreCreateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                                  nullptr, kind};
    const VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, &exported,
                                            VK_SEMAPHORE_TYPE_TIMELINE};
    const auto semaphore = context.create(vkCreateSemaphore, vkDestroySemaphore,
                                          {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type});
    const SemaphoreHandleDesc desc = {
        .type = semaphore_handle_timeline_fd,
        .handle = {get_fd<PFN_vkGetSemaphoreFdKHR>(
            "vkGetSemaphoreFdKHR",
            VkSemaphoreGetFdInfoKHR{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr,
                                    semaphore.get(), kind})}};
    void* imported = nullptr;
    ASSERT_EQ(driver("cuImportExternalSemaphore", &imported, &desc), 0);
    const SemaphoreParams one = {.value = 1};
    driver("cuWaitExternalSemaphoresAsync", &imported, &one, 1U, queue->stream().handle());
    EXPECT_TRUE(breached("before its signal"));
    driver("cuDestroyExternalSemaphore", imported);
}

TEST_F(StandIn, AMissingRelease) {
    transom::Bridge bridge = transom::vulkan::make_bridge(queue->stream(), device.description(1));
    const auto array = bridge.array<float>("a", {4});
    auto frame = bridge.begin_frame();
    frame.write(array);
    frame.publish();
    ASSERT_TRUE(transom::vulkan::wait(bridge, 30s));
    probe::Commands commands(context);
    auto lease = transom::vulkan::acquire(bridge);
    lease.record_acquire(commands.begin());
    commands.submit(lease.waits(), lease.signals());
    lease.submitted();
    commands.wait();
    EXPECT_TRUE(breached("not released"));
}

TEST_F(StandIn, SynchronisationValidationIsOn) {
    const probe::Buffer first = context.make_buffer(64, false);
    const probe::Buffer second = context.make_buffer(64, false);
    probe::Commands commands(context);
    VkCommandBuffer unordered = commands.begin();
    testing::internal::CaptureStdout();
    const VkBufferCopy all = {0, 0, 64};
    vkCmdFillBuffer(unordered, first.handle.get(), 0, 64, 1);
    vkCmdCopyBuffer(unordered, first.handle.get(), second.handle.get(), 1, &all);
    const std::string said = testing::internal::GetCapturedStdout();
    EXPECT_TRUE(said.find("Validation Error: [ SYNC-HAZARD") != std::string::npos);
}

} // namespace
} // namespace support
