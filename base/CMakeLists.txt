# Part of libtransom_interop, which exports what libtransom and the programs need of it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(transom_base OBJECT ${sources})
target_link_libraries(transom_base PUBLIC
    transom_headers transom_private_headers transom_deps::fmt Threads::Threads ${CMAKE_DL_LIBS})
