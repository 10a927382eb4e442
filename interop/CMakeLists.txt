add_library(transom_interop SHARED)
transom_add_folders(transom_interop vulkan)
transom_add_folders(transom_interop bridge slots)
transom_add_folders(transom_interop producer consumer)
transom_add_folders(transom_interop api)
transom_library(transom_interop interop)
target_link_libraries(transom_interop PRIVATE
    $<BUILD_INTERFACE:transom_base> $<BUILD_INTERFACE:transom_compute> transom_deps::vulkan)
