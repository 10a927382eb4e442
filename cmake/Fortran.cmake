# Turns Fortran on for a folder of tests or examples, if there is a compiler. TRANSOM_HAS_FORTRAN says
# whether there is, and TRANSOM_HAS_FORTRAN_MPI whether Mpi.cmake has found an MPI that suits it.
set(TRANSOM_HAS_FORTRAN OFF)
set(TRANSOM_HAS_FORTRAN_MPI OFF)

# A program with no sanitizer cannot load a library that has one.
if(TRANSOM_SANITIZE)
    return()
endif()

# One may have been installed since the last look.
if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE)
endif()
include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
    return()
endif()
enable_language(Fortran)
set(TRANSOM_HAS_FORTRAN ON)
add_compile_options("$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2008;-Wall;-Wextra;-O1;-fcheck=bounds>")

include(Mpi)
if(TRANSOM_MPIEXEC AND MPI_Fortran_FOUND AND MPI_Fortran_HAVE_F08_MODULE)
    set(TRANSOM_HAS_FORTRAN_MPI ON)
endif()
