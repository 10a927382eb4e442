# A script for Shaders.cmake: turns ${STEM}.spv into ${STEM}.hpp.
file(READ ${STEM}.spv bytes HEX)
string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words ${bytes})
file(WRITE ${STEM}.hpp "#pragma once\n#include <cstdint>\nnamespace spirv {\n"
    "inline constexpr std::uint32_t ${NAME}[] = {\n${words}};\n}\n")

# The compiler's list of includes names its own output, and the build asks about the header.
file(READ ${STEM}.d includes)
string(REPLACE "${NAME}.spv:" "${NAME}.hpp:" includes "${includes}")
file(WRITE ${STEM}.d "${includes}")
