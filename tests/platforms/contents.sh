# shellcheck shell=bash disable=SC2154
# Checks what is in the package unpacked at `top`, and in the jar unpacked at `$work/jar`.
# `run` sources this.

# Usage: llvm TOOL ARGUMENT...
llvm() { LD_LIBRARY_PATH=$rust_home/lib "$llvm$1" "${@:2}"; }

# Usage: check_licences FOLDER
check_licences() {
    local notice notices=("LICENSE-MIT:Permission is hereby granted" "LICENSE-APACHE:Apache License"
        "licences/libm:Permission is hereby granted" "licences/rust:UNICODE LICENSE V3"
        "licences/rust:LLVM Exceptions")
    case $platform in
    windows-*) notices+=("licences/mingw-w64:MinGW-w64 runtime licensing") ;;
    macos-* | *-musl) notices+=("licences/zig:Zig contributors") ;;
    esac
    for notice in "${notices[@]}"; do
        grep -rqF "${notice#*:}" "$1/${notice%%:*}" || fail "$1 lacks $notice"
    done
}

check_contents() {
    local file
    for file in include/nextev/process.hpp reference/index.html lib/cmake/nextev/nextevConfig.cmake \
        adapters/desmoj/core/simulator/QueueListFifo.java adapters/ikr/simlib/events/time/NextevCalendar.java; do
        [[ -e $top/$file ]] || fail "no $file"
    done
    check_licences "$top"
    check_licences "$work/jar/META-INF"
    (($(stat -c %s "$top/lib/libnextev.a") < 3000000)) || fail "the static library is too large"
    # Each tool writes to a file first, or its failure would look like a clean result.
    llvm nm -gj --defined-only "$top/lib/libnextev.a" >"$work/exports"
    ! grep -Ev '^(_?nextev_|\.refptr\.|$)|:$' "$work/exports" || fail "the static library exports those"
    ! grep -rqF -e "$root" -e "$toolchains" "$top" "$work/jar" || fail "the package names this machine's folders"
    case $platform in
    linux-x86_64 | linux-aarch64)
        readelf -dV "$top/lib/libnextev.so" "$work/jar/native/$platform/libnextev-jni.so" >"$work/needs"
        ! grep -E 'R(UN)?PATH|GLIBC_2\.(1[89]|[2-9][0-9])' "$work/needs" || fail "it needs more than glibc 2.17"
        ;;
    windows-*)
        "${tools}objdump" -p "$top/bin/nextev.dll" "$work/jar/native/$platform/nextev-jni.dll" |
            grep 'DLL Name' >"$work/needs"
        ! grep -Eiv ' (api-ms-win-.*|kernel32|msvcrt|ntdll|ucrtbase)\.dll' "$work/needs" ||
            fail "a DLL needs others than Windows' own"
        check_msvc_is_told
        ;;
    macos-*)
        check_mach_o "$top/lib/libnextev.dylib" libnextev.0.dylib
        check_mach_o "$work/jar/native/$platform/libnextev-jni.dylib" libnextev-jni.dylib
        ;;
    esac
}

# Usage: check_mach_o DYLIB INSTALL_NAME
check_mach_o() {
    local commands first
    llvm objdump --macho --private-headers "$1" >"$work/headers"
    grep -qF "name @rpath/$2 " "$work/headers" || fail "a wrong install name in $1"

    # codesign adds a command of 16 bytes before the first section.
    commands=$(awk '/^MH_MAGIC_64/ { print $7 }' "$work/headers")
    first=$(awk '$1 == "offset" && $2 > 0 { print $2; exit }' "$work/headers")
    ((commands > 0 && first - 32 - commands >= 16)) || fail "codesign would write over the code of $1"

    # Each is the address of a pointer, so one that is not aligned is wrong. Arm may need none.
    llvm objdump --dwarf=frames "$1" >"$work/frames"
    grep 'Personality Address' "$work/frames" >"$work/personalities" || [[ $platform == *-aarch64 ]]
    ! grep -v '[08]$' "$work/personalities" || fail "a wrong personality routine in $1"
}

# MinGW stands in for MSVC, which the package's CMake file knows only by that variable.
check_msvc_is_told() {
    local configure=(cmake -S "$work/msvc" -B "$work/msvc/build" -DCMAKE_SYSTEM_NAME=Windows
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix "-DCMAKE_PREFIX_PATH=$top")
    mkdir "$work/msvc"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(user C)' 'set(MSVC ON)' 'find_package(nextev REQUIRED)' \
        "add_executable(user $top/examples/mm1.c)" "target_link_libraries(user nextev::\${kind})" >"$work/msvc/CMakeLists.txt"
    "${configure[@]}" -Dkind=nextev >/dev/null
    ! "${configure[@]}" -Dkind=nextev_static &>"$work/msvc/log" || fail "MSVC is offered MinGW's archive"
    grep -q is_for_MinGW "$work/msvc/log" || fail "MSVC is not told why"
}
