#include "present/ui/ui.hpp"

#include "present/camera/picture_layout.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

namespace transom::present {
namespace {

/// ImGui's current context is a global variable, so viewers take turns to use ImGui.
std::mutex imgui_mutex;

void set_style(ImGuiStyle& style, float scale, bool is_light) {
    style = {};
    is_light ? ImGui::StyleColorsLight(&style) : ImGui::StyleColorsDark(&style);
    style.FrameBorderSize = is_light ? 1 : 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.WindowPadding = {10, 8};
    style.ItemSpacing = {8, 5};
    style.WindowBorderSize = 0;
    // Textured lines need bilinear filtering, and the overlay's shader does none.
    style.AntiAliasedLinesUseTex = false;
    style.ScaleAllSizes(scale);
    style.Colors[ImGuiCol_WindowBg] =
        is_light ? ImVec4(0.93F, 0.93F, 0.94F, 1) : ImVec4(0.06F, 0.065F, 0.08F, 1);
    style.Colors[ImGuiCol_TextDisabled] =
        is_light ? ImVec4(0.36F, 0.36F, 0.38F, 1) : ImVec4(0.6F, 0.61F, 0.64F, 1);
}

} // namespace

Ui::~Ui() {
    if (context_ != nullptr) {
        const std::scoped_lock lock(imgui_mutex);
        ImGui::DestroyContext(context_);
    }
}

void Ui::start(float scale) {
    if (context_ == nullptr) {
        context_ = ImGui::CreateContext();
    }
    ImGui::SetCurrentContext(context_);
    if (std::exchange(scale_, scale) == scale) {
        return;
    }
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.UserData = &look_;
    set_style(ImGui::GetStyle(), scale, look_.theme.is_light);
}

void Ui::run_frame(const std::function<void()>& contents, double scroll) {
    ImGuiIO& io = ImGui::GetIO();
    const auto now = std::chrono::steady_clock::now();
    io.DeltaTime = std::max(
        std::chrono::duration<float>(now - std::exchange(last_frame_, now)).count(), 1e-4F);
    const bool is_there = pointer_.is_inside || pointer_.buttons != 0;
    io.MousePos = is_there ? ImVec2(static_cast<float>(pointer_.x), static_cast<float>(pointer_.y))
                           : ImVec2(-FLT_MAX, -FLT_MAX);
    for (unsigned button = 0; button < 3; ++button) {
        io.MouseDown[button] = (pointer_.buttons >> button & 1U) != 0;
    }
    io.MouseWheel = static_cast<float>(scroll);
    look_.glyphs.update(font_size(scale_));
    ImGui::NewFrame();
    contents();
    ImGui::Render();
    look_.typing.end_frame();
    has_cursor_ = io.WantCaptureMouse;
}

void Ui::note(const Event& event) {
    // No widget is shown, so no field keeps the keyboard.
    look_.typing.end_frame();
    look_.typing.take(event);
    pointer_.follow(event);
}

void Ui::handle(const Event& event, const std::function<void()>& contents,
                const std::function<void(const Event&)>& unclaimed) {
    Typing& keys = look_.typing;
    const bool is_typed = keys.take(event);
    if (event.is_for_fields() && !is_typed) {
        return;
    }
    const bool had_keyboard = keys.has_keyboard();
    pointer_.follow(event);
    run_frame(contents, event.kind == Event::Kind::scroll ? event.y : 0);
    const bool starts = event.kind == Event::Kind::press || event.kind == Event::Kind::scroll;
    if (!is_typed && (!starts || !has_cursor_)) {
        unclaimed(event);
    }
    if (keys.has_keyboard() && !had_keyboard) {
        std::ranges::for_each(keys.releases(), unclaimed);
    }
}

UiMesh Ui::take_mesh() const {
    UiMesh mesh = {.atlas = look_.glyphs.atlas()};
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int list = 0; list < data.CmdListsCount; ++list) {
        const ImDrawList& drawn = *data.CmdLists[list];
        for (const ImDrawCmd& command : drawn.CmdBuffer) {
            const auto [left, top, right, bottom] = command.ClipRect;
            mesh.batches.push_back({{left, top, right, bottom}, command.ElemCount});
            for (const ImDrawIdx index :
                 std::span(drawn.IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
                const ImDrawVert& from = drawn.VtxBuffer.Data[command.VtxOffset + index];
                mesh.vertices.push_back({from.pos.x, from.pos.y, from.uv.x, from.uv.y, from.col});
            }
        }
    }
    return mesh;
}

UiMesh Ui::update(const Screen& screen, std::span<const Event> events,
                  const std::function<void()>& contents,
                  const std::function<void(const Event&)>& unclaimed) {
    const std::scoped_lock lock(imgui_mutex);
    start(screen.scale);
    ImGui::GetIO().DisplaySize = {screen.width, screen.height};
    // ImGui samples the buttons' state once a frame. Each event gets an ImGui frame of its own, or
    // a press and a release in one batch would cancel out.
    for (const Event& event : events) {
        handle(event, contents, unclaimed);
    }
    // An ImGui window takes a few frames to fit its contents, so run until the mesh stops changing.
    UiMesh mesh;
    for (int frame = 0; frame < 6; ++frame) {
        run_frame(contents, 0);
        if (const UiMesh last = std::exchange(mesh, take_mesh()); frame > 0 && last == mesh) {
            break;
        }
    }
    return mesh;
}

} // namespace transom::present
