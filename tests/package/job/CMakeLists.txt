# A user's project in one LANGUAGE, C or CXX. It fetches Transom from REPOSITORY if that is given,
# and else finds it installed.
cmake_minimum_required(VERSION 3.25)
project(job LANGUAGES ${LANGUAGE})

if(REPOSITORY)
    enable_language(CXX)
    include(FetchContent)
    FetchContent_Declare(transom GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
    FetchContent_MakeAvailable(transom)
else()
    find_package(transom 0.1 REQUIRED)
endif()

add_executable(job $<IF:$<STREQUAL:${LANGUAGE},C>,job.c,job.cpp>)
target_link_libraries(job PRIVATE transom::transom)
