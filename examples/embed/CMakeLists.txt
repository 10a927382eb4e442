# The example calls Vulkan itself, so it links the loader.
find_package(Vulkan 1.3 QUIET)
find_package(PNG QUIET)
if(NOT (Vulkan_FOUND AND PNG_FOUND))
    message(STATUS "Skipping the example embed: it links a Vulkan 1.3 loader and libpng")
    return()
endif()

add_library(embed_renderer STATIC canvas.cpp device.cpp flight.cpp tiles.cpp)
target_include_directories(embed_renderer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(embed_renderer
    PUBLIC transom_private_headers transom::interop Vulkan::Vulkan PRIVATE PNG::PNG)

foreach(shader tiles.vert tiles.frag)
    add_custom_command(OUTPUT ${shader}.inc
        COMMAND ${TRANSOM_GLSLANG} --quiet -V -x -o ${shader}.inc
                ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
        DEPENDS ${shader} VERBATIM)
    target_sources(embed_renderer PRIVATE ${shader}.inc)
endforeach()
add_dependencies(embed_renderer transom_shader_tools)

transom_add_example(embed embed.cpp LIBRARIES embed_renderer)
