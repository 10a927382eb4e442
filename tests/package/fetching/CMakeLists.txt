# Fetches the archive that URL and SHA256 name, as the project fetches a library.
cmake_minimum_required(VERSION 3.25)
project(fetching LANGUAGES NONE)
include(${CMAKE_CURRENT_LIST_DIR}/../../../cmake/Fetch.cmake)

transom_pin(tiny 1.0 URL ${URL} SHA256 ${SHA256} LICENCES LICENSE ONLY */include/*)
transom_fetch(tiny sources)
file(GLOB_RECURSE files RELATIVE ${sources} ${sources}/*)
message(STATUS "It has [${files}]")
