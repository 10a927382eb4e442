# Builds the fetched libpng and zlib as one static library, for Dependencies.cmake. zlib's own build
# would rename a header among its sources, which several builds can share.
#
#   LIBPNG, ZLIB   the folders of their sources
#   HEADERS        the folder of pnglibconf.h
cmake_minimum_required(VERSION 3.25)
project(png LANGUAGES C)

file(GLOB sources ${LIBPNG}/png*.c ${ZLIB}/*.c)
list(FILTER sources EXCLUDE REGEX "/(pngtest|gz[a-z]+)\\.c$")
add_library(png STATIC ${sources})
target_include_directories(png PRIVATE ${HEADERS} ${ZLIB})
# The vector code, which is in other folders, only speeds up reading.
target_compile_definitions(png PRIVATE PNG_ARM_NEON_OPT=0 PNG_POWERPC_VSX_OPT=0)
