# What `cmake --install` gives: the two libraries, their headers, the Fortran sources, the command,
# a CMake package and pkg-config files. Every path in them is relative, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/transom)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

set_target_properties(transom PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS transom transom_interop transom_headers EXPORT transom-targets)
file(RELATIVE_PATH tool_to_lib ${CMAKE_INSTALL_FULL_LIBEXECDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(transom_embed_shader PROPERTIES INSTALL_RPATH $ORIGIN/${tool_to_lib})
install(TARGETS transom_embed_shader EXPORT transom-targets DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/transom TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE TYPE DOC)
set(fortran_dir ${CMAKE_INSTALL_DATADIR}/transom/fortran)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/fortran/ DESTINATION ${fortran_dir}
    FILES_MATCHING PATTERN *.f90 PATTERN *.c)
if(TARGET transom_cli)
    set_target_properties(transom_cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
    install(TARGETS transom_cli)
endif()

install(EXPORT transom-targets NAMESPACE transom:: DESTINATION ${package_dir})
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/transom-config.cmake.in
    ${PROJECT_BINARY_DIR}/transom-config.cmake INSTALL_DESTINATION ${package_dir}
    PATH_VARS fortran_dir)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/transom-config-version.cmake
    COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/transom-config.cmake ${CMAKE_CURRENT_LIST_DIR}/AddShaders.cmake
    ${CMAKE_CURRENT_LIST_DIR}/LinkFortran.cmake
    ${PROJECT_BINARY_DIR}/transom-config-version.cmake DESTINATION ${package_dir})

set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${pc_dir} OUTPUT_VARIABLE pc_to_prefix)
file(RELATIVE_PATH prefix_to_lib ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH prefix_to_data ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_DATADIR})
function(_transom_install_pc pc_name pc_libraries)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/transom.pc.in ${pc_name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
_transom_install_pc(transom "-ltransom -ltransom_interop")
_transom_install_pc(transom-interop -ltransom_interop)
