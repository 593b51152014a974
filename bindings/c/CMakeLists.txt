cmake_minimum_required(VERSION 3.18)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${root}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(nextev VERSION ${version} LANGUAGES C)

option(NEXTEV_NS3 "Build the ns-3 scheduler" OFF)
set(NEXTEV_RUST_TARGET "" CACHE STRING "Cargo's --target, if not the one that suits the C compiler")

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/rust_target.cmake)
find_program(NEXTEV_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# Cargo compiles. The C toolchain links, so that its flags, sysroot and unwinder are the ones used.
set(cargo_dir "${PROJECT_BINARY_DIR}/cargo")
if(DEFINED ENV{CARGO_TARGET_DIR})
    get_filename_component(cargo_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
endif()
nextev_rust_target(triple)
set(cargo_options "")
if(triple)
    set(cargo_options --target ${triple})
endif()
# Cargo drops LTO when it also builds an rlib, hence `rustc --crate-type`.
set(cargo "${NEXTEV_CARGO}" rustc --release --locked --lib --crate-type staticlib
          --target-dir "${cargo_dir}" ${cargo_options})
set(nextev_libdir "${PROJECT_BINARY_DIR}/lib")
set(nextev_bindir "${nextev_libdir}")
file(MAKE_DIRECTORY "${nextev_libdir}")

if(WIN32)
    file(STRINGS "${root}/include/nextev.h" declarations REGEX "^[a-zA-Z].*nextev_[a-z0-9_]+\\(")
    string(REGEX MATCHALL "nextev_[a-z0-9_]+\\(" names "${declarations}")
    string(REPLACE "(" "\n" names ${names})
    set(exports "${PROJECT_BINARY_DIR}/nextev.def")
    file(CONFIGURE OUTPUT "${exports}" CONTENT "LIBRARY nextev.dll\nEXPORTS\n${names}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/include/nextev.h")
    set(shared nextev.dll)
    set(system_libraries synchronization ntdll)
elseif(APPLE)
    # Releases only add to the ABI, so its number never changes.
    set(shared libnextev.0.dylib)
    set(soname @rpath/${shared})
    set(pc_rpath " -Wl,-rpath,\${libdir}")
else()
    set(shared libnextev.so.0)
    set(soname ${shared})
    set(system_libraries pthread m ${CMAKE_DL_LIBS})
endif()

if(MSVC)
    # Its tools cannot hide a symbol, so this archive is Cargo's own.
    set(static nextev_static.lib)
    list(APPEND system_libraries userenv ws2_32 dbghelp)
    add_custom_target(nextev_cargo
        COMMAND ${cargo}
        COMMAND "${CMAKE_COMMAND}" -E copy_if_different
                "${cargo_dir}/${triple}/release/nextev.lib" "${nextev_libdir}/${static}"
        BYPRODUCTS "${nextev_libdir}/${static}" WORKING_DIRECTORY "${root}" VERBATIM)
    file(CONFIGURE OUTPUT empty.c CONTENT "typedef int nextev_empty;\n")
    add_library(nextev_shared SHARED "${PROJECT_BINARY_DIR}/empty.c" "${exports}")
    target_link_libraries(nextev_shared PRIVATE "${nextev_libdir}/${static}")
    add_custom_target(nextev_archive ALL)
else()
    set(static libnextev.a)
    set(object "${PROJECT_BINARY_DIR}/nextev${CMAKE_C_OUTPUT_EXTENSION}")
    add_custom_target(nextev_cargo
        COMMAND ${cargo}
        COMMAND "${CMAKE_COMMAND}" "-DARCHIVE=${cargo_dir}/${triple}/release/libnextev.a"
                "-DOBJECT=${object}" "-DTRIPLE=${triple}" "-DAR=${CMAKE_AR}" "-DLD=${CMAKE_LINKER}"
                "-DNM=${CMAKE_NM}" "-DOBJCOPY=${CMAKE_OBJCOPY}"
                -P "${PROJECT_SOURCE_DIR}/cmake/trim.cmake"
        BYPRODUCTS "${object}" WORKING_DIRECTORY "${root}" VERBATIM)
    add_library(nextev_shared SHARED "${object}" ${exports})
    add_library(nextev_archive STATIC "${object}")
    set_target_properties(nextev_archive PROPERTIES OUTPUT_NAME nextev LINKER_LANGUAGE C
        DEBUG_POSTFIX "" ARCHIVE_OUTPUT_DIRECTORY "$<1:${nextev_libdir}>")
endif()
add_dependencies(nextev_shared nextev_cargo)
add_dependencies(nextev_archive nextev_cargo)
set_target_properties(nextev_shared PROPERTIES OUTPUT_NAME nextev LINKER_LANGUAGE C SOVERSION 0
    DEBUG_POSTFIX "" INSTALL_NAME_DIR @rpath BUILD_WITH_INSTALL_NAME_DIR ON SKIP_BUILD_RPATH ON
    ARCHIVE_OUTPUT_DIRECTORY "$<1:${nextev_libdir}>" LIBRARY_OUTPUT_DIRECTORY "$<1:${nextev_libdir}>"
    RUNTIME_OUTPUT_DIRECTORY "$<1:${nextev_libdir}>")
target_link_libraries(nextev_shared PRIVATE ${system_libraries})
if(MINGW)
    # The DLL then needs none of the compiler's. Windows' own unwinder carries exceptions through.
    set_target_properties(nextev_shared PROPERTIES PREFIX "")
    target_link_options(nextev_shared PRIVATE -static)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(nextev_shared PRIVATE LINKER:-z,noexecstack LINKER:-z,relro LINKER:-z,now)
endif()
if(triple MATCHES musl AND CMAKE_C_COMPILER_ID STREQUAL Clang)
    file(STRINGS cmake/musl_unwinder.c wrapped REGEX "^FORWARD")
    list(TRANSFORM wrapped REPLACE "FORWARD.(.*)." "LINKER:-wrap,_Unwind_\\1")
    target_sources(nextev_shared PRIVATE cmake/musl_unwinder.c)
    target_compile_options(nextev_shared PRIVATE -O2 -funwind-tables)
    target_link_options(nextev_shared PRIVATE ${wrapped})
    target_link_libraries(nextev_shared PRIVATE unwind)
endif()

# One file defines the targets, for this build tree and for an installed copy.
set(PACKAGE_nextev_libdir "${nextev_libdir}")
set(PACKAGE_nextev_bindir "${nextev_libdir}")
set(PACKAGE_nextev_includedir "${root}/include")
set(scope GLOBAL)
configure_file(cmake/nextevConfig.cmake.in targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/targets.cmake")
add_dependencies(nextev::nextev nextev_shared)
add_dependencies(nextev::nextev_static nextev_archive)

install(DIRECTORY "${root}/include/" TYPE INCLUDE)
install(TARGETS nextev_shared)
install(FILES "${nextev_libdir}/${static}" TYPE LIB)
install(FILES "${root}/LICENSE-APACHE" "${root}/LICENSE-MIT"
    DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/licenses/nextev")

set(scope "")
set(nextev_libdir "${CMAKE_INSTALL_LIBDIR}")
set(nextev_bindir "${CMAKE_INSTALL_BINDIR}")
set(nextev_includedir "${CMAKE_INSTALL_INCLUDEDIR}")
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/nextev")
configure_package_config_file(cmake/nextevConfig.cmake.in nextevConfig.cmake
    INSTALL_DESTINATION "${config_dir}" PATH_VARS nextev_libdir nextev_bindir nextev_includedir
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(nextevConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/nextevConfig.cmake"
              "${PROJECT_BINARY_DIR}/nextevConfigVersion.cmake" DESTINATION "${config_dir}")

file(RELATIVE_PATH pc_to_include
    "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE pc_private)
list(JOIN pc_private " " pc_private)
configure_file(cmake/nextev.pc.in nextev.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/nextev.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(NEXTEV_NS3)
    enable_language(CXX)
    add_subdirectory("${root}/bindings/ns3" ns3)
endif()
