# Gives each library that Transom uses one target, transom_deps::<name>. It stands for the system's
# copy if that is recent enough, and else for a pinned release.
include(Fetch)
block(SCOPE_FOR VARIABLES)
    include(Releases)
endblock()
find_package(Threads REQUIRED)

# A compiler that has a C library of its own, as conda's do, cannot use the system's headers.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-sysroot OUTPUT_VARIABLE sysroot ERROR_QUIET)
if(sysroot MATCHES "^/[^\n]" AND NOT CMAKE_SYSROOT)
    list(APPEND CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
endif()

# _transom_dependency(<name> <is the system's> <folder of headers>...)
#
# Makes transom_deps::<name>. A folder of the system's may also hold the headers of a library that was
# turned down, so it is given as an option: those follow the fetched libraries' folders.
function(_transom_dependency name is_system)
    add_library(transom_deps::${name} INTERFACE IMPORTED)
    foreach(folder IN LISTS ARGN)
        if(NOT is_system)
            set_property(TARGET transom_deps::${name} APPEND
                PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folder})
        else()
            cmake_path(SET folder NORMALIZE ${folder}/)
            cmake_path(GET folder PARENT_PATH folder)
            if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
                target_compile_options(transom_deps::${name} INTERFACE -isystem${folder})
            endif()
        endif()
    endforeach()
endfunction()

# Says whether to take what was found on the system. If so, notes the licence of Debian's package.
function(_transom_take_system result name package)
    set(${result} FALSE PARENT_SCOPE)
    set(is_unfit FALSE)
    cmake_language(EVAL CODE "if(NOT (${ARGN}))\nset(is_unfit TRUE)\nendif()")
    if(NOT is_unfit AND NOT TRANSOM_FETCH STREQUAL "ALL")
        set(${result} TRUE PARENT_SCOPE)
        transom_note_licences(${name} /usr/share/doc/${package}/copyright)
    endif()
endfunction()

# _transom_find_headers(<name> <package> <header> <release's folder> [SUFFIXES <folder>...]
#                       [MACRO <version macro> MINIMUM <number>])
#
# For a library of which only the headers are needed. Sets `headers` to their folder, and `is_taken`
# if they are the system's.
function(_transom_find_headers name package header subfolder)
    cmake_parse_arguments(PARSE_ARGV 4 arg "" "MACRO;MINIMUM" "SUFFIXES")
    find_path(transom_found ${header} PATH_SUFFIXES ${arg_SUFFIXES} NO_CACHE)
    if(transom_found AND arg_MACRO)
        _transom_read_macro(version ${transom_found}/${header} ${arg_MACRO})
        if(version LESS arg_MINIMUM)
            set(transom_found "")
        endif()
    endif()
    _transom_take_system(is_taken ${name} ${package} transom_found)
    if(NOT is_taken)
        transom_fetch(${name} sources)
        set(transom_found ${sources}/${subfolder})
    endif()
    set(headers ${transom_found} PARENT_SCOPE)
    set(is_taken ${is_taken} PARENT_SCOPE)
endfunction()

# Reads a number that a header defines, or 0.
function(_transom_read_macro result header name)
    set(definition "^# *define +${name} +([0-9]+).*")
    file(STRINGS ${header} line REGEX "${definition}" LIMIT_COUNT 1)
    string(REGEX REPLACE "${definition}" "\\1" number "${line}")
    math(EXPR number "0 + 0${number}")
    set(${result} ${number} PARENT_SCOPE)
endfunction()

# Makes a release's sources a static library, and transom_deps::<name> link it.
function(_transom_compile name)
    add_library(transom_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
    set_target_properties(transom_${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(transom_${name} PRIVATE -w)
    target_link_libraries(transom_deps::${name} INTERFACE transom_${name})
endfunction()

# Only the headers: the loader is opened at run time. Vulkan::Vulkan exists if the system has one.
function(_transom_find_vulkan)
    find_package(Vulkan QUIET)
    _transom_take_system(is_taken vulkan-headers libvulkan-dev
        "Vulkan_INCLUDE_DIR AND Vulkan_VERSION VERSION_GREATER_EQUAL 1.3.239")
    if(NOT is_taken)
        transom_fetch(vulkan-headers sources)
        if(NOT Vulkan_INCLUDE_DIR)
            # So that the programs that link a loader can have one that came without headers.
            set(Vulkan_INCLUDE_DIR ${sources}/include PARENT_SCOPE)
        endif()
        set(Vulkan_INCLUDE_DIR ${sources}/include)
    endif()
    _transom_dependency(vulkan ${is_taken} ${Vulkan_INCLUDE_DIR})
endfunction()

function(_transom_find_fmt)
    _transom_find_headers(fmt libfmt-dev fmt/format.h include)
    # fmt 11 moved its version.
    file(GLOB versioned ${headers}/fmt/base.h ${headers}/fmt/core.h)
    list(GET versioned 0 versioned)
    _transom_read_macro(version ${versioned} FMT_VERSION)
    if(version LESS 80000)
        transom_fetch(fmt sources)
        set(headers ${sources}/include)
        set(is_taken FALSE)
    endif()
    _transom_dependency(fmt ${is_taken} ${headers})
    target_compile_definitions(transom_deps::fmt INTERFACE FMT_HEADER_ONLY=1)
endfunction()

function(_transom_find_glm)
    _transom_find_headers(glm libglm-dev glm/ext/matrix_transform.hpp .)
    _transom_dependency(glm ${is_taken} ${headers})
endfunction()

# For the font's rasteriser, and for the tests to read PNG files with.
function(_transom_find_stb)
    _transom_find_headers(stb libstb-dev stb_truetype.h . SUFFIXES stb)
    _transom_dependency(stb ${is_taken} ${headers})
endfunction()

# Only the headers: GLFW is opened at the first window.
function(_transom_find_glfw)
    _transom_find_headers(glfw libglfw3-dev GLFW/glfw3.h include MACRO GLFW_VERSION_MINOR MINIMUM 3)
    _transom_dependency(glfw ${is_taken} ${headers})
endfunction()

function(_transom_find_boost)
    _transom_find_headers(boost libboost-dev boost/beast/version.hpp libs
        MACRO BOOST_BEAST_VERSION MINIMUM 300)
    if(NOT EXISTS ${headers}/boost)
        file(GLOB headers ${headers}/*/include ${headers}/numeric/*/include)
    endif()
    _transom_dependency(boost ${is_taken} ${headers})
endfunction()

# Only the headers, which libxcb generates from the protocol's description.
function(_transom_find_xcb)
    find_path(transom_found xcb/shm.h NO_CACHE)
    _transom_take_system(is_taken libxcb libxcb-shm0-dev transom_found)
    if(is_taken)
        _transom_dependency(xcb ${is_taken} ${transom_found})
        return()
    endif()
    transom_fetch(libxcb sources)
    transom_fetch(xcb-proto protocol)
    find_package(Python 3 REQUIRED COMPONENTS Interpreter)
    set(headers ${PROJECT_BINARY_DIR}/releases/libxcb)
    file(COPY ${sources}/src/xcb.h DESTINATION ${headers}/xcb)
    foreach(part xproto shm)
        if(NOT EXISTS ${headers}/xcb/${part}.h)
            execute_process(COMMAND ${Python_EXECUTABLE} -B ${sources}/src/c_client.py
                -c libxcb -l X11 -s 3 -p ${protocol} ${protocol}/src/${part}.xml
                WORKING_DIRECTORY ${headers}/xcb COMMAND_ERROR_IS_FATAL ANY)
        endif()
    endforeach()
    _transom_dependency(xcb ${is_taken} ${headers})
endfunction()

# The system's libjpeg-turbo is opened at the first page. A fetched one is linked in.
function(_transom_find_jpeg)
    find_path(transom_found jpeglib.h NO_CACHE)
    if(transom_found)
        file(STRINGS ${transom_found}/jpeglib.h is_turbo REGEX JCS_EXT_RGBX LIMIT_COUNT 1)
    endif()
    _transom_take_system(is_taken libjpeg-turbo libjpeg62-turbo is_turbo)
    set(TRANSOM_LINKS_JPEG FALSE PARENT_SCOPE)
    if(is_taken)
        _transom_dependency(jpeg ${is_taken} ${transom_found})
        return()
    endif()
    transom_fetch(libjpeg-turbo sources)
    transom_build_release(jpeg ${sources} built TARGETS jpeg-static OUTPUTS libjpeg.a
        OPTIONS -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF)
    _transom_dependency(jpeg ${is_taken} ${sources} ${built})
    target_link_libraries(transom_deps::jpeg INTERFACE ${built}/libjpeg.a)
    target_compile_definitions(transom_deps::jpeg INTERFACE TRANSOM_LINKS_JPEG)
    add_dependencies(transom_deps::jpeg transom_build_jpeg)
    set(TRANSOM_LINKS_JPEG TRUE PARENT_SCOPE)
endfunction()

# The system's libpng is opened at the first PNG file, as Debian's static one cannot go into a shared
# library. A fetched one is linked in, with a zlib of its own.
function(_transom_find_png)
    set(version 0)
    find_path(transom_found png.h PATH_SUFFIXES libpng16 NO_CACHE)
    if(transom_found)
        _transom_read_macro(version ${transom_found}/png.h PNG_LIBPNG_VER)
    endif()
    _transom_take_system(is_taken libpng libpng16-16
        "version GREATER_EQUAL 10600 AND version LESS 10700")
    if(is_taken)
        _transom_dependency(png ${is_taken} ${transom_found})
        set(TRANSOM_LINKS_PNG FALSE PARENT_SCOPE)
        return()
    endif()
    transom_fetch(libpng sources)
    transom_fetch(zlib zlib)
    set(headers ${PROJECT_BINARY_DIR}/releases/png-headers)
    configure_file(${sources}/scripts/pnglibconf.h.prebuilt ${headers}/pnglibconf.h COPYONLY)
    transom_build_release(png ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/libpng built
        TARGETS png OUTPUTS libpng.a OPTIONS -DLIBPNG=${sources} -DZLIB=${zlib} -DHEADERS=${headers})
    _transom_dependency(png ${is_taken} ${sources} ${headers})
    target_link_libraries(transom_deps::png INTERFACE ${built}/libpng.a)
    target_compile_definitions(transom_deps::png INTERFACE TRANSOM_LINKS_PNG)
    add_dependencies(transom_deps::png transom_build_png)
    set(TRANSOM_LINKS_PNG TRUE PARENT_SCOPE)
endfunction()

# ImGui 1.92 has a new interface for fonts.
function(_transom_find_imgui)
    find_path(transom_found imgui.h PATH_SUFFIXES imgui NO_CACHE)
    find_library(transom_library NAMES libimgui.a imgui NO_CACHE)
    if(transom_found)
        _transom_read_macro(version ${transom_found}/imgui.h IMGUI_VERSION_NUM)
    endif()
    _transom_take_system(is_taken imgui libimgui-dev
        "transom_library AND version GREATER_EQUAL 18600 AND version LESS 19200")
    if(is_taken)
        _transom_dependency(imgui ${is_taken} ${transom_found})
        target_link_libraries(transom_deps::imgui INTERFACE ${transom_library})
        return()
    endif()
    transom_fetch(imgui sources)
    _transom_dependency(imgui ${is_taken} ${sources})
    _transom_compile(imgui ${sources}/imgui.cpp ${sources}/imgui_draw.cpp
        ${sources}/imgui_tables.cpp ${sources}/imgui_widgets.cpp)
endfunction()

function(_transom_find_font)
    find_file(TRANSOM_UI_FONT DejaVuSans.ttf PATHS /usr/share/fonts
        PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF
        DOC "The TrueType font that is built in for widgets")
    _transom_take_system(is_taken dejavu fonts-dejavu-core TRANSOM_UI_FONT)
    if(NOT is_taken)
        transom_fetch(dejavu sources)
        set(TRANSOM_UI_FONT ${sources}/ttf/DejaVuSans.ttf PARENT_SCOPE)
    endif()
endfunction()

function(_transom_find_spirv_cross)
    find_path(transom_found spirv_cross/spirv.hpp NO_CACHE)
    find_library(transom_library spirv-cross-core NO_CACHE)
    if(transom_found)
        # Its releases have no number. This one has the same SPIR-V as the oldest glslang.
        file(STRINGS ${transom_found}/spirv_cross/spirv.hpp is_recent
            REGEX CapabilityMeshShadingEXT LIMIT_COUNT 1)
    endif()
    _transom_take_system(is_taken spirv-cross libspirv-cross-c-shared-dev
        "transom_library AND is_recent")
    if(is_taken)
        _transom_dependency(spirv_cross ${is_taken} ${transom_found})
        target_link_libraries(transom_deps::spirv_cross INTERFACE ${transom_library})
        return()
    endif()
    transom_fetch(spirv-cross sources)
    set(headers ${PROJECT_BINARY_DIR}/releases/spirv-cross)
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${sources} ${headers}/spirv_cross SYMBOLIC)
    _transom_dependency(spirv_cross ${is_taken} ${headers})
    _transom_compile(spirv_cross ${sources}/spirv_cfg.cpp ${sources}/spirv_cross.cpp
        ${sources}/spirv_cross_parsed_ir.cpp ${sources}/spirv_parser.cpp)
endfunction()

# For the command and the examples.
function(transom_find_program_dependencies)
    _transom_find_headers(cli11 libcli11-dev CLI/Version.hpp include
        MACRO CLI11_VERSION_MAJOR MINIMUM 2)
    _transom_dependency(cli11 ${is_taken} ${headers})
    # That header came with ordered_json, in 3.9.
    _transom_find_headers(nlohmann-json nlohmann-json3-dev nlohmann/ordered_map.hpp include)
    _transom_dependency(json ${is_taken} ${headers})
endfunction()

foreach(library vulkan fmt glm stb glfw boost xcb jpeg png imgui font spirv_cross)
    cmake_language(CALL _transom_find_${library})
endforeach()
include(ShaderTools)
