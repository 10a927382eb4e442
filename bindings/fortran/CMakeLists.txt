# Nothing is built here. A project compiles these sources itself, through transom_link_fortran.
include(LinkFortran)
set_property(GLOBAL PROPERTY TRANSOM_FORTRAN_DIR ${CMAKE_CURRENT_SOURCE_DIR})
