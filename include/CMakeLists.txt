add_library(transom_headers INTERFACE)
set_target_properties(transom_headers PROPERTIES EXPORT_NAME headers)
target_compile_features(transom_headers INTERFACE cxx_std_17)
target_include_directories(transom_headers INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
