# A script for Shaders.cmake: optimises and validates ${STEM}.spv in place.
#
# That takes ten times as long as compiling. So ${STEM}.key records what went in, and if another
# build's ${OTHER_STEM}.key says the same, its result is taken instead.
file(SHA256 ${STEM}.spv words)
file(SHA256 ${CMAKE_CURRENT_LIST_FILE} script)
execute_process(COMMAND ${OPTIMISER} --version OUTPUT_VARIABLE version ERROR_VARIABLE version)
string(SHA256 key "${words} ${script} ${version}")
file(REMOVE ${STEM}.key)

# The key file also names the result, which an interrupted build may have overwritten.
set(is_current FALSE)
if(OTHER_STEM AND EXISTS ${OTHER_STEM}.key AND EXISTS ${OTHER_STEM}.spv)
    file(READ ${OTHER_STEM}.key recorded)
    file(SHA256 ${OTHER_STEM}.spv result)
    string(COMPARE EQUAL "${recorded}" "${key} ${result}" is_current)
endif()

if(is_current)
    file(COPY_FILE ${OTHER_STEM}.spv ${STEM}.spv)
else()
    execute_process(COMMAND ${OPTIMISER} -O --target-env=vulkan1.2 ${STEM}.spv -o ${STEM}.spv
        COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND ${VALIDATOR} --target-env vulkan1.2 ${STEM}.spv
        COMMAND_ERROR_IS_FATAL ANY)
endif()
file(SHA256 ${STEM}.spv result)
file(WRITE ${STEM}.key "${key} ${result}")
