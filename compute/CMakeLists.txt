transom_folder_headers(compute)

add_library(transom_compute OBJECT
    library.cpp
    os_handle.cpp
    runtime.cpp
    cuda/api.cpp
    cuda/device.cpp
    cuda/imports.cpp
    hip/api.cpp
    hip/device.cpp
    host/device.cpp)
target_link_libraries(transom_compute PUBLIC
    transom_headers transom_compute_headers transom_deps::fmt ${CMAKE_DL_LIBS})
