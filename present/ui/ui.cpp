#include "present/ui/ui.hpp"

#include <text/ui_font.hpp>

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

namespace transom::present {
namespace {

/// ImGui's current context is a global variable, so viewers take turns to use ImGui.
std::mutex imgui_mutex;

void set_style(ImGuiStyle& style, float scale) {
    style = {};
    style.WindowRounding = 6;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 3;
    style.WindowPadding = {10, 8};
    style.ItemSpacing = {8, 5};
    style.WindowBorderSize = 0;
    // Textured lines need bilinear filtering, and the overlay's shader does none.
    style.AntiAliasedLinesUseTex = false;
    style.ScaleAllSizes(scale);
    style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.075F, 0.09F, 0.9F};
    for (const ImGuiCol part :
         {ImGuiCol_TitleBg, ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed, ImGuiCol_Header}) {
        style.Colors[part] = {0.16F, 0.18F, 0.23F, 0.95F};
    }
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
    set_style(ImGui::GetStyle(), scale);

    // Latin, Greek and Cyrillic.
    static constexpr ImWchar letters[] = {0x20, 0x17f, 0x370, 0x45f, 0};
    ImFontConfig font;
    font.FontDataOwnedByAtlas = false;
    font.OversampleH = font.OversampleV = 1;
    font.PixelSnapH = true;
    io.Fonts->Clear();
    io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(text::ui_font.data()),
                                   static_cast<int>(text::ui_font.size()), std::round(15 * scale),
                                   &font, letters);
    unsigned char* coverage = nullptr;
    int width = 0;
    int height = 0;
    io.Fonts->GetTexDataAsAlpha8(&coverage, &width, &height);
    atlas_ = std::make_shared<UiMesh::Atlas>(
        UiMesh::Atlas{static_cast<std::uint32_t>(width),
                      static_cast<std::uint32_t>(height),
                      {coverage, coverage + std::ptrdiff_t{width} * height}});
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
    ImGui::NewFrame();
    contents();
    ImGui::Render();
    has_cursor_ = io.WantCaptureMouse;
}

UiMesh Ui::take_mesh() const {
    UiMesh mesh = {.atlas = atlas_};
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
    start(std::clamp(screen.scale, 0.7F, 8.0F));
    ImGui::GetIO().DisplaySize = {screen.width, screen.height};
    // ImGui samples the buttons' state once a frame. Each event gets an ImGui frame of its own, or
    // a press and a release in one batch would cancel out.
    for (const Event& event : events) {
        note(event);
        run_frame(contents, event.kind == Event::Kind::scroll ? event.y : 0);
        const bool starts = event.kind == Event::Kind::press || event.kind == Event::Kind::scroll;
        if (!starts || !has_cursor_) {
            unclaimed(event);
        }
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
