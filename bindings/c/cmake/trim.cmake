# Makes Cargo's ARCHIVE into one OBJECT that shows only nextev_*, so that it links beside other
# Rust libraries. Also takes TRIPLE, and the tools AR, LD, NM and OBJCOPY.
if(EXISTS "${OBJECT}" AND NOT "${ARCHIVE}" IS_NEWER_THAN "${OBJECT}")
    return()
endif()

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${work}" OUTPUT_VARIABLE printed
        RESULT_VARIABLE status)
    if(status)
        message(FATAL_ERROR "${ARGV0} failed: ${status}")
    endif()
    set(printed "${printed}" PARENT_SCOPE)
endfunction()

set(work "${OBJECT}.work")
file(MAKE_DIRECTORY "${work}")
# With LTO one member holds nextev and Rust's library. The others are compiler builtins.
run("${AR}" t "${ARCHIVE}")
string(REGEX MATCH "nextev-[^\r\n]*\\.o" member "${printed}")
run("${AR}" x "${ARCHIVE}" ${member})
set(strip -R .llvmbc -R .llvmcmd --strip-debug)

if(TRIPLE MATCHES apple AND CMAKE_HOST_APPLE)
    run("${LD}" -r -S -exported_symbol "_nextev_*" ${member} -o trimmed.o)
elseif(TRIPLE MATCHES apple)
    run("${OBJCOPY}" -w "--keep-global-symbol=_nextev_*" --strip-debug ${member} trimmed.o)
elseif(TRIPLE MATCHES windows)
    # A .refptr is the compiler's own, and is merged with its like.
    run("${OBJCOPY}" -w "--keep-global-symbol=nextev_*" "--keep-global-symbol=_nextev_*"
        "--keep-global-symbol=.refptr.*" ${strip} ${member} trimmed.o)
else()
    # The builtins go in too, as an old libgcc lacks some.
    run("${NM}" -g --defined-only ${member})
    string(REGEX MATCHALL " T nextev_[a-z0-9_]+" options "${printed}")
    list(TRANSFORM options REPLACE " T " --undefined=)
    if(TRIPLE MATCHES "^i686")
        list(APPEND options -m elf_i386)
    endif()
    run("${LD}" -r --gc-sections ${options} "${ARCHIVE}" -o whole.o)
    if(TRIPLE MATCHES musl)
        # Alpine has no libgcc by default. A C++ program brings an unwinder, and C needs none.
        # A weak name brings in nothing, and of LLVM's a program has only the second of these.
        list(APPEND strip "--weaken-symbol=_Unwind_*" --redefine-sym=_Unwind_GetIPInfo=_Unwind_GetIP)
    endif()
    # A local symbol in a group would be dropped in favour of another library's.
    run("${OBJCOPY}" -w "--keep-global-symbol=nextev_*" -R .group ${strip} whole.o trimmed.o)
endif()
file(RENAME "${work}/trimmed.o" "${OBJECT}")
file(REMOVE_RECURSE "${work}")
