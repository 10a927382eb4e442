# A script for Shaders.cmake: copies the GLSL of ${SOURCE} to ${OUTPUT}, with each #include replaced
# by its file, and without the parts of shared headers that only C++ sees.
cmake_minimum_required(VERSION 3.25)

# Sets `text`, and adds each file that it reads to `files`.
function(read_whole file)
    file(READ ${file} whole)
    string(REPLACE " " "\\ " escaped ${file})
    string(APPEND files " ${escaped}")
    string(REGEX REPLACE "#ifdef __cplusplus\n([^#]+|#pragma|#include)*#endif\n" "" whole "${whole}")
    string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${whole}")
    cmake_path(GET file PARENT_PATH folder)
    foreach(include IN LISTS includes)
        string(REGEX REPLACE ".*\"(.+)\"" "\\1" name ${include})
        cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY ${folder} NORMALIZE)
        read_whole(${name})
        string(REPLACE ${include} "${text}" whole "${whole}")
    endforeach()
    set(text "${whole}")
    return(PROPAGATE text files)
endfunction()

read_whole(${SOURCE})
file(WRITE ${OUTPUT} "${text}")
string(REPLACE " " "\\ " escaped ${OUTPUT})
file(WRITE ${OUTPUT}.d "${escaped}:${files}\n")
