#include "present/targets/window/swapchain.hpp"

#include "present/render/barriers.hpp"
#include "present/render/pipelines.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

template <class T, class Query, class... Arguments>
std::vector<T> list(std::string_view action, Query query, Arguments... arguments) {
    std::uint32_t count = 0;
    check(query(arguments..., &count, nullptr), action);
    std::vector<T> all(count);
    check(query(arguments..., &count, all.data()), action);
    all.resize(count);
    return all;
}

/// The picture's bytes are copied as they are, so an sRGB image converts nothing.
bool takes_plain_copy(VkFormat format) {
    return format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
}

VkSurfaceFormatKHR choose_format(const VulkanDevice& gpu, VkSurfaceKHR surface) {
    const auto offered = list<VkSurfaceFormatKHR>(
        "list the window's formats", vkGetPhysicalDeviceSurfaceFormatsKHR, gpu.physical(), surface);
    for (const VkFormat wanted :
         {VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, VK_FORMAT_R8G8B8A8_UNORM,
          VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_UNORM_PACK32}) {
        for (const VkSurfaceFormatKHR& format : offered) {
            if (format.format == wanted && format.colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) {
                return format;
            }
        }
    }
    throw Error(fmt::format("{} offers this window no 8- or 10-bit format; set the display's depth "
                            "to 24",
                            gpu.name()));
}

VkPresentModeKHR choose_mode(const VulkanDevice& gpu, VkSurfaceKHR surface, bool paced) {
    const auto offered =
        list<VkPresentModeKHR>("list the window's present modes",
                               vkGetPhysicalDeviceSurfacePresentModesKHR, gpu.physical(), surface);
    const auto has = [&](VkPresentModeKHR mode) { return std::ranges::count(offered, mode) > 0; };
    // A timer paces the pictures. Under Wayland, FIFO can wait for ever while the window is hidden.
    return has(VK_PRESENT_MODE_MAILBOX_KHR)               ? VK_PRESENT_MODE_MAILBOX_KHR
           : !paced && has(VK_PRESENT_MODE_IMMEDIATE_KHR) ? VK_PRESENT_MODE_IMMEDIATE_KHR
                                                          : VK_PRESENT_MODE_FIFO_KHR;
}

} // namespace

Swapchain::Swapchain(VulkanDevice& gpu, std::shared_ptr<VkSurfaceKHR_T> surface, bool paced)
    : gpu_(gpu), surface_(std::move(surface)), format_(choose_format(gpu, surface_.get())),
      mode_(choose_mode(gpu, surface_.get(), paced)),
      acquired_(gpu.device(), vkCreateFence,
                VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "create a fence") {
}

Swapchain::~Swapchain() {
    gpu_.finish_presenting();
}

bool Swapchain::rebuild(VkExtent2D window) {
    VkSurfaceCapabilitiesKHR can = {};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical(), surface_.get(), &can),
          "ask for the window's size");
    extent_ = can.currentExtent;
    if (extent_.width == UINT32_MAX) {
        extent_ = {std::clamp(window.width, can.minImageExtent.width, can.maxImageExtent.width),
                   std::clamp(window.height, can.minImageExtent.height, can.maxImageExtent.height)};
    }
    if (extent_.width == 0 || extent_.height == 0) {
        return false;
    }
    check(gpu_.finish_presenting(), "finish presenting");
    const VkCompositeAlphaFlagsKHR alphas = can.supportedCompositeAlpha;
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = surface_.get(),
        .minImageCount = std::max(can.minImageCount, can.maxImageCount == 1 ? 1U : 2U),
        .imageFormat = format_.format,
        .imageColorSpace = format_.colorSpace,
        .imageExtent = extent_,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        // The lowest bit is OPAQUE, where there is that. The picture's alpha is 1 in any case.
        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(alphas & (~alphas + 1)),
        .presentMode = mode_,
        .clipped = VK_TRUE,
        .oldSwapchain = handle_.get()};
    VkSwapchainKHR made = VK_NULL_HANDLE;
    const VkResult result = gpu_.create_swapchain(info, made);
    // Vulkan retires the old swapchain even if making the new one fails.
    handle_ = {gpu_.device(), result == VK_SUCCESS ? made : VK_NULL_HANDLE};
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        return false;
    }
    check(result, "create a swapchain");
    images_ = list<VkImage>("list the swapchain's images", vkGetSwapchainImagesKHR, gpu_.device(),
                            handle_.get());
    has_image_ = false;
    stale = false;
    return true;
}

std::optional<VkExtent2D> Swapchain::acquire(VkExtent2D window, std::chrono::nanoseconds timeout) {
    if (has_image_ && !stale) {
        return extent_;
    }
    // A window that is being dragged larger can be out of date again at once.
    for (int attempt = 0; attempt < 2 && (!stale || rebuild(window)); ++attempt) {
        VkFence fence = acquired_.get();
        const VkResult result = vkAcquireNextImageKHR(gpu_.device(), handle_.get(),
                                                      static_cast<std::uint64_t>(timeout.count()),
                                                      VK_NULL_HANDLE, fence, &index_);
        stale = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
        if (result == VK_ERROR_OUT_OF_DATE_KHR) {
            continue;
        }
        if (check(result, "get the window's next image") == VK_TIMEOUT || result == VK_NOT_READY) {
            break;
        }
        // Waiting here, and not on the queue, lets the picture be of a newer frame.
        check(vkWaitForFences(gpu_.device(), 1, &fence, VK_TRUE, UINT64_MAX),
              "wait for the screen");
        check(vkResetFences(gpu_.device(), 1, &fence), "reset a fence");
        has_image_ = true;
        return extent_;
    }
    return std::nullopt;
}

// The host has seen the copy finish, so there is no semaphore to wait for.
void Swapchain::present() {
    has_image_ = false;
    VkSwapchainKHR swapchain = handle_.get();
    const VkResult result = gpu_.present({.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                          .swapchainCount = 1,
                                          .pSwapchains = &swapchain,
                                          .pImageIndices = &index_});
    if (result == VK_ERROR_OUT_OF_DATE_KHR || check(result, "present") == VK_SUBOPTIMAL_KHR) {
        stale = true;
    }
}

void Swapchain::record(VkCommandBuffer commands, VkImage picture, VkExtent2D size) {
    constexpr VkImageLayout from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    constexpr VkImageLayout to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkImage target = images_[index_];
    transition(commands, target, VK_IMAGE_LAYOUT_UNDEFINED, to);
    if (size.width < extent_.width || size.height < extent_.height) {
        const VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
        const VkClearColorValue black = {{0, 0, 0, 1}};
        vkCmdClearColorImage(commands, target, to, &black, 1, &all);
        barrier(commands, accesses::copying, accesses::copying);
    }
    const VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkExtent3D both = {std::min(size.width, extent_.width),
                             std::min(size.height, extent_.height), 1};
    if (takes_plain_copy(format_.format)) {
        const VkImageCopy region = {colour, {}, colour, {}, both};
        vkCmdCopyImage(commands, picture, from, target, to, 1, &region);
    } else {
        const VkOffset3D end = {static_cast<std::int32_t>(both.width),
                                static_cast<std::int32_t>(both.height), 1};
        const VkImageBlit region = {colour, {{}, end}, colour, {{}, end}};
        vkCmdBlitImage(commands, picture, from, target, to, 1, &region, VK_FILTER_NEAREST);
    }
    transition(commands, target, to, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

} // namespace transom::present
