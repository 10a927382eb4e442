# Which folder may include headers of which. Every build checks this before it links the libraries.
#
# Included, this file makes that check. Run as a script, it is the check:
#     cmake -DROOT=<source folder> -P Layering.cmake

# The libraries' folders. Each may include itself and those before it. A file belongs to the
# longest of these paths that it lies under.
set(library_folders
    include
    base
    compute compute/cuda compute/hip compute/host
    interop/vulkan interop/slots interop/bridge interop/consumer interop/producer interop/api
    present/render
    present/save
    present/shader/spirv present/shader/program
    present/camera
    present/layers present/layers/common
    present/layers/*
    present/ui
    present/ranks
    present/targets
    present/targets/*
    present/viewer)

# Each of the others may include itself, and the folders and files that follow its name.
set(other_folders bindings/c bindings/python kernels probe cli examples bench)
set(bindings/c_uses "")
set(bindings/python_uses base interop/api present/viewer/channel.hpp)
set(kernels_uses "")
set(probe_uses base interop/vulkan interop/api)
set(cli_uses base probe present/save present/targets/attach)
set(examples_uses kernels)
set(bench_uses base probe cli/benchmark.hpp interop/api present/layers present/ranks
    present/viewer/ranks/joint_segments.hpp)

set(patterns "")
foreach(folder include base compute interop present ${other_folders})
    foreach(extension h hpp c cpp glsl vert frag comp)
        list(APPEND patterns ${folder}/*.${extension})
    endforeach()
endforeach()

if(NOT CMAKE_SCRIPT_MODE_FILE)
    file(GLOB_RECURSE checked CONFIGURE_DEPENDS ${patterns})
    add_custom_command(OUTPUT layering.stamp
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_FILE}
        COMMAND ${CMAKE_COMMAND} -E touch layering.stamp
        DEPENDS ${checked} ${CMAKE_CURRENT_LIST_FILE}
        COMMENT "Checking that no include runs upwards" VERBATIM)
    add_custom_target(transom_layering DEPENDS layering.stamp)
    return()
endif()

cmake_minimum_required(VERSION 3.25)

# Sets `folder` to the one that a file belongs to, and `rank` to its place in `library_folders`, or
# to -1. The folders that one "*" stands for share a rank, so none of them may include another.
function(find_folder file)
    cmake_path(GET file PARENT_PATH folder)
    while(NOT folder STREQUAL "")
        cmake_path(GET folder PARENT_PATH parent)
        list(FIND library_folders ${folder} rank)
        if(rank EQUAL -1)
            list(FIND library_folders ${parent}/* rank)
        endif()
        if(rank GREATER -1 OR folder IN_LIST other_folders)
            return(PROPAGATE folder rank)
        endif()
        set(folder "${parent}")
    endwhile()
    set(rank -1)
    return(PROPAGATE folder rank)
endfunction()

list(TRANSFORM patterns PREPEND ${ROOT}/)
file(GLOB_RECURSE files RELATIVE ${ROOT} ${patterns})
foreach(file IN LISTS files)
    find_folder(${file})
    if(folder STREQUAL "")
        message(SEND_ERROR "${file} is in no folder that cmake/Layering.cmake lists")
        continue()
    endif()
    set(own_folder ${folder})
    set(own_rank ${rank})
    cmake_path(GET file PARENT_PATH beside)
    file(STRINGS ${ROOT}/${file} includes REGEX "^ *# *include *[\"<][^\">]+[\">]")
    list(TRANSFORM includes REPLACE "^[^\"<]*[\"<]([^\">]+).*" "\\1")
    foreach(header IN LISTS includes)
        if(EXISTS ${ROOT}/${beside}/${header})
            cmake_path(SET header NORMALIZE ${beside}/${header})
        elseif(EXISTS ${ROOT}/${header})
            cmake_path(NORMAL_PATH header)
        else()
            continue()
        endif()
        find_folder(${header})
        set(is_allowed FALSE)
        if(folder STREQUAL own_folder OR rank EQUAL 0 OR (rank GREATER 0 AND rank LESS own_rank))
            set(is_allowed TRUE)
        endif()
        foreach(used IN LISTS ${own_folder}_uses)
            if(header MATCHES "^${used}(/|$)")
                set(is_allowed TRUE)
            endif()
        endforeach()
        if(NOT is_allowed)
            message(SEND_ERROR "${file} includes ${header}, which ${own_folder}/ may not use. "
                "Move the piece, or put a small interface between them. "
                "cmake/Layering.cmake has the order of the folders")
        endif()
    endforeach()
endforeach()
