target_sources(layer_tests PRIVATE
    coloring_names_test.cpp findings_test.cpp placement_test.cpp precision_test.cpp slices_test.cpp
    strays_test.cpp)

# The test of the structs that C++ and GLSL share finds them, and the shaders, by itself. So a new
# layer or member needs no edit here.
set(layers ${PROJECT_SOURCE_DIR}/present/layers)
file(GLOB headers CONFIGURE_DEPENDS ${layers}/*/parameters.h ${layers}/mesh/instances.h)
list(PREPEND headers ${layers}/common/blocks.h)
get_target_property(shaders transom LAYER_SHADERS)
add_custom_command(OUTPUT shared_structs.inc
    COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" "-DSHADERS=${shaders}"
            -DOUTPUT=shared_structs.inc -P ${CMAKE_CURRENT_SOURCE_DIR}/DescribeStructs.cmake
    DEPENDS ${headers} DescribeStructs.cmake
    COMMENT "Describing the layers' shared structs" VERBATIM)

# The library does not export its layout checker.
set(checker layout_check.cpp layouts.cpp shader_types.cpp)
list(TRANSFORM checker PREPEND ${PROJECT_SOURCE_DIR}/present/shader/spirv/)
add_executable(shared_structs_tests shared_structs_test.cpp shared_structs.inc ${checker})
target_include_directories(shared_structs_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(shared_structs_tests PRIVATE -O0)
target_compile_definitions(shared_structs_tests PRIVATE
    SPIRV_FOLDER="${PROJECT_BINARY_DIR}/present/generated/spirv")
target_link_libraries(shared_structs_tests PRIVATE
    transom_private_headers transom::transom GTest::gtest_main
    transom_deps::fmt transom_deps::glm transom_deps::spirv_cross)
transom_add_test(layers.structs layers shared_structs_tests --gtest_brief=1)
