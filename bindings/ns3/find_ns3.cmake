# Sets ns3_headers, ns3_library and ns3_standard, all from one installation or build tree of ns-3.
# Debian's ns3-core.pc is broken, so pkg-config is not used.
set(NS3_CORE_LIBRARY "" CACHE FILEPATH "ns-3's core library, if there are several")

# The libraries that are installed beside these headers and are named ns3-core, ns3.NN-core-PROFILE
# or, in the release profile, ns3.NN-core.
function(ns3_libraries_beside headers out)
    string(REGEX REPLACE "/include(/ns3[^/]*)?/?$" "" prefix "${headers}")
    set(found "")
    foreach(folder lib lib64 "lib/${CMAKE_LIBRARY_ARCHITECTURE}")
        file(GLOB files "${prefix}/${folder}/libns3*-core*${CMAKE_SHARED_LIBRARY_SUFFIX}")
        list(FILTER files EXCLUDE REGEX "-core-test[^/]*$")
        foreach(file IN LISTS files)
            get_filename_component(file "${file}" REALPATH)
            list(APPEND found "${file}")
        endforeach()
    endforeach()
    list(REMOVE_DUPLICATES found)
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

if(NS3_CORE_LIBRARY)
    get_filename_component(ns3_library "${NS3_CORE_LIBRARY}" REALPATH)
    string(REGEX REPLACE "/lib(64|/[^/]*-linux-[^/]*)?/[^/]*$" "" library_prefix "${ns3_library}")
    file(GLOB library_headers "${library_prefix}/include/ns3/scheduler.h"
                              "${library_prefix}/include/ns3*/ns3/scheduler.h")
    find_path(NS3_INCLUDE_DIR ns3/scheduler.h PATHS "${library_prefix}/include" NO_DEFAULT_PATH)
else()
    # A source tree keeps its products under build/.
    find_path(NS3_INCLUDE_DIR ns3/scheduler.h PATH_SUFFIXES build/include)
endif()
if(NOT EXISTS "${NS3_INCLUDE_DIR}/ns3/scheduler.h")
    message(FATAL_ERROR "Found no ns3/scheduler.h. Set CMAKE_PREFIX_PATH to where ns-3 is built or "
        "installed, or set NS3_INCLUDE_DIR.")
endif()
get_filename_component(ns3_headers "${NS3_INCLUDE_DIR}" ABSOLUTE)

ns3_libraries_beside("${ns3_headers}" beside)
list(LENGTH beside count)
if(NOT NS3_CORE_LIBRARY)
    if(NOT count EQUAL 1)
        message(FATAL_ERROR "The ns-3 whose headers are in ${ns3_headers} has ${count} core "
            "libraries, and one from another installation would not match them. Build it, or "
            "choose one with NS3_CORE_LIBRARY. ${beside}")
    endif()
    set(ns3_library "${beside}")
elseif(NOT ns3_library IN_LIST beside AND (beside OR library_headers))
    message(FATAL_ERROR "${NS3_CORE_LIBRARY} is not from the ns-3 whose headers are in "
        "${ns3_headers}. Take NS3_INCLUDE_DIR and NS3_CORE_LIBRARY from one installation.")
endif()

get_filename_component(name "${ns3_library}" NAME)
set(standards 17 20 23)
if(name MATCHES "(ns3|\\.so)\\.([0-9]+)")
    if(CMAKE_MATCH_2 GREATER_EQUAL 46)
        set(standards 23)
    elseif(CMAKE_MATCH_2 GREATER_EQUAL 41)
        set(standards 20 23)
    endif()
endif()
# A development tree has no number, so the compiler has the last word.
unset(ns3_standard)
file(WRITE "${PROJECT_BINARY_DIR}/probe.cc" "#include <ns3/log.h>\n#include <ns3/scheduler.h>\n")
foreach(standard IN LISTS standards)
    set(flag ${CMAKE_CXX${standard}_STANDARD_COMPILE_OPTION})
    if(flag AND NOT ns3_standard)
        execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${flag} -fsyntax-only "-I${ns3_headers}"
            "${PROJECT_BINARY_DIR}/probe.cc" RESULT_VARIABLE failed ERROR_VARIABLE complaint)
        if(NOT failed)
            set(ns3_standard ${flag})
        endif()
    endif()
endforeach()
if(NOT ns3_standard)
    list(JOIN standards " or " standards)
    message(FATAL_ERROR "${name} needs C++${standards}, as which this compiler and CMake cannot "
        "build its headers. Use those that built ns-3.\n${complaint}")
endif()
message(STATUS "ns-3: ${ns3_library}, ${ns3_headers}, ${ns3_standard}")
