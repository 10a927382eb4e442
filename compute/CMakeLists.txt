# Part of libtransom_interop.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(transom_compute OBJECT ${sources})
target_link_libraries(transom_compute PUBLIC transom_base)
