include(Fortran)
if(NOT TRANSOM_HAS_FORTRAN_MPI)
    message(STATUS "Skipping the example heat_fortran, which needs Fortran, MPI and no sanitizer")
    return()
endif()

add_executable(heat_fortran heat.f90)
transom_link_fortran(heat_fortran MPI)
add_dependencies(transom_examples heat_fortran)
