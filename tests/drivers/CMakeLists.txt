# Stand-in CUDA and HIP drivers and a Vulkan layer; see ../README.md. None of it is ever installed.
set(rig_dir ${CMAKE_BINARY_DIR}/test-drivers)

add_library(transom_rig SHARED
    core/accidents.cpp
    core/exports.cpp core/faults.cpp core/ledger.cpp core/settings.cpp core/timeline.cpp
    engine/arrays.cpp engine/call.cpp engine/capture.cpp engine/devices.cpp engine/events.cpp
    engine/imports.cpp engine/memory.cpp engine/queue.cpp engine/streams.cpp engine/transfers.cpp)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH tests_dir)
target_include_directories(transom_rig PUBLIC ${tests_dir})
target_link_libraries(transom_rig PRIVATE transom_deps::fmt Threads::Threads)
# Stream threads outlive any dlclose, so none of these libraries may be unloaded.
target_link_options(transom_rig PRIVATE LINKER:-z,nodelete)
set_target_properties(transom_rig PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${rig_dir})

add_custom_target(transom_test_drivers ALL)
add_dependencies(transom_test_drivers transom_rig)

function(transom_add_stand_in target folder)
    add_library(${target} SHARED ${ARGN})
    target_link_libraries(${target} PRIVATE transom_rig transom_deps::fmt)
    target_link_options(${target} PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
    set_target_properties(${target} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${rig_dir}/${folder} BUILD_RPATH_USE_ORIGIN ON)
    add_dependencies(transom_test_drivers ${target})
endfunction()

if(TRANSOM_CUDA_INCLUDE_DIR)
    transom_add_stand_in(transom_rig_cuda cuda
        cuda/devices.cpp cuda/external.cpp cuda/memory.cpp cuda/streams.cpp)
    target_include_directories(transom_rig_cuda SYSTEM PRIVATE ${TRANSOM_CUDA_INCLUDE_DIR})
    set_target_properties(transom_rig_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
endif()

function(transom_add_hip_stand_in major include_dir)
    set(target transom_rig_hip${major})
    transom_add_stand_in(${target} hip${major} hip/devices.cpp hip/memory.cpp hip/streams.cpp)
    target_include_directories(${target} SYSTEM PRIVATE ${include_dir})
    target_compile_definitions(${target} PRIVATE __HIP_PLATFORM_AMD__ RIG_HIP_MAJOR=${major})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME amdhip64 SOVERSION ${major})
endfunction()

if(TRANSOM_HIP_INCLUDE_DIR)
    transom_add_hip_stand_in(5 ${TRANSOM_HIP_INCLUDE_DIR})
endif()
if(TRANSOM_HIP6_INCLUDE_DIR)
    transom_add_hip_stand_in(6 ${TRANSOM_HIP6_INCLUDE_DIR})
elseif(TRANSOM_HIP_INCLUDE_DIR)
    transom_add_hip_stand_in(6 ${TRANSOM_HIP_INCLUDE_DIR})
endif()

add_library(transom_rig_profiler SHARED profiler.cpp)
if(TRANSOM_CUDA_INCLUDE_DIR)
    target_include_directories(transom_rig_profiler SYSTEM PRIVATE ${TRANSOM_CUDA_INCLUDE_DIR})
endif()
set_target_properties(transom_rig_profiler PROPERTIES
    OUTPUT_NAME rocprofiler-sdk-roctx SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${rig_dir}/profiler)
target_link_options(transom_rig_profiler PRIVATE LINKER:-z,lazy)
add_dependencies(transom_test_drivers transom_rig_profiler)

transom_add_stand_in(transom_rig_layer layer layer/faces.cpp layer/loader.cpp layer/memory.cpp
    layer/objects.cpp layer/queue.cpp layer/swapchains.cpp)
target_link_libraries(transom_rig_layer PRIVATE Vulkan::Headers)
configure_file(layer/manifest.json ${rig_dir}/layer/transom_rig.json COPYONLY)
