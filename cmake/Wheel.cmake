# The install component `python`: the package as a wheel holds it. A plain install leaves it out.
set(component COMPONENT python EXCLUDE_FROM_ALL)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/python/transom DESTINATION . ${component}
    PATTERN __pycache__ EXCLUDE)
set_target_properties(transom_python PROPERTIES INSTALL_RPATH $ORIGIN/_lib)
install(TARGETS transom_python LIBRARY DESTINATION transom ${component})

# A wheel holds no links, so each library takes the place of its soname's.
foreach(library transom transom_interop)
    install(TARGETS ${library} LIBRARY DESTINATION transom/_lib ${component} NAMELINK_SKIP)
    install(CODE "set(folder \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/transom/_lib\")
        file(RENAME \"\${folder}/$<TARGET_FILE_NAME:${library}>\"
            \"\${folder}/$<TARGET_SONAME_FILE_NAME:${library}>\")" ${component})
endforeach()

# pip cannot install GLFW or libjpeg. libtransom finds these copies beside itself, at the first window
# or page, unless the process has loaded its own already.
find_library(TRANSOM_GLFW_LIBRARY NAMES libglfw.so.3 DOC "The GLFW that a wheel carries")
find_library(TRANSOM_LIBJPEG NAMES libjpeg.so.62 libjpeg.so.8 DOC "The libjpeg that a wheel carries")
foreach(library TRANSOM_GLFW_LIBRARY TRANSOM_LIBJPEG)
    if(${library})
        file(REAL_PATH ${${library}} file)
        cmake_path(GET ${library} FILENAME soname)
        install(FILES ${file} DESTINATION transom/_lib RENAME ${soname} ${component})
    else()
        message(STATUS "A wheel will lack a library: ${library} was not found")
    endif()
endforeach()

# The licences of what NOTICE lists.
function(_transom_carry_licence name file)
    if(EXISTS "${file}")
        install(FILES ${file} DESTINATION transom/licenses RENAME ${name} ${component})
    else()
        install(CODE "message(WARNING \"The wheel lacks the licence of ${name}; see NOTICE\")"
            ${component})
    endif()
endfunction()
foreach(package glslang-dev spirv-tools libspirv-cross-c-shared-dev libimgui-dev fonts-dejavu-core
        libglm-dev libfmt-dev libstb-dev libglfw3-dev libjpeg62-turbo libboost-dev)
    _transom_carry_licence(${package} /usr/share/doc/${package}/copyright)
endforeach()
file(GLOB licence ${NB_DIR}-*.dist-info/licenses/LICENSE)
_transom_carry_licence(nanobind "${licence}")
