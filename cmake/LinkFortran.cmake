# transom_link_fortran(<target> [MPI])
#
# Lets the target `use transom`, and with MPI also `use transom_ranks`. The modules are compiled once,
# with the project's own compilers and MPI. The global property TRANSOM_FORTRAN_DIR has their folder.
function(transom_link_fortran target)
    if(ARGN AND NOT ARGN STREQUAL "MPI")
        message(FATAL_ERROR "transom_link_fortran(${target}) takes only MPI, and was given ${ARGN}")
    endif()
    if(NOT CMAKE_Fortran_COMPILER_LOADED)
        message(FATAL_ERROR "transom_link_fortran(${target}) needs Fortran; name it in project()")
    endif()
    if(NOT TARGET transom_fortran)
        _transom_add_fortran(transom_fortran transom.f90)
        target_link_libraries(transom_fortran PUBLIC transom::transom)
    endif()
    if(ARGN AND NOT TARGET transom_fortran_mpi)
        if(NOT CMAKE_C_COMPILER_LOADED)
            message(FATAL_ERROR "transom_link_fortran(${target} MPI) needs C too; name it in project()")
        endif()
        find_package(MPI 3 REQUIRED COMPONENTS C Fortran)
        _transom_add_fortran(transom_fortran_mpi transom_ranks.f90 transom_ranks.c)
        target_link_libraries(transom_fortran_mpi
            PUBLIC transom_fortran MPI::MPI_Fortran PRIVATE MPI::MPI_C)
    endif()
    # It is public, as some compilers need the modules that a module uses.
    if(ARGN)
        target_link_libraries(${target} PUBLIC transom_fortran_mpi)
    else()
        target_link_libraries(${target} PUBLIC transom_fortran)
    endif()
endfunction()

function(_transom_add_fortran library)
    get_property(folder GLOBAL PROPERTY TRANSOM_FORTRAN_DIR)
    list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE sources)
    set(modules "${CMAKE_CURRENT_BINARY_DIR}/${library}.modules")
    add_library(${library} STATIC ${sources})
    set_target_properties(${library} PROPERTIES Fortran_MODULE_DIRECTORY "${modules}"
        Fortran_FORMAT FREE Fortran_PREPROCESS OFF POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
    # Ninja would not compile a source again for a change to a file that it includes.
    file(GLOB parts "${folder}/transom/*.f90")
    set_property(SOURCE "${folder}/transom.f90" PROPERTY OBJECT_DEPENDS ${parts})
    target_include_directories(${library} INTERFACE "${modules}")
endfunction()
