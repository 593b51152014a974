# Built from bindings/c with -DNEXTEV_NS3=ON. Debian's ns3-core.pc is broken, so it is not used.
find_path(NS3_INCLUDE_DIR ns3/scheduler.h REQUIRED)
find_library(NS3_CORE_LIBRARY ns3-core REQUIRED)

add_library(nextev-ns3 SHARED nextev-scheduler.cc)
target_compile_features(nextev-ns3 PRIVATE cxx_std_17)
target_compile_definitions(nextev-ns3 PRIVATE NS3_LOG_ENABLE)
target_include_directories(nextev-ns3 SYSTEM PRIVATE "${NS3_INCLUDE_DIR}")
# With its own hidden copy of nextev, it is one file to preload.
target_link_libraries(nextev-ns3 PRIVATE nextev::nextev_static "${NS3_CORE_LIBRARY}")
if(NOT APPLE)
    target_link_options(nextev-ns3 PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
endif()
if(NOT CMAKE_BUILD_TYPE)
    target_compile_options(nextev-ns3 PRIVATE -O2)
endif()
install(TARGETS nextev-ns3)
