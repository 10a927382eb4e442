# Included in the build of a fetched SPIRV-Tools. Most of its time would go on parsing the same
# headers for each of 200 files, as it precompiles them only for MSVC.
cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-opt PRIVATE
    ${PROJECT_SOURCE_DIR}/source/opt/pass.h)
cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-static PRIVATE
    ${PROJECT_SOURCE_DIR}/source/val/validation_state.h)
