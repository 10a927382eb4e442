# A script that writes ${OUTPUT} for shared_structs_test.cpp: a TRANSOM_STRUCT for each struct in
# ${HEADERS}, a list of those structs, and a list of ${SHADERS}. It takes only names from the
# headers. The types and the offsets are the compiler's.
cmake_minimum_required(VERSION 3.25)

foreach(header IN LISTS HEADERS)
    cmake_path(GET header PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    file(READ ${header} text)
    string(REGEX REPLACE "//[^\n]*" "" text "${text}")
    # A semicolon or a bracket would upset CMake's lists.
    string(REGEX REPLACE "\\[[^]]*\\]" "" text "${text}")
    string(REPLACE ";" "," text "${text}")
    string(REGEX MATCH "namespace ([a-z_0-9:]+)" namespace "${text}")
    set(namespace ${CMAKE_MATCH_1})

    string(APPEND descriptions "#include \"${header}\"\nnamespace ${namespace} {\n")
    string(REGEX MATCHALL "struct [A-Za-z0-9]+ {[^}]*}" structs "${text}")
    foreach(struct IN LISTS structs)
        string(REGEX MATCH "struct ([A-Za-z0-9]+)" name "${struct}")
        set(name ${CMAKE_MATCH_1})
        string(REGEX MATCHALL "[A-Za-z_0-9]+," members "${struct}")
        string(REGEX REPLACE ",(;|$)" " " members "${members}")
        string(REGEX REPLACE " (.)" ", \\1" members "${members}")
        string(APPEND descriptions "TRANSOM_STRUCT(${name}, ${members})\n")
        string(APPEND all "    {\"${folder}\", transom::layout_of<${namespace}::${name}>()},\n")
    endforeach()
    string(APPEND descriptions "}\n")
endforeach()

list(TRANSFORM SHADERS REPLACE "(.+)/(.+)" "    {\"\\1\", \"\\2\"},\n")
list(JOIN SHADERS "" SHADERS)
file(WRITE ${OUTPUT} "${descriptions}"
    "inline std::vector<SharedStruct> shared_structs() { return {\n${all}}; }\n"
    "inline std::vector<LayerShader> layer_shaders() { return {\n${SHADERS}}; }\n")
