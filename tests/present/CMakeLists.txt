find_package(X11 REQUIRED)

# The policy and the meters have no driver in them, so their model tests need none.
add_executable(redraw_tests
    ../interop/bridge/meters_test.cpp viewer/pause_timer_test.cpp viewer/redraw_policy_test.cpp
    ${PROJECT_SOURCE_DIR}/present/viewer/redraw_policy.cpp)
target_link_libraries(redraw_tests PRIVATE
    transom_private_headers transom_headers GTest::gtest_main)

# Nor have the cameras' arithmetic, the labels' wording and the words that ranks exchange.
set(logic camera/arrangement.cpp camera/clicks.cpp camera/controller.cpp
    camera/panel_cameras.cpp camera/picture_layout.cpp
    camera/view_matrices.cpp camera/viewports.cpp ui/axis_labels.cpp ui/captions.cpp
    layers/curve_bucket.cpp targets/browser/link.cpp ui/control.cpp ui/controls.cpp
    ui/curve_history.cpp ui/line_editor.cpp ui/plots.cpp ui/tags.cpp ui/typing.cpp
    ranks/pixel_band.cpp ranks/pixel_grid.cpp ranks/pixel_pool.cpp ranks/pixel_stack.cpp)
list(TRANSFORM logic PREPEND ${PROJECT_SOURCE_DIR}/present/)
add_executable(view_tests
    camera/links_test.cpp ranks/pixels_test.cpp ranks/words_test.cpp
    camera/picture_layout_test.cpp camera/viewports_test.cpp targets/browser/link_test.cpp
    ui/labels_test.cpp ui/plots_test.cpp ui/typing_test.cpp ${logic})
set_target_properties(view_tests PROPERTIES UNITY_BUILD OFF)
target_link_libraries(view_tests PRIVATE transom_private_headers transom::interop
    transom_deps::boost transom_deps::fmt transom_deps::glm transom_deps::vulkan GTest::gtest_main)

# Neither has a thread.
if(NOT TRANSOM_SANITIZE MATCHES thread)
    transom_add_test(redraw present redraw_tests --gtest_brief=1)
    transom_add_test(views present view_tests --gtest_brief=1)
    add_dependencies(transom_viewer_tests redraw_tests view_tests)
endif()

add_library(transom_test_png OBJECT ../support/stb_image.cpp)
target_link_libraries(transom_test_png PUBLIC transom_deps::stb)

add_executable(present_tests
    viewer/short_memory_test.cpp viewer/budget_test.cpp ui/controls_test.cpp
    render/submissions_test.cpp viewer/viewer_test.cpp viewer/waiting_test.cpp
    ranks/endings_test.cpp ranks/seams_test.cpp ranks/steps_test.cpp ../support/thread_ranks.cpp)
target_link_libraries(present_tests PRIVATE transom_test_support transom::transom transom_test_png)
# HIP differs from CUDA only inside the bridge. The command's tests run viewers on it.
list(FILTER stand_ins INCLUDE REGEX "host|cuda")
transom_add_machine_tests(present_tests present ${stand_ins} real-host real-cuda real-hip)

# What is drawn does not depend on how it got there, so these need fewer machines.
add_executable(layer_tests
    camera/camera_test.cpp layers/geometry_test.cpp layers/image_test.cpp ui/legends_test.cpp
    layers/memory_test.cpp layers/points_test.cpp layers/strides_test.cpp layers/surface_test.cpp
    layers/shapes_test.cpp layers/volume_test.cpp)
target_link_libraries(layer_tests PRIVATE transom_test_support transom::transom transom_deps::glm)

add_executable(window_tests
    targets/window/display_loss_test.cpp targets/window/xlib_test.cpp ../support/desktop.cpp
    targets/window/mock_compositor.cpp targets/window/readback_test.cpp viewer/steering_test.cpp
    targets/window/swapchain_test.cpp targets/window/wayland_test.cpp ui/widgets_test.cpp
    targets/window/window_system_test.cpp targets/window/window_test.cpp targets/window/x_proxy.cpp
    ui/fields_test.cpp)
# Xlib's macros suit nobody else.
set_source_files_properties(targets/window/xlib_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(window_tests PRIVATE
    transom_test_support transom::transom transom_window_system X11::X11 ${CMAKE_DL_LIBS})
transom_add_machine_tests(window_tests window ${stand_ins})

add_executable(recording_tests targets/video/recording_test.cpp)
target_link_libraries(recording_tests PRIVATE transom_test_support transom::transom)
list(FILTER stand_ins INCLUDE REGEX "cuda")
transom_add_machine_tests(recording_tests recording ${stand_ins} real-host real-cuda real-hip)
transom_add_machine_tests(layer_tests layers ${stand_ins} real-host real-cuda real-hip)
transom_add_test(layers.swiftshader layers ${PROJECT_SOURCE_DIR}/tests/support/on-swiftshader
    "^machine real-host: .* to SwiftShader" $<TARGET_FILE:layer_tests> --machine=real-host
    --gtest_brief=1)
# This is for a second compiler's pictures. The other machines validate the same calls.
set_property(TEST layers.swiftshader APPEND PROPERTY ENVIRONMENT TRANSOM_TEST_UNVALIDATED=1)

add_executable(job_tests
    targets/attach/attach_test.cpp viewer/harm_test.cpp save/save_test.cpp)
target_link_libraries(job_tests PRIVATE
    transom_test_support transom::transom transom_test_png transom_job_connection)
transom_add_machine_tests(job_tests jobs ${stand_ins} real-host real-cuda real-hip)

add_dependencies(transom_viewer_tests job_tests present_tests recording_tests window_tests)

add_subdirectory(layers)
