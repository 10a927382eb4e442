# Users get none of this project's leniency.
add_compile_options(-Wmissing-field-initializers -Wpedantic)

# Each public header compiles alone.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include/transom
    ${PROJECT_SOURCE_DIR}/include/transom/*.h* ${PROJECT_SOURCE_DIR}/include/transom/c/*.h)
list(REMOVE_ITEM headers mpi.h mpi.hpp)
add_library(transom_headers_alone OBJECT)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <transom/${header}>\n")
    target_sources(transom_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
endforeach()
target_sources(transom_headers_alone PRIVATE floats.cpp)
set_target_properties(transom_headers_alone PROPERTIES CXX_STANDARD 17 UNITY_BUILD OFF)
target_compile_options(transom_headers_alone PRIVATE -Werror)
target_link_libraries(transom_headers_alone PRIVATE transom_headers transom_deps::vulkan)

# These need an MPI, and the first is C as well.
include(Mpi)
if(TRANSOM_MPIEXEC)
    add_library(transom_mpi_headers_alone OBJECT)
    foreach(source mpi.h.c mpi.h.cpp mpi.hpp.cpp)
        cmake_path(GET source STEM LAST_ONLY header)
        file(CONFIGURE OUTPUT ${source} CONTENT "#include <transom/${header}>\n")
        target_sources(transom_mpi_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${source})
    endforeach()
    set_target_properties(transom_mpi_headers_alone PROPERTIES
        C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17 UNITY_BUILD OFF)
    target_compile_options(transom_mpi_headers_alone PRIVATE -Wall -Wextra -Werror)
    target_link_libraries(transom_mpi_headers_alone PRIVATE transom_headers MPI::MPI_C MPI::MPI_CXX)
endif()

# Clang refuses narrowing that GCC lets through, so it checks that file in a GCC build too.
find_program(TRANSOM_CLANG_CXX clang++)
if(TRANSOM_CLANG_CXX AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    transom_add_test(headers.floats kernels ${TRANSOM_CLANG_CXX} -std=c++17 -fsyntax-only -Wall
        -Wextra -Werror -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/floats.cpp)
endif()

# The vendors' compilers take minutes for the same, so only scripts/try-systems builds these.
foreach(backend cuda hip)
    if(backend IN_LIST TRANSOM_BACKENDS)
        set(target transom_headers_alone_${backend})
        add_library(${target} STATIC EXCLUDE_FROM_ALL)
        target_link_libraries(${target} PRIVATE transom_headers transom_deps::vulkan)
        foreach(header IN LISTS headers)
            transom_kernel_source(${target} ${backend} ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp
                STANDARD 17 WARNINGS_AS_ERRORS)
        endforeach()
    endif()
endforeach()

foreach(backend IN LISTS TRANSOM_BACKENDS)
    add_executable(kernel_test_${backend})
    transom_kernel_source(kernel_test_${backend} ${backend} kernel.cpp STANDARD 17 WARNINGS_AS_ERRORS)
    target_link_libraries(kernel_test_${backend} PRIVATE transom_kernels transom::transom)
    transom_add_test(kernels.${backend} kernels kernel_test_${backend})
endforeach()
