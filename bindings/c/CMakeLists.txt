# The C interface is part of libtransom, but sees only the public headers.
add_library(transom_c OBJECT
    array.cpp boundary.cpp bridge.cpp frame.cpp handles.cpp input.cpp layer_kinds.cpp layers.cpp
    layout.cpp log.cpp panels.cpp plots.cpp shader.cpp viewer.cpp widgets.cpp)
target_link_libraries(transom_c PRIVATE transom_headers)
target_compile_definitions(transom_c PRIVATE TRANSOM_VERSION="${PROJECT_VERSION}")
target_sources(transom PRIVATE $<TARGET_OBJECTS:transom_c>)
