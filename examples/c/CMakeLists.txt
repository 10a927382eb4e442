enable_language(C)

add_executable(wave_c wave.c)
set_target_properties(wave_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
target_compile_options(wave_c PRIVATE -Wall -Wextra -pedantic)
target_link_libraries(wave_c PRIVATE transom::transom m)
add_dependencies(transom_examples wave_c)
