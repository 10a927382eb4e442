include(Toolchains)

# Builds every example.
add_custom_target(transom_examples)

# transom_add_example(<name> <source> [LIBRARIES <target>...])
#
# Makes <name>_host, <name>_cuda and <name>_hip from one source, for each compiler that is here.
# Code that launches no kernel belongs in a library, which is then compiled only once.
function(transom_add_example name source)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LIBRARIES")
    foreach(backend IN LISTS TRANSOM_BACKENDS)
        set(target ${name}_${backend})
        add_executable(${target})
        transom_kernel_source(${target} ${backend} ${source})
        target_link_libraries(${target} PRIVATE transom_kernels example_program ${arg_LIBRARIES})
        add_dependencies(transom_examples ${target})
    endforeach()
    set_property(GLOBAL APPEND PROPERTY TRANSOM_EXAMPLES ${name})
endfunction()

add_subdirectory(common)
add_subdirectory(wave)
add_subdirectory(c)
add_subdirectory(fortran)
add_subdirectory(embed)
add_subdirectory(custom_shader)
add_subdirectory(gallery)
add_subdirectory(nbody)
add_subdirectory(fluid)
add_subdirectory(bounce)
add_subdirectory(flame)
add_subdirectory(pictures)
if(TARGET example_pictures)
    add_subdirectory(blur)
    add_subdirectory(fit)
endif()

set(TRANSOM_ENZYME_PLUGIN "" CACHE FILEPATH "LLVMEnzyme-<version>.so, to build the Enzyme sample")
if(TRANSOM_ENZYME_PLUGIN)
    add_subdirectory(enzyme)
endif()
# Never built. It gives the linter the source's flags, with or without the plug-in.
add_library(enzyme_lint OBJECT EXCLUDE_FROM_ALL enzyme/enzyme.cpp)
target_link_libraries(enzyme_lint PRIVATE transom_kernels example_playback)
set_target_properties(enzyme_lint PROPERTIES UNITY_BUILD OFF)
