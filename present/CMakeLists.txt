include(Shaders)
find_package(glm REQUIRED)
find_path(TRANSOM_GLFW_INCLUDE_DIR GLFW/glfw3.h REQUIRED)
find_path(TRANSOM_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
transom_folder_headers(present)

add_library(transom SHARED
    camera.cpp commands.cpp display.cpp display_thread.cpp png.cpp renderer.cpp viewer.cpp
    spirv/pipelines.cpp
    targets/glfw.cpp targets/swapchain.cpp targets/window.cpp)
transom_library(transom transom)
target_include_directories(transom SYSTEM PRIVATE
    ${TRANSOM_GLFW_INCLUDE_DIR} ${TRANSOM_STB_INCLUDE_DIR})
target_link_libraries(transom PUBLIC transom::interop PRIVATE
    $<BUILD_INTERFACE:transom_interop_headers> $<BUILD_INTERFACE:transom_present_headers>
    fmt::fmt-header-only glm::glm Vulkan::Vulkan Threads::Threads ${CMAKE_DL_LIBS})

target_sources(transom PRIVATE
    layers/field/colormaps.cpp layers/field/field.cpp layers/field/grid.cpp)
transom_embed_shader(transom range_comp layers/field/range.comp)
transom_embed_shader(transom range_texture_comp layers/field/range.comp FROM_TEXTURE)

target_sources(transom PRIVATE layers/image/image.cpp)
transom_embed_shader(transom image_vert layers/image/image.vert)
transom_embed_shader(transom image_frag layers/image/image.frag)
transom_embed_shader(transom image_texture_frag layers/image/image.frag FROM_TEXTURE)

target_sources(transom PRIVATE layers/surface/surface.cpp)
transom_embed_shader(transom surface_vert layers/surface/surface.vert)
transom_embed_shader(transom surface_frag layers/surface/surface.frag)
