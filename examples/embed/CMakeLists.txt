find_package(Vulkan 1.3 REQUIRED COMPONENTS glslangValidator)
find_path(TRANSOM_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

add_library(embed_renderer STATIC canvas.cpp device.cpp flight.cpp tiles.cpp)
target_include_directories(embed_renderer PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(embed_renderer SYSTEM PRIVATE ${TRANSOM_STB_INCLUDE_DIR})
target_link_libraries(embed_renderer
    PUBLIC transom_examples_headers transom::interop Vulkan::Vulkan)

foreach(shader tiles.vert tiles.frag)
    add_custom_command(OUTPUT ${shader}.inc
        COMMAND Vulkan::glslangValidator --quiet -V -x -o ${shader}.inc
                ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
        DEPENDS ${shader} VERBATIM)
    target_sources(embed_renderer PRIVATE ${shader}.inc)
endforeach()

transom_add_example(embed embed.cpp LIBRARIES embed_renderer)
