# A user's project, built against an installed Transom.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

find_package(transom 0.1 REQUIRED)

add_executable(user ${SOURCES}/tests/headers/kernel.cpp)
target_include_directories(user PRIVATE ${SOURCES})
target_link_libraries(user PRIVATE transom::transom)

add_executable(embedded embedded.cpp)
target_link_libraries(embedded PRIVATE transom::transom)
transom_add_shaders(embedded level.frag INCLUDE_FOLDERS "${LEVELS}" DEFINITIONS SCALE=2)

find_package(Threads REQUIRED)
find_package(glfw3 REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)
add_executable(neighbour neighbour.cpp)
set_target_properties(neighbour PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(neighbour PRIVATE
    transom::transom glfw glslang::glslang glslang::glslang-default-resource-limits imgui stb)
