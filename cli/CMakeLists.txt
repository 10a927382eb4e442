find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
transom_folder_headers(cli)

add_executable(transom_cli bench.cpp checks.cpp info.cpp json.cpp main.cpp selftest.cpp)
set_target_properties(transom_cli PROPERTIES OUTPUT_NAME transom)
target_compile_definitions(transom_cli PRIVATE TRANSOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(transom_cli PRIVATE
    transom_cli_headers transom_benchmarks CLI11::CLI11 nlohmann_json::nlohmann_json)
