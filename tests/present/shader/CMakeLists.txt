add_executable(shader_tests
    coloring_test.cpp drawing_test.cpp foreign_test.cpp layout_test.cpp loading_test.cpp
    faults_test.cpp limits_test.cpp
    tables_test.cpp
    math_test.cpp parameters_test.cpp random_structs_test.cpp reload_test.cpp)
target_link_libraries(shader_tests PRIVATE
    transom_test_support transom::transom transom_deps::glm transom_deps::spirv_tools)
transom_embed_text(shader_tests shapes_h shapes.h)
list(FILTER stand_ins INCLUDE REGEX "cuda")
transom_add_machine_tests(shader_tests shaders ${stand_ins} real-host real-cuda real-hip)
