// Writes down what the driver's compiler says about each pipeline, through
// VK_KHR_pipeline_executable_properties. It appends one line for each figure to the file that
// STATISTICS_REPORT names, with tabs between the fields:
//
//     device, the pipeline's shaders, stage, figure, value
//
// STATISTICS_SHADERS names a file that lists SPIR-V files. A shader with the same bytes as one of
// those has its name, and any other is called "other".
#include "gpu_drivers/layer/layer.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace shim {
namespace {

const char* setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// The names of all listed files that hold this code, with spaces between them.
std::string names_of(const VkShaderModuleCreateInfo& info) {
    const std::string_view code(reinterpret_cast<const char*>(info.pCode), info.codeSize);
    std::string names;
    std::ifstream list(setting("STATISTICS_SHADERS"));
    for (std::string path; std::getline(list, path);) {
        std::ifstream file(path, std::ios::binary);
        std::string bytes(code.size() + 1, '\0');
        file.read(bytes.data(), std::ssize(bytes));
        bytes.resize(static_cast<std::size_t>(file.gcount()));
        if (bytes == code) {
            names += names.empty() ? "" : " ";
            names += std::filesystem::path(path).stem().string();
        }
    }
    return names.empty() ? "other" : names;
}

std::string value_of(const VkPipelineExecutableStatisticKHR& figure) {
    switch (figure.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return std::to_string(figure.value.b32);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return std::to_string(figure.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
        return std::to_string(figure.value.f64);
    default:
        return std::to_string(figure.value.u64);
    }
}

/// Makes both calls of a query: for the count, and for the items.
template <class Item, class Info>
std::vector<Item> ask(VkResult (*query)(VkDevice, const Info*, std::uint32_t*, Item*),
                      VkDevice device, const Info& info, VkStructureType type) {
    std::uint32_t count = 0;
    query(device, &info, &count, nullptr);
    std::vector<Item> items(count, Item{.sType = type});
    query(device, &info, &count, items.data());
    return items;
}

void report(VkDevice device, VkPipeline pipeline,
            std::span<const VkPipelineShaderStageCreateInfo> stages) {
    const auto get_executables = NEXT(device, vkGetPipelineExecutablePropertiesKHR);
    const auto get_figures = NEXT(device, vkGetPipelineExecutableStatisticsKHR);
    Device& state = state_of(device);
    const std::scoped_lock lock(state.mutex);
    std::string shaders;
    for (const VkPipelineShaderStageCreateInfo& stage : stages) {
        shaders += shaders.empty() ? "" : " ";
        shaders += state.shader_names.at(stage.module);
    }
    std::ofstream file(setting("STATISTICS_REPORT"), std::ios::app);
    const VkPipelineInfoKHR whole = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
                                     .pipeline = pipeline};
    VkPipelineExecutableInfoKHR part = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                        .pipeline = pipeline};
    for (const VkPipelineExecutablePropertiesKHR& executable :
         ask(get_executables, device, whole,
             VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR)) {
        for (const VkPipelineExecutableStatisticKHR& figure :
             ask(get_figures, device, part, VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
            file << state.name << '\t' << shaders << '\t' << executable.name << '\t' << figure.name
                 << '\t' << value_of(figure) << '\n';
        }
        ++part.executableIndex;
    }
}

std::span<const VkPipelineShaderStageCreateInfo>
stages_of(const VkComputePipelineCreateInfo& info) {
    return {&info.stage, 1};
}

std::span<const VkPipelineShaderStageCreateInfo>
stages_of(const VkGraphicsPipelineCreateInfo& info) {
    return {info.pStages, info.stageCount};
}

template <class Create, class Info>
VkResult create_and_report(Create create, VkDevice device, VkPipelineCache cache,
                           std::span<const Info> given, const VkAllocationCallbacks* allocator,
                           VkPipeline* out) {
    std::vector<Info> infos(given.begin(), given.end());
    for (Info& info : infos) {
        info.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    }
    const VkResult result = create(device, cache, static_cast<std::uint32_t>(infos.size()),
                                   infos.data(), allocator, out);
    for (std::size_t index = 0; result == VK_SUCCESS && index < infos.size(); ++index) {
        report(device, out[index], stages_of(infos[index]));
    }
    return result;
}

VkResult create_graphics(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                         const VkGraphicsPipelineCreateInfo* infos,
                         const VkAllocationCallbacks* allocator, VkPipeline* out) {
    return create_and_report(NEXT(device, vkCreateGraphicsPipelines), device, cache,
                             std::span(infos, count), allocator, out);
}

VkResult create_compute(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                        const VkComputePipelineCreateInfo* infos,
                        const VkAllocationCallbacks* allocator, VkPipeline* out) {
    return create_and_report(NEXT(device, vkCreateComputePipelines), device, cache,
                             std::span(infos, count), allocator, out);
}

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* out) {
    const VkResult result = NEXT(device, vkCreateShaderModule)(device, info, allocator, out);
    if (result == VK_SUCCESS) {
        Device& state = state_of(device);
        const std::scoped_lock lock(state.mutex);
        state.shader_names[*out] = names_of(*info);
    }
    return result;
}

} // namespace

PFN_vkVoidFunction statistics_function(std::string_view name) {
    return name == "vkCreateShaderModule"        ? hook(create_module)
           : name == "vkCreateGraphicsPipelines" ? hook(create_graphics)
           : name == "vkCreateComputePipelines"  ? hook(create_compute)
                                                 : nullptr;
}

} // namespace shim
