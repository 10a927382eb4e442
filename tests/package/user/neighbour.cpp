// An application with a GLFW window, an ImGui and a glslang of its own, which it exports. Both it
// and a viewer must work, whichever starts or stops first.
#include <transom/transom.hpp>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <imgui/imgui.h>

#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

void expect(bool holds, const char* what) {
    if (!holds) {
        throw std::runtime_error(what);
    }
}

std::string grey(int level) {
    return "#version 460\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(" +
           std::to_string(level) + ".0 / 255); }\n";
}

void use_glslang() {
    glslang::InitializeProcess();
    {
        const std::string source = grey(1);
        const char* text = source.c_str();
        glslang::TShader shader(EShLangFragment);
        shader.setStrings(&text, 1);
        expect(shader.parse(GetDefaultResources(), 460, false, EShMsgDefault),
               "the application's glslang fails");
    }
    glslang::FinalizeProcess();
}

int allocations = 0;

ImGuiContext* start_imgui() {
    ImGui::SetAllocatorFunctions(
        [](std::size_t bytes, void*) {
            ++allocations;
            return ::operator new(bytes);
        },
        [](void* memory, void*) { ::operator delete(memory); });
    return ImGui::CreateContext();
}

void use_viewer(int level) {
    const transom::Bridge bridge(transom::host);
    transom::ViewerOptions options;
    options.width = 400;
    options.height = 300;
    options.headless = false;
    options.manual_events = true;
    transom::Viewer viewer(bridge, options);
    viewer.add(transom::Shader{grey(level)});
    viewer.slider("speed", 1.0F, 0, 4);
    viewer.poll();
    const transom::Picture picture = viewer.capture();
    expect(picture.rgba.end()[-4] == level, "the viewer's shader draws the wrong level");
    int covered = 0;
    for (std::size_t at = 0; at < picture.rgba.size(); at += 4) {
        covered += picture.rgba[at] != level ? 1 : 0;
    }
    expect(covered > 100, "the viewer draws no widgets");
}

void run() {
    expect(glfwInit() == GLFW_TRUE, "GLFW does not start");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    GLFWwindow* window = glfwCreateWindow(96, 64, "own", nullptr, nullptr);
    expect(window != nullptr, "the application gets no window");
    ImGuiContext* context = start_imgui();
    const int own_allocations = allocations;

    for (const int level : {100, 200}) {
        use_viewer(level);
        use_glslang();
    }

    expect(ImGui::GetCurrentContext() == context && allocations == own_allocations,
           "the viewer used the application's ImGui");
    int width = 0;
    glfwPollEvents();
    glfwGetWindowSize(window, &width, nullptr);
    expect(width == 96 && glfwGetError(nullptr) == GLFW_NO_ERROR,
           "the viewer took the application's window with it");
    ImGui::DestroyContext(context);
    glfwTerminate();
}

} // namespace

int main() {
    try {
        run();
    } catch (const std::exception& error) {
        std::printf("Failed: %s\n", error.what());
        return 1;
    }
}
