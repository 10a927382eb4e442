# The install component `python`: the package as a wheel holds it. A plain install leaves it out.
set(component COMPONENT python EXCLUDE_FROM_ALL)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/python/transom DESTINATION . ${component}
    PATTERN __pycache__ EXCLUDE)
set_target_properties(transom_python PROPERTIES INSTALL_RPATH $ORIGIN/_lib)
install(TARGETS transom_python LIBRARY DESTINATION transom ${component})
set_property(TARGET transom_cli APPEND PROPERTY INSTALL_RPATH $ORIGIN)
install(TARGETS transom_cli RUNTIME DESTINATION transom/_lib ${component})

# A wheel holds no links, so each library takes the place of its soname's.
foreach(library transom transom_interop)
    install(TARGETS ${library} LIBRARY DESTINATION transom/_lib ${component} NAMELINK_SKIP)
    install(CODE "set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/transom/_lib\")
        file(RENAME \"\${folder}/$<TARGET_FILE_NAME:${library}>\"
            \"\${folder}/$<TARGET_SONAME_FILE_NAME:${library}>\")" ${component})
endforeach()

function(_transom_carry library folder)
    if(${library})
        file(REAL_PATH ${${library}} file)
        cmake_path(GET ${library} FILENAME soname)
        install(FILES ${file} DESTINATION transom/${folder} RENAME ${soname} ${component})
    else()
        message(STATUS "A wheel will lack a library: ${library} was not found")
    endif()
endfunction()

# pip cannot install GLFW, libjpeg or libpng. libtransom finds these copies beside itself, at the first
# window, page or PNG file, unless the process has loaded its own already.
find_library(TRANSOM_GLFW_LIBRARY NAMES libglfw.so.3 DOC "The GLFW that a wheel carries")
_transom_carry(TRANSOM_GLFW_LIBRARY _lib)
if(NOT TRANSOM_LINKS_JPEG)
    find_library(TRANSOM_LIBJPEG NAMES libjpeg.so.62 libjpeg.so.8
        DOC "The libjpeg that a wheel carries")
    _transom_carry(TRANSOM_LIBJPEG _lib)
endif()
# It needs the system's zlib, as Python does.
if(NOT TRANSOM_LINKS_PNG)
    find_library(TRANSOM_LIBPNG NAMES libpng16.so.16 DOC "The libpng that a wheel carries")
    _transom_carry(TRANSOM_LIBPNG _lib)
endif()

# It has a folder of its own, so that the system's comes first: see interop/vulkan/loader.cpp.
set(TRANSOM_VULKAN_LOADER "" CACHE FILEPATH "The libvulkan.so.1 that a wheel carries, if any")
if(TRANSOM_VULKAN_LOADER)
    _transom_carry(TRANSOM_VULKAN_LOADER _lib/fallback)
endif()

# The licences of what NOTICE lists.
get_property(names GLOBAL PROPERTY transom_licensed)
list(REMOVE_DUPLICATES names)
foreach(name IN LISTS names)
    get_property(files GLOBAL PROPERTY transom_licences_${name})
    foreach(file IN LISTS files)
        if(EXISTS ${file})
            cmake_path(GET file FILENAME as)
            file(REAL_PATH ${file} file)
            install(FILES ${file} DESTINATION transom/licenses/${name} RENAME ${as} ${component})
        else()
            install(CODE "message(WARNING \"The wheel lacks the licence of ${name}; see NOTICE\")"
                ${component})
        endif()
    endforeach()
endforeach()
