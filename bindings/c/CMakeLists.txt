cmake_minimum_required(VERSION 3.18)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${root}/Cargo.toml" version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(nextev VERSION ${version} LANGUAGES C)

option(NEXTEV_NS3 "Build the ns-3 scheduler" OFF)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_program(NEXTEV_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

# Releases only add to the ABI, so its number never changes.
if(APPLE)
    set(shared libnextev.dylib)
    set(soname libnextev.0.dylib)
    set(name_flag -Wl,-install_name,@rpath/${soname})
else()
    set(shared libnextev.so)
    set(soname libnextev.so.0)
    set(name_flag -Wl,-soname,${soname})
endif()

# Cargo drops LTO when it also builds an rlib, hence `rustc --crate-type`.
set(cargo_dir "${PROJECT_BINARY_DIR}/cargo")
set(nextev_libdir "${PROJECT_BINARY_DIR}/lib")
file(MAKE_DIRECTORY "${nextev_libdir}")
add_custom_target(nextev_cargo ALL
    COMMAND "${NEXTEV_CARGO}" rustc --release --locked --lib --crate-type cdylib,staticlib
            --target-dir "${cargo_dir}" -- -C link-arg=${name_flag}
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
            "${cargo_dir}/release/${shared}" "${nextev_libdir}/${soname}"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different
            "${cargo_dir}/release/libnextev.a" "${nextev_libdir}/libnextev.a"
    COMMAND "${CMAKE_COMMAND}" -E create_symlink ${soname} "${nextev_libdir}/${shared}"
    BYPRODUCTS "${nextev_libdir}/${soname}" "${nextev_libdir}/libnextev.a"
    WORKING_DIRECTORY "${root}"
    VERBATIM)

# One file defines the targets, for this build tree and for an installed copy.
set(PACKAGE_nextev_libdir "${nextev_libdir}")
set(PACKAGE_nextev_includedir "${root}/include")
set(scope GLOBAL)
configure_file(nextevConfig.cmake.in targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/targets.cmake")
add_dependencies(nextev::nextev nextev_cargo)
add_dependencies(nextev::nextev_static nextev_cargo)

install(FILES "${root}/include/nextev.h" "${root}/include/nextev.hpp" TYPE INCLUDE)
install(DIRECTORY "${nextev_libdir}/" TYPE LIB)

set(scope "")
set(nextev_libdir "${CMAKE_INSTALL_LIBDIR}")
set(nextev_includedir "${CMAKE_INSTALL_INCLUDEDIR}")
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/nextev")
configure_package_config_file(nextevConfig.cmake.in nextevConfig.cmake
    INSTALL_DESTINATION "${config_dir}" PATH_VARS nextev_libdir nextev_includedir
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(nextevConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/nextevConfig.cmake"
              "${PROJECT_BINARY_DIR}/nextevConfigVersion.cmake" DESTINATION "${config_dir}")

file(RELATIVE_PATH pc_to_include
    "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(nextev.pc.in nextev.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/nextev.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(NEXTEV_NS3)
    enable_language(CXX)
    add_subdirectory("${root}/bindings/ns3" ns3)
endif()
