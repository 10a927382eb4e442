include(Shaders)
transom_folder_headers(present)

add_library(transom SHARED
    barriers.cpp canvas.cpp commands.cpp cost_meter.cpp load_meter.cpp picker.cpp renderer.cpp
    view/rig.cpp view/sight.cpp view/stage.cpp
    targets/download.cpp targets/encoder.cpp targets/ffmpeg.cpp targets/glfw.cpp
    targets/live_recorder.cpp targets/png.cpp targets/recorder.cpp targets/swapchain.cpp
    targets/target_list.cpp targets/window.cpp targets/window_target.cpp targets/x_link.cpp
    targets/x_presenter.cpp targets/wayland_globals.cpp targets/window_system.cpp
    viewer/capture_queue.cpp viewer/capture_server.cpp viewer/compositor.cpp
    viewer/input_router.cpp viewer/layer_list.cpp viewer/lifetime.cpp viewer/options.cpp
    viewer/recording.cpp viewer/redraw_policy.cpp viewer/render_loop.cpp viewer/viewer.cpp
    viewer/viewer_core.cpp)
transom_library(transom transom C_INTERFACE)
set(dependencies boost fmt glfw glm glslang imgui jpeg spirv_cross spirv_tools stb vulkan xcb)
list(TRANSFORM dependencies PREPEND transom_deps::)
target_link_libraries(transom PUBLIC transom::interop PRIVATE
    $<BUILD_INTERFACE:transom_interop_headers> $<BUILD_INTERFACE:transom_present_headers>
    ${dependencies} Threads::Threads ${CMAKE_DL_LIBS})
# Newer Clangs report that the std::stable_sort of GCC 12's library calls what is deprecated.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
        AND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES MATCHES "/c\\+\\+/12(;|\\.)")
    target_compile_options(transom PRIVATE -Wno-deprecated-declarations)
endif()

target_sources(transom PRIVATE
    spirv/build_pipeline.cpp spirv/declarations.cpp spirv/deep_stack.cpp spirv/features.cpp
    spirv/files.cpp spirv/glsl.cpp spirv/includes.cpp spirv/layout_check.cpp spirv/layouts.cpp
    spirv/module.cpp spirv/optimise.cpp spirv/pipelines.cpp spirv/reflect.cpp spirv/report.cpp
    spirv/shader_types.cpp spirv/validate.cpp spirv/words.cpp)
# That check needs the type information that glslang is built without.
if(TRANSOM_SANITIZE MATCHES undefined)
    set_source_files_properties(spirv/glsl.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
transom_embed_text(transom view_glsl spirv/view.glsl)
transom_embed_text(transom math_h ../include/transom/math.h)

target_sources(transom PRIVATE
    targets/browser/admission.cpp targets/browser/browser.cpp targets/browser/encoders.cpp
    targets/browser/jpeg.cpp targets/browser/page_target.cpp targets/browser/server.cpp)
# These have macros that suit nobody else, and Beast is slow to optimise.
set_source_files_properties(targets/browser/jpeg.cpp targets/browser/server.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(targets/browser/server.cpp PROPERTIES COMPILE_OPTIONS -O1)
transom_embed_text(transom page_html targets/browser/page.html)

target_sources(transom PRIVATE
    program/build.cpp program/feeder.cpp program/interface.cpp program/link_descriptors.cpp
    program/link_stages.cpp program/places.cpp program/program.cpp program/reloader.cpp
    program/sizes.cpp program/sources.cpp program/spec.cpp program/values.cpp)

target_sources(transom PRIVATE
    ui/controls.cpp ui/curves.cpp ui/legends.cpp ui/overlay.cpp ui/panel.cpp ui/parameters.cpp
    ui/stb_fonts.cpp ui/ui.cpp)
transom_embed_shader(transom overlay_vert ui/overlay.vert)
transom_embed_shader(transom overlay_frag ui/overlay.frag)
transom_embed_text(transom ui_font ${TRANSOM_UI_FONT})

target_sources(transom PRIVATE
    layers/layer.cpp layers/placed.cpp
    layers/common/builtin.cpp layers/common/channel.cpp layers/common/coloring.cpp
    layers/common/colormaps.cpp layers/common/drawing.cpp layers/common/drawing_pick.cpp
    layers/common/texel_views.cpp)

# Adds layers/<folder>/<folder>.cpp, if there is one, and each shader of that folder under its own
# name: "mesh.vert" is `spirv::mesh_vert`.
foreach(folder common arrows image lines mesh points shader surface volume)
    file(GLOB source CONFIGURE_DEPENDS layers/${folder}/${folder}.cpp)
    target_sources(transom PRIVATE ${source})
    file(GLOB shaders CONFIGURE_DEPENDS
        layers/${folder}/*.vert layers/${folder}/*.frag layers/${folder}/*.comp)
    foreach(shader IN LISTS shaders)
        cmake_path(GET shader FILENAME name)
        string(REPLACE . _ name ${name})
        transom_embed_shader(transom ${name} ${shader})
    endforeach()
endforeach()
transom_embed_shader(transom measure_texture_comp layers/common/measure.comp FROM_TEXTURE)
transom_embed_shader(transom probe_texture_comp layers/common/probe.comp FROM_TEXTURE)
transom_embed_shader(transom image_depth_frag layers/image/image.frag WITH_DEPTH)
transom_embed_shader(transom image_texture_frag layers/image/image.frag FROM_TEXTURE)
transom_embed_shader(transom image_texture_depth_frag layers/image/image.frag FROM_TEXTURE WITH_DEPTH)
transom_embed_shader(transom spheres_frag layers/points/points.frag SPHERES)

# What colorings are compiled into.
transom_embed_shader(transom surface_coloring_vert layers/surface/surface.vert TRANSOM_COLORING)
transom_embed_text(transom data_glsl layers/common/data.glsl)
transom_embed_text(transom colours_glsl layers/common/colours.glsl)
transom_embed_text(transom coloring_glsl layers/common/coloring.glsl)
transom_embed_text(transom image_frag layers/image/image.frag)
transom_embed_text(transom surface_frag layers/surface/surface.frag)
