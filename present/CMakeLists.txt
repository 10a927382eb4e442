include(Shaders)

add_library(transom SHARED)
transom_add_folders(transom render camera save)
transom_add_folders(transom shader/spirv)
transom_add_folders(transom shader/program)
transom_add_folders(transom layers)
transom_add_folders(transom ui)
# A later line takes a subfolder out of its batch.
transom_add_folders(transom targets)
transom_add_folders(transom targets/window)
transom_add_folders(transom viewer)
transom_add_folders(transom viewer/ranks ranks)
transom_library(transom transom C_INTERFACE)
set(dependencies boost fmt glfw glm glslang imgui jpeg png spirv_cross spirv_tools stb vulkan xcb)
list(TRANSFORM dependencies PREPEND transom_deps::)
target_link_libraries(transom PUBLIC transom::interop PRIVATE
    ${dependencies} Threads::Threads ${CMAKE_DL_LIBS})
transom_split_off(transom transom_attach_files targets/attach/socket_folder.cpp save/npy_folder.cpp)
transom_split_off(transom transom_window_system
    targets/window/wayland_globals.cpp targets/window/window_system.cpp)
# Newer Clangs report that the std::stable_sort of GCC 12's library calls what is deprecated.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
        AND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES MATCHES "/c\\+\\+/12(;|\\.)")
    target_compile_options(transom PRIVATE -Wno-deprecated-declarations)
endif()

# That check needs the type information that glslang is built without.
if(TRANSOM_SANITIZE MATCHES undefined)
    set_source_files_properties(shader/spirv/glsl.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()
transom_embed_text(transom view_glsl shader/spirv/view.glsl)
transom_embed_text(transom math_h ../include/transom/math.h)

# These have macros that suit nobody else, and Beast is slow to optimise.
set_source_files_properties(targets/browser/jpeg.cpp targets/browser/server.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT TRANSOM_SANITIZE)
    set_source_files_properties(targets/browser/server.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
transom_embed_text(transom page_html targets/browser/page.html)
transom_embed_text(transom client_js targets/browser/client.js)
transom_embed_text(transom cell_js targets/browser/cell.js)

transom_embed_shader(transom cover_vert render/cover.vert)
transom_embed_shader(transom fragments_frag render/fragments.frag)
transom_embed_shader(transom pixels_frag render/pixels.frag)
transom_embed_shader(transom samples_frag render/samples.frag)
transom_embed_shader(transom overlay_vert render/overlay.vert)
transom_embed_shader(transom overlay_frag render/overlay.frag)
transom_embed_text(transom ui_font ${TRANSOM_UI_FONT})

transom_embed_layers(transom layers)
