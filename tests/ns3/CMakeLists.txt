# The scheduler, and models to run on it.
cmake_minimum_required(VERSION 3.18)
project(nextev_ns3_models LANGUAGES C CXX)

set(NEXTEV_NS3 ON CACHE BOOL "")
add_compile_options(-Wall -Wextra -Werror)
add_subdirectory(../../bindings/c nextev)

add_executable(models models.cc)
target_compile_features(models PRIVATE cxx_std_17)
foreach(module core network internet point-to-point applications mobility wifi)
    target_link_libraries(models PRIVATE ns3-${module})
endforeach()
