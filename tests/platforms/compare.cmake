# Runs COMMAND, which must succeed and print what is in the file EXPECTED, or nothing if there is no
# such file. Its output is kept in the file PRINTED.
cmake_minimum_required(VERSION 3.20)
execute_process(COMMAND ${COMMAND} OUTPUT_FILE "${PRINTED}" COMMAND_ERROR_IS_FATAL ANY)
# Reading a file as text drops the carriage returns that Windows adds.
file(READ "${PRINTED}" printed)
set(expected "")
if(EXISTS "${EXPECTED}")
    file(READ "${EXPECTED}" expected)
endif()
if(NOT printed STREQUAL expected)
    message(FATAL_ERROR "It printed something else: diff ${EXPECTED} ${PRINTED}")
endif()
