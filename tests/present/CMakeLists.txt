find_package(X11 REQUIRED)

# The policy and the meters have no driver in them, so their model tests need none.
add_executable(redraw_tests
    meters_test.cpp redraw_policy_test.cpp ${PROJECT_SOURCE_DIR}/present/viewer/redraw_policy.cpp)
target_link_libraries(redraw_tests PRIVATE
    transom_present_headers transom_interop_headers transom_headers GTest::gtest_main)
transom_add_test(redraw present redraw_tests --gtest_brief=1)

add_executable(present_tests
    budget_test.cpp controls_test.cpp submissions_test.cpp viewer_test.cpp waiting_test.cpp)
target_link_libraries(present_tests PRIVATE transom_test_support transom::transom transom_deps::stb)
transom_add_machine_tests(present_tests present ${stand_ins} real-host real-cuda real-hip)

# What is drawn does not depend on how it got there, so these need fewer machines.
add_executable(layer_tests
    camera_test.cpp geometry_test.cpp image_test.cpp legends_test.cpp memory_test.cpp
    points_test.cpp strides_test.cpp surface_test.cpp volume_test.cpp)
target_link_libraries(layer_tests PRIVATE transom_test_support transom::transom transom_deps::glm)

add_executable(window_tests
    desktop.cpp mock_compositor.cpp readback_test.cpp steering_test.cpp swapchain_test.cpp
    wayland_test.cpp widgets_test.cpp window_system_test.cpp window_test.cpp x_proxy.cpp
    ${PROJECT_SOURCE_DIR}/present/targets/wayland_globals.cpp
    ${PROJECT_SOURCE_DIR}/present/targets/window_system.cpp)
target_link_libraries(window_tests PRIVATE
    transom_test_support transom::transom transom_present_headers X11::X11 ${CMAKE_DL_LIBS})
list(FILTER stand_ins INCLUDE REGEX "host|cuda")
transom_add_machine_tests(window_tests window ${stand_ins})

add_executable(recording_tests recording_test.cpp)
target_link_libraries(recording_tests PRIVATE transom_test_support transom::transom)
list(FILTER stand_ins INCLUDE REGEX "cuda")
transom_add_machine_tests(recording_tests recording ${stand_ins} real-host real-cuda real-hip)
transom_add_machine_tests(layer_tests layers ${stand_ins} real-host real-cuda real-hip)
transom_add_test(layers.swiftshader layers ${CMAKE_CURRENT_SOURCE_DIR}/on-swiftshader
    "^machine real-host: .* to SwiftShader" $<TARGET_FILE:layer_tests> --machine=real-host
    --gtest_brief=1)

add_dependencies(transom_viewer_tests redraw_tests present_tests recording_tests window_tests)
