find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_path(TRANSOM_EXIF_INCLUDE_DIR libexif/exif-data.h REQUIRED)
find_library(TRANSOM_EXIF_LIBRARY exif REQUIRED)

add_library(example_pictures STATIC
    formats.cpp generated.cpp jpeg.cpp load.cpp netpbm.cpp orientation.cpp png.cpp shrink.cpp)
target_include_directories(example_pictures SYSTEM PRIVATE ${TRANSOM_EXIF_INCLUDE_DIR})
target_link_libraries(example_pictures
    PUBLIC transom_examples_headers PRIVATE JPEG::JPEG PNG::PNG ${TRANSOM_EXIF_LIBRARY} fmt::fmt)
