find_package(X11 REQUIRED)

add_executable(present_tests layers_test.cpp viewer_test.cpp)
target_include_directories(present_tests SYSTEM PRIVATE ${TRANSOM_STB_INCLUDE_DIR})
target_link_libraries(present_tests PRIVATE transom_test_support transom::transom)
transom_add_machine_tests(present_tests present ${stand_ins} real-host real-cuda real-hip)

add_executable(window_tests desktop.cpp widgets_test.cpp window_test.cpp)
target_link_libraries(window_tests PRIVATE transom_test_support transom::transom X11::X11)
list(FILTER stand_ins INCLUDE REGEX "host|cuda")
transom_add_machine_tests(window_tests window ${stand_ins})
