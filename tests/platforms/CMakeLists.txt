# The C and C++ tests for any compiler, MSVC among them. The library is built from source, unless
# NEXTEV_PACKAGE is the folder of an installed copy.
cmake_minimum_required(VERSION 3.20)
project(nextev_tests C CXX)
enable_testing()
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(NEXTEV_PACKAGE)
    find_package(nextev REQUIRED PATHS "${NEXTEV_PACKAGE}" NO_DEFAULT_PATH)
else()
    add_subdirectory("${root}/bindings/c" nextev)
endif()
find_package(Threads REQUIRED)
include(CheckFunctionExists)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${root}/tests" "${root}/tests/c/*.c"
    "${root}/tests/cpp/*.cpp" "${root}/tests/cpp/processes/*.cpp")
# `native.rs` passes the same.
file(GLOB arguments_c_desmoj "${root}/tests/data/desmoj/*.trace")
set(arguments_c_saving "${root}/tests/data/saved")
set(arguments_cpp_streams "${root}/tests/data/saved")

# CONTRIBUTING.md names each test that is left out here.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR CMAKE_CROSSCOMPILING_EMULATOR)
    list(REMOVE_ITEM sources c/memory_cap.c)
endif()
check_function_exists(makecontext has_fibers)
if(APPLE OR NOT has_fibers)
    list(REMOVE_ITEM sources c/fibers.c)
endif()
if(MSVC)
    list(REMOVE_ITEM sources c/threads.c cpp/exceptions.cpp)
    list(FILTER sources EXCLUDE REGEX no_exceptions)
    add_compile_options(/utf-8 /bigobj)
endif()

add_compile_definitions(NEXTEV_DETAIL_ASSERTIONS NEXTEV_ALLOW_OLD_GCC)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
foreach(source ${sources})
    string(REGEX REPLACE "\\..*" "" stem "${source}")
    string(REPLACE / _ name "${stem}")
    add_executable(${name} "${root}/tests/${source}")
    target_link_libraries(${name} nextev::nextev Threads::Threads $<$<BOOL:${UNIX}>:m>)
    set_target_properties(${name} PROPERTIES CXX_STANDARD 17)
    if(source MATCHES processes)
        set_target_properties(${name} PROPERTIES CXX_STANDARD 20)
    endif()
    if(source MATCHES no_exceptions)
        target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti)
    endif()
    set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${name}> ${arguments_${name}})
    # Windows finds the DLL in the working directory.
    add_test(NAME ${name} WORKING_DIRECTORY $<TARGET_FILE_DIR:nextev::nextev>
        COMMAND "${CMAKE_COMMAND}" "-DCOMMAND=${command}" "-DEXPECTED=${root}/tests/${stem}.txt"
                "-DPRINTED=${PROJECT_BINARY_DIR}/${name}.txt" -P "${PROJECT_SOURCE_DIR}/compare.cmake")
endforeach()
