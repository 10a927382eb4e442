find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_executable(picture_tests files.cpp formats_test.cpp picture_test.cpp refusals_test.cpp)
target_link_libraries(picture_tests PRIVATE example_pictures GTest::gtest_main JPEG::JPEG PNG::PNG)
transom_add_test(pictures pictures picture_tests --gtest_brief=1)
