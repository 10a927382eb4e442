find_package(JPEG QUIET)
find_package(PNG QUIET)
find_path(TRANSOM_EXIF_INCLUDE_DIR libexif/exif-data.h)
find_library(TRANSOM_EXIF_LIBRARY exif)
if(NOT (JPEG_FOUND AND PNG_FOUND AND TRANSOM_EXIF_INCLUDE_DIR AND TRANSOM_EXIF_LIBRARY))
    message(STATUS "Skipping the examples blur and fit: they read files with libjpeg, libpng and libexif")
    return()
endif()

add_library(example_pictures STATIC
    formats.cpp generated.cpp jpeg.cpp load.cpp netpbm.cpp orientation.cpp png.cpp shrink.cpp)
target_include_directories(example_pictures SYSTEM PRIVATE ${TRANSOM_EXIF_INCLUDE_DIR})
target_link_libraries(example_pictures
    PUBLIC transom_private_headers
    PRIVATE transom_deps::fmt JPEG::JPEG PNG::PNG ${TRANSOM_EXIF_LIBRARY})
