// Makes each mistake that `check` looks for, to show that it is noticed: it breaks a rule of
// Vulkan's, draws with a shader that spills, and leaves the built-in shaders out.
#include <transom/transom.hpp>

#include <vulkan/vulkan.h>

#include <cstdio>

namespace {

/// It keeps 400 numbers alive round a loop, and no GPU gives a thread more than 256 registers.
std::string greedy_shader() {
    constexpr int count = 100;
    const auto name = [](int index) { return std::string("v") += std::to_string(index % count); };
    std::string start;
    std::string step;
    std::string sum;
    for (int index = 0; index < count; ++index) {
        start += "vec4 " + name(index) + " = gl_FragCoord * " + std::to_string(index + 2) + ";\n";
        step += name(index) + " = sin(" + name(index) + " * " + name(index + 1) + ");\n";
        sum += " + " + name(index);
    }
    return "layout(location = 0) out vec4 colour;\nvoid main() {\n" + start +
           "for (int turn = 0; turn < int(gl_FragCoord.x); ++turn) {\n" + step +
           "}\ncolour = vec4(0)" + sum + ";\n}\n";
}

void give_the_wrong_structure_type() {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    if (vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS) {
        vkDestroyInstance(instance, nullptr);
    }
}

} // namespace

int main() {
    try {
        give_the_wrong_structure_type();
        const transom::Bridge bridge(transom::host);
        transom::Viewer viewer(bridge, {.headless = true});
        viewer.add(transom::Shader{.fragment = greedy_shader()});
        (void)viewer.capture();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "mistakes: %s\n", error.what());
        return 1;
    }
}
