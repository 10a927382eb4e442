# A script for Shaders.cmake: turns ${FILE} into ${HEADER}.
file(SIZE ${FILE} size)
file(READ ${FILE} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
file(WRITE ${HEADER} "#pragma once\n#include <string_view>\nnamespace text {\n"
    "inline constexpr std::string_view ${NAME}{\"${bytes}\", ${size}};\n}\n")
